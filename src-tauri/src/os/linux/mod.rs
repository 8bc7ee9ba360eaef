//! Linux integration, through GTK.

mod bus;
mod layer_shell;
#[path = "../placement.rs"]
pub mod placement;
mod pointer;

use std::{
    env,
    sync::{LazyLock, OnceLock, mpsc},
    thread,
};

use anyhow::{Context, Result, ensure};
use gtk::{gdk, prelude::*};
use layer_shell::LayerShell;
use placement::Placement;
use sayso_common::t;
use sayso_desktop::has_compositor_interface;
use sayso_service::{Corner, RequestDisplayMode};
use tauri::{App, AppHandle, Builder, LogicalPosition, LogicalSize, RunEvent, WebviewWindow, Wry};

/// Set if the popup is a layer surface.
static LAYER_SHELL: OnceLock<LayerShell> = OnceLock::new();

/// GTK chooses the size of a non-resizable window itself, so the popup is resizable, with equal
/// minimum and maximum sizes.
pub const IS_POPUP_RESIZABLE: bool = true;
pub const USES_LOGICAL_COORDINATES: bool = false;

/// Selects the GDK backend and returns how requests can be displayed. Must run before any thread
/// starts, because it sets environment variables.
///
/// An ordinary Wayland window takes the keyboard focus and cannot stay on top, so the popup is a
/// layer surface there. GNOME has no layer shell, but its XWayland handles the popup as X11 does.
#[expect(
    unsafe_code,
    reason = "GTK and WebKit read these settings only from the environment"
)]
pub fn init_display_backend() -> Result<RequestDisplayMode> {
    let has_x11 = env::var_os("DISPLAY").is_some_and(|name| !name.is_empty());
    let has_wayland = sayso_desktop::is_wayland();
    ensure!(has_x11 || has_wayland, t!("app-no-display"));
    let backend = if has_wayland
        && has_compositor_interface("zwlr_layer_shell_v1")
        && let Some(layer_shell) = LayerShell::load()
    {
        LAYER_SHELL.get_or_init(|| layer_shell);
        Some("wayland")
    } else if has_x11 && (!has_wayland || has_compositor_interface("gtk_shell1")) {
        Some("x11")
    } else {
        None
    };
    // SAFETY: the process has one thread so far.
    unsafe {
        if let Some(backend) = backend {
            env::set_var("GDK_BACKEND", backend);
        }
        // Software rendering starts twice as fast and avoids blank windows on NVIDIA.
        env::set_var("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
        env::set_var("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
        // The pages run too little JavaScript to benefit from the JIT.
        env::set_var("JSC_useJIT", "0");
        // The monitor would wake the process every five seconds.
        env::set_var("WEBKIT_DISABLE_MEMORY_PRESSURE_MONITOR", "1");
        // The threads are mostly idle, so one malloc arena is enough and saves memory.
        env::set_var("MALLOC_ARENA_MAX", "1");
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    Ok(if backend.is_some() {
        RequestDisplayMode::Popup
    } else {
        RequestDisplayMode::Notification
    })
}

pub fn create_app_builder() -> Builder<Wry> {
    Builder::default()
}

/// A second instance reports itself through the socket instead.
pub fn is_reopen_event(_event: &RunEvent) -> bool {
    false
}

pub fn configure_app(_app: &mut App) -> Result<()> {
    gtk::glib::set_application_name(&t!("app-name"));
    bus::connect_session_bus();
    Ok(())
}

/// Without a compositor, transparent corners would be black.
pub fn has_transparency(app: &AppHandle) -> bool {
    let (sender, receiver) = mpsc::channel();
    let query_compositor = move || {
        let is_composited = gdk::Screen::default().is_some_and(|screen| screen.is_composited());
        // The caller is blocked on `receiver`, so this cannot fail.
        let _ = sender.send(is_composited);
    };
    app.run_on_main_thread(query_compositor).is_ok() && receiver.recv().unwrap_or(false)
}

/// Reloads the page when its web process terminates.
pub fn enable_reload_on_crash(window: &WebviewWindow) -> Result<()> {
    let target_window = window.clone();
    Ok(window.with_webview(move |webview| {
        webview
            .inner()
            .connect_local("web-process-terminated", false, move |_| {
                if let Err(error) = target_window.reload() {
                    log::warn!("cannot reload a terminated webview: {error}");
                }
                None
            });
    })?)
}

/// KDE and LXQt show banners at the bottom right, and the other desktops at the top.
pub fn get_default_corner() -> Corner {
    let desktops = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
    if desktops
        .split(':')
        .any(|name| matches!(name, "KDE" | "LXQt"))
    {
        Corner::TopRight
    } else {
        Corner::BottomRight
    }
}

pub fn configure_popup(window: &WebviewWindow) -> Result<()> {
    pointer::report_crossings(window)?;
    with_gtk_window(window, |window| match LAYER_SHELL.get() {
        Some(layer_shell) => layer_shell.init_window(window),
        // Tiling window managers float a utility window.
        None => window.set_type_hint(gdk::WindowTypeHint::Utility),
    })
}

pub fn watch_monitors(app: &AppHandle, on_change: impl Fn() + Send + 'static) {
    let _ = app.run_on_main_thread(|| {
        if let Some(screen) = gdk::Screen::default() {
            screen.connect_monitors_changed(move |_| on_change());
        }
    });
}

pub fn position_popup(window: &WebviewWindow, placement: Placement) -> Result<()> {
    if let Some(layer_shell) = LAYER_SHELL.get() {
        return with_gtk_window(window, move |window| {
            layer_shell.position_window(window, placement)
        });
    }
    let LogicalSize { width, height } = placement.size.cast::<i32>();
    let LogicalPosition { x, y } = placement.position.to_logical::<i32>(window.scale_factor()?);
    with_gtk_window(window, move |window| {
        let geometry = gdk::Geometry::new(
            width,
            height,
            width,
            height,
            0,
            0,
            0,
            0,
            0.0,
            0.0,
            gdk::Gravity::NorthWest,
        );
        let hints = gdk::WindowHints::MIN_SIZE | gdk::WindowHints::MAX_SIZE;
        window.set_geometry_hints(None::<&gtk::Widget>, Some(&geometry), hints);
        window.resize(width, height);
        // GTK defers a resize but not a move, so the window manager would constrain the new
        // position by the old size.
        if let Some(surface) = window.window() {
            surface.set_geometry_hints(&geometry, hints | gdk::WindowHints::POS);
            surface.move_resize(x, y, width, height);
        }
        // X11 discards the position and the stacking order while a window is hidden.
        window.move_(x, y);
    })
}

pub fn show_popup(window: &WebviewWindow) -> Result<()> {
    window.set_always_on_top(true)?;
    window.set_visible_on_all_workspaces(true)?;
    Ok(window.show()?)
}

/// `WebviewWindow::set_focus` has no effect on a window that is not mapped yet.
pub fn set_keyboard_focus(window: &WebviewWindow, should_focus: bool) -> Result<()> {
    window.set_focusable(should_focus)?;
    with_gtk_window(window, move |window| {
        if let Some(layer_shell) = LAYER_SHELL.get() {
            layer_shell.set_keyboard_focus(window, should_focus);
        } else if should_focus {
            window.set_accept_focus(true);
            // GTK would send the timestamp of the last click in any Sayso window, and the window
            // manager rejects a focus request that is older than the user's last input.
            window.realize();
            if let Some(surface) = window.window().and_downcast::<gdkx11::X11Window>() {
                window.present_with_time(gdkx11::x11_get_server_time(&surface));
            }
        }
    })
}

/// Grabbing or releasing a key can take 50 ms, which must not delay a card.
pub fn run_on_shortcut_thread(_app: &AppHandle, job: impl FnOnce() + Send + 'static) -> Result<()> {
    static JOB_SENDER: LazyLock<mpsc::Sender<Box<dyn FnOnce() + Send>>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        thread::spawn(move || {
            for job in jobs {
                job();
            }
        });
        sender
    });
    JOB_SENDER
        .send(Box::new(job))
        .ok()
        .context("the shortcut thread has exited")
}

/// Returns free heap pages to the system, which glibc does not do by itself.
#[expect(unsafe_code, reason = "malloc_trim has no safe wrapper")]
pub fn trim_heap() {
    // SAFETY: it touches only free memory, under the allocator's own lock.
    unsafe { libc::malloc_trim(0) };
}

pub fn destroy_popup(window: &WebviewWindow) -> Result<()> {
    Ok(window.destroy()?)
}

fn with_gtk_window(
    window: &WebviewWindow,
    job: impl FnOnce(&gtk::ApplicationWindow) + Send + 'static,
) -> Result<()> {
    let target_window = window.clone();
    window.run_on_main_thread(move || {
        // The window may have been destroyed before the main thread runs this.
        if let Ok(gtk_window) = target_window.gtk_window() {
            job(&gtk_window);
        }
    })?;
    Ok(())
}
