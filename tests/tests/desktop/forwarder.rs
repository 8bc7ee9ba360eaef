//! The forwarder against a mock app, which can misbehave in ways that the real app does not.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::{
        fs::PermissionsExt,
        net::{UnixListener, UnixStream},
        process::CommandExt,
    },
    process::Stdio,
};

use rustix::process::Signal;
use sayso_tests::harness::{Desktop, Home, Process, wait_for, wait_until};
use serde_json::{Value, json};

const NOBODY_UID: u32 = 65534;

fn bind_listener(home: &Home) -> UnixListener {
    fs::create_dir_all(home.get_socket_path().parent().unwrap()).unwrap();
    let listener = UnixListener::bind(home.get_socket_path()).unwrap();
    listener.set_nonblocking(true).unwrap();
    listener
}

fn accept_message(listener: &UnixListener) -> (UnixStream, String) {
    let (stream, _) = wait_for("the forwarder", || listener.accept().ok());
    let mut line = String::new();
    BufReader::new(&stream).read_line(&mut line).unwrap();
    (stream, line)
}

/// Sends heartbeats until the forwarder closes the connection.
fn hold_until_closed(mut stream: UnixStream) {
    wait_until("the forwarder to disconnect", || {
        stream.write_all(b"\"held\"\n").is_err()
    });
}

#[test]
fn abstains_on_missing_stale_or_unresponsive_socket() {
    let home = Home::default();
    assert_eq!(home.request_permission("make").wait_for_output(), "");
    let listener = bind_listener(&home);
    assert_eq!(home.request_permission("make").wait_for_output(), "");
    drop(listener);
    assert_eq!(home.request_permission("make").wait_for_output(), "");
}

#[test]
fn forwarders_exit_when_app_is_stopped() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    app.send_signal(Signal::STOP);
    for _ in 0..5 {
        let names = [
            "Stop",
            "PreToolUse.bash_description",
            "PostToolUse.edit",
            "PermissionRequest.edit",
        ];
        let forwarders: Vec<_> = (0..200)
            .map(|index| desktop.send_event(names[index % 4], &json!({})))
            .collect();
        for mut forwarder in forwarders {
            assert_eq!(forwarder.wait_for_output(), "");
        }
    }
}

#[test]
fn invalid_input_sends_nothing_with_stdin_open() {
    let home = Home::default();
    let listener = bind_listener(&home);
    for input in [
        &b""[..],
        b"garbage",
        b"\xff\xfe{\0",
        b"{\"hook_event_name\": \"PermissionReq",
        b"{}",
        b"{\"a\": tru}",
    ] {
        let mut forwarder = Process::spawn(&mut home.build_forwarder_command());
        forwarder
            .0
            .stdin
            .as_mut()
            .unwrap()
            .write_all(input)
            .unwrap();
        assert_eq!(forwarder.wait_for_output(), "");
    }
    for stream in listener.incoming().map_while(Result::ok) {
        assert_eq!(BufReader::new(stream).lines().count(), 0);
    }
}

#[test]
fn complete_event_is_sent_before_eof_without_secrets() {
    let home = Home::default();
    let listener = bind_listener(&home);
    let mut command = home.build_forwarder_command();
    let mut forwarder = Process::spawn(
        command
            .env("ANTHROPIC_API_KEY", "hunter2")
            .env("CLAUDE_CODE_ENTRYPOINT", "cli"),
    );
    let event = home.build_event(
        "UserPromptSubmit.bash_description",
        &json!({"prompt": "hunter2"}),
    );
    write!(forwarder.0.stdin.as_mut().unwrap(), "{event:#}").unwrap();
    let (_stream, line) = accept_message(&listener);
    assert_eq!(forwarder.wait_for_output(), "");
    assert!(!line.contains("hunter2"), "{line}");
    let context = &serde_json::from_str::<Value>(&line).unwrap()["request"]["event"]["context"];
    assert_eq!(
        context["place"],
        json!({"project": home.project, "checkout": home.project, "branch": "fix/checkout"})
    );
    assert_eq!(
        context["variables"],
        json!({"CLAUDE_CODE_ENTRYPOINT": "cli"})
    );
}

