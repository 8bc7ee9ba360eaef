//! Each kind of decision, verified by what the model received or by what changed on disk.

use std::fs;

use sayso_tests::harness::{ClaudeClient, Desktop, build_tool_call, wait_until};
use serde_json::{Value, json};

use super::{COMMAND, has_command_run, start_client_with_request, start_connected_app};

fn start_client_with_calls<'a>(desktop: &'a Desktop, calls: &[Value]) -> ClaudeClient<'a> {
    let mut client = ClaudeClient::new(desktop);
    client.start("get on with it", calls);
    client
}

#[test]
fn deny_reason_reaches_model_verbatim() {
    let (desktop, _app) = start_connected_app();
    let (client, call) = start_client_with_request(&desktop);
    let screen = desktop.connect_screen();
    screen.click_control("More ways to deny");
    screen.click_control("Deny with a reason…");
    screen.fill_field("Reason", "no, añade \"pruebas\"");
    screen.click_control("Deny");
    assert_eq!(
        client.api.wait_for_tool_result(&call),
        "no, añade \"pruebas\""
    );
    assert!(!has_command_run(&desktop));
}

#[test]
fn deny_and_stop_ends_turn() {
    let (desktop, _app) = start_connected_app();
    let (client, _) = start_client_with_request(&desktop);
    let screen = desktop.connect_screen();
    screen.click_control("More ways to deny");
    screen.click_control("Deny and stop Claude");
    client.wait_for_text("Interrupted");
    assert!(!has_command_run(&desktop));
    assert!(!client.capture_screen().contains("The answer is"));
    assert_eq!(desktop.get_status()["sessions"][0]["state"], "idle");
}

#[test]
fn always_allow_saves_only_selected_rules_in_selected_scope() {
    let files = ["shop/.claude/settings.local.json", ".claude/settings.json"];
    for (scope, expected_saved) in [
        ("This session", [false, false]),
        ("This project", [true, false]),
        ("Everywhere", [false, true]),
    ] {
        let (desktop, _app) = start_connected_app();
        let [first, covered_call] = ["npm run build; git push nowhere", "npm run test"]
            .map(|command| build_tool_call("Bash", &json!({"command": command})));
        let client = start_client_with_calls(&desktop, &[first, covered_call.clone()]);
        let screen = desktop.connect_screen();
        screen.click_control("Always allow…");
        screen.wait_for_text("Only the rules you tick");
        screen.locate_control("Back");
        screen.click_control("npm run *");
        screen.click_control(scope);
        screen.click_control("Allow and save…");
        // The saved rule allows the second call without a prompt.
        client.api.wait_for_tool_result(&covered_call);
        for (file, is_saved) in files.into_iter().zip(expected_saved) {
            let settings: Value =
                serde_json::from_slice(&fs::read(desktop.path.join(file)).unwrap_or_default())
                    .unwrap_or_default();
            assert_eq!(
                settings["permissions"]["allow"],
                if is_saved {
                    json!(["Bash(npm run *)"])
                } else {
                    Value::Null
                },
                "{scope}: {file}"
            );
        }
    }
}

#[test]
fn edit_shows_diff_and_mode_is_saved_only_if_selected() {
    let (desktop, _app) = start_connected_app();
    let file = desktop.project.join("cart.js");
    fs::write(&file, "// Cart\r\nconst tax = 0.1;\r\n").unwrap();
    let build_edit_call = |old, new| {
        build_tool_call(
            "Edit",
            &json!({"file_path": file, "old_string": old, "new_string": new}),
        )
    };
    // Cards assume that the client matches across CRLF, and deletes a line with its text.
    let last_call = build_edit_call("// Cart", "");
    let client = start_client_with_calls(
        &desktop,
        &[
            build_tool_call("Read", &json!({"file_path": file})),
            build_edit_call("Cart\nconst tax = 0.1", "Cart\nconst tax = 0.2"),
            last_call.clone(),
        ],
    );
    let screen = desktop.connect_screen();
    screen.locate_control("Allow");
    let card_text = screen.wait_for_text("1 line changed");
    assert!(card_text.contains("2 − const tax = 0.1;"), "{card_text}");
    assert!(card_text.contains("2 + const tax = 0.2;"), "{card_text}");
    screen.click_control("Always allow…");
    screen.locate_control("Back");
    assert!(
        screen
            .list_widgets()
            .iter()
            .any(|widget| widget.name == "Allow and save…" && !widget.is_enabled)
    );
    screen.click_control("All file edits, in this session");
    screen.click_control("Allow and save…");
    client.api.wait_for_tool_result(&last_call);
    assert_eq!(fs::read_to_string(file).unwrap(), "const tax = 0.2;\r\n");
}

