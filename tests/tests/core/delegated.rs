//! Requests that were left to another hook, and that reach the engine after a grace period.

use sayso_core::{EventKind, Input, NotificationCategory, SessionState};
use serde_json::{Value, json};

use crate::EngineFixture;

const TOOL_CALL_PAYLOAD: &str = "codex.PreToolUse";

/// Announces a call, and returns its request without delivering it.
fn start_delegated_request(request_fields: &Value) -> (EngineFixture, Input) {
    let mut fixture = EngineFixture::new();
    fixture.context.agent_id = Some("codex".into());
    fixture.send_payload(TOOL_CALL_PAYLOAD);
    let Some(Input::Event(mut event, _)) =
        fixture.build_event_input("codex.PermissionRequest", request_fields)
    else {
        panic!("the payload did not decode to an event")
    };
    let EventKind::Request(call, content) = event.kind else {
        panic!("the event is not a request")
    };
    event.kind = EventKind::DelayedRequest(call, content);
    (fixture, Input::Event(event, None))
}

#[test]
fn unfinished_call_shows_notification_until_it_ends() {
    let rewritten_input = json!({"tool_input": {"command": "wrapper touch a0.txt"}});
    for request_fields in [json!({}), rewritten_input] {
        let (mut fixture, request) = start_delegated_request(&request_fields);
        fixture.handle_input(request);
        assert_eq!(
            fixture.get_active_categories(),
            [NotificationCategory::InputRequired]
        );
        assert_eq!(fixture.get_session_state(), SessionState::Waiting);
        assert!(fixture.get_pending_ids().is_empty());
    }
    let (mut fixture, request) = start_delegated_request(&json!({}));
    fixture.handle_input(request);
    fixture.send_payload_with(
        TOOL_CALL_PAYLOAD,
        &json!({"hook_event_name": "PostToolUse"}),
    );
    assert!(fixture.get_active_categories().is_empty());
}

#[test]
fn finished_call_does_not_notify() {
    for event_name in ["PostToolUse", "Interrupt", "SessionEnd"] {
        let (mut fixture, request) = start_delegated_request(&json!({}));
        fixture.send_payload_with(TOOL_CALL_PAYLOAD, &json!({"hook_event_name": event_name}));
        fixture.handle_input(request);
        assert!(fixture.get_notifications().is_empty(), "{event_name}");
        assert!(fixture.records.is_empty(), "{event_name}");
    }
}

#[test]
fn finished_call_does_not_notify_during_parallel_call() {
    let (mut fixture, Input::Event(mut event, _)) = start_delegated_request(&json!({})) else {
        unreachable!()
    };
    fixture.send_payload_with(
        TOOL_CALL_PAYLOAD,
        &json!({"tool_use_id": "parallel", "tool_input": {"command": "make"}}),
    );
    event.timestamp = fixture.now.uptime;
    fixture.send_payload_with(
        TOOL_CALL_PAYLOAD,
        &json!({"hook_event_name": "PostToolUse"}),
    );
    fixture.handle_input(Input::Event(event, None));
    assert!(fixture.get_notifications().is_empty());
}
