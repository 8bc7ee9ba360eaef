//! Runs AppleScript for the macOS terminals.

use std::process::Command;

use anyhow::Result;
use sayso_common::CommandRunner;

use super::location::TerminalLocation;

/// Runs `script` with one argument: the path of the client's tty, which identifies its tab.
pub fn run_applescript(
    script: &str,
    location: &TerminalLocation,
    runner: &mut CommandRunner,
) -> Result<String> {
    let process_id = location.client_process.id.to_string();
    let tty_name = runner.run(Command::new("/bin/ps").args(["-o", "tty=", "-p", &process_id]))?;
    let tty_path = format!("/dev/{tty_name}");
    let output = runner.run(Command::new("/usr/bin/osascript").args(["-e", script, &tty_path]))?;
    Ok(output)
}
