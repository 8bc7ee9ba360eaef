//! Session state that Sayso reads from sources other than hooks.

use sayso_tests::harness::{
    ClaudeClient, Desktop, Process, build_text_block, build_tool_call, wait_for, wait_until,
};
use serde_json::json;

use super::{COMMAND, start_client_with_request, start_connected_app};

#[test]
fn interrupt_sets_idle_and_kill_removes_session() {
    let (desktop, _app) = start_connected_app();
    let mut client = ClaudeClient::new(&desktop);
    client.start(
        "build it",
        &[build_tool_call(
            "Bash",
            &json!({"command": "touch begun && tail -f /dev/null"}),
        )],
    );
    desktop.connect_screen().click_control("Dismiss");
    client.answer_dialog("1");
    let get_state = || desktop.get_status()["sessions"][0]["state"].clone();
    wait_until("the command to start", || {
        get_state() == "working" && desktop.project.join("begun").exists()
    });
    desktop.wait_for_outcomes(&["terminal"]);
    client.press_until("Escape", || get_state() == "idle");
    client.kill_client();
    wait_until("the session to be removed", || get_state().is_null());
    assert_eq!(desktop.notifications.get_count(), 0);
}

#[test]
fn denial_is_confirmed_and_click_activates_terminal() {
    let (desktop, _app) = start_connected_app();
    let (client, _) = start_client_with_request(&desktop);
    desktop.connect_screen().wait_for_text(COMMAND);
    let _terminal = desktop.start_xterm(
        "client",
        &["tmux", "-S", &client.get_socket_path(), "attach"],
    );
    let _editor = desktop.start_editor();
    desktop.connect_screen().click_control("Deny");
    desktop.wait_for_outcomes(&["finished", "denied"]);
    desktop.notifications.click_until_closed(&desktop.bus, 0);
    desktop.wait_for_active_window("client");
}

#[test]
#[ignore = "needs the newest client: older ones cannot run a background session against the mock API"]
fn background_session_shows_attach_command() {
    let (desktop, _app) = start_connected_app();
    let client = ClaudeClient::new(&desktop);
    client
        .api
        .script_replies("in the back", &[build_text_block("Done there.")]);

    let mut launch_command = client.build_command("sh");
    launch_command
        .args(["-c", r#""$0" --bg "in the back" > started"#])
        .arg(ClaudeClient::get_program_path());
    let _launcher = Process::spawn(&mut launch_command);
    let command = wait_for("the session's id", || {
        let output = std::fs::read_to_string(desktop.project.join("started")).ok()?;
        output
            .get(output.find("claude attach ")?..)?
            .split("  ")
            .next()
            .map(String::from)
    });
    desktop.notifications.click_until_closed(&desktop.bus, 0);
    assert!(
        desktop
            .notifications
            .wait_for_notification(1)
            .body
            .ends_with(&command)
    );
    desktop.run_sayso(&[]);
    desktop
        .connect_screen()
        .click_control(&format!("Copy {command}"));
    desktop
        .connect_screen()
        .locate_control(&format!("Copied {command}"));
}

#[test]
fn project_install_tracks_client_process() {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["install", "--yes", "--project"]);
    let _app = desktop.start_app();
    let (client, call) = start_client_with_request(&desktop);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
    desktop.wait_for_outcomes(&["finished", "allowed"]);
    // The oldest client is identified only as the forwarder's parent, so no shell may remain
    // between them.
    client.kill_client();
    wait_until("the session to end", || {
        desktop.get_status()["sessions"] == json!([])
    });
}
