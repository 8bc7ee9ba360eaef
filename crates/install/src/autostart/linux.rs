//! Autostart through an XDG desktop entry.

use std::fs;

use anyhow::{Context, Result};
use directories::BaseDirs;
pub use sayso_common::escape::quote_exec_path as quote_path;
use sayso_common::{files, t};

/// Mirrors the entry from `~/.config`, where auto-launch always writes it, to `XDG_CONFIG_HOME`,
/// where desktops read it.
pub fn sync_entry(app_name: &str) -> Result<()> {
    let base_directories = BaseDirs::new().with_context(|| t!("file-no-home"))?;
    let entry_path = get_relative_entry_path(app_name);
    let source_path = base_directories
        .home_dir()
        .join(".config")
        .join(&entry_path);
    let destination_path = base_directories.config_dir().join(&entry_path);
    if source_path == destination_path {
        return Ok(());
    }
    match fs::read(&source_path) {
        Ok(contents) => files::replace_atomically(&destination_path, &contents)?,
        Err(_) => files::remove(&destination_path)?,
    }
    Ok(())
}

/// Returns whether the entry has a key with which a desktop's settings disable it.
pub fn is_disabled_by_system(app_name: &str) -> bool {
    let Some(base_directories) = BaseDirs::new() else {
        return false;
    };
    let entry_path = base_directories
        .config_dir()
        .join(get_relative_entry_path(app_name));
    let entry = fs::read_to_string(entry_path).unwrap_or_default();
    entry
        .lines()
        .any(|line| matches!(line, "Hidden=true" | "X-GNOME-Autostart-enabled=false"))
}

fn get_relative_entry_path(app_name: &str) -> String {
    format!("autostart/{app_name}.desktop")
}
