//! The popup's queue, card content and recovery.

use std::fs;

use rustix::process::Signal;
use sayso_tests::harness::{Desktop, MockSettingsPortal, Process, wait_for, wait_until};
use serde_json::{Value, json};

pub fn read_decision(forwarder: &mut Process) -> Value {
    serde_json::from_str::<Value>(&forwarder.wait_for_output()).unwrap()["hookSpecificOutput"]["decision"].take()
}

pub fn read_behavior(forwarder: &mut Process) -> Value {
    read_decision(forwarder)["behavior"].take()
}

/// Queues one request per command, in this order.
pub fn enqueue_requests<const N: usize>(desktop: &Desktop, commands: [&str; N]) -> [Process; N] {
    commands.map(|command| {
        let initial_count = desktop.count_pending_requests();
        let forwarder = desktop.request_permission(command);
        wait_until("the request", || {
            desktop.count_pending_requests() > initial_count
        });
        forwarder
    })
}

#[test]
fn typing_in_other_window_loses_no_key_and_makes_no_decision() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _editor = desktop.start_editor();
    let screen = desktop.connect_screen();
    let line = "y 1 the quick brown fox\n";

    // The window manager handles a window's first mapping differently from later ones.
    for _ in 0..2 {
        let mut forwarders = Vec::new();
        for index in 0..10 {
            forwarders.push(desktop.request_permission(&format!("echo {index}")));
            desktop.run_xdotool(&["type", line]);
        }
        screen.wait_for_text("1 of 10");
        screen.click_control("Next request");
        screen.wait_for_text("2 of 10");
        screen.locate_control("Allow");
        desktop.run_xdotool(&["type", line]);
        assert_eq!(desktop.count_pending_requests(), 10);
        for mut forwarder in forwarders {
            forwarder.send_signal(Signal::TERM);
            assert_eq!(forwarder.wait_for_output(), "");
        }
        screen.wait_until_empty();
    }
    let typed_text = wait_for("the last line", || {
        fs::read_to_string(desktop.project.join("typed"))
            .ok()
            .filter(|text| text.lines().count() >= 22)
    });
    assert_eq!(typed_text, line.repeat(22));
}

#[test]
fn decision_reaches_displayed_request() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let [mut first, mut duplicate, mut third, mut fourth] = enqueue_requests(
        &desktop,
        ["echo twin", "echo twin", "echo third", "echo fourth"],
    );
    let screen = desktop.connect_screen();
    screen.wait_for_text("1 of 4");
    screen.click_control("Previous request");
    screen.wait_for_text("echo fourth");
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut fourth), "deny");
    screen.wait_for_text("echo third");
    screen.click_control("Dismiss");
    assert_eq!(third.wait_for_output(), "");
    screen.wait_for_text("2 of 2");
    screen.click_control("Allow");
    assert_eq!(read_behavior(&mut duplicate), "allow");
    assert!(first.is_running());
    desktop.run_sayso(&["quit"]);
    assert_eq!(first.wait_for_output(), "");
}

#[test]
fn double_click_answers_one_request() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let [mut first, mut second] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    let screen = desktop.connect_screen();
    screen.hover_control("Allow");
    desktop.run_xdotool(&["click", "--repeat", "2", "--delay", "150", "1"]);
    assert_eq!(read_behavior(&mut first), "allow");
    screen.wait_for_text("echo second");
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut second), "deny");
}

#[test]
fn mouse_release_on_next_card_is_ignored() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let [first, mut second] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    let screen = desktop.connect_screen();
    screen.hover_control("Allow");
    desktop.run_xdotool(&["mousedown", "1"]);
    drop(first);
    screen.wait_for_text("echo second");
    screen.locate_control("Allow");
    desktop.run_xdotool(&["mouseup", "1"]);
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut second), "deny");
}

#[test]
fn command_is_shown_in_full_without_markup() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _request = desktop.request_permission(&format!(
        "echo <b>ok</b>\u{202e}\x1b[2K{}rm -rf ~",
        "\n".repeat(200)
    ));
    let screen = desktop.connect_screen();
    let card_text = screen.wait_for_text("more lines below");
    assert!(
        ["<b>ok</b>", "U+202E", "U+001B", "rm -rf ~"]
            .iter()
            .all(|expected| card_text.contains(expected)),
        "{card_text}"
    );
    let hint = screen
        .list_widgets()
        .into_iter()
        .find(|widget| widget.name.ends_with("more lines below"))
        .unwrap();
    screen.click_control(&hint.name);
    screen.wait_for_text("lines above");
}

