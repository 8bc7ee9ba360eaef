//! Autostart through the registry's `Run` key.

/// Quotes `path` for a command line. A Windows path cannot contain a double quote.
pub fn quote_path(path: &str) -> String {
    format!("\"{path}\"")
}

/// Does nothing: Windows reads the key that auto-launch writes.
pub fn sync_entry(_app_name: &str) -> anyhow::Result<()> {
    Ok(())
}

/// Returns `false`: auto-launch already checks the setting in Task Manager.
pub fn is_disabled_by_system(_app_name: &str) -> bool {
    false
}
