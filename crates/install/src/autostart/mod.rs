//! Starts the app at login.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod imp;

use std::path::{Path, PathBuf};

use auto_launch::{
    AutoLaunch, AutoLaunchBuilder, LinuxLaunchMode, MacOSLaunchMode, WindowsEnableMode,
};
use sayso_common::{AppDirectories, files, get_app_program_path};

use crate::error::InstallError;

const APP_NAME: &str = "Sayso";

/// Returns whether an autostart entry exists and the system's settings have not disabled it.
pub fn is_enabled() -> bool {
    // auto-launch requires a program path, but finds the entry by name.
    let Ok(launcher) = build_launcher(Path::new(APP_NAME)) else {
        return false;
    };
    launcher.is_enabled().unwrap_or(false) && !imp::is_disabled_by_system(APP_NAME)
}

/// Enables or disables autostart for the app that is installed next to the running program.
pub fn set_enabled(is_enabled: bool) -> Result<(), InstallError> {
    if is_enabled {
        enable_autostart(&get_app_program_path()?)?;
    } else {
        disable_autostart()?;
    }
    Ok(())
}

/// Returns the program of the enabled autostart entry if it has been moved or deleted.
pub fn find_missing_program() -> Option<PathBuf> {
    let record_path = get_record_path().ok()?;
    let program_path = PathBuf::from(files::read_text(&record_path).ok()??);
    if is_enabled() && !program_path.exists() {
        return Some(program_path);
    }
    None
}

pub(crate) fn enable_autostart(app_path: &Path) -> Result<(), InstallError> {
    log::debug!("enabling autostart for {}", app_path.display());
    update_entry(app_path, AutoLaunch::enable)
        .map_err(|cause| InstallError::Autostart { cause })?;
    files::write_private(&get_record_path()?, app_path.to_string_lossy().as_bytes())?;
    Ok(())
}

pub(crate) fn disable_autostart() -> Result<(), InstallError> {
    log::debug!("disabling autostart");
    update_entry(Path::new(APP_NAME), AutoLaunch::disable)
        .map_err(|cause| InstallError::Autostart { cause })
}

/// Returns the file that stores the entry's program path, which auto-launch cannot read back.
fn get_record_path() -> Result<PathBuf, InstallError> {
    let directories = AppDirectories::from_environment()?;
    Ok(directories.data.join("starts-at-login"))
}

fn update_entry(
    app_path: &Path,
    operation: fn(&AutoLaunch) -> auto_launch::Result<()>,
) -> anyhow::Result<()> {
    operation(&build_launcher(app_path)?)?;
    imp::sync_entry(APP_NAME)
}

fn build_launcher(app_path: &Path) -> auto_launch::Result<AutoLaunch> {
    AutoLaunchBuilder::new()
        .set_app_name(APP_NAME)
        // auto-launch inserts the path into each system's format without escaping it.
        .set_app_path(&imp::quote_path(&app_path.to_string_lossy()))
        .set_args(&["--background"])
        .set_linux_launch_mode(LinuxLaunchMode::XdgAutostart)
        .set_macos_launch_mode(MacOSLaunchMode::LaunchAgent)
        .set_windows_enable_mode(WindowsEnableMode::CurrentUser)
        .build()
}
