//! Requests from a real sshd and from a container's namespaces. `cargo xtask test --full` runs
//! these tests.

use std::{
    fs,
    process::{Command, Stdio},
};

use rustix::process::Signal;
use sayso_tests::harness::{
    ClaudeClient, Desktop, Home, Process, Sshd, build_text_block, build_tool_call, wait_until,
};
use serde_json::json;

use super::popup::read_behavior;

const REQUEST_PAYLOAD: &str = "PermissionRequest.bash_simple";

fn start_app_with_ssh_host() -> (Desktop, Process, Sshd) {
    let desktop = Desktop::start_without_panel();
    let host = Sshd::start();
    host.install_sayso();
    let app = desktop.start_app();
    (desktop, app, host)
}

fn capture_output(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
#[ignore = "slow"]
fn host_gets_setup_instructions_and_doctor_probe_reaches_app() {
    let desktop = Desktop::start_without_panel();
    let host = Sshd::start();
    let _app = desktop.start_app();
    let (exit_code, output) = capture_output(
        &mut host.build_ssh_command(&desktop, Command::new("sh").args(["-c", "exit 7"])),
    );
    assert!(exit_code == Some(7), "{output}");
    assert!(output.contains("not set up on devbox"), "{output}");
    assert!(output.contains("sayso install"), "{output}");

    host.install_sayso();
    let build_doctor_command = || {
        let mut command = host.home.build_command(host.get_program_path("sayso"));
        command.arg("doctor");
        command
    };
    let (exit_code, output) =
        capture_output(&mut host.build_ssh_command(&desktop, &build_doctor_command()));
    assert!(exit_code == Some(0), "{output}");
    assert!(output.contains("reached the app"), "{output}");
    assert!(!output.contains("not set up"), "{output}");
    wait_until("doctor to report the closed connection", || {
        let (exit_code, output) = capture_output(&mut build_doctor_command());
        exit_code == Some(1) && output.contains("sayso ssh HOST")
    });
}

#[test]
#[ignore = "slow"]
fn real_client_in_tmux_uses_new_connection_after_disconnect() {
    let (desktop, _app, host) = start_app_with_ssh_host();
    let calls = [
        "touch one && echo $((6 * 7))",
        "touch two",
        "touch three && echo $((7 * 7))",
    ];
    let calls = calls.map(|command| build_tool_call("Bash", &json!({"command": command})));
    let mut client = ClaudeClient::new(&host.home);
    let screen = desktop.connect_screen();
    client.start_with_wrapper(
        |tmux| host.build_ssh_command(&desktop, &tmux),
        "work",
        &[&calls[..], &[build_text_block("All three.")]].concat(),
    );
    assert!(screen.wait_for_text("touch one").contains("devbox › shop"));
    screen.click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&calls[0]), "42");

    screen.wait_for_text("touch two");
    client.console.tmux_server = None;
    screen.wait_until_empty();
    let _connection = host.open_connection(&desktop);
    client.wait_for_text("touch two");
    client.press_until("Enter", || host.home.project.join("two").exists());
    screen.wait_for_text("touch three");
    screen.click_control("Allow");
    assert_eq!(client.api.wait_for_tool_result(&calls[2]), "49");
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "All three."
    );
}

#[test]
#[ignore = "slow"]
fn remote_terminal_approval_closes_card_while_command_runs() {
    let (desktop, _app, host) = start_app_with_ssh_host();
    let mut client = ClaudeClient::new(&host.home);
    let call = build_tool_call("Bash", &json!({"command": "touch began && sleep 600"}));
    client.start_with_wrapper(
        |tmux| host.build_ssh_command(&desktop, &tmux),
        "work",
        &[call],
    );
    desktop.connect_screen().locate_control("Allow");
    client.answer_dialog("Enter");
    desktop.connect_screen().wait_until_empty();
    wait_until("the command", || host.home.project.join("began").exists());
}

#[test]
#[ignore = "slow"]
fn either_connection_forwards_and_stopped_connection_abstains() {
    let (desktop, _app, host) = start_app_with_ssh_host();
    let assert_approval_works = || {
        let mut request = host.home.request_permission("make");
        desktop.connect_screen().click_control("Allow");
        assert_eq!(read_behavior(&mut request), "allow");
        desktop.connect_screen().wait_until_empty();
    };
    let first_connection = host.open_connection(&desktop);
    let second_connection = host.open_connection(&desktop);
    assert_approval_works();
    drop(second_connection);
    let sockets_directory =
        fs::read_dir(host.home.path.join(sayso_ipc::FORWARDED_SOCKETS_DIRECTORY))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path();
    wait_until("the stale socket to be removed", || {
        host.home
            .send_event("SessionStart.startup", &json!({}))
            .wait_for_output();
        fs::read_dir(&sockets_directory).unwrap().count() == 1
    });
    assert_approval_works();

    let mut request = host.home.request_permission("make");
    desktop.connect_screen().locate_control("Allow");
    first_connection.send_signal(Signal::STOP);
    assert_eq!(request.wait_for_output(), "");
    desktop.connect_screen().wait_until_empty();
    let _third_connection = host.open_connection(&desktop);
    assert_approval_works();
}

