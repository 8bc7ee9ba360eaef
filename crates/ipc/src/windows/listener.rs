use std::{
    io, mem,
    path::{Path, PathBuf},
    ptr::null_mut,
};

use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use windows_sys::Win32::Security::{
    Authorization::{ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1},
    SECURITY_ATTRIBUTES,
};

use super::security::{LocalAllocation, check_win32_result, get_current_user_sid, to_wide_string};
use crate::error::IpcError;

pub type Connection = NamedPipeServer;

pub struct Listener {
    pipe_path: PathBuf,
    next_instance: NamedPipeServer,
}

impl Listener {
    /// Fails with [`IpcError::AlreadyRunning`] where an app already listens.
    pub fn bind(pipe: &Path) -> io::Result<Self> {
        match create_pipe_instance(pipe, true) {
            Ok(next_instance) => Ok(Self {
                pipe_path: pipe.to_owned(),
                next_instance,
            }),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                Err(IpcError::AlreadyRunning {
                    socket_path: pipe.into(),
                }
                .into())
            }
            Err(error) => Err(error),
        }
    }

    /// Returns no file: a named pipe has none.
    pub fn get_files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Does nothing: a named pipe cannot be deleted while it is open.
    pub fn restore_files(&mut self) -> io::Result<()> {
        Ok(())
    }

    pub fn bind_shared(_socket: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The pipe's access list rejects other users.
    pub async fn accept(&mut self) -> io::Result<Connection> {
        let connected = self.next_instance.connect().await;
        let connection = mem::replace(
            &mut self.next_instance,
            create_pipe_instance(&self.pipe_path, false)?,
        );
        connected.map(|()| connection)
    }
}

fn create_pipe_instance(pipe: &Path, is_first: bool) -> io::Result<NamedPipeServer> {
    // The owner is named because an elevated process would otherwise make it the Administrators group.
    let sddl = to_wide_string(
        format!(
            "O:{user}D:P(A;;GA;;;{user})",
            user = get_current_user_sid()?
        )
        .as_ref(),
    );
    let mut descriptor = LocalAllocation(null_mut());
    // SAFETY: `sddl` is a terminated string, and `descriptor` outlives the call that makes the pipe.
    unsafe {
        check_win32_result(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            sddl.as_ptr(),
            SDDL_REVISION_1,
            &mut descriptor.0,
            null_mut(),
        ))?;
        let mut attributes = SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor.0,
            bInheritHandle: 0,
        };
        ServerOptions::new()
            .first_pipe_instance(is_first)
            .reject_remote_clients(true)
            .create_with_security_attributes_raw(pipe, (&raw mut attributes).cast())
    }
}

/// Returns `None`: a pipe's clients use the same process ids as the app, so there is nothing to verify.
pub fn get_client_process_id(_connection: &Connection) -> Option<u32> {
    None
}
