//! An X11 connection whose requests time out.

use std::{
    io::{self, IoSlice},
    os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixStream},
    },
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    io::retry_on_intr,
};
use x11rb::{
    connection::Connection,
    reexports::x11rb_protocol::{
        parse_display::{ParsedDisplay, parse_display},
        xauth::{Family, get_auth},
    },
    rust_connection::{DefaultStream, PollMode, RustConnection, Stream},
    utils::RawFdContainer,
};

use super::QUERY_TIMEOUT;

pub type X11Connection = RustConnection<TimeoutStream>;

/// Connects to `DISPLAY`. Returns the connection and the id of the root window.
pub fn connect_to_display() -> Result<(X11Connection, u32)> {
    let display = parse_display(None)?;
    let (stream, (family, address)) = open_stream(&display)?;
    let credentials = get_auth(family, &address, display.display).ok().flatten();
    let (auth_name, auth_data) = credentials.unwrap_or_default();
    let screen_index = display.screen.into();
    let connection = RustConnection::connect_to_stream_with_auth_info(
        TimeoutStream::new(stream),
        screen_index,
        auth_name,
        auth_data,
    )?;
    let root_window = connection.setup().roots[screen_index].root;
    Ok((connection, root_window))
}

/// Reaches the same server as GTK. For a local display, x11rb would skip the abstract socket and
/// fall back to TCP.
fn open_stream(display: &ParsedDisplay) -> Result<(DefaultStream, (Family, Vec<u8>))> {
    if !display.host.is_empty() {
        return display
            .connect_instruction()
            .find_map(|address| DefaultStream::connect(&address).ok())
            .with_context(|| format!("cannot connect to the X server on {}", display.host));
    }
    let path = format!("/tmp/.X11-unix/X{}", display.display);
    let socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(&path)?)
        .or_else(|_| UnixStream::connect(&path))
        .with_context(|| format!("cannot connect to {path}"))?;
    Ok(DefaultStream::from_unix_stream(socket)?)
}

/// Fails a wait after `QUERY_TIMEOUT`. x11rb's own stream waits indefinitely.
pub struct TimeoutStream {
    inner: DefaultStream,
    has_timeout: AtomicBool,
}

impl TimeoutStream {
    fn new(inner: DefaultStream) -> Self {
        Self {
            inner,
            has_timeout: AtomicBool::new(true),
        }
    }

    /// For a connection that waits for events.
    pub fn disable_timeout(&self) {
        self.has_timeout.store(false, Ordering::Relaxed);
    }
}

impl Stream for TimeoutStream {
    fn poll(&self, mode: PollMode) -> io::Result<()> {
        if !self.has_timeout.load(Ordering::Relaxed) {
            return self.inner.poll(mode);
        }
        let mut flags = PollFlags::empty();
        flags.set(PollFlags::IN, mode.readable());
        flags.set(PollFlags::OUT, mode.writable());
        let mut poll_fds = [PollFd::new(&self.inner, flags)];
        let timeout = Timespec::try_from(QUERY_TIMEOUT).map_err(io::Error::other)?;
        let ready_count = retry_on_intr(|| poll(&mut poll_fds, Some(&timeout)))?;
        if ready_count == 0 {
            let message = format!("the X server did not reply within {QUERY_TIMEOUT:?}");
            return Err(io::Error::new(io::ErrorKind::TimedOut, message));
        }
        Ok(())
    }

    fn read(&self, buffer: &mut [u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.inner.read(buffer, fds)
    }

    fn write(&self, buffer: &[u8], fds: &mut Vec<RawFdContainer>) -> io::Result<usize> {
        self.inner.write(buffer, fds)
    }

    fn write_vectored(
        &self,
        buffers: &[IoSlice<'_>],
        fds: &mut Vec<RawFdContainer>,
    ) -> io::Result<usize> {
        self.inner.write_vectored(buffers, fds)
    }
}

#[cfg(test)]
mod tests {
    use x11rb::errors::ConnectError;

    use super::*;

    #[test]
    fn connection_fails_when_server_hangs() {
        let (client, _server) = UnixStream::pair().unwrap();
        let (stream, _) = DefaultStream::from_unix_stream(client).unwrap();
        let result = RustConnection::connect_to_stream(TimeoutStream::new(stream), 0);
        assert!(
            matches!(result, Err(ConnectError::IoError(error)) if error.kind() == io::ErrorKind::TimedOut)
        );
    }
}
