//! Sayso together with the user's own hooks, and installed in several scopes.

use std::fs;

use sayso_tests::harness::{ClaudeClient, Desktop, build_text_block, build_tool_call, wait_until};
use serde_json::{Value, json};

use super::{COMMAND, assert_notification_count, has_command_run, start_client_with_request};

fn install_with_user_hooks(hooks: &[(&str, &str, &str)]) -> Desktop {
    let desktop = Desktop::start_without_panel();
    let mut settings = json!({});
    for (event, matcher, command) in hooks {
        settings["hooks"][event] =
            json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]);
    }
    fs::create_dir(desktop.path.join(".claude")).unwrap();
    fs::write(
        desktop.path.join(".claude/settings.json"),
        format!("{settings:#}"),
    )
    .unwrap();
    desktop.run_sayso(&["install", "--yes", "--replace-notifiers"]);
    desktop
}

#[test]
fn formatter_guard_and_context_hooks_still_run() {
    let desktop = install_with_user_hooks(&[
        ("PostToolUse", "Write", "sed -i s/rough/formatted/ note.txt"),
        ("PreToolUse", "Bash", "echo 'the guard says no' >&2; exit 2"),
        ("SessionStart", "", "echo 'the context of the day'"),
    ]);
    let _app = desktop.start_app();
    let note_path = desktop.project.join("note.txt");
    let guarded_call = build_tool_call("Bash", &json!({"command": COMMAND}));
    let write_call = build_tool_call(
        "Write",
        &json!({"file_path": note_path, "content": "rough"}),
    );
    let mut client = ClaudeClient::new(&desktop);
    client.start(
        "tidy up",
        &[
            guarded_call.clone(),
            write_call,
            build_text_block("Tidied."),
        ],
    );
    assert!(
        client
            .api
            .wait_for_tool_result(&guarded_call)
            .contains("the guard says no")
    );
    assert!(!has_command_run(&desktop));
    desktop.connect_screen().wait_for_text("note.txt");
    assert_eq!(desktop.count_pending_requests(), 1);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "Tidied."
    );
    assert_eq!(fs::read_to_string(note_path).unwrap(), "formatted");
    assert!(client.api.has_received_text("the context of the day"));
}

#[test]
fn denial_by_other_hook_applies_and_closes_card() {
    let denial = json!({"hookSpecificOutput": {
        "hookEventName": "PermissionRequest",
        "decision": {"behavior": "deny", "message": "the policy says no"},
    }});
    let command = format!("until test -e go; do sleep 0.05; done; echo '{denial}'");
    let desktop = install_with_user_hooks(&[("PermissionRequest", "", &command)]);
    let _app = desktop.start_app();
    let (client, call) = start_client_with_request(&desktop);
    desktop.connect_screen().wait_for_text(COMMAND);
    fs::write(desktop.project.join("go"), "").unwrap();
    assert_eq!(client.api.wait_for_tool_result(&call), "the policy says no");
    desktop.connect_screen().wait_until_empty();
    assert!(!has_command_run(&desktop));
}

#[test]
fn install_in_three_scopes_notifies_once_without_warning() {
    let desktop = install_with_user_hooks(&[]);
    desktop.run_sayso(&["install", "--yes", "--project"]);
    let settings: Value =
        serde_json::from_str(&desktop.run_sayso(&["install", "--print"])).unwrap();
    fs::write(
        desktop.project.join(".claude/settings.json"),
        settings.to_string(),
    )
    .unwrap();
    let _app = desktop.start_app();
    let (client, call) = start_client_with_request(&desktop);
    desktop.connect_screen().locate_control("Allow");
    assert_eq!(desktop.count_pending_requests(), 1);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
    client.wait_for_text("The answer is");
    wait_until("the turn to finish", || {
        desktop.get_status()["sessions"][0]["state"] == "finished"
    });
    let terminal_text = client.capture_screen().to_lowercase();
    assert!(
        ["warning", "error", "invalid"]
            .iter()
            .all(|word| !terminal_text.contains(word)),
        "{terminal_text}"
    );
    desktop.notifications.wait_for_notification(0);
    assert_notification_count(&desktop, 1);
    desktop.wait_for_outcomes(&["finished", "allowed"]);
}
