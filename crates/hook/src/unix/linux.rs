use rustix::{
    io::Errno,
    process::{Pid, test_kill_process},
};

/// Returns the command line of `process_id`, with a zero byte after each argument.
pub fn read_process_arguments(process_id: u32) -> Option<Vec<u8>> {
    std::fs::read(format!("/proc/{process_id}/cmdline")).ok()
}

/// Returns whether `process_id` exists in this process's PID namespace.
pub fn is_in_pid_namespace(process_id: u32) -> bool {
    let pid = i32::try_from(process_id).ok().and_then(Pid::from_raw);
    pid.is_some_and(|pid| test_kill_process(pid) != Err(Errno::SRCH))
}
