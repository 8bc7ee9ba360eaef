//! Determines whether a session's pane has the keyboard focus.

use std::time::Duration;

use sayso_common::CommandRunner;
use sayso_core::TerminalInfo;

use crate::{
    locator,
    process::ProcessInfo,
    terminals::{self, TerminalKind, location::TerminalLocation, tmux},
};

/// The timeout of each terminal command.
const FOCUS_QUERY_TIMEOUT: Duration = Duration::from_secs(2);

/// Ordered from least to most focused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FocusState {
    /// Another program has the focus, or the state is unknown.
    Unfocused,
    /// Another tab or pane of the same terminal has the focus. Switching back causes no window
    /// event, so the caller has to poll.
    OtherPane,
    Focused,
}

/// The focus at one instant. Queries for several sessions share the terminals' replies.
pub trait FocusSnapshot {
    fn get_focus_state(&mut self, terminal: &TerminalInfo) -> FocusState;
}

pub(crate) struct SystemFocusSnapshot {
    /// The process that owns the focused window, if it is a supported terminal.
    foreground_terminal_id: Option<u32>,
    command_runner: CommandRunner,
}

impl FocusSnapshot for SystemFocusSnapshot {
    fn get_focus_state(&mut self, terminal: &TerminalInfo) -> FocusState {
        self.get_nested_focus_state(terminal, tmux::MAX_NESTING_DEPTH)
    }
}

impl SystemFocusSnapshot {
    pub fn new(foreground_process_id: Option<u32>) -> Self {
        Self {
            foreground_terminal_id: foreground_process_id.filter(|&id| is_supported_terminal(id)),
            command_runner: CommandRunner::new(FOCUS_QUERY_TIMEOUT),
        }
    }

    fn get_nested_focus_state(
        &mut self,
        terminal: &TerminalInfo,
        remaining_depth: usize,
    ) -> FocusState {
        let Some(foreground_id) = self.foreground_terminal_id else {
            return FocusState::Unfocused;
        };
        if terminal.attach_command.is_some() || remaining_depth == 0 {
            return FocusState::Unfocused;
        }
        let Some(location) = locator::locate_terminal(terminal, &[foreground_id]) else {
            return FocusState::Unfocused;
        };
        match terminals::find_terminal_kind(&location.terminal_process.name) {
            Some(TerminalKind::Tmux) => self.get_tmux_focus_state(&location, remaining_depth - 1),
            Some(TerminalKind::App(app)) if location.terminal_process.id == foreground_id => {
                match (app.is_pane_focused)(&location, &mut self.command_runner) {
                    Ok(true) => FocusState::Focused,
                    Ok(false) => FocusState::OtherPane,
                    Err(error) => {
                        log::debug!(
                            "cannot query the focused pane of process {foreground_id}: {error:#}"
                        );
                        FocusState::Unfocused
                    }
                }
            }
            Some(TerminalKind::App(_)) | None => FocusState::Unfocused,
        }
    }

    /// Returns the highest state among the clients of the tmux server at `location`.
    fn get_tmux_focus_state(
        &mut self,
        location: &TerminalLocation,
        remaining_depth: usize,
    ) -> FocusState {
        let clients = tmux::list_clients(location, &mut self.command_runner).unwrap_or_default();
        let mut highest_state = FocusState::Unfocused;
        for client in clients {
            let pane_state = if client.is_pane_focused(location) {
                FocusState::Focused
            } else {
                FocusState::OtherPane
            };
            let client_terminal = client.get_terminal_info(location);
            let client_state = self.get_nested_focus_state(&client_terminal, remaining_depth);
            highest_state = highest_state.max(client_state.min(pane_state));
        }
        highest_state
    }
}

fn is_supported_terminal(process_id: u32) -> bool {
    ProcessInfo::find_by_id(process_id)
        .is_some_and(|process| terminals::find_terminal_kind(&process.name).is_some())
}
