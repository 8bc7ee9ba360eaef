//! The terminal that hosts a session, and how to address it.

use std::{collections::BTreeMap, path::Path, process::Command};

use anyhow::{Context, Result};

use crate::process::ProcessInfo;

pub struct TerminalLocation {
    /// The agent, or the tmux client that displays it.
    pub client_process: ProcessInfo,
    pub terminal_process: ProcessInfo,
    /// The terminal-related environment variables of `client_process`.
    pub variables: BTreeMap<String, String>,
    pub working_directory: String,
}

impl TerminalLocation {
    /// Whether no other terminal, such as one in an editor, runs between the two processes.
    pub fn is_directly_hosted(&self) -> bool {
        self.client_process
            .is_directly_hosted_by(&self.terminal_process)
    }

    pub fn get_variable(&self, name: &str) -> Result<&str> {
        self.variables
            .get(name)
            .map(String::as_str)
            .with_context(|| format!("{name} is not set"))
    }

    /// Parses a variable as a number, which is safe to pass in any argument.
    pub fn get_numeric_variable(&self, name: &str) -> Result<u64> {
        let value = self.get_variable(name)?;
        value
            .trim_start_matches('%')
            .parse()
            .with_context(|| format!("{name} is {value:?}, expected a number"))
    }

    pub fn get_executable_path(&self) -> Result<&Path> {
        let process = &self.terminal_process;
        process.executable_path.as_deref().with_context(|| {
            format!(
                "cannot read the executable path of {} (process {})",
                process.name, process.id
            )
        })
    }

    /// Uses the running terminal's executable: `PATH` may lack it or have another version.
    pub fn build_terminal_command(&self) -> Result<Command> {
        Ok(Command::new(self.get_executable_path()?))
    }
}
