//! Accepts connections on the app's socket, and recreates the sockets' files when they are deleted.

use std::{
    io::{self, ErrorKind},
    time::Duration,
};

use sayso_ipc::Listener;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use crate::{
    server::hosts::HostRegistry, threads::exit_after_panic, worker_pool::WorkerPool,
    workers::file_watch::FileWatch,
};

/// Lets a recursive deletion finish first. Recreating a file in the middle of one would make it fail.
const RESTORE_DELAY: Duration = Duration::from_millis(100);
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Server {
    /// Dropping it stops the accept task.
    stop_sender: oneshot::Sender<()>,
    /// Receives the socket when the accept task stops.
    socket_receiver: oneshot::Receiver<AppSocket>,
}

struct AppSocket {
    listener: Listener,
    file_watch: FileWatch,
}

impl Server {
    pub fn start(listener: Listener, hosts: HostRegistry) -> Self {
        let (stop_sender, stop_receiver) = oneshot::channel();
        let (socket_sender, socket_receiver) = oneshot::channel();
        let socket = AppSocket {
            listener,
            file_watch: FileWatch::with_notify(hosts.socket_change.clone()),
        };
        tokio::spawn(async move {
            let _ = socket_sender.send(serve_socket(socket, hosts, stop_receiver).await);
        });
        Self {
            stop_sender,
            socket_receiver,
        }
    }

    /// Resolves when another instance has taken over the socket's path, in which case this one must quit.
    pub async fn wait_until_replaced(&mut self) {
        self.stop_sender.closed().await;
    }

    /// Stops accepting, awaits `cleanup`, and then removes the socket, which lets another instance start.
    pub async fn shut_down_after(self, cleanup: impl Future<Output = ()>) {
        drop(self.stop_sender);
        let (socket, ()) = tokio::join!(timeout(SHUTDOWN_TIMEOUT, self.socket_receiver), cleanup);
        let pool = WorkerPool::new("removing the socket", 1);
        // The next instance replaces a socket that is left behind.
        let _ = pool.run_job(SHUTDOWN_TIMEOUT, move || drop(socket)).await;
    }
}

/// Returns when `stop_receiver` is closed, or when another instance has taken over.
async fn serve_socket(
    mut socket: AppSocket,
    hosts: HostRegistry,
    mut stop_receiver: oneshot::Receiver<()>,
) -> AppSocket {
    let pool = WorkerPool::new("restoring the socket", 1);
    // The files may have been deleted before they were watched.
    hosts.socket_change.notify_one();
    loop {
        let wait_for_change = async {
            hosts.socket_change.notified().await;
            sleep(RESTORE_DELAY).await;
        };
        tokio::select! {
            biased;
            _ = &mut stop_receiver => return socket,
            () = wait_for_change => {}
            () = hosts.context.accept_connections(&mut socket.listener, None) => {}
        }
        // If the socket's own directory blocks, no client can connect either.
        let restore = pool.run_without_timeout(move || {
            let result = socket.restore_files();
            (socket, result)
        });
        let Ok((restored_socket, result)) = restore.await else {
            exit_after_panic("restoring the socket");
        };
        socket = restored_socket;
        match result {
            Ok(()) => hosts.reloader.request_reload(),
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                log::warn!(
                    "quitting: the socket was deleted, and another instance has bound its path"
                );
                return socket;
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => hosts.socket_change.notify_one(),
            Err(error) => log::error!("cannot recreate the socket: {error}"),
        }
    }
}

impl AppSocket {
    fn restore_files(&mut self) -> io::Result<()> {
        self.watch_files();
        let result = self.listener.restore_files();
        // The directory may have just been recreated.
        self.watch_files();
        result
    }

    fn watch_files(&mut self) {
        for path in self.listener.get_files() {
            self.file_watch.watch_file(&path);
        }
    }
}
