use std::fs;

use proptest::{prelude::*, test_runner::RngSeed};
use sayso_install::{InstallAction, InstallPlan, InstallTarget, LineKind};
use serde_json::{Value, json};

use crate::{CONNECT_ACTION, InstallFixture, insert_whitespace, is_connected};

/// Asserts that installing works and is idempotent, and that uninstalling restores `original`.
/// Returns the installed text.
fn assert_round_trip(original: &str) -> String {
    let fixture = InstallFixture::with_settings(original.as_bytes());
    let connected = fixture.apply_action(CONNECT_ACTION);
    let value: Value = serde_json::from_str(connected.trim_start_matches('\u{feff}')).unwrap();
    let installed_group = value["hooks"]["PermissionRequest"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    let forwarder = fixture.target.directories.get_forwarder_path();
    assert_eq!(
        installed_group["hooks"],
        json!([{"type": "command", "command": forwarder, "args": [], "timeout": 86400}])
    );
    assert!(is_connected(&fixture.target));
    assert!(
        fixture.build_plan(CONNECT_ACTION).unwrap().is_empty(),
        "the plan of a second install must be empty"
    );
    assert_eq!(fixture.apply_action(InstallAction::Disconnect), original);
    assert!(!is_connected(&fixture.target) && !forwarder.exists());
    connected
}

const USER_SETTINGS: &str = "\u{feff}{\r\n\t\"z\": [1,2 , 3.0e0],\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t{\"hooks\": [\
    {\"type\": \"command\", \"command\": \"say \\u00e9 é && /bin/sayso-hook\"}]}\r\n\t\t]\r\n\t},\r\n\t\"a\" : 1\r\n}";

#[test]
fn install_preserves_content_and_formatting() {
    let connected = assert_round_trip(USER_SETTINGS);
    assert!(
        connected.contains("]},\r\n\t\t\t{\"hooks\"")
            && connected.contains(",\r\n\t\t\"PreToolUse\": [")
    );
    assert!(!connected.replace("\r\n", "").contains('\n'));
    let mut actual_characters = connected.chars();
    assert!(
        USER_SETTINGS
            .chars()
            .all(|expected_character| actual_characters
                .any(|character| character == expected_character)),
        "the original text must be a subsequence of the installed text"
    );
}

#[test]
fn uninstall_restores_empty_files_and_containers() {
    for original in [
        "",
        " \n",
        "\u{feff}",
        "{}",
        "{ \n}\n",
        r#"{"hooks":{ }}"#,
        r#"{"hooks":{"Stop":[ ],"Other":[]}}"#,
    ] {
        assert_round_trip(original);
    }
}

#[test]
fn uninstall_removes_created_file() {
    let fixture = InstallFixture::with_settings(b"");
    fs::remove_file(&fixture.target.settings_path).unwrap();
    fixture.apply_action(CONNECT_ACTION);
    fixture
        .build_plan(InstallAction::Disconnect)
        .unwrap()
        .apply_changes()
        .unwrap();
    assert!(!fixture.target.settings_path.exists());
}

#[test]
fn uninstall_keeps_later_additions() {
    let fixture = InstallFixture::with_settings(b"{}");
    let mut value: Value = serde_json::from_str(&fixture.apply_action(CONNECT_ACTION)).unwrap();
    value["model"] = json!("opus");
    value["hooks"]["Stop"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .push(json!({"command": "user-defined"}));
    fs::write(&fixture.target.settings_path, format!("{value:#}")).unwrap();
    let expected =
        json!({"hooks": {"Stop": [{"hooks": [{"command": "user-defined"}]}]}, "model": "opus"});
    assert_eq!(
        fixture.apply_action(InstallAction::Disconnect),
        format!("{expected:#}")
    );
}

#[test]
fn install_replaces_entries_with_other_forwarder_path() {
    let old = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/old/sayso-hook", "args": []}]}]}});
    let connected =
        InstallFixture::with_settings(old.to_string().as_bytes()).apply_action(CONNECT_ACTION);
    assert!(!connected.contains("/old/"));
    assert_eq!(
        serde_json::from_str::<Value>(&connected).unwrap()["hooks"]["Stop"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn parse_error_reports_line_and_cause() {
    for (text, expected_message) in [
        (&b"{\n\"a\": 1,\n}"[..], "line 2: Trailing commas"),
        (b"{\n\n// mine\n}", "line 3: Comments"),
        (b"{\n\"hooks\": []}", "line 2: \"hooks\" must be an object"),
        (
            b"{\"hooks\": {\n\"Stop\": {}}}",
            "line 2: \"Stop\" must be a list",
        ),
        (
            b"{\"hooks\": {},\n\"hooks\": {}}",
            "line 2: \"hooks\" appears twice",
        ),
        (b"[]", "line 1: the settings must be one object"),
        (b"{\n\"a\": \"\t\"}", "line 2"),
        (b"{\n\"a\": \"\xe9\"}", "line 2: this is not UTF-8"),
    ] {
        let fixture = InstallFixture::with_settings(text);
        for action in [CONNECT_ACTION, InstallAction::Disconnect] {
            let error = fixture.build_plan(action).err().unwrap().to_string();
            assert!(
                error.contains(expected_message) && error.contains("settings.json"),
                "{error}"
            );
        }
    }
}

#[test]
fn edit_after_preview_is_preserved() {
    let fixture = InstallFixture::with_settings(b"{}");
    let plan = fixture.build_plan(CONNECT_ACTION).unwrap();
    fs::write(&fixture.target.settings_path, r#"{"user-defined": 1}"#).unwrap();
    assert!(
        plan.apply_changes()
            .unwrap_err()
            .to_string()
            .contains("changed after")
    );
    assert_eq!(
        fs::read_to_string(&fixture.target.settings_path).unwrap(),
        r#"{"user-defined": 1}"#
    );
}

#[test]
fn preview_masks_keys() {
    let diff = InstallFixture::with_settings(b"{\n  \"env\": {\"MY_TOKEN\": \"hunter2\"}\n}")
        .build_plan(CONNECT_ACTION)
        .unwrap()
        .build_preview()
        .diff;
    assert!(diff.iter().any(|line| line.text.contains("MY_TOKEN")));
    assert!(diff.iter().all(|line| !line.text.contains("hunter2")));
    assert!(
        diff.iter()
            .any(|line| line.kind == LineKind::Added && line.text.contains("PermissionRequest"))
    );
}

#[test]
fn preview_masks_secret_on_line_after_its_name() {
    let settings = b"{\n  \"args\": [\n    \"--api-key\",\n    \"hunter2\"]\n}";
    let diff = InstallFixture::with_settings(settings)
        .build_plan(CONNECT_ACTION)
        .unwrap()
        .build_preview()
        .diff;
    assert!(
        diff.iter().any(|line| line.text.contains("\"•••\"]")),
        "{diff:?}"
    );
    assert!(
        diff.iter().all(|line| !line.text.contains("hunter2")),
        "{diff:?}"
    );
}

#[test]
fn uninstall_keeps_forwarder_used_by_other_file() {
    let fixture = InstallFixture::with_settings(b"{}");
    let other = InstallTarget {
        settings_path: fixture.target.settings_path.with_file_name("other.json"),
        ..fixture.target.clone()
    };
    fixture.apply_action(CONNECT_ACTION);
    InstallPlan::new(other.clone(), CONNECT_ACTION)
        .unwrap()
        .apply_changes()
        .unwrap();
    fixture.apply_action(InstallAction::Disconnect);
    assert!(is_connected(&other));
}

#[cfg(unix)]
#[test]
fn install_preserves_symlink_and_mode_with_private_backup() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let get_mode =
        |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let fixture = InstallFixture::with_settings(USER_SETTINGS.as_bytes());
    let link = &fixture.target.settings_path;
    let real_path = link.with_file_name("dotfiles.json");
    fs::rename(link, &real_path).unwrap();
    symlink("dotfiles.json", link).unwrap();
    fs::set_permissions(&real_path, fs::Permissions::from_mode(0o640)).unwrap();
    let connected = fixture.apply_action(CONNECT_ACTION);
    assert!(link.is_symlink());
    assert_eq!(get_mode(&real_path), 0o640);
    assert_eq!(
        get_mode(&fixture.target.directories.get_forwarder_path()),
        0o700
    );
    let backup = fs::read_dir(fixture.target.directories.data.join("backups"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    assert_eq!(get_mode(&backup), 0o600);
    assert_eq!(fs::read_to_string(&backup).unwrap(), USER_SETTINGS);

    fs::set_permissions(&real_path, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(
        fixture
            .build_plan(InstallAction::Disconnect)
            .unwrap()
            .apply_changes()
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
    assert_eq!(fs::read_to_string(&real_path).unwrap(), connected);
}

#[cfg(unix)]
#[test]
fn read_only_file_gets_snippet_and_symlink_gets_warning() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let mut fixture = InstallFixture::with_settings(b"{}");
    assert_eq!(
        fixture
            .build_plan(CONNECT_ACTION)
            .unwrap()
            .build_preview()
            .warning,
        None
    );
    let link = fixture.target.settings_path.clone();
    let real_path = link.with_file_name("store.json");
    fs::rename(&link, &real_path).unwrap();
    symlink(&real_path, &link).unwrap();
    assert!(
        fixture
            .build_plan(CONNECT_ACTION)
            .unwrap()
            .build_preview()
            .warning
            .unwrap()
            .contains("other machine")
    );

    fixture
        .target
        .bundled_forwarder_path
        .set_file_name("sayso-hook");
    fs::write(&fixture.target.bundled_forwarder_path, "program").unwrap();
    let set_mode =
        |mode| fs::set_permissions(&real_path, fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o444);
    let error = fixture
        .build_plan(CONNECT_ACTION)
        .err()
        .unwrap()
        .to_string();
    let (reason, snippet) = error.split_once("\n\n").unwrap();
    assert!(reason.contains("read-only"), "{reason}");
    assert!(!fixture.target.directories.data.exists());
    set_mode(0o644);
    fs::write(&real_path, snippet).unwrap();
    set_mode(0o444);
    assert!(is_connected(&fixture.target));
    assert_eq!(fixture.apply_action(CONNECT_ACTION), snippet);
}

#[cfg(unix)]
#[test]
fn bundled_cli_is_symlinked_unless_path_exists() {
    let mut fixture = InstallFixture::with_settings(b"{}");
    let program_directory = fixture
        .target
        .settings_path
        .with_file_name("Sayso.app/Contents/MacOS");
    fs::create_dir_all(&program_directory).unwrap();
    fs::write(program_directory.join("sayso-hook"), "program").unwrap();
    fixture.target.bundled_forwarder_path = program_directory.join("sayso-hook");
    let link = fixture.target.directories.home.join(".local/bin/sayso");
    fixture.apply_action(CONNECT_ACTION);
    assert_eq!(link.read_link().unwrap(), program_directory.join("sayso"));
    fixture.apply_action(InstallAction::Disconnect);
    assert!(!link.is_symlink());

    fs::write(&link, "user-defined").unwrap();
    fixture.apply_action(CONNECT_ACTION);
    fixture.apply_action(InstallAction::Disconnect);
    assert_eq!(fs::read_to_string(link).unwrap(), "user-defined");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 48,
        ..ProptestConfig::default()
    })]

    #[test]
    fn uninstall_restores_any_whitespace(
        template in prop::sample::select(vec![
            "_{_}_",
            r#"_{_"a"_:_1_}_"#,
            r#"{_"hooks"_:_{_}_,_"b":[_]_}"#,
            r#"{"hooks":{_"Stop":_[_]_,_"PreToolUse":[_{"hooks":[_]}_,_{}_]_}_}"#,
        ]),
        separators in prop::collection::vec("( |\t|\n|\r\n){0,2}", 16),
    ) {
        assert_round_trip(&insert_whitespace(template, '_', &separators));
    }
}