#[test]
fn questions_accept_choices_and_free_text() {
    let (desktop, _app) = start_connected_app();
    let call = build_tool_call(
        "AskUserQuestion",
        &sayso_tests::load_payload("PermissionRequest.ask_user_question_multi")["tool_input"],
    );
    let client = start_client_with_calls(&desktop, std::slice::from_ref(&call));
    let screen = desktop.connect_screen();
    screen.locate_control("Answer in terminal");
    assert!(
        screen
            .list_widgets()
            .iter()
            .all(|widget| widget.name != "Allow")
    );
    for choice in ["Postgres", "Reviews", "Cart"] {
        screen.click_control(choice);
    }
    screen.fill_field("Something else…", "DuckDB");
    screen.click_control("Send answer");
    let result = client.api.wait_for_tool_result(&call);
    assert!(result.contains(r#""Which database?"="DuckDB""#), "{result}");
    assert!(
        result.contains(r#""Which features?"="Cart, Reviews""#),
        "{result}"
    );
}

#[test]
fn plan_is_rejected_with_feedback_or_approved_in_either_mode() {
    for approve_label in ["Approve", "Approve and accept edits"] {
        let (desktop, _app) = start_connected_app();
        let plan = build_tool_call(
            "Write",
            &json!({"file_path": desktop.path.join(".claude/plans/PLAN_NAME.md"), "content": "# Plan\n\n1. Step **one**"}),
        );
        let [first, second] = [(); 2].map(|()| build_tool_call("ExitPlanMode", &json!({})));
        let write_call = build_tool_call(
            "Write",
            &json!({"file_path": desktop.project.join("made.txt"), "content": "x"}),
        );
        let mut client = ClaudeClient::new(&desktop);
        client.permission_mode = "plan";
        client.start(
            "plan it",
            &[
                ClaudeClient::build_tool_search_call("ExitPlanMode"),
                plan,
                first.clone(),
                second.clone(),
                write_call.clone(),
            ],
        );
        let screen = desktop.connect_screen();
        screen.wait_for_text("Step one");
        screen.click_control("Keep planning…");
        screen.fill_field("Feedback", "add tests");
        screen.click_control("Keep planning");
        assert_eq!(client.api.wait_for_tool_result(&first), "add tests");

        screen.click_control(approve_label);
        assert!(
            client
                .api
                .wait_for_tool_result(&second)
                .contains("approved")
        );
        if approve_label == "Approve" {
            screen.wait_for_text("made.txt");
            screen.click_control("Allow");
        }
        client.api.wait_for_tool_result(&write_call);
        assert!(has_command_run(&desktop));
    }
}

#[test]
fn plan_approval_in_previous_mode_restores_auto_mode() {
    let (desktop, _app) = start_connected_app();
    let plan_path = desktop.path.join(".claude/plans/PLAN_NAME.md");
    let write_plan = build_tool_call(
        "Write",
        &json!({"file_path": plan_path, "content": "# Plan\n\n1. Step **one**"}),
    );
    let exit_plan_mode = build_tool_call("ExitPlanMode", &json!({}));
    let mut client = ClaudeClient::new(&desktop);
    client.permission_mode = "auto";
    client.start(
        "plan it",
        &[
            ClaudeClient::build_tool_search_call("EnterPlanMode"),
            ClaudeClient::build_tool_search_call("ExitPlanMode"),
            build_tool_call("EnterPlanMode", &json!({})),
            write_plan,
            exit_plan_mode.clone(),
        ],
    );
    let screen = desktop.connect_screen();
    screen.wait_for_text("Step one");
    screen.click_control("More ways to approve");
    screen.click_control("Approve in the previous mode");
    assert!(
        client
            .api
            .wait_for_tool_result(&exit_plan_mode)
            .contains("approved")
    );
    client.wait_for_text("Done.");
    client.wait_for_text("auto mode on");
}

#[test]
fn skill_directory_rule_is_suggested_for_session_only() {
    let (desktop, _app) = start_connected_app();
    let build_write_call = |path| {
        build_tool_call(
            "Write",
            &json!({"file_path": desktop.project.join(path), "content": "x"}),
        )
    };
    let covered_call = build_write_call(".claude/skills/lint/second.md");
    let client = start_client_with_calls(
        &desktop,
        &[
            build_write_call(".claude/skills/lint/first.md"),
            covered_call.clone(),
            build_write_call(".claude/skills/ship/third.md"),
        ],
    );
    let screen = desktop.connect_screen();
    screen.click_control("Always allow…");
    screen.click_control("Edit(/.claude/skills/lint/**), in this session");
    screen.locate_control("This session");
    assert!(
        screen
            .list_widgets()
            .iter()
            .all(|widget| widget.name != "This project" && widget.name != "Everywhere")
    );
    screen.click_control("Allow and save…");
    client.api.wait_for_tool_result(&covered_call);
    assert!(
        desktop
            .project
            .join(".claude/skills/lint/second.md")
            .exists()
    );
    screen.wait_for_text("third.md");
}

#[test]
fn form_is_validated_and_accepted_or_declined() {
    let (desktop, _app) = start_connected_app();
    let schema = json!({"type": "object", "required": ["target", "replicas"], "properties": {
        "target": {"type": "string", "enum": ["staging", "production"]},
        "replicas": {"type": "integer", "title": "Replicas", "minimum": 10},
        "notify": {"type": "boolean", "title": "Notify the team"},
    }});
    let calls =
        [(); 2].map(|()| build_tool_call("mcp__tickets__deploy", &json!({"schema": schema})));
    let mut client = ClaudeClient::new(&desktop);
    client.add_mcp_server();
    client.start(
        "deploy it",
        &[
            ClaudeClient::build_tool_search_call("mcp__tickets__deploy"),
            calls[0].clone(),
            calls[1].clone(),
        ],
    );
    let screen = desktop.connect_screen();
    let allow_tool_call = || {
        screen.wait_for_text("A tool of the MCP server “tickets”");
        screen.click_control("Allow");
        screen.wait_for_text("The terminal is waiting on this card");
        screen.locate_control("Accept");
    };
    allow_tool_call();
    screen.click_control("staging");
    screen.click_control("Notify the team");
    screen.fill_field("Replicas", "2");
    screen.click_control("Accept");
    screen.wait_for_text("Enter 10 or more.");
    screen.locate_control("Accept");
    screen.fill_field("Replicas", "0");
    screen.click_control("Accept");
    let wait_for_response =
        |call| serde_json::from_str::<Value>(&client.api.wait_for_tool_result(call)).unwrap();
    assert_eq!(
        wait_for_response(&calls[0]),
        json!({"action": "accept", "content": {"target": "staging", "replicas": 20, "notify": true}})
    );
    allow_tool_call();
    screen.click_control("Decline");
    assert_eq!(wait_for_response(&calls[1])["action"], "decline");
}

#[test]
fn background_subagent_card_outlives_main_turn() {
    let (desktop, _app) = start_connected_app();
    let call = build_tool_call("Bash", &json!({"command": COMMAND}));
    let mut client = ClaudeClient::new(&desktop);
    client
        .api
        .script_replies("run the checks", std::slice::from_ref(&call));
    let task = json!({"description": "Checks", "prompt": "run the checks", "subagent_type": "general-purpose", "run_in_background": true});
    client.start("delegate it", &[build_tool_call("Agent", &task)]);
    client.wait_for_text("Done.");
    wait_until("the request", || desktop.count_pending_requests() == 1);
    desktop
        .connect_screen()
        .wait_for_text("The terminal is waiting on this card");
    desktop.connect_screen().click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
}
