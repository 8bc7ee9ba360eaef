//! Terminals with no control API. Their focused pane is known only if they have a single pane.

use anyhow::{Result, ensure};
use sayso_common::CommandRunner;

use super::{
    app::{TerminalApp, WindowSelector},
    location::TerminalLocation,
};

/// Terminals with one pane per process.
const SINGLE_PANE_TERMINALS: [&str; 2] = ["xterm", "st"];

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &[
        "xterm",
        "st",
        "alacritty",
        "foot",
        "urxvt",
        "ghostty",
        "gnome-terminal-",
        "konsole",
        "xfce4-terminal",
        "tilix",
    ],
    is_pane_focused,
    select_pane: |_, _| Ok(WindowSelector::None),
};

fn is_pane_focused(location: &TerminalLocation, _: &mut CommandRunner) -> Result<bool> {
    ensure!(
        location.is_directly_hosted(),
        "another terminal runs inside this one"
    );
    ensure!(
        SINGLE_PANE_TERMINALS.contains(&location.terminal_process.name.as_str())
            || location.terminal_process.count_panes() == 1,
        "the terminal has several panes"
    );
    Ok(true)
}
