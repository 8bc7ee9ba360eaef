//! The errors that this crate detects itself.

use std::{io, path::PathBuf, time::Duration};

/// Functions return it as the payload of an [`io::Error`] with a matching kind, since most of their errors come from
/// the operating system. [`Self::from_io`] extracts it.
#[derive(Debug, thiserror::Error)]
pub enum IpcError {
    #[error("neither {variable} nor SAYSO_SOCKET is set")]
    HomeNotSet { variable: &'static str },
    #[error("the other end of the socket runs as another user")]
    PeerUserMismatch,
    #[error("the directory {} belongs to another user", .path.display())]
    DirectoryOwnerMismatch { path: PathBuf },
    #[error("{} exists and is not a socket", .path.display())]
    NotASocket { path: PathBuf },
    #[error("another app is listening on {}", .socket_path.display())]
    AlreadyRunning { socket_path: PathBuf },
    /// An app that is starting holds the lock, and releases it when it finds the existing listener.
    #[error("another process holds the lock of {}", .socket_path.display())]
    LockBusy { socket_path: PathBuf },
    #[error("the app did not respond within {timeout:?}")]
    NoResponse { timeout: Duration },
    #[error("the client uses protocol version {actual} (expected {expected})")]
    UnsupportedVersion { actual: u32, expected: u32 },
    #[error("the host name {name:?} is empty, or makes the socket path too long")]
    InvalidHostName { name: String },
}

impl IpcError {
    pub fn from_io(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<IpcError> for io::Error {
    fn from(error: IpcError) -> Self {
        let kind = match error {
            IpcError::PeerUserMismatch | IpcError::DirectoryOwnerMismatch { .. } => {
                io::ErrorKind::PermissionDenied
            }
            IpcError::AlreadyRunning { .. } => io::ErrorKind::AddrInUse,
            IpcError::LockBusy { .. } => io::ErrorKind::WouldBlock,
            IpcError::NoResponse { .. } => io::ErrorKind::TimedOut,
            IpcError::InvalidHostName { .. } => io::ErrorKind::InvalidFilename,
            IpcError::HomeNotSet { .. }
            | IpcError::NotASocket { .. }
            | IpcError::UnsupportedVersion { .. } => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}
