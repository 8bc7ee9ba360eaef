//! The Sway backend, which uses its IPC socket.

use std::{net::Shutdown, os::unix::net::UnixStream, path::PathBuf, thread};

use anyhow::{Context, Result};
use swayipc::{Connection, Event, EventType, Node, WindowChange};

use super::{Window, WindowManager};
use crate::{callback::ChangeCallback, display_server::QUERY_TIMEOUT};

/// Separates container ids from XWayland window ids, which terminals export as `WINDOWID`.
const CONTAINER_ID_OFFSET: u64 = 1 << 32;

pub struct SwayWindowManager {
    socket_path: PathBuf,
    on_focus_change: Option<ChangeCallback>,
    /// The socket of the event subscription. Shutting it down ends the reader thread.
    subscription_socket: Option<UnixStream>,
}

impl SwayWindowManager {
    pub fn connect(socket_path: PathBuf) -> Result<Self> {
        let window_manager = Self {
            socket_path,
            on_focus_change: None,
            subscription_socket: None,
        };
        window_manager.open_socket()?;
        Ok(window_manager)
    }

    fn open_socket(&self) -> Result<UnixStream> {
        let socket = UnixStream::connect(&self.socket_path)
            .with_context(|| format!("cannot connect to {}", self.socket_path.display()))?;
        socket.set_read_timeout(Some(QUERY_TIMEOUT))?;
        socket.set_write_timeout(Some(QUERY_TIMEOUT))?;
        Ok(socket)
    }

    fn get_tree(&self) -> Result<Node> {
        Ok(Connection::from(self.open_socket()?).get_tree()?)
    }

    fn start_subscription(&self, on_change: ChangeCallback) -> Result<UnixStream> {
        let socket = self.open_socket()?;
        let events = Connection::from(socket.try_clone()?).subscribe([EventType::Window])?;
        // Events can be any time apart.
        socket.set_read_timeout(None)?;
        thread::Builder::new().name("focus".into()).spawn(move || {
            for event in events.map_while(Result::ok) {
                if matches!(event, Event::Window(window) if window.change == WindowChange::Focus) {
                    on_change();
                }
            }
        })?;
        Ok(socket)
    }
}

impl WindowManager for SwayWindowManager {
    fn get_backend_name(&self) -> &'static str {
        "Sway IPC"
    }

    fn list_windows(&self) -> Result<Vec<Window>> {
        Ok(self.get_tree()?.iter().filter_map(node_to_window).collect())
    }

    fn get_foreground_process_id(&self) -> Result<u32> {
        let tree = self.get_tree()?;
        let focused_node = tree.iter().find(|node| node.focused);
        let window = focused_node
            .and_then(node_to_window)
            .context("no window has the focus")?;
        Ok(window.process_id)
    }

    fn raise_window(&self, window: &Window) -> Result<()> {
        let command = match window.id.checked_sub(CONTAINER_ID_OFFSET) {
            Some(container_id) => format!("[con_id={container_id}] focus"),
            None => format!("[id={}] focus", window.id),
        };
        for result in Connection::from(self.open_socket()?).run_command(command)? {
            result?;
        }
        Ok(())
    }

    fn subscribe_to_focus(&mut self, on_change: ChangeCallback) -> Result<()> {
        self.on_focus_change = Some(on_change);
        Ok(())
    }

    fn set_focus_tracking(&mut self, is_enabled: bool) -> Result<()> {
        if let Some(socket) = self.subscription_socket.take() {
            // If Sway has already closed the socket, the reader thread has ended.
            let _ = socket.shutdown(Shutdown::Both);
        }
        if is_enabled && let Some(on_change) = self.on_focus_change.clone() {
            self.subscription_socket = Some(self.start_subscription(on_change)?);
        }
        Ok(())
    }
}

/// Returns `None` for a node with no process, such as a workspace.
fn node_to_window(node: &Node) -> Option<Window> {
    let id = match node.window {
        Some(x11_window_id) => x11_window_id.cast_unsigned(),
        None => node.id.cast_unsigned() + CONTAINER_ID_OFFSET,
    };
    Some(Window {
        id,
        process_id: node.pid?.cast_unsigned(),
        title: node.name.clone().unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use std::os::unix::net::UnixListener;

    use super::*;

    #[test]
    fn query_fails_when_compositor_hangs() {
        let directory = tempfile::tempdir().unwrap();
        let socket_path = directory.path().join("sway.sock");
        let _listener = UnixListener::bind(&socket_path).unwrap();
        let window_manager = SwayWindowManager::connect(socket_path).unwrap();
        assert!(window_manager.get_foreground_process_id().is_err());
    }
}
