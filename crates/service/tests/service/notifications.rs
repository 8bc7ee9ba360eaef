//! Which events cause a notification, and what its buttons do.

use std::{fs, os::unix::fs::symlink, process, time::Instant};

use sayso_core::CLICK_GUARD_DURATION;
use sayso_desktop::fakes::FakeNotification;
use sayso_service::RequestDisplayMode;

use crate::fixture::{
    Forwarder, ServiceFixture, get_directories, get_log_path, get_project_directory, run_isolated,
    wait_for, wait_until,
};

fn wait_for_notification(fixture: &ServiceFixture, text: &str) -> FakeNotification {
    wait_for(text, || {
        let mut notifications = fixture.desktop.list_notifications().into_iter();
        notifications.find(|notification| notification.content.body.contains(text))
    })
}

/// A press during the click guard would close the notification, so it cannot be repeated like a card's answer.
fn press_allow_after_click_guard(fixture: &ServiceFixture, notification: &FakeNotification) {
    let start_time = Instant::now();
    wait_until("the end of the click guard", || {
        start_time.elapsed() > 3 * CLICK_GUARD_DURATION
    });
    assert!(fixture.desktop.press_button(notification.index, "Allow"));
}

#[test]
fn focused_session_causes_no_notification() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        fixture.desktop.set_focused_process(Some(process::id()));
        Forwarder::finish_turn("one", "while focused");
        assert_eq!(fixture.get_status()["sessions"][0]["id"], "one");

        // Notifications are shown in order, so the second one proves that there was no first.
        fixture.desktop.set_focused_process(None);
        Forwarder::finish_turn("two", "while unfocused");
        assert_eq!(wait_for_notification(&fixture, "while unfocused").index, 0);
    });
}

#[test]
fn notification_button_allows() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Notification);
        let forwarder = Forwarder::request_command("one", "echo done > build.log");
        let notification = wait_for_notification(&fixture, "build.log");
        press_allow_after_click_guard(&fixture, &notification);
        assert_eq!(forwarder.wait_for_behavior().unwrap(), "allow");
    });
}

#[test]
fn notification_button_opens_card_if_files_changed() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Notification);
        let _forwarder = Forwarder::request_command("one", "echo done > build.log");
        let notification = wait_for_notification(&fixture, "build.log");
        let target = get_directories().home.join(".profile");
        symlink(target, get_project_directory().join("build.log")).unwrap();
        press_allow_after_click_guard(&fixture, &notification);
        assert!(
            !fixture
                .wait_for_card("build.log")
                .card
                .risk_flags
                .is_empty()
        );
        assert_eq!(fixture.count_pending_requests(), 1);
    });
}

#[test]
fn debug_log_names_session_and_omits_content() {
    run_isolated(|| {
        let _fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        Forwarder::finish_turn("one", "a private remark");
        log::logger().flush();
        let log = wait_for("the log line", || {
            let log = fs::read_to_string(get_log_path()).ok()?;
            log.contains("received TurnFinished").then_some(log)
        });
        assert!(log.contains("session claude/one"), "{log}");
        assert!(!log.contains("private remark"), "{log}");
    });
}
