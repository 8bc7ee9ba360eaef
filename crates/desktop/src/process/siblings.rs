//! Detects the processes that an agent has started since it started a given hook.

use std::path::PathBuf;

use sysinfo::{Pid, ProcessesToUpdate, UpdateKind};

use super::table::{get_minimal_refresh_kind, load_all_processes, query_process};

pub struct SiblingMonitor {
    parent_id: Pid,
    /// In seconds since 1970, with the same rounding error as other processes' start times.
    start_time: u64,
    directories: Vec<PathBuf>,
}

impl SiblingMonitor {
    /// `process_id` must be running. Only siblings that work under one of `directories` count,
    /// since a daemon also starts processes for other sessions.
    pub fn new(process_id: u32, directories: Vec<PathBuf>) -> Option<Self> {
        query_process(process_id, get_minimal_refresh_kind(), |process| {
            Some(Self {
                parent_id: process.parent()?,
                start_time: process.start_time(),
                directories,
            })
        })?
    }

    /// Whether a sibling that is no older than the process is running. `None` if the parent has
    /// exited, as a shell between the agent and its hook does.
    pub fn has_running_sibling(&self) -> Option<bool> {
        let mut system = load_all_processes()?;
        system.process(self.parent_id)?;
        let mut sibling_ids = Vec::new();
        for (id, process) in system.processes() {
            if process.parent() == Some(self.parent_id) && process.start_time() >= self.start_time {
                sibling_ids.push(*id);
            }
        }
        let fields = get_minimal_refresh_kind().with_cwd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&sibling_ids), false, fields);
        let mut working_directories = sibling_ids
            .iter()
            .filter_map(|id| system.process(*id)?.cwd());
        Some(working_directories.any(|path| {
            self.directories
                .iter()
                .any(|directory| path.starts_with(directory))
        }))
    }
}
