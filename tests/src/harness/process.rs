//! A child process that is killed on drop.

use std::{
    io::{Read, Write},
    os::unix::process::CommandExt,
    process::{Child, Command},
};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::wait::wait_for;

/// A child in its own process group. Dropping it kills the group.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(
            command
                .process_group(0)
                .spawn()
                .unwrap_or_else(|error| panic!("{command:?}: {error}")),
        )
    }

    pub fn send_signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn signal_descendants(&self, signal: Signal) {
        let descendants = self.list_process_tree().split_off(1);
        assert!(!descendants.is_empty());
        for pid in descendants {
            kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), signal).unwrap();
        }
    }

    pub fn write_and_close_stdin(&mut self, input: impl AsRef<[u8]>) {
        let mut stdin = self.0.stdin.take().expect("stdin is not an open pipe");
        stdin.write_all(input.as_ref()).unwrap();
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    /// Waits for exit status 0 and an empty stderr, and returns stdout.
    #[track_caller]
    pub fn wait_for_output(&mut self) -> String {
        let status = wait_for("the program to exit", || self.0.try_wait().unwrap());
        let mut stdout = String::new();
        let mut stderr = String::new();
        if let Some(mut pipe) = self.0.stdout.take() {
            pipe.read_to_string(&mut stdout).unwrap();
        }
        if let Some(mut pipe) = self.0.stderr.take() {
            pipe.read_to_string(&mut stderr).unwrap();
        }
        assert_eq!(status.code(), Some(0), "stderr: {stderr}");
        assert_eq!(stderr, "");
        stdout
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
