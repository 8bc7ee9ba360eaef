//! Reads environment variables.

use std::{collections::BTreeMap, env, path::PathBuf};

/// The variables that identify a terminal's window or pane.
pub const TERMINAL_VARIABLES: [&str; 7] = [
    "WINDOWID",
    "TMUX",
    "TMUX_PANE",
    "KITTY_WINDOW_ID",
    "KITTY_LISTEN_ON",
    "WEZTERM_PANE",
    "WEZTERM_UNIX_SOCKET",
];

/// Returns the variables in `names` that are set.
pub fn read_environment_variables<'a>(
    names: impl IntoIterator<Item = &'a &'a str>,
) -> BTreeMap<String, String> {
    names
        .into_iter()
        .filter_map(|&name| Some((name.to_owned(), env::var(name).ok()?)))
        .collect()
}

/// On Unix this reads only `HOME`: `env::home_dir` falls back to NSS, which a statically linked program cannot use.
pub fn get_home_directory() -> Option<PathBuf> {
    if cfg!(windows) {
        env::home_dir()
    } else {
        env::var_os("HOME").map(PathBuf::from)
    }
}

pub fn get_socket_override() -> Option<PathBuf> {
    env::var_os("SAYSO_SOCKET")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
}
