//! Agent processes that share a session id or a process id, and the forwarder's debug log.

use std::{
    fs,
    process::Command,
    time::{SystemTime, UNIX_EPOCH},
};

use sayso_tests::harness::{
    ClaudeClient, Desktop, Home, build_text_block, build_tool_call, wait_for, wait_until,
};
use serde_json::{Value, json};

fn get_sessions(home: &Home) -> Vec<Value> {
    home.get_status()["sessions"].as_array().unwrap().clone()
}

fn read_forwarder_log(home: &Home) -> String {
    fs::read_to_string(home.path.join(".local/share/sayso/logs/hook.log")).unwrap_or_default()
}

/// Submits `text` in the tmux session `target`.
fn submit_prompt(client: &ClaudeClient<'_>, target: &str, text: &str) {
    client.run_tmux(&["send-keys", "-t", target, "-l", text]);
    wait_until("the typed prompt", || {
        client
            .run_tmux(&["capture-pane", "-p", "-t", target])
            .contains(text)
    });
    client.run_tmux(&["send-keys", "-t", target, "Enter"]);
}

#[test]
fn resumed_session_keeps_request_of_original_process() {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["install", "--yes"]);
    let _app = desktop.start_app();
    let mut client = ClaudeClient::new(&desktop);
    let call = build_tool_call("Bash", &json!({"command": "touch made.txt && echo 42"}));
    client.api.script_replies(
        "create a file",
        &[call.clone(), build_text_block("Created.")],
    );
    client
        .api
        .script_replies("second turn", &[build_text_block("Two.")]);
    client.start("first turn", &[build_text_block("One.")]);
    desktop.notifications.wait_for_notification(0);
    let session_id = get_sessions(&desktop)[0]["id"].as_str().unwrap().to_owned();
    wait_until("the transcript", || {
        let mut search = desktop.build_command("grep");
        search
            .args(["-rqF", "One."])
            .arg(desktop.path.join(".claude/projects"));
        search.status().unwrap().success()
    });

    client.run_tmux(&["rename-session", "original"]);
    let project = desktop.project.to_str().unwrap();
    let program = ClaudeClient::get_program_path();
    client.run_tmux(&[
        "new-session",
        "-d",
        "-s",
        "resumed",
        "-c",
        project,
        program.to_str().unwrap(),
        "--permission-mode",
        "default",
        "--resume",
        &session_id,
    ]);
    wait_until("a session for each process", || {
        get_sessions(&desktop).len() == 2
    });
    wait_until("the resumed conversation", || {
        client
            .run_tmux(&["capture-pane", "-p", "-t", "resumed"])
            .contains("One.")
    });
    submit_prompt(&client, "original", "create a file");
    wait_until("the request", || desktop.count_pending_requests() == 1);

    submit_prompt(&client, "resumed", "second turn");
    wait_until("the second turn to finish", || {
        get_sessions(&desktop)
            .iter()
            .any(|session| session["state"] == "finished")
    });
    assert_eq!(desktop.count_pending_requests(), 1);
    submit_prompt(&client, "resumed", "/exit");
    wait_until("the resumed session to end", || {
        get_sessions(&desktop).len() == 1
    });
    desktop.connect_screen().click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&call), "42");
}

