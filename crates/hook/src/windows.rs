#![expect(
    unsafe_code,
    reason = "the standard library cannot name or wait for a parent process"
)]

use std::{
    io,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    process,
    sync::mpsc::{self, Sender},
    thread,
    time::Duration,
};

use windows_sys::Win32::{
    Foundation::INVALID_HANDLE_VALUE,
    System::{
        Diagnostics::ToolHelp::{
            CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW,
            TH32CS_SNAPPROCESS,
        },
        Threading::{INFINITE, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject},
    },
};

use crate::debug_log;

/// Exits with status 0 when the timeout expires.
pub struct Watchdog(Sender<Duration>);

impl Watchdog {
    pub fn start(mut timeout: Duration) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(new_timeout) = receiver.recv_timeout(timeout) {
                timeout = new_timeout;
            }
            debug_log::write_line(debug_log::TIMEOUT_MESSAGE);
            process::exit(0)
        });
        Self(sender)
    }

    /// Moves the deadline to `timeout` from now.
    pub fn reset_timeout(&self, timeout: Duration) {
        let _ = self.0.send(timeout);
    }
}

/// Starts a thread that exits the process when the agent can no longer read a decision.
pub fn spawn_agent_exit_watcher() -> io::Result<()> {
    let parent = get_parent_process_id()?;
    // SAFETY: a handle that is not null is new, and nothing else owns it.
    let agent = unsafe {
        match OpenProcess(PROCESS_SYNCHRONIZE, 0, parent) {
            handle if handle.is_null() => return Err(io::Error::last_os_error()),
            handle => OwnedHandle::from_raw_handle(handle),
        }
    };
    let watch = move || {
        // SAFETY: the handle stays open for the whole wait.
        unsafe { WaitForSingleObject(agent.as_raw_handle(), INFINITE) };
        debug_log::exit_abstaining("the agent exited")
    };
    thread::Builder::new().spawn(watch)?;
    Ok(())
}

/// Returns true: this system has no PID namespaces.
pub fn is_in_pid_namespace(_process_id: u32) -> bool {
    true
}

/// Returns `None`: on Windows the parent is the shell through which the agent runs the hook.
pub fn read_process_arguments(_process_id: u32) -> Option<Vec<u8>> {
    None
}

pub fn get_parent_process_id() -> io::Result<u32> {
    let mut entry = PROCESSENTRY32W {
        dwSize: size_of::<PROCESSENTRY32W>() as u32,
        ..Default::default()
    };
    // SAFETY: a valid snapshot is a new handle that nothing else owns, and `entry` carries its own size.
    unsafe {
        let snapshot = match CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0) {
            INVALID_HANDLE_VALUE => return Err(io::Error::last_os_error()),
            handle => OwnedHandle::from_raw_handle(handle),
        };
        let mut has_entry = Process32FirstW(snapshot.as_raw_handle(), &mut entry);
        while has_entry != 0 {
            if entry.th32ProcessID == process::id() {
                return Ok(entry.th32ParentProcessID);
            }
            has_entry = Process32NextW(snapshot.as_raw_handle(), &mut entry);
        }
    }
    Err(io::ErrorKind::NotFound.into())
}
