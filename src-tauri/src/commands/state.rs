//! The state that the pages' commands share.

use sayso_service::{Command, CommandOutput, Service};

use crate::ui_message::UiSender;

/// The error is a localized message for the page to show.
pub type PageResult = Result<CommandOutput, String>;

pub struct CommandState {
    pub service: Service,
    pub ui_sender: UiSender,
}

impl CommandState {
    pub async fn execute_command(&self, command: Command) -> PageResult {
        let result = self.service.execute_command(command).await;
        result.map_err(|error| error.to_string())
    }
}
