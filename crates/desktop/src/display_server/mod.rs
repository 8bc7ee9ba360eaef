//! Detects the display server and connects to it.

#[cfg(target_os = "linux")]
pub mod wayland;
#[cfg(target_os = "linux")]
pub mod x11;

use std::env;

/// How long a query waits for the display server's reply.
#[cfg(target_os = "linux")]
pub const QUERY_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(3);

pub fn is_wayland() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty())
}

#[cfg(target_os = "linux")]
pub fn get_sway_socket_path() -> Option<std::path::PathBuf> {
    env::var_os("SWAYSOCK").map(Into::into)
}
