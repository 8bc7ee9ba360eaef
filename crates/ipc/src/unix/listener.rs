use std::{
    fs::{self, File, Metadata, Permissions, TryLockError},
    io,
    os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use tokio::net::{UnixListener, UnixStream};

use crate::{error::IpcError, paths::get_lock_file_path};

pub type Connection = UnixStream;

pub struct Listener {
    inner: UnixListener,
    /// The app's own socket. The kernel releases its lock however the app ends, so one found under a free lock is stale.
    app_socket: Option<AppSocket>,
}

struct AppSocket {
    path: PathBuf,
    /// Identifies the file that the listener is bound to.
    metadata: Metadata,
    lock: File,
}

impl Listener {
    /// Fails with [`IpcError::AlreadyRunning`] where an app already listens.
    pub fn bind(socket_path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(socket_path)?;
        let lock = acquire_lock(&path)?;
        let (inner, metadata) = bind_locked(&path)?;
        Ok(Self {
            inner,
            app_socket: Some(AppSocket {
                path,
                metadata,
                lock,
            }),
        })
    }

    /// Returns the files whose deletion calls for [`Self::restore_files`].
    pub fn get_files(&self) -> Vec<PathBuf> {
        self.app_socket
            .iter()
            .flat_map(|app_socket| {
                [
                    app_socket.path.clone(),
                    get_lock_file_path(&app_socket.path),
                ]
            })
            .collect()
    }

    /// Recreates the socket, its lock and their directory where they were deleted or replaced.
    ///
    /// Fails with [`IpcError::AlreadyRunning`] if another app has taken over, and with [`IpcError::LockBusy`] if
    /// one that is starting holds the lock, which it releases when it finds this listener.
    pub fn restore_files(&mut self) -> io::Result<()> {
        let Some(app_socket) = &mut self.app_socket else {
            return Ok(());
        };
        let has_socket = is_same_file(&app_socket.path, &app_socket.metadata);
        if !is_same_file(
            &get_lock_file_path(&app_socket.path),
            &app_socket.lock.metadata()?,
        ) {
            app_socket.lock = match acquire_lock(&app_socket.path) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse && has_socket => {
                    return Err(IpcError::LockBusy {
                        socket_path: app_socket.path.clone(),
                    }
                    .into());
                }
                result => result?,
            };
        }
        if !has_socket {
            (self.inner, app_socket.metadata) = bind_locked(&app_socket.path)?;
        }
        Ok(())
    }

    /// Binds a host's socket. The caller must hold the lock of the app's socket. A container may be able to write to
    /// the directory, so the socket is created outside it and renamed over any existing file.
    pub fn bind_shared(socket_path: &Path) -> io::Result<Self> {
        let temporary_path = socket_path
            .parent()
            .ok_or(io::ErrorKind::InvalidInput)?
            .with_file_name(".new");
        let _ = fs::remove_file(&temporary_path);
        let inner = UnixListener::bind(&temporary_path)?;
        fs::set_permissions(&temporary_path, Permissions::from_mode(0o600))?;
        fs::rename(temporary_path, socket_path)?;
        Ok(Self {
            inner,
            app_socket: None,
        })
    }

    /// Fails with [`IpcError::PeerUserMismatch`] for a client that runs as another user.
    pub async fn accept(&mut self) -> io::Result<Connection> {
        let (stream, _) = self.inner.accept().await?;
        super::check_peer(&stream)?;
        Ok(stream)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some(app_socket) = &self.app_socket
            && is_same_file(&app_socket.path, &app_socket.metadata)
        {
            // A leftover socket is replaced at the next start.
            let _ = fs::remove_file(&app_socket.path);
        }
    }
}

/// Fails with [`IpcError::AlreadyRunning`] if another process holds the lock of `socket_path`.
fn acquire_lock(socket_path: &Path) -> io::Result<File> {
    super::create_private_directory(socket_path.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
    let lock = File::options()
        .create(true)
        .append(true)
        .mode(0o600)
        .custom_flags(libc::O_NOFOLLOW)
        .open(get_lock_file_path(socket_path))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => IpcError::AlreadyRunning {
            socket_path: socket_path.into(),
        }
        .into(),
        TryLockError::Error(error) => error,
    })?;
    Ok(lock)
}

/// Binds `socket_path`, replacing a stale one. The caller must hold its lock.
fn bind_locked(socket_path: &Path) -> io::Result<(UnixListener, Metadata)> {
    match fs::symlink_metadata(socket_path) {
        Ok(metadata) if !metadata.file_type().is_socket() => {
            return Err(IpcError::NotASocket {
                path: socket_path.into(),
            }
            .into());
        }
        // The lock is also free while a running app's lock file is deleted.
        Ok(_) if super::connect_socket(socket_path).is_ok() => {
            return Err(IpcError::AlreadyRunning {
                socket_path: socket_path.into(),
            }
            .into());
        }
        Ok(_) => fs::remove_file(socket_path)?,
        Err(_) => {}
    }
    let listener = UnixListener::bind(socket_path)?;
    fs::set_permissions(socket_path, Permissions::from_mode(0o600))?;
    Ok((listener, fs::symlink_metadata(socket_path)?))
}

fn is_same_file(path: &Path, expected: &Metadata) -> bool {
    fs::symlink_metadata(path)
        .is_ok_and(|metadata| metadata.dev() == expected.dev() && metadata.ino() == expected.ino())
}

/// Returns the client's id in this PID namespace. On macOS it is unavailable once the client has exited.
pub fn get_client_process_id(connection: &Connection) -> Option<u32> {
    Some(connection.peer_cred().ok()?.pid()?.cast_unsigned())
}
