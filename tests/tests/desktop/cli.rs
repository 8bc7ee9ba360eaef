//! The `sayso` command: status, install, mute, pause, help and errors.

use std::{fs, os::unix::fs::PermissionsExt, process::Stdio};

use sayso_tests::harness::{Desktop, Home, Process, wait_until};
use serde_json::json;

#[test]
fn status_prints_json_without_app() {
    assert_eq!(
        Home::default().get_status(),
        json!({"running": false, "waiting": [], "sessions": []})
    );
}

#[test]
fn install_previews_change_and_requires_confirmation() {
    let mut home = Home::default();
    let profile = home.path.join("work profile");
    let config_directory = home.path.join("elsewhere");
    home.env.extend([
        ("CLAUDE_CONFIG_DIR", profile.clone().into()),
        ("XDG_CONFIG_HOME", config_directory.clone().into()),
    ]);
    let settings_path = profile.join("settings.json");
    let autostart_path = config_directory.join("autostart/Sayso.desktop");
    assert!(
        home.run_sayso(&["install", "--dry-run"])
            .contains("\"PermissionRequest\"")
    );
    assert!(
        home.run_sayso_expecting_failure(&["install"])
            .contains("--yes")
    );
    assert_eq!(
        fs::read_dir(&home.path).unwrap().count(),
        1,
        "the home directory must contain only the project"
    );

    let mut install = Process::spawn(
        home.build_sayso_command()
            .arg("install")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped()),
    );
    install.write_and_close_stdin(b"y\n");
    install.wait_for_output();
    let forwarder = home.path.join(".local/share/sayso/bin/sayso-hook");
    assert!(
        fs::read_to_string(&settings_path)
            .unwrap()
            .contains(forwarder.to_str().unwrap())
    );
    assert_eq!(home.run(&forwarder, &[]), "");
    assert!(autostart_path.exists());

    home.run_sayso(&["uninstall", "--yes"]);
    assert!(!settings_path.exists());
    assert!(!autostart_path.exists());
    assert!(!forwarder.exists());
}

#[test]
fn error_message_names_invalid_input() {
    let home = Home::default();
    assert!(
        home.run_sayso_expecting_failure(&["mute", "no-such-folder"])
            .contains("no-such-folder")
    );
    assert!(
        home.run_sayso_expecting_failure(&["pause", "--for", "soon"])
            .contains("30m")
    );
    assert!(
        home.run_sayso_expecting_failure(&["demo"])
            .contains("not running")
    );
}

#[test]
fn mute_covers_repository_and_expires() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    fs::create_dir(desktop.project.join("src")).unwrap();
    desktop.run_sayso(&["mute", "src"]);
    assert_eq!(desktop.request_permission("make").wait_for_output(), "");
    assert!(desktop.run_sayso(&["status"]).contains("waiting, muted"));
    desktop.run_sayso(&["mute", "--for", "1s"]);
    wait_until("the mute to end", || {
        desktop.get_status()["sessions"][0]["silence"].is_null()
    });

    desktop.run_sayso(&["pause", "--for", "1h"]);
    assert_eq!(desktop.request_permission("make").wait_for_output(), "");
    desktop.run_sayso(&["resume"]);
    let _request = desktop.request_permission("make");
    wait_until("the request", || desktop.count_pending_requests() == 1);
}

#[test]
fn config_edits_reload_and_invalid_edit_is_ignored() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let config_path = desktop.get_config_path();
    let temporary_path = desktop.path.join("draft");
    fs::write(&config_path, "pause = true\n").unwrap();
    wait_until("the pause", || desktop.get_status()["paused"] == true);
    fs::write(&temporary_path, "\npause = maybe\n").unwrap();
    fs::rename(&temporary_path, &config_path).unwrap();
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .body
            .contains("line 2")
    );
    assert_eq!(desktop.get_status()["paused"], true);
}

#[test]
fn second_instance_opens_window_and_socket_is_private() {
    let desktop = Desktop::start_without_panel();
    let mut app = desktop.start_app();
    let get_mode =
        |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(get_mode(&desktop.get_socket_path()), 0o600);
    assert_eq!(get_mode(desktop.get_socket_path().parent().unwrap()), 0o700);
    desktop.run(Home::get_program_path("sayso-tray"), &[]);
    desktop
        .connect_screen()
        .wait_for_text("Connect Claude Code");
    desktop.run_sayso(&["quit"]);
    assert_eq!(desktop.get_status()["running"], false);
    app.wait_for_output();
}

#[test]
fn help_examples_parse_and_color_requires_terminal() {
    let home = Home::default();
    assert_eq!(
        home.run_sayso(&["--version"]),
        concat!("sayso ", env!("CARGO_PKG_VERSION"), "\n")
    );
    for subcommand in ["help", "install", "uninstall", "doctor", "mute", "history"] {
        let help = if subcommand == "help" {
            home.run_sayso(&["--help"])
        } else {
            home.run_sayso(&[subcommand, "--help"])
        };
        for example in help.split_once("Examples:\n").unwrap().1.lines() {
            home.run_sayso(
                &example
                    .split_whitespace()
                    .skip(1)
                    .chain(["--help"])
                    .collect::<Vec<_>>(),
            );
        }
    }
    assert!(
        home.run_sayso(&["completions", "bash"])
            .contains("--replace-notifiers")
    );
    let command_line = format!(
        "'{}' install --dry-run",
        Home::get_program_path("sayso").display()
    );
    assert!(
        home.run(
            "env",
            &["TERM=xterm", "script", "-qec", &command_line, "/dev/null"]
        )
        .contains("\x1b[32m+ ")
    );
    assert!(
        !home
            .run("env", &["TERM=xterm", "sh", "-c", &command_line])
            .contains('\x1b')
    );
}

#[test]
fn demo_reports_suppression_reason() {
    let desktop = Desktop::start_without_panel();
    // The current time is in one of the two ranges.
    desktop.write_config("quiet_hours = \"00:00-12:00\"\n");
    let _app = desktop.start_app();
    let is_quiet = || {
        let output = desktop.build_sayso_command().arg("demo").output().unwrap();
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("quiet hours")
    };
    if !is_quiet() {
        desktop.write_config("quiet_hours = \"12:00-00:00\"\n");
        wait_until("the quiet hours", is_quiet);
    }
    desktop.run_sayso(&["pause"]);
    assert!(
        desktop
            .run_sayso_expecting_failure(&["demo"])
            .contains("sayso resume")
    );
}
