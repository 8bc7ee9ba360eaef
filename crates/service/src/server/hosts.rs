//! The sockets of other machines and containers. An event on such a socket belongs to that host.

use std::{
    collections::HashMap,
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use sayso_ipc::{Host, Listener};
use tokio::{
    sync::{Notify, watch},
    task::AbortHandle,
};

use crate::{
    handle::SocketHandle,
    server::connection::ConnectionContext,
    workers::{file_watch::FileWatch, focus_monitor::FocusMonitor, reloader::Reloader},
};

#[derive(Clone)]
pub struct HostRegistry {
    /// Reads the host records, and starts and stops the hosts' listeners.
    pub reloader: Reloader,
    hosts: watch::Receiver<Vec<Host>>,
    pub(super) context: ConnectionContext,
    /// Notified when the file of any socket changes.
    pub(super) socket_change: Arc<Notify>,
}

struct HostListeners {
    app_socket_path: PathBuf,
    context: ConnectionContext,
    socket_watch: FileWatch,
    /// The accept task of each host, by name.
    accept_tasks: HashMap<String, AbortHandle>,
    /// The hosts that have an accept task.
    hosts: watch::Sender<Vec<Host>>,
}

impl HostRegistry {
    /// Listens for no host until the first reload.
    pub fn start(
        app_socket_path: PathBuf,
        service: SocketHandle,
        focus_monitor: FocusMonitor,
    ) -> Self {
        let context = ConnectionContext {
            service,
            focus_monitor,
        };
        let socket_change = Arc::new(Notify::new());
        let (hosts_sender, hosts) = watch::channel(Vec::new());
        let mut listeners = HostListeners {
            app_socket_path,
            context: context.clone(),
            socket_watch: FileWatch::with_notify(socket_change.clone()),
            accept_tasks: HashMap::new(),
            hosts: hosts_sender,
        };
        let reloader = Reloader::new("reading the host records");
        reloader.start(move || {
            listeners.refresh_listeners();
            None
        });
        Self {
            reloader,
            hosts,
            context,
            socket_change,
        }
    }

    pub fn find_host(&self, name: &str) -> Option<Host> {
        let hosts = self.hosts.borrow();
        hosts.iter().find(|host| host.get_name() == name).cloned()
    }
}

impl HostListeners {
    /// Listens for the hosts that were added or whose socket was deleted, and stops for those that were removed.
    fn refresh_listeners(&mut self) {
        self.restore_records();
        let mut obsolete_tasks = mem::take(&mut self.accept_tasks);
        let mut hosts = Vec::new();
        for host in Host::load_all(&self.app_socket_path) {
            let socket_path = host.get_socket_path(&self.app_socket_path);
            let task = if socket_path.exists()
                && let Some(task) = obsolete_tasks.remove(host.get_name())
            {
                Ok(task)
            } else {
                self.spawn_accept_task(&host, &socket_path)
            };
            match task {
                Ok(task) => {
                    self.socket_watch.watch_file(&socket_path);
                    self.accept_tasks.insert(host.get_name().into(), task);
                    hosts.push(host);
                }
                Err(error) => log::error!("cannot listen at {}: {error}", socket_path.display()),
            }
        }
        for task in obsolete_tasks.into_values() {
            task.abort();
        }
        self.hosts.send_replace(hosts);
    }

    /// Writes the records again if their directory was deleted, which `sayso host remove` never does.
    fn restore_records(&self) {
        if Host::has_registry(&self.app_socket_path) {
            return;
        }
        let hosts = self.hosts.borrow().clone();
        for host in hosts {
            if let Err(error) = host.save(&self.app_socket_path) {
                log::error!(
                    "cannot restore the record of host {}: {error}",
                    host.get_name()
                );
            }
        }
    }

    fn spawn_accept_task(&self, host: &Host, socket_path: &Path) -> io::Result<AbortHandle> {
        host.create_directory(&self.app_socket_path)?;
        let mut listener = Listener::bind_shared(socket_path)?;
        let name = Some(host.get_name().into());
        let context = self.context.clone();
        let task =
            tokio::spawn(async move { context.accept_connections(&mut listener, name).await });
        Ok(task.abort_handle())
    }
}