#[test]
fn prints_only_complete_reply_to_request() {
    let home = Home::default();
    let listener = bind_listener(&home);
    for (event, reply, expected_stdout) in [
        (
            "PermissionRequest.edit",
            "\"held\"\n{\"print\":{\"a\":1}}\n",
            "{\"a\":1}\n",
        ),
        ("PermissionRequest.edit", "{\"print\":{\"a\":1}}", ""),
        ("PermissionRequest.edit", "allow\n", ""),
        ("Stop", "{\"print\":{\"a\":1}}\n", ""),
    ] {
        let mut forwarder = home.send_event(event, &json!({}));
        let _ = accept_message(&listener).0.write_all(reply.as_bytes());
        assert_eq!(forwarder.wait_for_output(), expected_stdout, "{reply}");
    }
}

#[test]
fn exits_when_agent_closes_stdout_or_terminates() {
    let home = Home::default();
    let listener = bind_listener(&home);
    let mut forwarder = home.request_permission("make");
    let (stream, _) = accept_message(&listener);
    drop(forwarder.0.stdout.take());
    hold_until_closed(stream);
    assert_eq!(forwarder.wait_for_output(), "");

    fs::write(
        home.project.join("event"),
        home.build_event("PermissionRequest.edit", &json!({}))
            .to_string(),
    )
    .unwrap();
    let agent = Process::spawn(
        home.build_command("sh")
            .args(["-c", "\"$0\" <event >output; :"])
            .arg(Home::get_program_path("sayso-hook")),
    );
    let (stream, _) = accept_message(&listener);
    agent.send_signal(Signal::KILL);
    hold_until_closed(stream);
}

#[test]
fn connects_when_home_exceeds_socket_path_limit() {
    let mut desktop = Desktop::start_without_panel();
    let long_home = desktop.path.join("x".repeat(100));
    fs::create_dir(&long_home).unwrap();
    desktop.home.env.insert("HOME", long_home.into());
    let _app = desktop.start_app();
    // A hook under ssh or cron lacks this variable.
    desktop.home.env.remove("XDG_RUNTIME_DIR");
    desktop.send_event("Stop", &json!({})).wait_for_output();
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .body
            .starts_with("All tests pass.")
    );
    desktop.run_sayso(&["quit"]);
}

#[test]
#[ignore = "needs root, to run a program as a second user"]
fn both_peers_reject_other_user() {
    let mut desktop = Desktop::start_without_panel();
    let directory = desktop.root.path().to_owned();
    let socket = desktop.root.path().join("open.sock");
    let make_world_writable = |path: &std::path::Path| {
        fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap()
    };
    make_world_writable(&directory);
    desktop
        .home
        .env
        .insert("SAYSO_SOCKET", socket.clone().into());
    fs::copy(
        Home::get_program_path("sayso-hook"),
        directory.join("sayso-hook"),
    )
    .unwrap();
    let send_as_nobody = || {
        let mut command = desktop.build_command(directory.join("sayso-hook"));
        let mut forwarder = Process::spawn(
            command
                .uid(NOBODY_UID)
                .current_dir("/")
                .stdin(Stdio::piped()),
        );
        write!(
            forwarder.0.stdin.take().unwrap(),
            "{}",
            desktop.build_event("Stop", &json!({}))
        )
        .unwrap();
        forwarder.wait_for_output();
    };

    let listener = UnixListener::bind(&socket).unwrap();
    make_world_writable(&socket);
    send_as_nobody();
    assert_eq!(accept_message(&listener).1, "");
    drop(listener);

    let _app = desktop.start_app();
    make_world_writable(&socket);
    send_as_nobody();
    wait_until("the app to reject the peer", || {
        desktop.read_log().contains("another user")
    });
}
