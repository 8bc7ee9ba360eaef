//! The parts of socket paths that all systems share.

use std::path::{Path, PathBuf};

/// The directory, relative to the home directory, in which `sayso ssh` makes sshd listen. It has a subdirectory for
/// each machine that shares the home directory, with one socket per connection, named by its start time.
pub const FORWARDED_SOCKETS_DIRECTORY: &str = ".local/state/sayso/links";
/// The longest socket path that every Unix accepts.
pub const MAX_SOCKET_PATH_BYTES: usize = 103;

/// Returns the file that the app locks while it runs. The file remains after the app exits.
pub fn get_lock_file_path(socket_path: &Path) -> PathBuf {
    socket_path.with_added_extension("lock")
}

/// Returns a short substitute for `path`. It uses FNV-1a, because programs from different releases must agree on the
/// result, which the standard library's hasher does not guarantee.
pub fn hash_path(path: &Path) -> String {
    let bytes = path
        .components()
        .flat_map(|component| component.as_os_str().as_encoded_bytes().iter().chain(b"/"));
    let hash = bytes.fold(0x811c_9dc5_u32, |hash, &byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    format!("{hash:08x}")
}
