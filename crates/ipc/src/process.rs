//! Process identity across PID namespaces.

use serde::{Deserialize, Serialize};

/// Identifies a running process on its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessInstance {
    /// The id within `pid_namespace`.
    pub process_id: u32,
    /// The namespace's inode number. `None` where it is unknown, or the system has no PID namespaces.
    pub pid_namespace: Option<u64>,
}

/// Returns the inode number of this process's PID namespace.
pub fn get_pid_namespace() -> Option<u64> {
    #[cfg(target_os = "linux")]
    if let Ok(metadata) = std::fs::metadata("/proc/self/ns/pid") {
        return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    }
    None
}
