//! The messages that a host's socket accepts and rejects.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use rustix::process::Signal;
use sayso_ipc::{Client, ClientMessage, ControlCommand, ServerMessage, TerminalAnswerHint};
use sayso_tests::harness::{Desktop, Process, wait_until};
use serde_json::{Value, json};

use super::popup::read_behavior;

const REQUEST_PAYLOAD: &str = "PermissionRequest.bash_simple";

fn send_to_socket(desktop: &Desktop, socket: &Path, name: &str, fields: &Value) -> Process {
    desktop.send_event_with_command(
        desktop
            .build_forwarder_command()
            .env("SAYSO_SOCKET", socket),
        name,
        fields,
    )
}

#[test]
fn card_and_notification_name_host_and_mute_is_per_host() {
    let desktop = Desktop::start_without_panel();
    let socket = desktop.add_host("box");
    let _app = desktop.start_app();
    let directory = socket.parent().unwrap();
    let get_mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(fs::read_dir(directory).unwrap().count(), 1);
    assert_eq!(get_mode(directory), 0o700);
    assert_eq!(get_mode(&socket), 0o600);

    desktop.run_sayso(&["mute"]);
    let mut request = send_to_socket(&desktop, &socket, REQUEST_PAYLOAD, &json!({}));
    desktop.connect_screen().wait_for_text("box › shop");
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
    send_to_socket(&desktop, &socket, "Stop", &json!({})).wait_for_output();
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .summary
            .starts_with("box › shop · fix/checkout: finished")
    );
    assert_eq!(desktop.get_status()["sessions"][0]["host"], "box");

    desktop.run_sayso(&["host", "remove", "box"]);
    assert!(!directory.exists());
    assert!(desktop.run_sayso(&["host", "list"]).is_empty());
    assert!(
        desktop
            .run_sayso_expecting_failure(&["host", "add", "../Box"])
            .contains("lower-case")
    );
}

#[test]
fn host_socket_rejects_commands_and_isolates_requests() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let box_socket = desktop.add_host("box");
    let other_socket = desktop.add_host("other");
    let _requests = [
        desktop.send_event(REQUEST_PAYLOAD, &json!({})),
        send_to_socket(&desktop, &other_socket, REQUEST_PAYLOAD, &json!({})),
    ];
    wait_until("both requests", || desktop.count_pending_requests() == 2);
    // A terminal answer hint must carry the start time of its request.
    let mut third_client = Client::connect(&other_socket).unwrap();
    let requested_at = sayso_ipc::get_uptime();
    let payload = serde_json::value::to_raw_value(
        &desktop.build_event(REQUEST_PAYLOAD, &json!({"session_id": "two"})),
    )
    .unwrap();
    let context = sayso_ipc::ForwarderContext {
        started_at: requested_at,
        ..Default::default()
    };
    third_client
        .send(&ClientMessage::Event(sayso_ipc::EventMessage {
            context,
            is_waiting: true,
            payload,
        }))
        .unwrap();
    std::thread::spawn(move || {
        while third_client
            .receive_message()
            .is_ok_and(|reply| reply.is_some())
            && third_client.acknowledge_heartbeat().is_ok()
        {}
    });
    wait_until("the third request", || {
        desktop.count_pending_requests() == 3
    });

    let send_message = |socket, message| {
        let mut client = Client::connect(socket).unwrap();
        client.send(&message).unwrap();
        client.receive_message().unwrap()
    };
    let build_hint = |session: &str| {
        ClientMessage::TerminalAnswerHint(TerminalAnswerHint {
            session_id: session.into(),
            requested_at,
            call_id: None,
            is_turn_stopped: false,
        })
    };
    for session in ["one", "two", "@other:one", "@other:two"] {
        send_to_socket(
            &desktop,
            &box_socket,
            "SessionEnd.other",
            &json!({"session_id": session}),
        )
        .wait_for_output();
        send_message(&box_socket, build_hint(session));
    }
    for command in [
        ControlCommand::Status,
        ControlCommand::Diagnostics,
        ControlCommand::FocusCard,
        ControlCommand::OpenWindow,
        ControlCommand::Demo,
        ControlCommand::Quit,
    ] {
        assert!(matches!(
            send_message(&box_socket, ClientMessage::Command(command)),
            Some(ServerMessage::EventsOnly {
                probe_session_id: None
            })
        ));
    }
    assert_eq!(desktop.count_pending_requests(), 3);
    send_message(&other_socket, build_hint("two"));
    wait_until("the hint from the request's own host to close it", || {
        desktop.count_pending_requests() == 2
    });

    let pause_output = desktop
        .build_sayso_command()
        .env("SAYSO_SOCKET", &box_socket)
        .arg("pause")
        .output()
        .unwrap();
    assert!(
        String::from_utf8(pause_output.stderr)
            .unwrap()
            .contains("only sends events")
    );
    assert_eq!(desktop.get_status()["paused"], false);
}

#[test]
fn remote_paths_and_pids_are_not_resolved_locally() {
    let desktop = Desktop::start_without_panel();
    let socket = desktop.add_host("box");
    let _app = desktop.start_app();
    fs::write(desktop.path.join("real"), "local secret\nold words\n").unwrap();
    std::os::unix::fs::symlink(desktop.path.join("real"), desktop.project.join("notes")).unwrap();
    let mut local_process = desktop.spawn_program("sleep", &["600"]);
    let mut forwarder = desktop.build_forwarder_command();
    forwarder
        .env("SAYSO_SOCKET", &socket)
        .env("CLAUDE_PID", local_process.0.id().to_string());
    let input = json!({"file_path": desktop.project.join("notes"), "old_string": "old words", "new_string": "new words"});
    let mut request = desktop.send_event_with_command(
        &mut forwarder,
        "PermissionRequest.edit",
        &json!({"tool_input": input}),
    );
    let card_text = desktop.connect_screen().wait_for_text("new words");
    assert!(card_text.contains("old words"), "{card_text}");
    assert!(card_text.contains("on another host"), "{card_text}");
    assert!(
        ["local secret", "real", "link"]
            .iter()
            .all(|text| !card_text.contains(text)),
        "{card_text}"
    );
    local_process.0.kill().unwrap();
    local_process.0.wait().unwrap();
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
fn unresponsive_forwarder_closes_card() {
    let desktop = Desktop::start_without_panel();
    let socket = desktop.add_host("box");
    let _app = desktop.start_app();
    let mut request = send_to_socket(&desktop, &socket, REQUEST_PAYLOAD, &json!({}));
    desktop.connect_screen().locate_control("Allow");
    request.send_signal(Signal::STOP);
    desktop.connect_screen().wait_until_empty();
    request.send_signal(Signal::CONT);
    assert_eq!(request.wait_for_output(), "");
}
