//! Autostart through a launchd agent.

/// Escapes `path` for an XML property list.
pub fn quote_path(path: &str) -> String {
    sayso_common::escape_markup(path)
}

/// Does nothing: launchd reads the file that auto-launch writes.
pub fn sync_entry(_app_name: &str) -> anyhow::Result<()> {
    Ok(())
}

/// Returns `false`: the Login Items setting cannot be read from outside a bundle.
pub fn is_disabled_by_system(_app_name: &str) -> bool {
    false
}