#[test]
fn generic_tool_card_shows_name_and_full_input() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let input = json!({"title": "Cart total\nis wrong", "labels": ["bug"], "prompt": "kept"});
    let mut request = desktop.send_event("PermissionRequest.mcp", &json!({"tool_input": input}));
    let screen = desktop.connect_screen();
    screen.locate_control("Allow");
    let card_text = screen.wait_for_text("create_ticket");
    assert!(
        ["title", "Cart total\nis wrong", "labels", "bug", "kept"]
            .iter()
            .all(|expected| card_text.contains(expected)),
        "{card_text}"
    );
    screen.click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
fn truncated_request_cannot_be_allowed() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _request = desktop.request_permission(&"echo a long line\n".repeat(40_000));
    let screen = desktop.connect_screen();
    screen.locate_control("Deny");
    screen.wait_for_text("Too long to show");
    assert!(
        screen
            .list_widgets()
            .iter()
            .all(|widget| widget.name != "Allow")
    );
}

#[test]
fn stopped_app_abstains_and_recovers() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    let [mut held_request] = enqueue_requests(&desktop, ["echo held"]);
    app.send_signal(Signal::STOP);
    assert_eq!(
        desktop.request_permission("echo late").wait_for_output(),
        ""
    );
    assert_eq!(held_request.wait_for_output(), "");
    app.send_signal(Signal::CONT);
    wait_until("the queue to empty", || {
        desktop.count_pending_requests() == 0
    });
    desktop.connect_screen().wait_until_empty();
}

#[test]
fn hung_webview_abstains_and_restarts_for_next_request() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    let mut request = desktop.request_permission("echo first");
    desktop.connect_screen().wait_for_text("echo first");
    app.signal_descendants(Signal::STOP);
    assert_eq!(request.wait_for_output(), "");
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "echo first"
    );
    let _next_request = desktop.request_permission("echo second");
    desktop.connect_screen().wait_for_text("echo second");
}

#[test]
fn long_card_can_be_expanded() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _request = desktop.request_permission(&"echo line\n".repeat(26));
    let screen = desktop.connect_screen();
    screen.wait_for_text("more lines below");
    screen.click_control("Expand");
    screen.locate_control("Collapse");
    wait_until("the whole command to be visible", || {
        !screen.get_text().contains("more lines below")
    });
}

#[test]
fn every_captured_request_has_accessible_controls() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    for name in sayso_tests::list_payload_names()
        .iter()
        .filter(|name| sayso_tests::is_blocking_payload(name))
    {
        let request = desktop.send_event(name, &json!({}));
        screen.locate_control("Answer in terminal");
        let widgets = screen.list_widgets();
        assert!(
            widgets
                .iter()
                .all(|widget| !widget.is_control() || !widget.name.is_empty()),
            "{name}: {widgets:?}"
        );
        let has_widget = |label| widgets.iter().any(|widget| widget.name == label);
        let has_suggestions =
            sayso_tests::load_payload(name)["permission_suggestions"][0].is_object();
        assert_eq!(has_widget("Always allow…"), has_suggestions, "{name}");
        assert_eq!(
            has_widget("Allow"),
            !["question", "plan", "Elicitation"]
                .iter()
                .any(|kind| name.contains(kind)),
            "{name}"
        );
        drop(request);
        screen.wait_until_empty();
    }
}

#[test]
fn card_follows_system_color_scheme() {
    let desktop = Desktop::start_without_panel();
    desktop.write_config("corner = \"top-right\"");
    MockSettingsPortal::start(&desktop.bus);
    let _app = desktop.start_app();
    let mut framebuffer = desktop.open_framebuffer();
    let _request = desktop.request_permission("make");
    wait_until("a dark card", || {
        framebuffer.read_green_level([832, 60]) == 0x1f
    });
    MockSettingsPortal::set_light_theme(&desktop.bus);
    wait_until("a light card", || {
        framebuffer.read_green_level([832, 60]) == 0xff
    });
}
