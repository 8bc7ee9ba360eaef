//! Requests shown as notifications instead of in the popup.

use std::thread;

use rustix::process::Signal;
use sayso_core::CLICK_GUARD_DURATION;
use sayso_tests::harness::{Desktop, MockShortcutPortal, Process};

use super::popup::read_behavior;

fn start_app_in_notification_mode() -> (Desktop, Process) {
    let desktop = Desktop::start_without_panel();
    desktop.write_config("requests = \"notification\"");
    let app = desktop.start_app();
    (desktop, app)
}

/// Sleeps past the click guard before clicking, because a notification does not signal when its
/// guard ends.
fn invoke_action(desktop: &Desktop, index: usize, label: &str) {
    desktop.notifications.wait_for_notification(index);
    thread::sleep(CLICK_GUARD_DURATION * 2);
    desktop
        .notifications
        .click_button(&desktop.bus, index, label);
}

#[test]
fn each_request_notifies_and_only_unflagged_request_has_allow_action() {
    let (desktop, _app) = start_app_in_notification_mode();
    let mut unflagged_request = desktop.request_permission("npm test");
    assert_eq!(
        desktop
            .notifications
            .wait_for_notification(0)
            .get_button_labels(),
        ["Review", "Deny", "Allow"]
    );
    let mut flagged_request = desktop.request_permission("rm -rf dist");
    assert_eq!(
        desktop
            .notifications
            .wait_for_notification(1)
            .get_button_labels(),
        ["Review", "Deny"]
    );
    invoke_action(&desktop, 1, "Deny");
    assert_eq!(read_behavior(&mut flagged_request), "deny");
    desktop.notifications.wait_until_closed(1);
    assert!(desktop.connect_screen().list_widgets().is_empty());
    assert!(!desktop.notifications.wait_for_notification(0).is_closed);
    invoke_action(&desktop, 0, "Allow");
    assert_eq!(read_behavior(&mut unflagged_request), "allow");
}

#[test]
fn review_opens_card() {
    let (desktop, _app) = start_app_in_notification_mode();
    let mut request = desktop.request_permission("rm -rf dist");
    invoke_action(&desktop, 0, "Review");
    desktop
        .connect_screen()
        .wait_for_text("Deletes recursively");
    desktop.notifications.wait_until_closed(0);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
fn notification_closes_with_request_and_late_action_is_ignored() {
    let (desktop, _app) = start_app_in_notification_mode();
    let closed_request = desktop.request_permission("npm test");
    desktop.notifications.wait_for_notification(0);
    closed_request.send_signal(Signal::TERM);
    desktop.notifications.wait_until_closed(0);
    let mut next_request = desktop.request_permission("npm test");
    desktop.notifications.wait_for_notification(1);
    invoke_action(&desktop, 0, "Allow");
    desktop.notifications.dismiss_notification(&desktop.bus, 1);
    assert_eq!(next_request.wait_for_output(), "");
}

#[test]
fn wayland_request_abstains_without_notification_actions() {
    let mut desktop = Desktop::start_without_panel();
    // GTK falls back to X11 when it finds no such compositor, but the app has to assume Wayland.
    desktop.home.env.insert("WAYLAND_DISPLAY", "absent".into());
    desktop.notifications.use_minimal_capabilities();
    let _app = desktop.start_app();
    assert_eq!(
        desktop.request_permission("make deploy").wait_for_output(),
        ""
    );
    let notification = desktop.notifications.wait_for_notification(0);
    assert_eq!(notification.body.as_str(), "make deploy");
    assert!(notification.is_urgent);
    assert_eq!(notification.get_button_labels().len(), 0);
}

#[test]
fn wayland_shortcut_uses_portal() {
    let mut desktop = Desktop::start_without_panel();
    desktop.home.env.insert("WAYLAND_DISPLAY", "absent".into());
    let portal = MockShortcutPortal::start(&desktop.bus);
    let _app = desktop.start_app();
    let _request = desktop.request_permission("make deploy");
    desktop.notifications.wait_for_notification(0);
    assert_eq!(portal.press_shortcut(&desktop.bus), "CTRL+ALT+y");
    desktop
        .connect_screen()
        .wait_for_text("Return the keyboard");
    let findings = desktop.get_doctor_findings();
    assert!(findings.contains(&"popup".into()), "{findings:?}");
    assert!(!findings.contains(&"shortcut".into()), "{findings:?}");
}
