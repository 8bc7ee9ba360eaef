//! A card closes when its request is answered elsewhere, before the command ends.

use std::{fs, io::Write, process::Stdio};

use sayso_tests::harness::{ClaudeClient, Desktop, Process, build_tool_call, wait_until};
use serde_json::{Value, json};

use super::{has_command_run, start_connected_app};

/// Builds a call whose command runs until `made.txt` is deleted.
fn build_long_running_call() -> Value {
    build_tool_call(
        "Bash",
        &json!({"command": "sh -c 'touch made.txt; while test -e made.txt; do sleep 0.1; done; echo ended'"}),
    )
}

fn assert_card_closes_while_command_runs(
    desktop: &Desktop,
    client: &ClaudeClient<'_>,
    call: &Value,
) {
    wait_until("the command to start", || has_command_run(desktop));
    desktop.connect_screen().wait_until_empty();
    assert_eq!(desktop.count_pending_requests(), 0);
    assert_eq!(desktop.get_status()["sessions"][0]["state"], "working");
    fs::remove_file(desktop.project.join("made.txt")).unwrap();
    assert_eq!(client.api.wait_for_tool_result(call), "ended");
}

#[test]
fn terminal_approval_closes_card_and_late_deny_is_ignored() {
    let (desktop, _app) = start_connected_app();
    let mut client = ClaudeClient::new(&desktop);
    let call = build_long_running_call();
    client.start("build it", std::slice::from_ref(&call));
    desktop.connect_screen().hover_control("Deny");
    client.answer_dialog("1");
    desktop.run_xdotool(&["click", "1"]);
    assert_card_closes_while_command_runs(&desktop, &client, &call);
}

#[test]
fn terminal_approval_closes_foreground_subagent_card() {
    let (mut desktop, _app) = start_connected_app();
    desktop
        .home
        .env
        .insert("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1".into());
    let mut client = ClaudeClient::new(&desktop);
    let call = build_long_running_call();
    client
        .api
        .script_replies("run the build", std::slice::from_ref(&call));
    let task = json!({"description": "Build", "prompt": "run the build", "subagent_type": "general-purpose"});
    client.start("delegate it", &[build_tool_call("Agent", &task)]);
    desktop.connect_screen().locate_control("Allow");
    client.answer_dialog("1");
    assert_card_closes_while_command_runs(&desktop, &client, &call);
}

#[test]
fn editor_approval_closes_card() {
    let (desktop, _app) = start_connected_app();
    let client = ClaudeClient::new(&desktop);
    let call = build_long_running_call();
    client
        .api
        .script_replies("build it", std::slice::from_ref(&call));
    let mut editor = Process::spawn(
        client
            .build_editor_command("build it")
            .stdin(Stdio::piped()),
    );
    desktop.connect_screen().locate_control("Allow");
    editor
        .0
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"yes\n")
        .unwrap();
    if !ClaudeClient::is_older_version() {
        return assert_card_closes_while_command_runs(&desktop, &client, &call);
    }
    // Under an editor, older clients write no status file or transcript line, so the end of the
    // call is the first evidence of the answer.
    wait_until("the command to start", || {
        fs::remove_file(desktop.project.join("made.txt")).is_ok()
    });
    assert_eq!(client.api.wait_for_tool_result(&call), "ended");
    desktop.connect_screen().wait_until_empty();
}

#[test]
fn terminal_approval_closes_only_answered_card() {
    let (desktop, _app) = start_connected_app();
    let reads = ["a", "b", "c"].map(|name| {
        fs::create_dir(desktop.path.join(name)).unwrap();
        fs::write(
            desktop.path.join(name).join("x.txt"),
            format!("text {name}"),
        )
        .unwrap();
        build_tool_call(
            "Read",
            &json!({"file_path": desktop.path.join(name).join("x.txt")}),
        )
    });
    let mut client = ClaudeClient::new(&desktop);
    client.start("read them", &[json!(reads)]);
    let screen = desktop.connect_screen();
    screen.wait_for_text("of 3");
    screen.locate_control("Allow");
    client.press_until("1", || desktop.count_pending_requests() < 3);
    screen.wait_for_text("of 2");
    screen.click_control("Allow");
    wait_until("the second answer", || {
        desktop.count_pending_requests() == 1
    });
    screen.click_control("Deny");
    let results = reads.map(|read| client.api.wait_for_tool_result(&read));
    assert_eq!(
        results
            .iter()
            .filter(|result| result.contains("denied"))
            .count(),
        1,
        "{results:?}"
    );
}

#[test]
fn second_consecutive_dialog_keeps_card() {
    let (desktop, _app) = start_connected_app();
    let calls = ["touch first", "touch second"]
        .map(|command| build_tool_call("Bash", &json!({"command": command})));
    let mut client = ClaudeClient::new(&desktop);
    client.start("make both", &[json!(calls)]);
    let screen = desktop.connect_screen();
    screen.wait_for_text("touch first");
    screen.locate_control("Allow");
    client.press_until("1", || fs::exists(desktop.project.join("first")).unwrap());
    screen.wait_for_text("touch second");
    screen.click_control("Deny");
    assert_eq!(
        client.api.wait_for_tool_result(&calls[1]),
        "The user denied this request."
    );
}

#[test]
fn hook_timeout_closes_card() {
    let (desktop, _app) = start_connected_app();
    let settings = desktop.path.join(".claude/settings.json");
    fs::write(
        &settings,
        fs::read_to_string(&settings).unwrap().replace("86400", "3"),
    )
    .unwrap();
    let (client, call) = super::start_client_with_request(&desktop);
    wait_until("the request", || desktop.count_pending_requests() == 1);
    wait_until("the hook timeout", || desktop.count_pending_requests() == 0);
    desktop.connect_screen().wait_until_empty();
    client.answer_dialog("1");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
}
