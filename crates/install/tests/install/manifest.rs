//! `connected.json`: its formats, and the files that must not be overwritten.

use std::{fs, path::PathBuf};

use sayso_install::{InstallAction, InstallStatus};
use serde_json::{Value, json};

use crate::{CONNECT_ACTION, InstallFixture, REPLACE_NOTIFIERS_ACTION};

const SETTINGS: &str =
    r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify-send Done"}]}]}}"#;

/// Returns an installation that has replaced a notifier, and the path of its `connected.json`.
fn install_replacing_notifier() -> (InstallFixture, PathBuf) {
    let fixture = InstallFixture::with_settings(SETTINGS.as_bytes());
    assert!(
        !fixture
            .apply_action(REPLACE_NOTIFIERS_ACTION)
            .contains("notify-send")
    );
    let path = fixture.target.directories.data.join("connected.json");
    (fixture, path)
}

#[track_caller]
fn assert_manifest_rejected(fixture: &InstallFixture, expected_fix: &str) {
    for action in [CONNECT_ACTION, InstallAction::Disconnect] {
        let error = fixture
            .build_plan(action)
            .err()
            .expect("planning must fail")
            .to_string();
        assert!(
            error.contains("connected.json") && error.contains(expected_fix),
            "{error}"
        );
    }
    let problem = InstallStatus::from_target(&fixture.target, &[])
        .manifest_problem
        .unwrap();
    assert!(problem.fix.contains(expected_fix), "{problem}");
}

#[test]
fn unversioned_file_restores_notifiers_and_gains_version() {
    let (fixture, path) = install_replacing_notifier();
    let versioned: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(versioned["version"], 1);
    fs::write(&path, versioned["files"].to_string()).unwrap();
    assert_eq!(fixture.apply_action(InstallAction::Disconnect), SETTINGS);
    let saved: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(saved, json!({"version": 1, "files": {}}));
}

#[test]
fn file_saved_with_bom_and_crlf_restores_notifiers() {
    let (fixture, path) = install_replacing_notifier();
    let text = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
    fs::write(&path, format!("\u{feff}{text}")).unwrap();
    assert_eq!(fixture.apply_action(InstallAction::Disconnect), SETTINGS);
}

#[test]
fn invalid_or_newer_file_is_reported_and_kept() {
    let (fixture, path) = install_replacing_notifier();
    let valid_bytes = fs::read(&path).unwrap();
    let cases: [(&[u8], &str); 11] = [
        (b"", "restore it"),
        (b" \n", "restore it"),
        (b"null", "restore it"),
        (b"[]", "restore it"),
        (b"\xff\xfe{\0}\0", "restore it"),
        (&valid_bytes[..valid_bytes.len() / 2], "restore it"),
        (br#"{"version": 1}"#, "restore it"),
        (br#"{"files": {"/settings.json": {}}}"#, "restore it"),
        (
            br#"{"version": 1, "files": {"/settings.json": {"takn": []}}}"#,
            "restore it",
        ),
        (
            br#"{"/s.json": {"taken": [{"event": "Stop", "hook": {}, "place": 0, "text": ""}]}}"#,
            "restore it",
        ),
        (br#"{"version": 2, "connections": []}"#, "Upgrade Sayso"),
    ];
    for (bytes, expected_fix) in cases {
        fs::write(&path, bytes).unwrap();
        assert_manifest_rejected(&fixture, expected_fix);
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
    fs::write(&path, valid_bytes).unwrap();
    assert_eq!(fixture.apply_action(InstallAction::Disconnect), SETTINGS);
}

#[test]
fn unreadable_file_is_reported() {
    let (fixture, path) = install_replacing_notifier();
    // Root can read a file with any mode, but not a directory.
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    assert_manifest_rejected(&fixture, "regular file");
}

#[test]
fn file_corrupted_after_preview_aborts_plan() {
    let (fixture, path) = install_replacing_notifier();
    let connected_settings = fs::read(&fixture.target.settings_path).unwrap();
    let plan = fixture.build_plan(InstallAction::Disconnect).unwrap();
    fs::write(&path, "{").unwrap();
    assert!(
        plan.apply_changes()
            .unwrap_err()
            .to_string()
            .contains("connected.json")
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), "{");
    assert_eq!(
        fs::read(&fixture.target.settings_path).unwrap(),
        connected_settings
    );
}
