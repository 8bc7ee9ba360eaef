//! Queries and activates the terminal that hosts a session.

use sayso_core::TerminalInfo;

use crate::{
    activation::{self, ActivationError, AttachCommand},
    focus::{FocusSnapshot, SystemFocusSnapshot},
};

pub trait TerminalController: Send + Sync {
    /// `foreground_process_id` owns the focused window. It is `None` if unknown or if the user is
    /// idle, and then no session is focused.
    fn capture_focus(&self, foreground_process_id: Option<u32>) -> Box<dyn FocusSnapshot>;

    /// Selects the pane of `terminal` and raises its window. If no window displays the session,
    /// returns the command that attaches to it.
    fn activate_terminal(
        &self,
        terminal: &TerminalInfo,
    ) -> Result<Option<AttachCommand>, ActivationError>;
}

/// Inspects the process tree and runs each terminal's control command.
pub(crate) struct SystemTerminalController;

impl TerminalController for SystemTerminalController {
    fn capture_focus(&self, foreground_process_id: Option<u32>) -> Box<dyn FocusSnapshot> {
        Box::new(SystemFocusSnapshot::new(foreground_process_id))
    }

    fn activate_terminal(
        &self,
        terminal: &TerminalInfo,
    ) -> Result<Option<AttachCommand>, ActivationError> {
        activation::activate_terminal(terminal)
    }
}
