//! Reads the process table, loading only the fields that the caller needs.

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

pub fn get_minimal_refresh_kind() -> ProcessRefreshKind {
    ProcessRefreshKind::nothing().without_tasks()
}

/// Loads the name, parent and start time of every process.
pub fn load_all_processes() -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, get_minimal_refresh_kind());
    Some(system)
}

/// Loads the `fields` of one process and passes it to `read`. Returns `None` if it is not running.
pub fn query_process<T>(
    process_id: u32,
    fields: ProcessRefreshKind,
    read: impl FnOnce(&Process) -> T,
) -> Option<T> {
    let mut system = System::new().ok()?;
    let pid = Pid::from_u32(process_id);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, fields);
    system.process(pid).map(read)
}