/// Namespaces in which the desktop's home is hidden and the host directory is mounted, as in the
/// manual's container recipe.
struct Container<'a> {
    desktop: &'a Desktop,
    init_process: Process,
}

impl<'a> Container<'a> {
    fn start(desktop: &'a Desktop) -> Self {
        let directory = desktop.run_sayso(&["host", "add", "devcontainer"]);
        let script =
            r#"mount --bind -o ro "$0" /mnt && mount -t tmpfs none "$HOME" && echo up && exec cat"#;
        let mut init = desktop.build_command("unshare");
        init.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            script,
            directory.trim_end(),
        ]);
        let mut init = Process::spawn(init.stdin(Stdio::piped()).stdout(Stdio::piped()));
        std::io::Read::read_exact(init.0.stdout.as_mut().unwrap(), &mut [0; 3]).unwrap();
        Self {
            desktop,
            init_process: init,
        }
    }

    fn build_forwarder_command(&self) -> Command {
        let mut command = self.desktop.build_command("nsenter");
        command.args([
            "--user",
            "--mount",
            "--preserve-credentials",
            "--target",
            &self.init_process.0.id().to_string(),
        ]);
        command
            .args(["unshare", "--pid", "--fork"])
            .arg(Home::get_program_path("sayso-hook"))
            .env("SAYSO_SOCKET", "/mnt/hook.sock");
        command
    }
}

#[test]
#[ignore = "slow"]
fn container_mount_survives_app_restart() {
    let desktop = Desktop::start_without_panel();
    let container = Container::start(&desktop);
    for _ in 0..2 {
        let _app = desktop.start_app();
        let mut request = desktop.send_event_with_command(
            &mut container.build_forwarder_command(),
            REQUEST_PAYLOAD,
            &json!({}),
        );
        desktop
            .connect_screen()
            .wait_for_text("devcontainer › shop");
        desktop.connect_screen().click_control("Allow");
        assert_eq!(read_behavior(&mut request), "allow");
    }
}

#[test]
#[ignore = "slow, and needs root, to run a program as a second user"]
fn doctor_reports_container_uid_mismatch() {
    let desktop = Desktop::start_without_panel();
    let directory = desktop.run_sayso(&["host", "add", "devcontainer"]);
    let _app = desktop.start_app();
    let script = r#"mount -t tmpfs none /mnt && cp "$1" /mnt && mkdir /mnt/run && mount --bind -o ro "$0" /mnt/run && cd /mnt &&
        HOME=/mnt SAYSO_SOCKET=/mnt/run/hook.sock exec setpriv --reuid=65534 --regid=65534 --clear-groups ./sayso doctor"#;
    let (exit_code, output) = capture_output(
        desktop
            .build_command("unshare")
            .args(["--mount", "sh", "-c", script, directory.trim_end()])
            .arg(Home::get_program_path("sayso")),
    );
    assert!(exit_code == Some(1), "{output}");
    assert!(output.contains("the same user id"), "{output}");
}

#[test]
#[ignore = "slow"]
fn click_activates_terminal_of_open_connection() {
    let (desktop, _app, host) = start_app_with_ssh_host();
    let ssh = host.build_ssh_command(
        &desktop,
        Command::new("sh").args(["-c", "touch up && exec cat"]),
    );
    let arguments: Vec<_> = [ssh.get_program()]
        .into_iter()
        .chain(ssh.get_args())
        .map(|argument| argument.to_str().unwrap())
        .collect();
    let _terminal = desktop.start_xterm("ssh", &arguments);
    wait_until("the connection", || host.home.project.join("up").exists());
    assert_eq!(
        capture_output(&mut host.build_ssh_command(&desktop, &Command::new("true"))).0,
        Some(0)
    );
    let _editor = desktop.start_editor();
    wait_until("the notification", || {
        host.home.send_event("Stop", &json!({})).wait_for_output();
        desktop.notifications.get_count() > 0
    });
    wait_until("the terminal", || {
        desktop
            .notifications
            .click_body(&desktop.bus, desktop.notifications.get_count() - 1);
        desktop.is_window_active("ssh")
    });
}
