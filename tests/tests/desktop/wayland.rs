//! The popup on real Wayland compositors. `cargo xtask test --full` runs these tests.

use std::fs;

use sayso_tests::harness::{
    AgentPane, ClaudeClient, Desktop, Mutter, Process, RETURN_KEY, Sway, build_tool_call,
    wait_until,
};
use serde_json::json;

use super::popup::{read_behavior, read_decision};

const CARD_MARGIN: i32 = 14;
/// The top left pixel of a card that is in the top right corner.
const CARD_ORIGIN: [i32; 2] = [1280 - CARD_MARGIN - 440, CARD_MARGIN];

fn launch_foot(desktop: &Desktop, options: &[&str], pane: &AgentPane<'_>) -> Process {
    let terminal = desktop.spawn_program("foot", &[options, &pane.get_command_line()].concat());
    pane.wait_for_pid();
    terminal
}

/// Adds `card_origin` to the control's position, because a Wayland window reports only
/// window-relative coordinates.
fn click_card_control(sway: &Sway, card_origin: [i32; 2], name: &str) {
    let [x, y] = sway.desktop.connect_screen().locate_control(name);
    sway.click_at([card_origin[0] + x, card_origin[1] + y]);
}

fn wait_for_keyboard_focus(sway: &Sway, pane: &AgentPane<'_>) {
    pane.wait_for_typed_input(|| {
        sway.desktop.run("wtype", &["-k", "Return"]);
    });
}

#[test]
#[ignore = "slow"]
fn sway_real_client_card_is_above_fullscreen_window_without_taking_focus() {
    let sway = Sway::start(1);
    let desktop = &sway.desktop;
    desktop.write_config("corner = \"top-right\"");
    desktop.run_sayso(&["install", "--yes"]);
    let _app = desktop.start_app();
    let editor = AgentPane::new(desktop, "editor");
    let _terminal = launch_foot(desktop, &["--fullscreen"], &editor);
    let mut client = ClaudeClient::new(desktop);
    let call = build_tool_call("Bash", &json!({"command": "touch made && echo $((6 * 7))"}));
    client.start("work it out", std::slice::from_ref(&call));
    desktop.connect_screen().locate_control("Allow");
    wait_for_keyboard_focus(&sway, &editor);
    click_card_control(&sway, CARD_ORIGIN, "More ways to deny");
    desktop
        .connect_screen()
        .locate_control("Deny and stop Claude");
    wait_for_keyboard_focus(&sway, &editor);
    click_card_control(&sway, CARD_ORIGIN, "Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
    desktop.connect_screen().wait_until_empty();
    assert_eq!(
        desktop.get_doctor_findings(),
        [
            "tray",
            "sound",
            "shortcut",
            "lock",
            "do_not_disturb",
            "autostart"
        ]
    );
}

#[test]
#[ignore = "slow"]
fn sway_card_takes_focus_on_show_and_restores_it() {
    let sway = Sway::start(1);
    let desktop = &sway.desktop;
    let _app = desktop.start_app();
    let editor = AgentPane::new(desktop, "editor");
    let _terminal = launch_foot(desktop, &[], &editor);
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().locate_control("Allow");
    desktop.run_sayso(&["show"]);
    desktop
        .connect_screen()
        .wait_for_text("Return the keyboard");
    desktop.connect_screen().locate_control("Allow");
    desktop.run("wtype", &["-M", "ctrl", "-M", "shift", "r"]);
    desktop.connect_screen().locate_control("Back");
    desktop.run(
        "wtype",
        &["-d", "30", "no, añade", "-M", "ctrl", "-k", "Return"],
    );
    assert_eq!(read_decision(&mut request)["message"], "no, añade");
    wait_for_keyboard_focus(&sway, &editor);

    let _request = desktop.request_permission("make again");
    desktop.connect_screen().locate_control("Allow");
    wait_for_keyboard_focus(&sway, &editor);
}

#[test]
#[ignore = "slow"]
fn sway_mako_click_activates_terminal_and_focused_session_is_suppressed() {
    let sway = Sway::start(1);
    let desktop = &sway.desktop;
    let _app = desktop.start_app();
    let first_pane = AgentPane::new(desktop, "first");
    let second_pane = AgentPane::new(desktop, "second");
    let _hidden_terminal = launch_foot(desktop, &[], &second_pane);
    wait_for_keyboard_focus(&sway, &second_pane);
    desktop.run("swaymsg", &["workspace", "2"]);
    let _focused_terminal = launch_foot(desktop, &[], &first_pane);
    wait_for_keyboard_focus(&sway, &first_pane);
    let list_notifications = || desktop.run("makoctl", &["list"]);
    first_pane.send_event("Stop").wait_for_output();
    second_pane.send_event("Stop").wait_for_output();
    wait_until("the notification", || {
        list_notifications().contains("second")
    });
    assert!(!list_notifications().contains("first"));
    wait_until("the click to close the notification", || {
        sway.click_at([100, 770]);
        !list_notifications().contains("second")
    });
    wait_for_keyboard_focus(&sway, &second_pane);

    first_pane.send_event("Stop").wait_for_output();
    wait_until("the notification", || {
        list_notifications().contains("first")
    });
    desktop.run("swaymsg", &["workspace", "2"]);
    wait_until("the notification to close", || {
        !list_notifications().contains("first")
    });
}

#[test]
#[ignore = "slow"]
fn sway_card_is_in_corner_of_active_monitor_at_2x_scale() {
    let sway = Sway::start(2);
    let desktop = &sway.desktop;
    desktop.write_config("corner = \"top-left\"");
    let _app = desktop.start_app();
    let is_card_visible = |output: &str| {
        let screenshot_path = desktop.root.path().join("picture");
        desktop.run(
            "grim",
            &["-o", output, "-t", "ppm", screenshot_path.to_str().unwrap()],
        );
        fs::read(screenshot_path)
            .unwrap()
            .iter()
            .filter(|&&level| level == 255)
            .count()
            > 50_000
    };
    desktop.run("swaymsg", &["create_output; focus output HEADLESS-2"]);
    let first_request = desktop.request_permission("make");
    wait_until("the card", || is_card_visible("HEADLESS-2"));
    assert!(!is_card_visible("HEADLESS-1"));
    drop(first_request);
    desktop.connect_screen().wait_until_empty();

    desktop.run("swaymsg", &["focus output HEADLESS-1"]);
    let mut request = desktop.request_permission("make");
    let [x, y] = desktop.connect_screen().locate_control("Allow");
    // The pointer's range now spans both monitors.
    sway.click_at([(CARD_MARGIN + x) / 2, CARD_MARGIN + y]);
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
#[ignore = "slow"]
fn mutter_card_is_above_fullscreen_window_without_taking_focus() {
    let mutter = Mutter::start();
    let desktop = &mutter.desktop;
    let _app = desktop.start_app();
    let editor = AgentPane::new(desktop, "editor");
    let _terminal = launch_foot(desktop, &["--fullscreen"], &editor);
    editor.wait_for_typed_input(|| mutter.press_key(RETURN_KEY));
    for _ in 0..2 {
        let mut request = desktop.request_permission("make");
        let allow_position = desktop.connect_screen().locate_control("Allow");
        editor.wait_for_typed_input(|| mutter.press_key(RETURN_KEY));
        mutter.click_at(allow_position);
        assert_eq!(read_behavior(&mut request), "allow");
        desktop.connect_screen().wait_until_empty();
    }
    assert!(["jump", "watched"].iter().all(|name| {
        desktop
            .get_doctor_findings()
            .iter()
            .any(|finding| finding == name)
    }));
}
