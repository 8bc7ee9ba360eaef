//! macOS integration. The popup is a non-activating `NSPanel`.

pub mod placement;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use placement::Placement;
use sayso_service::{Corner, RequestDisplayMode};
use tauri::{ActivationPolicy, App, AppHandle, Builder, RunEvent, WebviewWindow, Wry};
use tauri_nspanel::{
    CollectionBehavior, ManagerExt, PanelLevel, StyleMask, WebviewWindowExt, tauri_panel,
};

/// Set only while the popup may have the keyboard focus. Otherwise any click would focus it.
static CAN_BECOME_KEY_WINDOW: AtomicBool = AtomicBool::new(false);

tauri_panel! {
    panel!(CardPanel {
        config: {
            can_become_key_window: CAN_BECOME_KEY_WINDOW.load(Ordering::Relaxed),
            is_floating_panel: true
        }
    })
}

pub const IS_POPUP_RESIZABLE: bool = false;
pub const USES_LOGICAL_COORDINATES: bool = true;

/// The popup is a panel that does not activate the app, so it always works here.
pub fn init_display_backend() -> Result<RequestDisplayMode> {
    Ok(RequestDisplayMode::Popup)
}

/// The app must not take the keyboard focus when it starts at login.
pub fn create_app_builder() -> Builder<Wry> {
    Builder::default()
        .activate_ignoring_other_apps(false)
        .on_web_content_process_terminate(|webview| {
            if let Err(error) = webview.reload() {
                log::warn!("cannot reload a terminated webview: {error}");
            }
        })
}

/// Opening a running bundle sends this event instead of starting a second process.
pub fn is_reopen_event(event: &RunEvent) -> bool {
    matches!(event, RunEvent::Reopen { .. })
}

/// A menu-bar app has no Dock icon.
pub fn configure_app(app: &mut App) -> Result<()> {
    app.set_activation_policy(ActivationPolicy::Accessory);
    Ok(app.handle().plugin(tauri_nspanel::init())?)
}

pub fn has_transparency(_app: &AppHandle) -> bool {
    true
}

/// [`create_app_builder`] installs this handler for all webviews.
pub fn enable_reload_on_crash(_window: &WebviewWindow) -> Result<()> {
    Ok(())
}

/// Banners appear at the top right.
pub fn get_default_corner() -> Corner {
    Corner::BottomRight
}

/// A click on a plain window would activate the app, and so take the keyboard focus.
pub fn configure_popup(window: &WebviewWindow) -> Result<()> {
    run_on_main_thread(window, |window| {
        let panel = window.to_panel::<CardPanel>()?;
        panel.set_level(PanelLevel::Status.value());
        panel.set_hides_on_deactivate(false);
        panel.set_collection_behavior(
            CollectionBehavior::new()
                .can_join_all_spaces()
                .full_screen_auxiliary()
                .value(),
        );
        Ok(panel.add_style_mask(StyleMask::empty().nonactivating_panel().value())?)
    })
}

/// The system allocator releases free pages itself.
pub fn trim_heap() {}

pub fn position_popup(window: &WebviewWindow, placement: Placement) -> Result<()> {
    window.set_size(placement.size)?;
    Ok(window.set_position(placement.position.to_logical::<f64>(placement.scale_factor))?)
}

/// The system itself moves a window off a disconnected monitor.
pub fn watch_monitors(_app: &AppHandle, _on_change: impl Fn() + Send + 'static) {}

/// `WebviewWindow::show` would make the panel the key window.
pub fn show_popup(window: &WebviewWindow) -> Result<()> {
    run_on_main_thread(window, |window| {
        window
            .get_webview_panel(window.label())
            .map_err(|error| anyhow::anyhow!("{error:?}"))?
            .show();
        Ok(())
    })
}

pub fn set_keyboard_focus(window: &WebviewWindow, should_focus: bool) -> Result<()> {
    CAN_BECOME_KEY_WINDOW.store(should_focus, Ordering::Relaxed);
    run_on_main_thread(window, |window| {
        if let Ok(panel) = window.get_webview_panel(window.label())
            && CAN_BECOME_KEY_WINDOW.load(Ordering::Relaxed)
        {
            panel.make_key_window();
        }
        Ok(())
    })
}

/// The system delivers a shortcut to the thread that registered it, which must be the main thread.
pub fn run_on_shortcut_thread(app: &AppHandle, job: impl FnOnce() + Send + 'static) -> Result<()> {
    Ok(app.run_on_main_thread(job)?)
}

/// A panel has to become a window again before Tauri can close it.
pub fn destroy_popup(window: &WebviewWindow) -> Result<()> {
    run_on_main_thread(window, |window| {
        if let Ok(panel) = window.get_webview_panel(window.label()) {
            panel.to_window();
        }
        Ok(window.destroy()?)
    })
}

fn run_on_main_thread(window: &WebviewWindow, job: fn(&WebviewWindow) -> Result<()>) -> Result<()> {
    let target_window = window.clone();
    Ok(window.run_on_main_thread(move || {
        if let Err(error) = job(&target_window) {
            log::error!("cannot update the popup panel: {error:#}");
        }
    })?)
}
