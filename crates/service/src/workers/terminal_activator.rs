//! Brings a session's terminal to the front.

use std::{sync::Arc, time::Duration};

use sayso_common::t;
use sayso_core::{Input, SessionId, SessionMetadata, TerminalInfo};
use sayso_desktop::{AttachCommand, is_process_running, terminal_controller::TerminalController};
use sayso_ipc::Host;
use sayso_preview::format_repository_label;

use crate::{handle::Service, message::LoopMessage, worker_pool::WorkerPool};

/// Long enough for the user to answer the permission dialog that macOS shows at the first activation.
const ACTIVATION_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_THREADS: usize = 8;

pub struct TerminalActivator {
    controller: Arc<dyn TerminalController>,
    service: Service,
    pool: WorkerPool,
}

impl TerminalActivator {
    pub fn new(controller: Arc<dyn TerminalController>, service: Service) -> Self {
        Self {
            controller,
            service,
            pool: WorkerPool::new("activating a terminal", MAX_THREADS),
        }
    }

    /// Returns immediately. A failure is shown as a notification. `host` is the session's remote host, if any.
    pub fn activate_terminal(
        &self,
        session_id: SessionId,
        metadata: SessionMetadata,
        host: Option<Host>,
    ) {
        let location = format_repository_label(&metadata);
        let controller = self.controller.clone();
        let activate = move || {
            let terminal = match host {
                Some(host) if metadata.terminal.attach_command.is_none() => {
                    &find_ssh_terminal(&host)
                }
                Some(_) | None => &*metadata.terminal,
            };
            controller
                .activate_terminal(terminal)
                .map_err(|error| format!("{error:#}"))
        };
        let pool = self.pool.clone();
        self.service.send_when_ready(async move {
            let result = pool.run_job(ACTIVATION_TIMEOUT, activate).await;
            match result.unwrap_or_else(|error| Err(error.to_string())) {
                Ok(None) => LoopMessage::Input(Input::SessionFocused(session_id)),
                Ok(Some(AttachCommand(command))) => LoopMessage::ShowMessage {
                    title: t!("terminal-detached", location = location),
                    body: t!("terminal-attach-command", command = command),
                },
                Err(body) => LoopMessage::ShowMessage {
                    title: t!("terminal-activation-failed", location = location),
                    body,
                },
            }
        });
    }
}

/// Returns the terminal of the newest SSH connection to `host` that is still running.
fn find_ssh_terminal(host: &Host) -> TerminalInfo {
    let mut connections = host.ssh_connections.iter();
    match connections.find(|connection| is_process_running(connection.process_id, "ssh")) {
        Some(connection) => TerminalInfo {
            agent_process_id: Some(connection.process_id),
            variables: connection.variables.clone(),
            ..TerminalInfo::default()
        },
        None => TerminalInfo::default(),
    }
}
