//! The client's own dialog is open in the focused terminal, where Enter approves the request.

use sayso_tests::harness::{ClaudeClient, Desktop, Process};

use super::{has_command_run, start_client_with_request, start_connected_app};

fn attach_terminal(desktop: &Desktop, client: &ClaudeClient<'_>) -> Process {
    client.wait_for_text("Do you want to");
    desktop.start_xterm(
        "agent",
        &["tmux", "-S", &client.get_socket_path(), "attach"],
    )
}

#[test]
fn typed_reason_reaches_card_and_not_dialog() {
    let (desktop, _app) = start_connected_app();
    let (client, call) = start_client_with_request(&desktop);
    let _terminal = attach_terminal(&desktop, &client);
    let screen = desktop.connect_screen();
    screen.click_control("More ways to deny");
    screen.click_control("Deny with a reason…");
    screen.wait_for_text("Return the keyboard");
    desktop.run_xdotool(&["type", "use the script\n"]);
    screen.locate_control("Back");
    desktop.run_xdotool(&["key", "ctrl+Return"]);
    assert_eq!(
        client.api.wait_for_tool_result(&call).trim_end(),
        "use the script"
    );
    assert!(!has_command_run(&desktop));
    desktop.wait_for_active_window("agent");
}

#[test]
fn allow_leaves_terminal_focused() {
    let (desktop, _app) = start_connected_app();
    let (client, call) = start_client_with_request(&desktop);
    let _terminal = attach_terminal(&desktop, &client);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
    assert!(desktop.is_window_active("agent"));
}
