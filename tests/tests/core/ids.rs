//! Session and project identity.

use sayso_core::{Input, ProcessInstance, ProjectId, SessionId};
use serde_json::json;

use crate::{EngineFixture, build_session_id};

const REQUEST_PAYLOAD: &str = "PermissionRequest.bash_description";
const FIRST_PROCESS: ProcessInstance = ProcessInstance {
    pid: 7,
    namespace: 1,
};
/// One has a different process id, and one has the same id in a different namespace.
const OTHER_PROCESSES: [ProcessInstance; 2] = [
    ProcessInstance {
        pid: 8,
        namespace: 1,
    },
    ProcessInstance {
        pid: 7,
        namespace: 2,
    },
];

#[test]
fn process_does_not_end_request_of_other_process_with_same_key() {
    for process in OTHER_PROCESSES {
        for payload in ["Stop", "PostToolUse.bash_description"] {
            let mut fixture = EngineFixture::new();
            fixture.process = Some(FIRST_PROCESS);
            let first_id = fixture.send_payload(REQUEST_PAYLOAD);
            fixture.process = Some(process);
            let second_id = fixture.send_payload(REQUEST_PAYLOAD);
            fixture.send_payload(payload);
            assert_eq!(fixture.get_pending_ids(), [first_id], "{payload}");
            assert_eq!(fixture.get_released_requests(), [(second_id, None)]);
        }
    }
}

#[test]
fn terminal_answer_hint_selects_host_and_process() {
    let mut fixture = EngineFixture::new();
    fixture.process = Some(FIRST_PROCESS);
    let first_id = fixture.send_payload(REQUEST_PAYLOAD);
    fixture.process = Some(OTHER_PROCESSES[0]);
    let second_id = fixture.send_payload(REQUEST_PAYLOAD);
    for (host, expected_ids) in [
        (Some("box"), vec![first_id, second_id]),
        (None, vec![first_id]),
    ] {
        fixture.handle_input(Input::TerminalAnswerHint {
            host: host.map(Into::into),
            session_key: "one".into(),
            requested_at: fixture.context.started_at,
            call_id: None,
            is_turn_stopped: false,
        });
        assert_eq!(fixture.get_pending_ids(), expected_ids);
    }
}

#[test]
fn session_id_round_trips_through_string() {
    let session_id = SessionId {
        host: Some("box".into()),
        process: Some(FIRST_PROCESS),
        ..build_session_id("@a:\"b")
    };
    let serialized = json!(session_id);
    assert!(serialized.is_string());
    assert_eq!(
        serde_json::from_value::<SessionId>(serialized).unwrap(),
        session_id
    );
    assert_eq!(session_id.to_stored(), "@box:@a:\"b");
}

#[test]
fn project_id_round_trips_through_stored_spelling() {
    for (stored, host) in [
        ("/shop", None),
        (r"C:\shop", None),
        (r"@box:C:\shop", Some("box")),
    ] {
        let project_id = ProjectId::from_stored(stored);
        assert_eq!(project_id.host.as_deref(), host);
        assert_eq!(project_id.to_stored(), stored);
    }
}
