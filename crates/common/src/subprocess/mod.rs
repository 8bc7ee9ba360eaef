//! Runs other programs' commands, with no shell and with a timeout.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod imp;

use std::{
    collections::HashMap,
    io::{self, Seek, Write},
    process::{Command, ExitStatus, Stdio},
    time::Duration,
};

use waitpid_any::WaitHandle;

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("cannot run {program}: {cause}")]
    Spawn { program: String, cause: io::Error },
    #[error("{program} failed or did not answer within {timeout:?} ({status})")]
    Failed {
        program: String,
        timeout: Duration,
        status: ExitStatus,
    },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Caches each command's output, so that ten sessions in one terminal start one process.
pub struct CommandRunner {
    timeout: Duration,
    output_cache: HashMap<String, String>,
}

impl CommandRunner {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            output_cache: HashMap::new(),
        }
    }

    /// Returns the trimmed stdout of `command`, from the cache if it has run before.
    pub fn run(&mut self, command: &mut Command) -> Result<String, CommandError> {
        let cache_key = format!("{command:?}");
        if !self.output_cache.contains_key(&cache_key) {
            self.output_cache
                .insert(cache_key.clone(), self.run_with_input(command, "")?);
        }
        Ok(self.output_cache[&cache_key].clone())
    }

    /// Runs `command` with `input` on its stdin and returns its trimmed stdout, without the cache.
    pub fn run_with_input(
        &self,
        command: &mut Command,
        input: &str,
    ) -> Result<String, CommandError> {
        let program = command.get_program().to_string_lossy().into_owned();
        // Files instead of pipes: a full pipe would block the child until it is read.
        let mut input_file = tempfile::tempfile()?;
        let mut output_file = tempfile::tempfile()?;
        input_file.write_all(input.as_bytes())?;
        input_file.rewind()?;
        command
            .stdin(input_file)
            .stdout(output_file.try_clone()?)
            .stderr(Stdio::null());
        imp::hide_console_window(command);
        let mut child = command.spawn().map_err(|cause| CommandError::Spawn {
            program: program.clone(),
            cause,
        })?;
        let exited = WaitHandle::open(child.id().cast_signed())
            .and_then(|mut child| child.wait_timeout(self.timeout));
        if !matches!(exited, Ok(Some(()))) {
            child.kill()?;
        }
        let status = child.wait()?;
        if !status.success() {
            return Err(CommandError::Failed {
                program,
                timeout: self.timeout,
                status,
            });
        }
        output_file.rewind()?;
        Ok(io::read_to_string(output_file)?.trim().to_owned())
    }
}
