//! The records that the engine emits for the history.

use std::time::Duration;

use sayso_core::{
    Decision, HistoryRecord, Input, NotificationContent, ProcessEvent, RequestId, RequestOutcome,
};
use serde_json::json;

use crate::{AGENT_PID, EngineFixture};

const DENY_DECISION: Option<Decision> = Some(Decision::Deny { reason: None });
const POST_TOOL_USE_PAYLOAD: &str = "PostToolUse.bash_description";
const POST_TOOL_BATCH_PAYLOAD: &str = "PostToolBatch.bash_description";

/// Runs `scenario` on one request, and returns the outcomes recorded for it, in order.
fn collect_outcomes(scenario: impl Fn(&mut EngineFixture, RequestId)) -> Vec<RequestOutcome> {
    let mut fixture = EngineFixture::new();
    fixture.send_payload("PreToolUse.bash_description");
    let id = fixture.send_payload("PermissionRequest.bash_description");
    scenario(&mut fixture, id);
    fixture.send_payload("SessionEnd.other");
    let HistoryRecord::RequestReceived(record_id, ..) = fixture.records[0] else {
        panic!("{:?}", fixture.records)
    };
    let get_outcome = |record: &HistoryRecord| match record {
        HistoryRecord::RequestResolved(resolved_id, outcome, _) if *resolved_id == record_id => {
            Some(*outcome)
        }
        _ => None,
    };
    fixture.records.iter().filter_map(get_outcome).collect()
}

#[test]
fn each_request_outcome_is_recorded() {
    let answer_and_replay = |decision: Option<Decision>, names: &'static [&str]| {
        collect_outcomes(move |fixture, id| {
            fixture.answer_card(id, decision.clone());
            for name in names {
                fixture.send_payload(name);
            }
        })
    };
    assert_eq!(
        answer_and_replay(
            Some(Decision::Allow),
            &[POST_TOOL_USE_PAYLOAD, POST_TOOL_BATCH_PAYLOAD]
        ),
        [RequestOutcome::Allowed]
    );
    assert_eq!(
        answer_and_replay(DENY_DECISION, &[POST_TOOL_BATCH_PAYLOAD]),
        [RequestOutcome::DenySent, RequestOutcome::Denied]
    );
    assert_eq!(
        answer_and_replay(None, &[POST_TOOL_USE_PAYLOAD, POST_TOOL_BATCH_PAYLOAD]),
        [RequestOutcome::Terminal]
    );
    assert_eq!(answer_and_replay(None, &[]), [RequestOutcome::Dropped]);
    assert_eq!(
        collect_outcomes(|fixture, _| {
            fixture.send_payload(POST_TOOL_USE_PAYLOAD);
        }),
        [RequestOutcome::Terminal]
    );
    assert_eq!(
        collect_outcomes(
            |fixture, _| fixture.handle_input(Input::Process(AGENT_PID, ProcessEvent::Exited))
        ),
        [RequestOutcome::Dropped]
    );
}

#[test]
fn deny_after_terminal_approval_is_not_recorded_as_denied() {
    let deny_late = |names: &'static [&str]| {
        collect_outcomes(move |fixture, id| {
            fixture.answer_card(id, DENY_DECISION);
            fixture.advance_time(Duration::from_secs(600));
            for name in names {
                fixture.send_payload(name);
            }
        })
    };
    assert_eq!(
        deny_late(&[POST_TOOL_USE_PAYLOAD, POST_TOOL_BATCH_PAYLOAD]),
        [RequestOutcome::DenySent, RequestOutcome::Terminal]
    );
    assert_eq!(
        deny_late(&["UserPromptSubmit.bash_description"]),
        [RequestOutcome::DenySent]
    );
}

#[test]
fn disconnect_records_terminal_outcome_unless_session_ends() {
    let disconnect = |delay: Duration| {
        collect_outcomes(move |fixture, id| {
            fixture.handle_input(Input::ForwarderDisconnected(id));
            fixture.advance_time(delay);
        })
    };
    assert_eq!(
        disconnect(Duration::from_secs(60)),
        [RequestOutcome::Terminal]
    );
    assert_eq!(
        disconnect(Duration::ZERO),
        [RequestOutcome::Terminal, RequestOutcome::Dropped]
    );
}

#[test]
fn wait_duration_includes_time_in_terminal() {
    let mut fixture = EngineFixture::new();
    let id = fixture.send_payload("PermissionRequest.bash_description");
    fixture.answer_card(id, None);
    fixture.advance_time(Duration::from_secs(90));
    fixture.send_payload(POST_TOOL_USE_PAYLOAD);
    assert!(
        matches!(fixture.records[1], HistoryRecord::RequestResolved(_, RequestOutcome::Terminal, Some(wait_duration)) if wait_duration.as_secs() == 90)
    );
}

#[test]
fn history_text_omits_secrets_and_file_contents() {
    let mut fixture = EngineFixture::new();
    let command = "API_TOKEN=abc123 cat > .env <<'EOF'\nthe file\nEOF";
    fixture.send_payload_with(
        "PermissionRequest.bash_simple",
        &json!({"tool_input": {"command": command}}),
    );
    fixture.send_payload_with(
        "PermissionRequest.write",
        &json!({"tool_input": {"file_path": "/a.txt", "content": "the file"}}),
    );
    fixture.send_payload_with(
        "Stop",
        &json!({"last_assistant_message": "Wrote `a.txt`:\n```\nthe file\n```\nDone."}),
    );
    let format_text = |record: &HistoryRecord| match record {
        HistoryRecord::RequestReceived(.., content) => Some(sayso_preview::format_history_text(
            &NotificationContent::Request(content.clone()),
        )),
        HistoryRecord::TurnEnded(.., content) => Some(sayso_preview::format_history_text(content)),
        HistoryRecord::RequestResolved(..) => None,
    };
    let texts: Vec<_> = fixture.records.iter().filter_map(format_text).collect();
    assert_eq!(
        texts,
        [
            "API_TOKEN=••• cat > .env <<'EOF' …",
            "Write /a.txt",
            "Wrote a.txt: … Done."
        ]
    );
}
