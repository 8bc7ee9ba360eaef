//! The client end of the socket, with blocking I/O. The forwarder enforces its own timeouts.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::{
    environment::get_socket_override,
    error::IpcError,
    imp,
    message::{ClientMessage, ControlCommand, MAX_LINE_BYTES, ServerMessage},
    paths::get_lock_file_path,
};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(3);

/// Selects the app on a machine that has both a local app and a forwarded socket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// Prefers the local app.
    Commands,
    /// Prefers the app on the user's machine, which under SSH is the forwarded one.
    Events,
}

/// Returns the path on which the app listens.
pub fn get_socket_path() -> io::Result<PathBuf> {
    get_socket_override().map_or_else(imp::get_default_socket_path, Ok)
}

/// Returns `None` if the app is not running, and fails with [`IpcError::NoResponse`] if it does not reply.
pub fn send_command(route: Route, command: ControlCommand) -> io::Result<Option<ServerMessage>> {
    let exchange = move || {
        let mut client = Client::connect_by_route(route)?;
        client.send(&ClientMessage::Command(command))?;
        client.receive_message()
    };
    // A named pipe has no read timeout, so the exchange runs on another thread.
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(exchange()));
    match receiver.recv_timeout(RESPONSE_TIMEOUT) {
        Ok(Ok(Some(reply))) => Ok(Some(reply)),
        Ok(Ok(None)) if command == ControlCommand::Quit => Ok(Some(ServerMessage::Done)),
        Ok(Err(error))
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused
            ) =>
        {
            Ok(None)
        }
        Ok(Err(error)) => Err(error),
        Ok(Ok(None)) | Err(_) => Err(IpcError::NoResponse {
            timeout: RESPONSE_TIMEOUT,
        }
        .into()),
    }
}

pub struct Client {
    stream: BufReader<imp::Stream>,
    pub socket_path: PathBuf,
}

impl Client {
    /// Connects, and checks before sending anything that the app runs as this user.
    pub fn connect(socket_path: &Path) -> io::Result<Self> {
        Ok(Self {
            stream: BufReader::new(imp::connect_socket(socket_path)?),
            socket_path: socket_path.into(),
        })
    }

    /// Connects to this machine's app, or to the newest forwarded socket that accepts.
    pub fn connect_by_route(route: Route) -> io::Result<Self> {
        if let Some(socket_path) = get_socket_override() {
            return Self::connect(&socket_path);
        }
        let local_socket_path = imp::get_default_socket_path()?;
        let connect_forwarded = || {
            imp::list_forwarded_sockets()
                .iter()
                .find_map(|socket_path| Self::connect_forwarded_socket(socket_path))
        };
        if route == Route::Events && env::var_os("SSH_CONNECTION").is_some() {
            return connect_forwarded().map_or_else(|| Self::connect(&local_socket_path), Ok);
        }
        match Self::connect(&local_socket_path) {
            // A lock file shows that the app has run here, so the user is at this machine.
            Err(error) if !get_lock_file_path(&local_socket_path).exists() => {
                connect_forwarded().ok_or(error)
            }
            result => result,
        }
    }

    /// Deletes a stale socket, which sshd leaves behind. A recent one is kept, since sshd may be about to listen on it.
    fn connect_forwarded_socket(socket_path: &Path) -> Option<Self> {
        let client = Self::connect(socket_path);
        let is_old = || {
            socket_path
                .metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|modified_at| {
                    modified_at
                        .elapsed()
                        .is_ok_and(|age| age > RESPONSE_TIMEOUT)
                })
        };
        if client
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
            && is_old()
        {
            let _ = std::fs::remove_file(socket_path);
        }
        client.ok()
    }

    /// Replies to [`ServerMessage::Heartbeat`].
    pub fn acknowledge_heartbeat(&mut self) -> io::Result<()> {
        self.stream.get_mut().write_all(b"\n")
    }

    pub fn send(&mut self, message: &ClientMessage) -> io::Result<()> {
        self.stream.get_mut().write_all(&message.to_line()?)
    }

    /// Returns the next complete message, or `None` once the app has closed the connection.
    pub fn receive_message(&mut self) -> io::Result<Option<ServerMessage>> {
        let mut line = Vec::new();
        self.stream
            .by_ref()
            .take(MAX_LINE_BYTES as u64)
            .read_until(b'\n', &mut line)?;
        if line.pop() != Some(b'\n') {
            return Ok(None);
        }
        Ok(Some(serde_json::from_slice(&line)?))
    }
}
