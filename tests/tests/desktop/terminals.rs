//! Terminal activation, and suppression of notifications for the focused terminal.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use sayso_tests::harness::{AgentPane, Desktop, wait_until};

/// Ends a turn in `focused_pane` and then in `unfocused_pane`, and returns the index of the
/// latter's notification.
#[track_caller]
fn assert_only_unfocused_pane_notifies(
    desktop: &Desktop,
    focused_pane: &AgentPane<'_>,
    unfocused_pane: &AgentPane<'_>,
) -> usize {
    let next_index = desktop.notifications.get_count();
    focused_pane.wait_for_keyboard_focus();
    focused_pane.send_event("Stop").wait_for_output();
    unfocused_pane.send_event("Stop").wait_for_output();
    assert_eq!(
        desktop.notifications.wait_for_notification(next_index).body,
        unfocused_pane.name
    );
    next_index
}

#[test]
fn xterm_is_activated_from_notification_card_tray_and_window() {
    let desktop = Desktop::start();
    let _app = desktop.start_app();
    let pane_a = AgentPane::new(&desktop, "a");
    let pane_b = AgentPane::new(&desktop, "b");
    let _terminals = [
        desktop.start_xterm("b", &pane_b.get_command_line()),
        desktop.start_xterm("a", &pane_a.get_command_line()),
    ];
    let focus_pane_a = || {
        desktop.activate_window("a");
        pane_a.wait_for_keyboard_focus();
    };
    let notification_index = assert_only_unfocused_pane_notifies(&desktop, &pane_a, &pane_b);
    desktop
        .notifications
        .click_until_closed(&desktop.bus, notification_index);
    pane_b.wait_for_keyboard_focus();
    pane_a.send_event("SessionEnd.other").wait_for_output();

    focus_pane_a();
    desktop.run_xdotool(&["search", "--name", "^b$", "set_desktop_for_window", "1"]);
    let mut request = pane_b.send_event("PermissionRequest.bash_simple");
    desktop.connect_screen().click_control("Answer in terminal");
    assert_eq!(request.wait_for_output(), "");
    pane_b.wait_for_keyboard_focus();
    assert_eq!(desktop.run_xdotool(&["get_desktop"]), "1");

    focus_pane_a();
    desktop
        .find_tray()
        .click_item("Go to terminal/shop · fix/checkout (waiting)", false);
    pane_b.wait_for_keyboard_focus();

    focus_pane_a();
    desktop.run_sayso(&[]);
    desktop.connect_screen().click_control("Go to terminal");
    desktop.wait_for_active_window("b");
}

#[test]
fn focusing_terminal_closes_notification_and_releases_blocking_request() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let pane = AgentPane::new(&desktop, "a");
    let _terminals = (
        desktop.start_xterm("a", &pane.get_command_line()),
        desktop.start_editor(),
    );
    pane.send_event("Stop").wait_for_output();
    desktop.notifications.wait_for_notification(0);
    let mut request = pane.send_event("PermissionRequest.subagent_background");
    desktop
        .connect_screen()
        .wait_for_text("The terminal is waiting");
    desktop.activate_window("a");
    pane.wait_for_keyboard_focus();
    assert_eq!(request.wait_for_output(), "");
    desktop.notifications.wait_until_closed(0);

    let _request = pane.send_event("PermissionRequest.bash_simple");
    desktop.connect_screen().wait_for_text("npm test");
    kill_process(Pid::from_raw(pane.wait_for_pid()).unwrap(), Signal::KILL).unwrap();
    wait_until("the session to be removed", || {
        desktop.get_status()["sessions"][0].is_null()
    });
}

#[test]
fn kitty_tabs_and_windows_are_distinguished() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let [pane_a, pane_b, pane_c] = ["a", "b", "c"].map(|name| AgentPane::new(&desktop, name));
    let address = format!("unix:{}/kitty", desktop.root.path().display());
    let options = [
        "-o",
        "allow_remote_control=yes",
        "-o",
        "update_check_interval=0",
        "--listen-on",
        &address,
    ];
    let _kitty = desktop.spawn_program(
        "kitty",
        &[
            &options[..],
            &["--title", "kitty"],
            &pane_c.get_command_line(),
        ]
        .concat(),
    );
    desktop.activate_window("kitty");
    pane_c.wait_for_keyboard_focus();
    for (kind, pane) in [("os-window", &pane_b), ("tab", &pane_a)] {
        desktop.run(
            "kitty",
            &[
                &["@", "--to", &address, "launch", "--type", kind][..],
                &pane.get_command_line(),
            ]
            .concat(),
        );
        pane.wait_for_keyboard_focus();
    }

    // Sayso notifies if kitty answers slowly, so the test checks focus tracking by a notification
    // closing.
    pane_b.send_event("Stop").wait_for_output();
    pane_c.send_event("Stop").wait_for_output();
    for (index, pane) in [&pane_b, &pane_c].into_iter().enumerate() {
        assert_eq!(
            desktop.notifications.wait_for_notification(index).body,
            pane.name
        );
    }
    desktop.run_xdotool(&["key", "ctrl+shift+Left"]);
    pane_b.wait_for_keyboard_focus();
    desktop.notifications.wait_until_closed(0);
    assert!(!desktop.notifications.wait_for_notification(1).is_closed);

    desktop.notifications.click_until_closed(&desktop.bus, 1);
    pane_c.wait_for_keyboard_focus();
    pane_a.send_event("Stop").wait_for_output();
    desktop.notifications.click_until_closed(&desktop.bus, 2);
    pane_a.wait_for_keyboard_focus();
}

#[test]
fn tmux_pane_is_activated_from_other_window_or_session() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let socket = format!("{}/it's, odd", desktop.root.path().display());
    let _server = desktop.spawn_program("tmux", &["-f", "/dev/null", "-D", "-S", &socket]);
    wait_until("tmux", || fs::exists(&socket).unwrap());
    let run_tmux = |args: &[&str], pane: &AgentPane<'_>| {
        desktop.run(
            "tmux",
            &[&["-S", &socket], args, &pane.get_command_line()].concat(),
        )
    };
    let [pane_a, pane_b, pane_c] = ["a", "b", "c"].map(|name| AgentPane::new(&desktop, name));
    run_tmux(&["new-session", "-ds", "far"], &pane_c);
    for _ in 0..8 {
        run_tmux(
            &["new-window", "-t", "far"],
            &AgentPane::new(&desktop, "other"),
        );
    }
    assert_eq!(
        run_tmux(
            &["split-window", "-dP", "-F", "#{pane_id}", "-t", "far:3"],
            &pane_b
        )
        .trim(),
        "%9"
    );
    run_tmux(&["new-session", "-ds", "near"], &pane_a);

    pane_b.send_event("Stop").wait_for_output();
    desktop.notifications.click_until_closed(&desktop.bus, 0);
    assert!(
        desktop
            .notifications
            .wait_for_notification(1)
            .body
            .ends_with(r"it'\''s, odd' attach -t %9")
    );

    let _terminal = desktop.start_xterm("tmux", &["tmux", "-S", &socket, "attach", "-t", "near"]);
    let notification_index = assert_only_unfocused_pane_notifies(&desktop, &pane_a, &pane_b);
    let _editor = desktop.start_editor();
    desktop
        .notifications
        .click_until_closed(&desktop.bus, notification_index);
    let notification_index = assert_only_unfocused_pane_notifies(&desktop, &pane_b, &pane_c);
    desktop
        .notifications
        .click_until_closed(&desktop.bus, notification_index);
    pane_c.wait_for_keyboard_focus();
}
