//! The content and lifetime of desktop notifications.

use sayso_tests::harness::{Desktop, wait_until};
use serde_json::json;

#[test]
fn text_is_escaped_only_for_markup_server() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let stop_fields = json!({"last_assistant_message": "Use `<a href=\"x\">` & go"});
    desktop.send_event("Stop", &stop_fields).wait_for_output();
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "Use &lt;a href=\"x\"&gt; &amp; go"
    );
    desktop.notifications.use_minimal_capabilities();
    desktop.send_event("Stop", &stop_fields).wait_for_output();
    assert_eq!(
        desktop.notifications.wait_for_notification(1).body,
        "Use <a href=\"x\"> & go"
    );
    desktop.notifications.wait_until_closed(0);
}

#[test]
fn failure_and_prompt_notifications_are_distinct_and_close_when_resolved() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    desktop
        .send_event("StopFailure.429", &json!({}))
        .wait_for_output();
    let failure_notification = desktop.notifications.wait_for_notification(0);
    assert_eq!(
        failure_notification.summary,
        "shop · fix/checkout: stopped by a rate limit"
    );
    assert_eq!(
        failure_notification.sound_name.as_deref(),
        Some("dialog-error")
    );

    desktop
        .send_event("Notification.agent_needs_input", &json!({}))
        .wait_for_output();
    let prompt_notification = desktop.notifications.wait_for_notification(1);
    assert!(prompt_notification.is_urgent, "{prompt_notification:?}");
    assert!(
        prompt_notification.body.starts_with("Auto mode"),
        "{prompt_notification:?}"
    );
    desktop
        .send_event("PostToolUse.edit", &json!({}))
        .wait_for_output();
    desktop.notifications.wait_until_closed(0);
    desktop.notifications.wait_until_closed(1);
}

#[test]
fn finished_turns_batch_into_summary_that_opens_window() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    for session in 0..10 {
        desktop
            .send_event("Stop", &json!({"session_id": session.to_string()}))
            .wait_for_output();
    }
    let list_open_summaries = || {
        desktop
            .notifications
            .get_all()
            .into_iter()
            .filter(|notification| !notification.is_closed)
            .map(|notification| notification.summary)
    };
    wait_until("the summary", || {
        list_open_summaries().eq(["10 sessions have finished"])
    });
    desktop
        .notifications
        .click_until_closed(&desktop.bus, desktop.notifications.get_count() - 1);
    desktop.connect_screen().wait_for_text("All tests pass");
}

#[test]
fn secrets_appear_only_on_card() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let secret = format!("ghp_{}", "a1".repeat(18));
    let _request = desktop.request_permission(&format!("deploy {secret}"));
    desktop.connect_screen().wait_for_text(&secret);
    assert_eq!(desktop.get_status()["waiting"][0]["summary"], "deploy •••");
    desktop
        .send_event(
            "Stop",
            &json!({"session_id": "two", "last_assistant_message": format!("Used {secret}")}),
        )
        .wait_for_output();
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "Used •••"
    );

    desktop
        .send_event("Stop", &json!({"background_tasks": "a private remark"}))
        .wait_for_output();
    wait_until("the log", || {
        desktop.read_log().contains("an event was dropped")
    });
    assert!(!desktop.read_log().contains("private remark"));
    assert!(!desktop.read_log().contains(&secret));
}
