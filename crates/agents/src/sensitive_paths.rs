//! An agent's own credential and settings files. Each is flagged on the cards of every agent.

/// The entries are lowercase path suffixes.
#[derive(Debug)]
pub struct SensitivePaths {
    pub credential_files: &'static [&'static str],
    pub settings_paths: &'static [&'static str],
    /// Every file below one of these is a settings file.
    pub settings_directories: &'static [&'static str],
}
