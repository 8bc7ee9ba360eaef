//! Reads the files that people and other programs change: config.toml, the agents' settings and the autostart entry.

use std::time::Instant;

use sayso_common::{AppDirectories, files};
use sayso_install::{InstallStatus, InstallTarget, autostart};
use sayso_storage::config::ConfigTracker;

use crate::{
    handle::Service,
    message::LoopMessage,
    workers::{file_watch::FileWatch, reloader::Reloader},
};

/// Each reloader sends its result to the event loop before it reports completion.
#[derive(Clone)]
pub struct FileReloaders {
    pub config: Reloader,
    pub install_status: Reloader,
    pub autostart: Reloader,
}

impl FileReloaders {
    /// Nothing is read until the first request.
    pub fn start(target: &InstallTarget, service: &Service) -> Self {
        Self {
            config: start_config_reloader(target.directories.clone(), service.clone()),
            install_status: start_install_status_reloader(target.clone(), service.clone()),
            autostart: start_autostart_reloader(service.clone()),
        }
    }
}

fn start_config_reloader(directories: AppDirectories, service: Service) -> Reloader {
    let reloader = Reloader::new("reading config.toml");
    let mut file_watch = create_file_watch(reloader.clone());
    let mut tracker = None;
    reloader.start(move || {
        let tracker = tracker.get_or_insert_with(|| {
            // Only a directory that exists can be watched.
            if let Err(error) = files::create_private_directory(&directories.config) {
                log::error!("{error:#}");
            }
            ConfigTracker::new(&directories)
        });
        file_watch.watch_file(&directories.get_config_path());
        let config = tracker.refresh_state(Instant::now());
        let refresh_deadline = config.refresh_deadline;
        service.send_message(LoopMessage::ConfigLoaded(config));
        refresh_deadline
    });
    reloader
}

/// Only reads. An agent's settings are changed only when the user asks for it.
fn start_install_status_reloader(target: InstallTarget, service: Service) -> Reloader {
    let reloader = Reloader::new("reading the agents' settings");
    let mut file_watch = create_file_watch(reloader.clone());
    reloader.start(move || {
        let status = InstallStatus::from_target(&target, &[]);
        for path in status.list_source_files() {
            file_watch.watch_file(&path);
        }
        file_watch.watch_file(&target.directories.get_forwarder_path());
        service.send_message(LoopMessage::InstallStatusLoaded(status));
        None
    });
    reloader
}

fn start_autostart_reloader(service: Service) -> Reloader {
    let reloader = Reloader::new("reading the autostart entry");
    reloader.start(move || {
        service.send_message(LoopMessage::AutostartLoaded(autostart::is_enabled()));
        None
    });
    reloader
}

fn create_file_watch(reloader: Reloader) -> FileWatch {
    FileWatch::new(move |_| reloader.request_reload())
}
