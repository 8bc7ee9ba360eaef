//! WezTerm, through `wezterm cli`.

use std::process::Command;

use anyhow::{Context, Result};
use sayso_common::CommandRunner;
use serde_json::Value;

use super::{
    app::{TerminalApp, WindowSelector},
    location::TerminalLocation,
};

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &["wezterm-gui"],
    is_pane_focused,
    select_pane,
};

fn is_pane_focused(location: &TerminalLocation, runner: &mut CommandRunner) -> Result<bool> {
    let process_id = location.terminal_process.id.into();
    let client = find_list_entry(location, runner, "list-clients", "pid", process_id)?;
    let pane_id = location.get_numeric_variable("WEZTERM_PANE")?;
    Ok(client["focused_pane_id"] == pane_id && location.is_directly_hosted())
}

fn select_pane(location: &TerminalLocation, runner: &mut CommandRunner) -> Result<WindowSelector> {
    let pane_id = location.get_numeric_variable("WEZTERM_PANE")?;
    let mut command = build_cli_command(location)?;
    runner.run(command.args(["activate-pane", "--pane-id", &pane_id.to_string()]))?;
    // By default, a window's title ends with the title of its active pane.
    let pane = find_list_entry(location, runner, "list", "pane_id", pane_id)?;
    match pane["title"].as_str() {
        Some(title) => Ok(WindowSelector::Title(title.into())),
        None => Ok(WindowSelector::None),
    }
}

/// Returns the entry in the output of `subcommand` whose `key` equals `id`.
fn find_list_entry(
    location: &TerminalLocation,
    runner: &mut CommandRunner,
    subcommand: &str,
    key: &str,
    id: u64,
) -> Result<Value> {
    let output = runner.run(build_cli_command(location)?.args([subcommand, "--format", "json"]))?;
    let entries: Vec<Value> = serde_json::from_str(&output)?;
    entries
        .into_iter()
        .find(|entry| entry[key] == id)
        .with_context(|| format!("`wezterm cli {subcommand}` has no entry with {key} {id}"))
}

fn build_cli_command(location: &TerminalLocation) -> Result<Command> {
    let mut command = Command::new(location.get_executable_path()?.with_file_name("wezterm"));
    let socket_path = location.get_variable("WEZTERM_UNIX_SOCKET")?;
    command
        .env("WEZTERM_UNIX_SOCKET", socket_path)
        .args(["cli", "--no-auto-start"]);
    Ok(command)
}
