//! kitty, through remote control, which needs `allow_remote_control` and a Unix socket in
//! `listen_on`.

use std::process::Command;

use anyhow::{Result, bail, ensure};
use sayso_common::CommandRunner;
use serde_json::Value;

use super::{
    app::{TerminalApp, WindowSelector},
    generic,
    location::TerminalLocation,
};

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &["kitty"],
    is_pane_focused,
    select_pane,
};

fn is_pane_focused(location: &TerminalLocation, runner: &mut CommandRunner) -> Result<bool> {
    if build_remote_command(location).is_err() {
        return (generic::TERMINAL_APP.is_pane_focused)(location, runner);
    }
    let hierarchy = find_pane_hierarchy(location, runner)?;
    let is_focused = hierarchy.iter().all(|level| level["is_focused"] == true);
    Ok(is_focused && location.is_directly_hosted())
}

fn select_pane(location: &TerminalLocation, runner: &mut CommandRunner) -> Result<WindowSelector> {
    let mut command = build_remote_command(location)?;
    let pane_id = location.get_numeric_variable("KITTY_WINDOW_ID")?;
    runner.run(command.args(["focus-window", "--match", &format!("id:{pane_id}")]))?;
    let [os_window, ..] = find_pane_hierarchy(location, runner)?;
    Ok(os_window["platform_window_id"]
        .as_u64()
        .map_or(WindowSelector::None, WindowSelector::Id))
}

/// Returns the OS window, the tab and the pane of `location`.
fn find_pane_hierarchy(
    location: &TerminalLocation,
    runner: &mut CommandRunner,
) -> Result<[Value; 3]> {
    let pane_id = location.get_numeric_variable("KITTY_WINDOW_ID")?;
    let output = runner.run(build_remote_command(location)?.arg("ls"))?;
    let os_windows: Value = serde_json::from_str(&output)?;
    for os_window in get_elements(&os_windows) {
        for tab in get_elements(&os_window["tabs"]) {
            let panes = get_elements(&tab["windows"]);
            if let Some(pane) = panes.iter().find(|pane| pane["id"] == pane_id) {
                return Ok([os_window.clone(), tab.clone(), pane.clone()]);
            }
        }
    }
    bail!("kitty has no window with id {pane_id}")
}

/// Returns an empty slice if `value` is not an array.
fn get_elements(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn build_remote_command(location: &TerminalLocation) -> Result<Command> {
    let address = location.get_variable("KITTY_LISTEN_ON")?;
    ensure!(
        address.starts_with("unix:"),
        "KITTY_LISTEN_ON is {address:?}, expected a unix: address"
    );
    let mut command = location.build_terminal_command()?;
    command.args(["@", "--to", address]);
    Ok(command)
}
