//! Desktop configurations that could hide the popup.

use sayso_tests::harness::{Desktop, wait_until};

#[test]
fn request_is_answered_without_tray_or_notification_server() {
    let desktop = Desktop::start_without_notifications();
    let _app = desktop.start_app();
    desktop
        .send_event("Stop", &serde_json::json!({"session_id": "two"}))
        .wait_for_output();
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().click_control("Allow");
    assert!(request.wait_for_output().contains("allow"));
    let doctor_output = desktop
        .build_sayso_command()
        .arg("doctor")
        .output()
        .unwrap()
        .stdout;
    assert!(
        String::from_utf8(doctor_output)
            .unwrap()
            .contains("✗ No notification server")
    );
}

#[test]
fn card_is_above_fullscreen_window() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.spawn_program("xterm", &["-T", "editor", "-fullscreen", "-e", "cat"]);
    desktop.activate_window("editor");
    wait_until("the full screen", || {
        desktop
            .run_xdotool(&["getactivewindow", "getwindowgeometry"])
            .contains("1280x800")
    });
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().click_control("Allow");
    assert!(request.wait_for_output().contains("allow"));
    desktop.wait_for_active_window("editor");
}

/// Xvfb has one output, so shrinking the screen simulates unplugging a second monitor.
#[test]
fn card_moves_when_screen_shrinks() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let mut request = desktop.request_permission("make");
    assert!(desktop.connect_screen().locate_control("Allow")[0] > 640);
    for arguments in [
        "--newmode half 0 640 0 0 0 800 0 0 0",
        "--addmode screen half",
        "--output screen --mode half",
    ] {
        desktop.run("xrandr", &arguments.split(' ').collect::<Vec<_>>());
    }
    wait_until("the card to move", || {
        desktop.connect_screen().locate_control("Allow")[0] < 640
    });
    desktop.connect_screen().click_control("Allow");
    assert!(request.wait_for_output().contains("allow"));
}

#[test]
fn card_is_in_configured_corner_and_avoids_panel() {
    let desktop = Desktop::start();
    let _app = desktop.start_app();
    for (corner, is_left, is_top) in [("top-left", true, true), ("bottom-right", false, false)] {
        desktop.write_config(&format!("corner = {corner:?}"));
        desktop.run_sayso(&["resume"]);
        let mut request = desktop.request_permission("make");
        let [x, y] = desktop.connect_screen().locate_control("Dismiss");
        assert!(
            (x < 640, y < 400) == (is_left, is_top),
            "{corner}: {x}, {y}"
        );
        assert!(y > 40, "{corner}: {x}, {y}");
        desktop.connect_screen().click_control("Dismiss");
        assert_eq!(request.wait_for_output(), "");
        desktop.connect_screen().wait_until_empty();
    }
}
