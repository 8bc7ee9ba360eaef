//! The popup as a Wayland layer surface, through gtk-layer-shell. The library is loaded at run
//! time, and only if the compositor supports the protocol.
#![expect(
    unsafe_code,
    reason = "the crate that wraps this library holds GTK, and with it Tauri, at an older release"
)]

use std::{ffi::c_int, time::Duration};

use gtk::{glib, glib::translate::ToGlibPtr, prelude::*};
use libloading::Library;

use super::placement::{MARGIN, Placement};

type GtkWindowPointer = *mut gtk::ffi::GtkWindow;

/// The topmost layer, above full-screen windows.
const LAYER_OVERLAY: c_int = 3;
const EDGE_LEFT: c_int = 0;
const EDGE_RIGHT: c_int = 1;
const EDGE_TOP: c_int = 2;
const EDGE_BOTTOM: c_int = 3;
const KEYBOARD_MODE_NONE: c_int = 0;
const KEYBOARD_MODE_EXCLUSIVE: c_int = 1;
const KEYBOARD_MODE_ON_DEMAND: c_int = 2;
/// How long the compositor gets to transfer the keyboard focus.
const FOCUS_TRANSFER_DELAY: Duration = Duration::from_millis(200);

pub struct LayerShell {
    init_for_window: unsafe extern "C" fn(GtkWindowPointer),
    set_namespace: unsafe extern "C" fn(GtkWindowPointer, *const std::ffi::c_char),
    set_layer: unsafe extern "C" fn(GtkWindowPointer, c_int),
    set_anchor: unsafe extern "C" fn(GtkWindowPointer, c_int, c_int),
    set_margin: unsafe extern "C" fn(GtkWindowPointer, c_int, c_int),
    set_keyboard_mode: unsafe extern "C" fn(GtkWindowPointer, c_int),
    get_keyboard_mode: unsafe extern "C" fn(GtkWindowPointer) -> c_int,
    _library: Library,
}

impl LayerShell {
    pub fn load() -> Option<Self> {
        // SAFETY: the library has no initialization code with preconditions, and these are its
        // functions' signatures since release 0.6.
        unsafe {
            let library = Library::new("libgtk-layer-shell.so.0").ok()?;
            Some(Self {
                init_for_window: *library.get("gtk_layer_init_for_window").ok()?,
                set_namespace: *library.get("gtk_layer_set_namespace").ok()?,
                set_layer: *library.get("gtk_layer_set_layer").ok()?,
                set_anchor: *library.get("gtk_layer_set_anchor").ok()?,
                set_margin: *library.get("gtk_layer_set_margin").ok()?,
                set_keyboard_mode: *library.get("gtk_layer_set_keyboard_mode").ok()?,
                get_keyboard_mode: *library.get("gtk_layer_get_keyboard_mode").ok()?,
                _library: library,
            })
        }
    }

    /// Must run before `window` is first shown. No monitor is set, so the compositor uses the
    /// active one.
    pub fn init_window(&self, window: &gtk::ApplicationWindow) {
        // SAFETY: the window is live, and only the main thread can hold one.
        unsafe {
            (self.init_for_window)(get_window_pointer(window));
            (self.set_namespace)(get_window_pointer(window), c"sayso".as_ptr());
            (self.set_layer)(get_window_pointer(window), LAYER_OVERLAY);
            (self.set_keyboard_mode)(get_window_pointer(window), KEYBOARD_MODE_NONE);
        }
    }

    pub fn position_window(
        &self,
        window: &gtk::ApplicationWindow,
        Placement { size, corner, .. }: Placement,
    ) {
        for (edge, is_anchored) in [
            (EDGE_LEFT, corner.is_left()),
            (EDGE_RIGHT, !corner.is_left()),
            (EDGE_TOP, corner.is_top()),
            (EDGE_BOTTOM, !corner.is_top()),
        ] {
            // SAFETY: as in `init_window`, which has made `window` a layer surface.
            unsafe {
                (self.set_anchor)(get_window_pointer(window), edge, is_anchored.into());
                (self.set_margin)(get_window_pointer(window), edge, MARGIN as c_int);
            }
        }
        // A layer surface takes its window's minimum size.
        window.set_size_request(size.width as i32, size.height as i32);
        window.resize(1, 1);
    }

    /// Only the exclusive mode guarantees the focus, but it prevents focusing another window by
    /// clicking, so it changes to on-demand after `FOCUS_TRANSFER_DELAY`.
    pub fn set_keyboard_focus(&'static self, window: &gtk::ApplicationWindow, should_focus: bool) {
        let mode = if should_focus {
            KEYBOARD_MODE_EXCLUSIVE
        } else {
            KEYBOARD_MODE_NONE
        };
        // SAFETY: as in `position_window`.
        unsafe { (self.set_keyboard_mode)(get_window_pointer(window), mode) };
        let window = window.downgrade();
        glib::timeout_add_local_once(FOCUS_TRANSFER_DELAY, move || {
            let Some(window) = window.upgrade().filter(|window| window.is_visible()) else {
                return;
            };
            // SAFETY: as in `position_window`.
            unsafe {
                if (self.get_keyboard_mode)(get_window_pointer(&window)) == KEYBOARD_MODE_EXCLUSIVE
                {
                    (self.set_keyboard_mode)(get_window_pointer(&window), KEYBOARD_MODE_ON_DEMAND);
                }
            }
        });
    }
}

fn get_window_pointer(window: &gtk::ApplicationWindow) -> GtkWindowPointer {
    window.upcast_ref::<gtk::Window>().to_glib_none().0
}
