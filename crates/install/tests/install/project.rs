//! The entries in a project's settings file, which Copilot CLI runs through a shell.

use std::fs;

use sayso_install::{ConnectionState, InstallAction, InstallStatus};
use serde_json::Value;

use crate::{CONNECT_ACTION, InstallFixture};

fn create_project() -> InstallFixture {
    let mut fixture = InstallFixture::with_settings(b"");
    fixture.target = fixture
        .target
        .with_project(&fixture.target.directories.home.join("shop"))
        .unwrap();
    fs::create_dir_all(fixture.target.settings_path.parent().unwrap()).unwrap();
    fs::write(&fixture.target.settings_path, "{}").unwrap();
    fixture
}

#[test]
fn entry_is_recognised_for_any_path() {
    let target = create_project().target;
    let parse_command = |command: &str| target.agent.parse_forwarder_path(command, false);
    for path in [
        "/Application Support/José's $HOME/a\\b/`x`;/sayso-hook",
        r"C:\Users\O'Neil’s $x\sayso-hook.exe",
    ] {
        let (_, group) = &target.agent.build_hook_groups(path, &target.settings_path)[0];
        let command = group["hooks"][0]["command"].as_str().unwrap();
        assert_eq!(parse_command(command).as_deref(), Some(path));
        assert_eq!(parse_command(&format!("make; {command}")), None);
        assert_eq!(
            parse_command(&command.replace("; exit 0", "; echo 'x'; exit 0")),
            None
        );
    }
}

#[cfg(unix)]
#[test]
fn command_runs_forwarder_and_succeeds_without_it() {
    let fixture = create_project();
    let settings: Value = serde_json::from_str(&fixture.apply_action(CONNECT_ACTION)).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let run_command = || {
        let output = std::process::Command::new("/bin/sh")
            .env_clear()
            .args(["-c", command])
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
        output.stdout
    };
    let forwarder = fixture.target.directories.get_forwarder_path();
    fs::remove_file(&forwarder).unwrap();
    assert_eq!(run_command(), b"");
    // With no arguments, uname prints the system's name.
    std::os::unix::fs::symlink("/usr/bin/uname", &forwarder).unwrap();
    assert_ne!(run_command(), b"");
}

#[test]
fn exec_form_entries_are_reported_and_rewritten() {
    let fixture = create_project();
    let expected_settings: Value =
        serde_json::from_str(&fixture.apply_action(CONNECT_ACTION)).unwrap();
    let mut outdated_settings = expected_settings.clone();
    let forwarder_path = fixture.target.directories.get_forwarder_path();
    // A user's settings file gets entries in exec form.
    let exec_form_groups = fixture
        .target
        .agent
        .build_hook_groups(forwarder_path.to_str().unwrap(), "settings.json".as_ref());
    for (event, group) in exec_form_groups {
        outdated_settings["hooks"][event][0] = group;
    }
    fs::write(&fixture.target.settings_path, outdated_settings.to_string()).unwrap();
    let status = InstallStatus::from_target(&fixture.target, &[]);
    assert_eq!(status.connection_state, ConnectionState::Connected);
    let warning = status.files[0].warning.as_ref().unwrap();
    assert!(
        warning.cause.contains("Copilot CLI") && warning.fix.contains("sayso install --project"),
        "{warning}"
    );

    assert_eq!(
        serde_json::from_str::<Value>(&fixture.apply_action(CONNECT_ACTION)).unwrap(),
        expected_settings
    );
    let status = InstallStatus::from_target(&fixture.target, &[]);
    assert_eq!(status.connection_state, ConnectionState::Connected);
    assert_eq!(status.files[0].warning, None);
    assert!(fixture.build_plan(CONNECT_ACTION).unwrap().is_empty());
    assert_eq!(fixture.apply_action(InstallAction::Disconnect), "{}");
}
