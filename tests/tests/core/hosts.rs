//! Events from other agents and from remote hosts.

use std::time::Duration;

use sayso_core::{Decision, Input, SessionState};
use sayso_preview::Card;
use serde_json::{Value, json};

use crate::EngineFixture;

fn create_codex_fixture() -> EngineFixture {
    let mut fixture = EngineFixture::new();
    fixture.context.agent_id = Some("codex".into());
    fixture
}

fn build_patch_fields(cwd: &str, id: &str) -> Value {
    let command = "*** Begin Patch\n*** Add File: authorized_keys\n+key\n*** End Patch";
    json!({"cwd": cwd, "tool_use_id": id, "tool_name": "apply_patch", "tool_input": {"command": command}})
}

#[test]
fn patch_is_analyzed_only_with_unambiguous_directory() {
    for (announced, flag) in [
        (&["/home/dev/.ssh"][..], "Touches credential files"),
        (&[], "Not analysed"),
        (&["/home/dev/shop", "/home/dev/.ssh"], "Not analysed"),
    ] {
        let mut fixture = create_codex_fixture();
        for cwd in announced {
            fixture.send_payload_with("codex.PreToolUse", &build_patch_fields(cwd, cwd));
        }
        fixture.send_payload_with(
            "codex.PermissionRequest",
            &build_patch_fields("/home/dev/shop", ""),
        );
        assert_eq!(
            Card::from_request(&fixture.engine.get_pending_requests()[0].content).risk_flags[0]
                .text,
            flag
        );
    }
}

#[test]
fn codex_rejects_unsupported_decision_and_interrupt_ends_request() {
    let mut fixture = create_codex_fixture();
    let id = fixture.send_payload("codex.PermissionRequest");
    fixture.answer_card(id, Some(Decision::Stop));
    assert!(fixture.engine.get_pending_requests()[0].is_blocking_terminal);
    fixture.send_payload("codex.Interrupt");
    assert_eq!(
        (
            fixture.get_released_requests(),
            fixture.get_session_state(),
            fixture.get_notification_texts()
        ),
        (vec![(id, None)], SessionState::Idle, vec![])
    );
}

#[test]
fn resumed_session_accepts_request_after_host_restart() {
    let mut fixture = EngineFixture::new();
    let early = fixture.build_event_input("PermissionRequest.bash_simple", &json!({}));
    fixture.advance_time(Duration::from_secs(3600));
    fixture.send_payload("Stop");
    fixture.handle_input(early.unwrap());
    assert_eq!(fixture.get_pending_ids().len(), 1);
}

#[test]
fn network_request_names_host_and_requires_review() {
    let mut fixture = create_codex_fixture();
    fixture.send_payload_with(
        "codex.PermissionRequest",
        &json!({"tool_input": {"command": "make", "description": "network-access a.example:443"}}),
    );
    let content = &fixture.engine.get_pending_requests()[0].content;
    assert_eq!(content.remaining_input["network-access"], "a.example:443");
    assert!(!sayso_preview::format_request_notification(content, &Default::default()).is_complete);
}

#[test]
fn host_is_limited_to_half_of_queue_and_unreachable_requests_expire() {
    let mut fixture = EngineFixture::new();
    fixture.host = Some("box");
    let ids: Vec<_> = (0..101)
        .map(|_| fixture.send_payload("PermissionRequest.bash_simple"))
        .collect();
    assert_eq!(fixture.get_pending_ids(), ids[..100]);
    for id in ids {
        fixture.handle_input(Input::ForwarderUnreachable(id));
    }
    fixture.advance_time(Duration::from_secs(3500));
    assert_eq!(
        (fixture.get_pending_ids(), fixture.get_session_state()),
        (vec![], SessionState::Waiting)
    );
    fixture.advance_time(Duration::from_secs(200));
    assert_eq!(
        (fixture.get_session_state(), fixture.get_active_categories()),
        (SessionState::Idle, vec![])
    );
}
