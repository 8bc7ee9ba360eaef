//! The operations that each terminal application provides.

use anyhow::Result;
use sayso_common::CommandRunner;

use super::location::TerminalLocation;

pub struct TerminalApp {
    /// In the format of `ProcessInfo::name`.
    pub process_names: &'static [&'static str],
    /// Whether the location's pane has the focus, given that the app does. Fails if unknown.
    pub is_pane_focused: fn(&TerminalLocation, &mut CommandRunner) -> Result<bool>,
    /// Selects the location's tab and pane.
    pub select_pane: fn(&TerminalLocation, &mut CommandRunner) -> Result<WindowSelector>,
}

impl TerminalApp {
    pub fn has_process_name(&self, process_name: &str) -> bool {
        self.process_names.contains(&process_name)
    }
}

/// Which of a terminal's windows to raise.
pub enum WindowSelector {
    Id(u64),
    /// Matches the end of the title, or one of its parts separated by `" - "`.
    Title(String),
    None,
}
