//! The name by which the desktop knows the app.

/// Must equal `identifier` in `tauri.conf.json`.
#[cfg(not(target_os = "macos"))]
pub const APP_ID: &str = "app.sayso.tray";
