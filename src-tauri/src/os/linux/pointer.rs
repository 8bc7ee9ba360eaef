//! Reports to the popup's page whether the pointer moved onto it or the popup was uncovered.
//!
//! WebKitGTK turns a crossing into a plain mouse move, so the page cannot detect that a banner
//! above it has closed. X11 follows a crossing with a motion to the same position only if the
//! pointer itself has moved there.

use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::Result;
use gtk::{gdk::CrossingMode, glib::Propagation, prelude::*};
use tauri::WebviewWindow;

/// The server sends a crossing and its motion together.
const MAX_MOTION_DELAY: Duration = Duration::from_millis(100);

/// Dispatches the events that `ui/src/popup/pointer.ts` listens for.
pub fn report_crossings(window: &WebviewWindow) -> Result<()> {
    let page = window.clone();
    let dispatch_event = move |name: &str| {
        // This fails only for a destroyed webview, which receives no clicks either.
        let _ = page.eval(format!("dispatchEvent(new Event({name:?}))"));
    };
    // Compositors and XWayland may send such a motion for an uncovered window too.
    let is_x11 = !sayso_desktop::is_wayland();
    window.with_webview(move |webview| {
        let widget = webview.inner();
        // GTK would otherwise merge the crossing's motion with later ones.
        widget.connect_map(|widget| {
            if let Some(surface) = widget.window() {
                surface.set_event_compression(false);
            }
        });
        let last_entry = Rc::new(Cell::new(None));
        let is_grabbed = Rc::new(Cell::new(false));
        widget.connect_leave_notify_event({
            let is_grabbed = is_grabbed.clone();
            move |_, crossing| {
                is_grabbed.set(crossing.mode() == CrossingMode::Grab);
                Propagation::Proceed
            }
        });
        widget.connect_enter_notify_event({
            let last_entry = last_entry.clone();
            let dispatch_event = dispatch_event.clone();
            move |_, crossing| {
                // A window manager grabs and replays each click on an unfocused window, which
                // uncovers nothing.
                let is_replayed_click =
                    is_grabbed.take() && crossing.mode() == CrossingMode::Ungrab;
                if !is_replayed_click {
                    last_entry.set(Some((crossing.root(), Instant::now())));
                    dispatch_event("pointercrossing");
                }
                Propagation::Proceed
            }
        });
        widget.connect_motion_notify_event(move |_, motion| {
            if let Some((position, time)) = last_entry.take()
                && position == motion.root()
                && time.elapsed() < MAX_MOTION_DELAY
                && is_x11
            {
                dispatch_event("pointermovedin");
            }
            Propagation::Proceed
        });
    })?;
    Ok(())
}
