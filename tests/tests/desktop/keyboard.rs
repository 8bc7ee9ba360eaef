//! Keyboard focus and shortcuts on a card.

use std::fs;

use sayso_tests::harness::{Desktop, wait_until};

use super::popup::{enqueue_requests, read_behavior, read_decision};

const SHORTCUT_HINT: &str = "Ctrl+Enter";

#[test]
fn shortcut_focuses_oldest_card_and_restores_focus() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.start_editor();
    let [mut first, mut second] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    let screen = desktop.connect_screen();
    screen.click_control("Next request");
    screen.wait_for_text("echo second");
    desktop.run_xdotool(&["key", "ctrl+alt+y"]);
    desktop.wait_for_active_window("Sayso request");
    screen.wait_for_text(SHORTCUT_HINT);
    screen.wait_for_text("echo first");
    screen.locate_control("Allow");
    desktop.run_xdotool(&["key", "ctrl+Return"]);
    assert_eq!(read_behavior(&mut first), "allow");

    screen.wait_for_text("echo second");
    screen.locate_control("Allow");
    desktop.run_xdotool(&["key", "ctrl+shift+r"]);
    screen.locate_control("Back");
    desktop.run_xdotool(&["type", "not now"]);
    desktop.run_xdotool(&["key", "ctrl+Return"]);
    assert_eq!(read_decision(&mut second)["message"], "not now");
    desktop.wait_for_active_window("editor");
}

#[test]
fn typing_into_newly_focused_card_makes_no_decision() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.start_editor();
    desktop.run_xdotool(&["key", "ctrl+alt+y", "ctrl+Return", "keydown", "Return"]);
    let [mut request] = enqueue_requests(&desktop, ["echo first"]);
    desktop.run_sayso(&["show"]);
    desktop.wait_for_active_window("Sayso request");
    let screen = desktop.connect_screen();
    screen.wait_for_text(SHORTCUT_HINT);
    screen.locate_control("Allow");
    desktop.run_xdotool(&["keyup", "Return"]);
    desktop.run_xdotool(&["type", &"y1 \n\t".repeat(14)]);
    desktop.run_xdotool(&["key", "Escape"]);
    desktop.wait_for_active_window("editor");
    assert_eq!(desktop.count_pending_requests(), 1);
    desktop.run_xdotool(&["type", "back\n"]);
    wait_until("the typed text to reach the editor", || {
        fs::read_to_string(desktop.project.join("typed"))
            .unwrap()
            .ends_with("back\n")
    });
    screen.click_control("Dismiss");
    assert_eq!(request.wait_for_output(), "");
}

#[test]
fn shortcut_for_closed_card_does_not_answer_next_card() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let [first, mut second] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    desktop.run_sayso(&["show"]);
    let screen = desktop.connect_screen();
    screen.wait_for_text(SHORTCUT_HINT);
    drop(first);
    screen.wait_for_text("echo second");
    screen.locate_control("Allow");
    desktop.run_xdotool(&["key", "n", "o", "ctrl+Return"]);
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut second), "deny");
}

#[test]
fn typed_text_survives_queue_changes() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.start_editor();
    let [mut first] = enqueue_requests(&desktop, ["echo first"]);
    let screen = desktop.connect_screen();
    screen.click_control("More ways to deny");
    screen.click_control("Deny with a reason…");
    screen.fill_field("Reason", "use ");
    let [second] = enqueue_requests(&desktop, ["echo second"]);
    screen.wait_for_text("1 of 2");
    desktop.run_xdotool(&["type", "pnpm"]);
    screen.click_control("Next request");
    screen.wait_for_text("echo second");
    desktop.wait_for_active_window("editor");
    drop(second);
    screen.wait_for_text("echo first");
    screen.click_control("Deny");
    assert_eq!(read_decision(&mut first)["message"], "use pnpm");
}

#[test]
fn shortcut_focuses_card_after_click_in_main_window() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    desktop.run_sayso(&[]);
    let screen = desktop.connect_screen();
    screen.click_control("History");
    let _editor = desktop.start_editor();
    desktop.run_xdotool(&["type", "a"]);
    let _request = desktop.request_permission("make");
    screen.locate_control("Allow");
    assert!(!screen.get_text().contains(SHORTCUT_HINT));
    desktop.run_xdotool(&["key", "ctrl+alt+y"]);
    desktop.wait_for_active_window("Sayso request");
    screen.wait_for_text(SHORTCUT_HINT);

    desktop.activate_window("editor");
    wait_until("the shortcut hints to be hidden", || {
        !screen.get_text().contains(SHORTCUT_HINT)
    });
}

#[test]
fn selected_command_is_copied() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let mut editor = desktop.start_editor();
    let _request = desktop.request_permission("make deploy");
    let screen = desktop.connect_screen();
    screen.locate_control("Allow");
    let [x, y, _, height] = screen.find_bounds("The request");
    desktop.move_pointer([x + 20, y + height / 2]);
    desktop.run_xdotool(&[
        "mousedown",
        "1",
        "mousemove_relative",
        "200",
        "0",
        "mouseup",
        "1",
    ]);
    desktop.wait_for_active_window("Sayso request");
    screen.wait_for_text(SHORTCUT_HINT);
    desktop.run_xdotool(&["key", "ctrl+c"]);
    wait_until("the command on the clipboard", || {
        desktop
            .build_command("xclip")
            .args(["-o", "-selection", "clipboard"])
            .output()
            .unwrap()
            .stdout
            == b"make deploy"
    });
    assert!(editor.is_running());
}

#[test]
fn keys_for_closed_card_reach_neither_terminal_nor_next_card() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.start_editor();
    let [first, mut second] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    let screen = desktop.connect_screen();
    screen.click_control("More ways to deny");
    screen.click_control("Deny with a reason…");
    screen.wait_for_text(SHORTCUT_HINT);
    drop(first);
    screen.wait_for_text("no longer here");
    desktop.run_xdotool(&["type", "not now\n"]);
    desktop.run_xdotool(&["key", "ctrl+Return"]);

    // The notice restores the previous focus once typing has stopped.
    screen.wait_for_text("echo second");
    desktop.wait_for_active_window("editor");
    desktop.run_xdotool(&["type", "back\n"]);
    let read_typed_text = || fs::read_to_string(desktop.project.join("typed")).unwrap();
    wait_until("the typed text to reach the editor", || {
        read_typed_text().ends_with("back\n")
    });
    assert_eq!(read_typed_text(), "back\n");
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut second), "deny");
}
