//! tmux, through the running server's executable.

use std::process::Command;

use anyhow::{Context, Result};
use sayso_common::CommandRunner;
use sayso_core::TerminalInfo;
use sayso_ipc::TERMINAL_VARIABLES;

use super::location::TerminalLocation;
use crate::process;

pub const PROCESS_NAMES: [&str; 2] = ["tmux: server", "tmux"];

/// Bounds the recursion: a client can run in a pane, even in one that it displays.
pub const MAX_NESTING_DEPTH: usize = 3;

const CLIENT_FORMAT: &str =
    "#{client_pid} #{client_activity} #{pane_id} #{session_id} #{client_name}";

pub struct TmuxClient {
    process_id: u32,
    last_activity_time: u64,
    pane_id: String,
    session_id: String,
    name: String,
}

impl TmuxClient {
    /// Parses one `line` in `CLIENT_FORMAT`.
    fn parse_line(line: &str) -> Option<Self> {
        let mut fields = line.splitn(5, ' ');
        Some(Self {
            process_id: fields.next()?.parse().ok()?,
            last_activity_time: fields.next()?.parse().ok()?,
            pane_id: fields.next()?.into(),
            session_id: fields.next()?.into(),
            name: fields.next()?.into(),
        })
    }

    pub fn is_pane_focused(&self, location: &TerminalLocation) -> bool {
        get_pane_id(location).is_ok_and(|pane_id| pane_id == self.pane_id)
            && location.is_directly_hosted()
    }

    /// Returns the terminal in which the client runs. A pane's own variables describe the terminal
    /// that started the server instead.
    pub fn get_terminal_info(&self, location: &TerminalLocation) -> TerminalInfo {
        let variables = process::read_environment_variables(self.process_id, &TERMINAL_VARIABLES);
        TerminalInfo {
            agent_process_id: Some(self.process_id),
            variables,
            worktree_directory: location.working_directory.clone(),
            ..TerminalInfo::default()
        }
    }
}

pub fn list_clients(
    location: &TerminalLocation,
    runner: &mut CommandRunner,
) -> Result<Vec<TmuxClient>> {
    let output =
        runner.run(build_tmux_command(location)?.args(["list-clients", "-F", CLIENT_FORMAT]))?;
    Ok(output.lines().filter_map(TmuxClient::parse_line).collect())
}

/// Displays the pane in a client attached to its session, or else in the most recently active
/// client. Returns that client, or `None` if the server has none.
pub fn select_pane(
    location: &TerminalLocation,
    runner: &mut CommandRunner,
) -> Result<Option<TmuxClient>> {
    let pane_id = get_pane_id(location)?;
    let arguments = ["display-message", "-p", "-t", &pane_id, "#{session_id}"];
    let session_id = runner.run(build_tmux_command(location)?.args(arguments))?;
    let selected_client = list_clients(location, runner)?
        .into_iter()
        .max_by_key(|client| (client.session_id == session_id, client.last_activity_time));
    if let Some(client) = &selected_client {
        let arguments = ["switch-client", "-c", &client.name, "-t", &pane_id];
        runner.run(build_tmux_command(location)?.args(arguments))?;
    }
    Ok(selected_client)
}

/// Returns a shell command that attaches to the pane.
pub fn format_attach_command(location: &TerminalLocation) -> Result<String> {
    let escaped_path = get_socket_path(location)?.replace('\'', r"'\''");
    let pane_id = get_pane_id(location)?;
    Ok(format!("tmux -S '{escaped_path}' attach -t {pane_id}"))
}

fn get_pane_id(location: &TerminalLocation) -> Result<String> {
    Ok(format!("%{}", location.get_numeric_variable("TMUX_PANE")?))
}

/// `TMUX` has the format `SOCKET_PATH,SERVER_PID,SESSION_INDEX`.
fn get_socket_path(location: &TerminalLocation) -> Result<&str> {
    location
        .get_variable("TMUX")?
        .rsplitn(3, ',')
        .nth(2)
        .context("TMUX contains no socket path")
}

fn build_tmux_command(location: &TerminalLocation) -> Result<Command> {
    let mut command = location.build_terminal_command()?;
    command.args(["-S", get_socket_path(location)?]);
    Ok(command)
}
