//! The locations of an agent's settings files, and the reasons why it may not run the hooks in them.

use std::{
    env,
    path::{Path, PathBuf},
};

use serde_json::Value;

#[derive(Debug)]
pub struct SettingsLayout {
    /// The environment variable that overrides the config directory.
    pub config_directory_variable: &'static str,
    /// The default config directory, relative to the home directory.
    pub config_directory_name: &'static str,
    /// The file in the config directory that contains the hooks.
    pub hooks_file_name: &'static str,
    /// Other files in the config directory that affect whether hooks run.
    pub related_file_names: &'static [&'static str],
    /// The file that `sayso install --project` writes, relative to the worktree root.
    pub project_hooks_file: Option<&'static str>,
    /// The settings files relative to the worktree root, in increasing precedence.
    pub project_settings_files: &'static [&'static str],
}

impl SettingsLayout {
    /// Returns the config directory of an agent that has this process's environment.
    pub(crate) fn get_config_directory(&self, home_directory: &Path) -> PathBuf {
        get_path_variable(self.config_directory_variable)
            .unwrap_or_else(|| home_directory.join(self.config_directory_name))
    }
}

/// A parsed settings file.
#[derive(Debug)]
pub struct SettingsDocument<'a> {
    pub path: &'a Path,
    pub contents: &'a Value,
    /// Whether an administrator controls the file.
    pub is_managed: bool,
    /// Whether the file applies to an agent that is started with the current environment and directory.
    pub is_applicable: bool,
    /// Whether the file contains working entries for the forwarder.
    pub is_connected: bool,
}

/// A reason why an agent does not run Sayso's hooks.
#[derive(Debug, PartialEq, Eq)]
pub enum HookBlocker {
    /// The agent skips the whole file because one entry is malformed.
    MalformedEntry,
    /// The agent skips the whole file because it starts with a byte order mark.
    ByteOrderMark,
    /// The agent skips the whole file because of this top-level key.
    UnknownKey(String),
    /// The user has not trusted the entries, or has disabled one.
    Untrusted,
    /// The setting `key` in `file` disables hooks.
    DisabledBySetting {
        file: PathBuf,
        key: &'static str,
        is_managed: bool,
    },
}

/// Returns the value of the environment variable `name` as a path, unless it is unset or empty.
pub(crate) fn get_path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}
