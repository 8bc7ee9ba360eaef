//! Writes events directly to the socket in bulk, without starting forwarders.

use std::ops::Range;

use sayso_ipc::{
    Client, ClientMessage, ControlCommand, EventMessage, ForwarderContext, RepositoryInfo,
};
use serde_json::{json, value::to_raw_value};

use super::{home::Home, process::Process};

const TURN_PAYLOAD_NAMES: [&str; 4] = [
    "UserPromptSubmit.bash_description",
    "PreToolUse.bash_description",
    "PostToolUse.bash_description",
    "Stop",
];

impl Home {
    /// Sends the events numbered `event_range`, four per turn, and returns once the app has
    /// received them all. Turns rotate through `session_count` sessions, each in its own project.
    pub fn send_bulk_events(&self, event_range: Range<usize>, session_count: usize) {
        let mut turn_payloads = TURN_PAYLOAD_NAMES.map(|name| self.build_event(name, &json!({})));
        let send_message = |message| {
            let mut client = Client::connect(&self.get_socket_path()).unwrap();
            client.send(&message).unwrap();
            client
        };
        for index in event_range.clone() {
            let payload = &mut turn_payloads[index % 4];
            let session_id = (index / 4 % session_count).to_string();
            payload["session_id"] = json!(session_id);
            payload["tool_use_id"] = json!((index / 4).to_string());
            let repository = RepositoryInfo {
                project: format!("/work/project-{session_id}"),
                ..RepositoryInfo::default()
            };
            let context = ForwarderContext {
                started_at: sayso_ipc::get_uptime(),
                repository,
                ..ForwarderContext::default()
            };
            send_message(ClientMessage::Event(EventMessage {
                context,
                is_waiting: false,
                payload: to_raw_value(payload).unwrap(),
            }));
            // A status round trip limits the backlog, as an agent does by waiting for each hook.
            if index % 200 == 199 || index + 1 == event_range.end {
                send_message(ClientMessage::Command(ControlCommand::Status))
                    .receive_message()
                    .unwrap();
            }
        }
    }

    /// Starts a subagent's request to run `job-{job_index}.`, which outlives its session's turns.
    pub fn request_job_permission(&self, job_index: usize, session_count: usize) -> Process {
        let session_id = (job_index % session_count).to_string();
        let command = format!("job-{job_index}.");
        self.send_event(
            "PermissionRequest.subagent_background",
            &json!({"session_id": session_id, "tool_input": {"command": command}}),
        )
    }
}