/// Builds a stand-in for an agent that has process id 1 in a new PID namespace and runs the forwarder. It writes the
/// namespace's name to the file `namespace_file` in the project.
fn build_namespaced_agent(home: &Home, namespace_file: &str) -> Command {
    let mut command = home.build_command("unshare");
    command
        .args([
            "--map-current-user",
            "--pid",
            "--kill-child",
            "--mount-proc",
        ])
        .args(["sh", "-c", r#"readlink /proc/self/ns/pid >"$1"; "$0"; :"#])
        .arg(Home::get_program_path("sayso-hook"))
        .arg(namespace_file)
        .env("CLAUDE_PID", "1")
        .env("SAYSO_LOG", "debug");
    command
}

#[test]
fn shared_session_file_keeps_request_from_other_pid_namespace() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let session_file = desktop.path.join(".claude/sessions/1.json");
    fs::create_dir_all(session_file.parent().unwrap()).unwrap();
    fs::write(&session_file, "{}").unwrap();
    let mut agents = Vec::new();
    for session_id in ["first", "second"] {
        agents.push(desktop.send_event_with_command(
            &mut build_namespaced_agent(&desktop, session_id),
            "PermissionRequest.bash_simple",
            &json!({"session_id": session_id}),
        ));
        wait_until("the request", || {
            desktop.count_pending_requests() == agents.len()
        });
    }

    // The file names the agent that started last. Each new timestamp means that a dialog has closed.
    let namespace = fs::read_to_string(desktop.project.join("second")).unwrap();
    let detection = wait_for("a forwarder to detect an answer", || {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
        let status = json!({"status": "waiting", "statusUpdatedAt": now.as_millis(), "pidDomain": format!("linux:0a1b:{}", namespace.trim())});
        fs::write(&session_file, status.to_string()).unwrap();
        read_forwarder_log(&desktop)
            .lines()
            .find(|line| line.contains("detected an answer"))
            .map(String::from)
    });
    assert!(detection.contains(r#"session="second""#), "{detection}");
    desktop.connect_screen().click_control("Allow");
    assert!(agents[0].wait_for_output().contains(r#""allow""#));
    assert!(agents[1].is_running());
}

#[test]
fn shell_around_each_hook_does_not_split_session() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    for (agent_id, events) in [
        ("", ["SessionStart.startup", "Stop"]),
        ("codex", ["codex.PreToolUse", "codex.Stop"]),
    ] {
        for event in events {
            let mut shell = desktop.build_command("sh");
            shell
                .args(["-c", r#""$0" $1; :"#])
                .arg(Home::get_program_path("sayso-hook"))
                .arg(agent_id);
            desktop
                .send_event_with_command(&mut shell, event, &json!({}))
                .wait_for_output();
        }
    }
    wait_until("one finished session per agent", || {
        let sessions = get_sessions(&desktop);
        sessions.len() == 2
            && sessions
                .iter()
                .all(|session| session["state"] == "finished")
    });
}

#[test]
fn debug_log_explains_outcome_without_payload_text() {
    let desktop = Desktop::start_without_panel();
    desktop.request_permission("make").wait_for_output();
    assert!(!desktop.path.join(".local/share/sayso/logs").exists());

    let send_event = |name, fields: Value| {
        let mut command = desktop.build_forwarder_command();
        desktop.send_event_with_command(command.env("SAYSO_LOG", "debug"), name, &fields)
    };
    let send_request = || {
        send_event(
            "PermissionRequest.bash_simple",
            json!({"tool_input": {"command": "echo hunter2"}}),
        )
    };
    assert_eq!(send_request().wait_for_output(), "");
    assert_eq!(
        send_event("Stop", json!({"cwd": ["hunter2"]})).wait_for_output(),
        ""
    );
    let app = desktop.start_app();
    assert_eq!(send_event("Stop", json!({})).wait_for_output(), "");
    let mut forwarder = send_request();
    desktop.connect_screen().click_control("Allow");
    assert!(forwarder.wait_for_output().contains(r#""allow""#));
    app.send_signal(rustix::process::Signal::STOP);
    assert_eq!(send_request().wait_for_output(), "");

    let log = read_forwarder_log(&desktop);
    let expected_messages = [
        r#"session="one" event="PermissionRequest" abstained: cannot connect to the app"#,
        "abstained: the payload is not valid JSON",
        r#"session="one" event="Stop" abstained: the event was forwarded"#,
        r#"session="one" event="PermissionRequest" printed the user's decision"#,
        r#"session="one" event="PermissionRequest" abstained: timed out"#,
    ];
    assert_eq!(log.lines().count(), expected_messages.len(), "{log}");
    for (line, expected_message) in log.lines().zip(expected_messages) {
        assert!(line.contains(expected_message), "{log}");
    }
    assert!(!log.contains("hunter2"), "{log}");
}
