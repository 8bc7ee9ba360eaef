//! Windows integration.

pub mod placement;

use anyhow::Result;
use placement::Placement;
use sayso_service::{Corner, RequestDisplayMode};
use tauri::{App, AppHandle, Builder, RunEvent, WebviewWindow, Wry};

pub const IS_POPUP_RESIZABLE: bool = false;
pub const USES_LOGICAL_COORDINATES: bool = false;

/// A window that is not focusable never activates, so the popup always works here.
pub fn init_display_backend() -> Result<RequestDisplayMode> {
    Ok(RequestDisplayMode::Popup)
}

pub fn create_app_builder() -> Builder<Wry> {
    Builder::default()
}

/// A second instance reports itself through the socket instead.
pub fn is_reopen_event(_event: &RunEvent) -> bool {
    false
}

/// Raw input would wake the app for every movement of the mouse.
pub fn configure_app(app: &mut App) -> Result<()> {
    app.set_device_event_filter(tauri::DeviceEventFilter::Always);
    Ok(())
}

/// The system rounds the corners of a window that has a shadow.
pub fn has_transparency(_app: &AppHandle) -> bool {
    false
}

/// Not implemented: a crashed webview stays blank until its requests abstain or its window closes.
pub fn enable_reload_on_crash(_window: &WebviewWindow) -> Result<()> {
    Ok(())
}

/// Toasts appear at the bottom right.
pub fn get_default_corner() -> Corner {
    Corner::TopRight
}

pub fn configure_popup(window: &WebviewWindow) -> Result<()> {
    Ok(window.set_shadow(true)?)
}

/// The system allocator releases free pages itself.
pub fn trim_heap() {}

pub fn position_popup(window: &WebviewWindow, placement: Placement) -> Result<()> {
    window.set_size(placement.size)?;
    Ok(window.set_position(placement.position)?)
}

/// The system itself moves a window off a disconnected monitor.
pub fn watch_monitors(_app: &AppHandle, _on_change: impl Fn() + Send + 'static) {}

pub fn show_popup(window: &WebviewWindow) -> Result<()> {
    Ok(window.show()?)
}

pub fn set_keyboard_focus(window: &WebviewWindow, should_focus: bool) -> Result<()> {
    window.set_focusable(should_focus)?;
    if should_focus {
        window.set_focus()?;
    }
    Ok(())
}

/// The system delivers a shortcut to the thread that registered it, which must be the main thread.
pub fn run_on_shortcut_thread(app: &AppHandle, job: impl FnOnce() + Send + 'static) -> Result<()> {
    Ok(app.run_on_main_thread(job)?)
}

pub fn destroy_popup(window: &WebviewWindow) -> Result<()> {
    Ok(window.destroy()?)
}
