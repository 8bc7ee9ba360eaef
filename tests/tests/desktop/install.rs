//! First run, installation, diagnosis and repair of an agent's hooks.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::Stdio,
};

use sayso_tests::harness::{Desktop, Home, Process, wait_until, write_file};
use serde_json::{Value, json};

const USER_SETTINGS: &str =
    r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "notify-send Done"}]}]}}"#;

fn write_settings(home: &Home, text: &str) -> PathBuf {
    let path = home.path.join(".claude/settings.json");
    write_file(&path, text);
    path
}

fn read_file_or_empty(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// Copies the three programs into a new directory named `directory_name`, and returns its path.
fn copy_programs(home: &Home, directory_name: &str) -> PathBuf {
    let directory = home.root.path().join(directory_name);
    fs::create_dir(&directory).unwrap();
    // A child process makes the copies. If this process did, another test's fork could inherit the
    // descriptor, and exec would fail with ETXTBSY.
    let programs = ["sayso", "sayso-hook", "sayso-tray"].map(Home::get_program_path);
    assert!(
        home.build_command("cp")
            .args(programs)
            .arg(&directory)
            .status()
            .unwrap()
            .success()
    );
    directory
}

#[test]
fn first_run_previews_connects_shows_demo_and_disconnects() {
    let desktop = Desktop::start();
    let settings_path = write_settings(&desktop, USER_SETTINGS);
    let _app = desktop.start_app();
    let tray = desktop.find_tray();
    let screen = desktop.connect_screen();
    wait_until("the tray", || tray.get_tooltip().contains("not connected"));
    tray.click_item("Connect an agent…", false);
    screen.wait_for_text("Stop: notify-send Done");
    assert!(
        screen
            .wait_for_text("\"PermissionRequest\"")
            .contains(settings_path.to_str().unwrap())
    );
    let count_notifier_mentions = |text: &str| text.matches("notify-send Done").count();
    let initial_count = count_notifier_mentions(&screen.get_text());
    screen.click_control("Take out my own notifier, so that I am not alerted twice");
    wait_until("the preview to update", || {
        count_notifier_mentions(&screen.get_text()) < initial_count
    });
    assert_eq!(read_file_or_empty(&settings_path), USER_SETTINGS);

    screen.click_control("Connect");
    screen.wait_for_text("Hello from Sayso");
    assert!(read_file_or_empty(&settings_path).contains("sayso-hook"));
    assert!(!read_file_or_empty(&settings_path).contains("notify-send"));
    tray.wait_for_item("Start at login", true);
    screen.click_control("Allow");
    screen.click_control("Disconnect");
    tray.wait_for_item("Connect an agent…", false);
    assert_eq!(read_file_or_empty(&settings_path), USER_SETTINGS);
}

#[test]
fn tray_reports_missing_hooks_and_repair_requires_confirmation() {
    let desktop = Desktop::start();
    desktop.run_sayso(&["install", "--yes"]);
    let _app = desktop.start_app();
    let tray = desktop.find_tray();
    let screen = desktop.connect_screen();
    let repair_label = "Events do not get through: repair…";
    tray.wait_for_item("Open Sayso", false);
    let settings_path = write_settings(&desktop, "{}");
    tray.click_item(repair_label, false);
    screen.wait_for_text("hooks are gone");
    screen.click_control("Repair…");
    screen.wait_for_text("\"PermissionRequest\"");
    assert_eq!(read_file_or_empty(&settings_path), "{}");
    screen.click_control("Connect");
    tray.wait_for_item("Open Sayso", false);

    write_settings(
        &desktop,
        &read_file_or_empty(&settings_path).replacen('{', "{\"disableAllHooks\": true,", 1),
    );
    tray.wait_for_item(repair_label, false);
    screen.wait_for_text("Remove \"disableAllHooks\"");
    screen.click_control("Settings");
    screen.click_control("Check the connection");
    assert!(
        screen
            .wait_for_text("Not every event gets through")
            .contains("reached the app")
    );
}

#[test]
fn second_profile_connects_from_cli_or_window() {
    let desktop = Desktop::start_without_panel();
    let [work_profile, other_profile] =
        [".claude-work", "elsewhere"].map(|directory| desktop.path.join(directory));
    let output = desktop.run_sayso(&[
        "install",
        "--yes",
        "--config-dir",
        other_profile.to_str().unwrap(),
        "--project",
    ]);
    assert!(
        output
            .lines()
            .next()
            .unwrap()
            .contains("elsewhere/settings.json"),
        "{output}"
    );
    let local_settings = desktop.project.join(".claude/settings.local.json");
    assert!(read_file_or_empty(&local_settings).contains("sayso-hook"));
    assert!(!desktop.path.join(".claude").exists());

    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    desktop.run_sayso(&[]);
    screen.click_control("Connected");
    screen.click_control("Connect another…");
    screen.click_control("A settings file, or the config folder that holds it");
    desktop.run_xdotool(&["key", "ctrl+a", "type", "~/.claude-work\r"]);
    wait_until("the path", || {
        screen.get_text().contains(".claude-work/settings.json")
    });
    screen.click_control("Connect");
    wait_until("the profile", || {
        read_file_or_empty(&work_profile.join("settings.json")).contains("sayso-hook")
    });

    let forwarder = desktop.path.join(".local/share/sayso/bin/sayso-hook");
    assert_eq!(
        desktop
            .run_sayso(&["uninstall", "--yes", "--project"])
            .matches("Still connected")
            .count(),
        2
    );
    assert!(forwarder.exists());
    assert!(!local_settings.exists());
    desktop.run_sayso(&["uninstall", "--yes", "--all"]);
    assert!(!forwarder.exists());
    assert!(!work_profile.join("settings.json").exists());
    assert!(!other_profile.join("settings.json").exists());
}

#[test]
fn install_replaces_notifiers_only_when_confirmed() {
    let home = Home::default();
    let settings_path = write_settings(&home, USER_SETTINGS);
    let output = home.run_sayso(&["install", "--yes"]);
    assert!(output.contains("Stop: notify-send Done"));
    assert!(output.contains("--replace-notifiers"));
    assert!(!output.contains('\x1b'));
    assert!(read_file_or_empty(&settings_path).contains("notify-send"));
    let mut install = home.build_sayso_command();
    let mut install = Process::spawn(
        install
            .arg("install")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped()),
    );
    install.write_and_close_stdin(b"y\ny\n");
    install.wait_for_output();
    assert!(!read_file_or_empty(&settings_path).contains("notify-send"));
    home.run_sayso(&["uninstall", "--yes"]);
    assert_eq!(read_file_or_empty(&settings_path), USER_SETTINGS);
}

#[test]
fn unsupported_client_version_is_rejected_with_reason() {
    let home = Home::default();
    home.install_client_stubs("2.1.99");
    let error_message = home.run_sayso_expecting_failure(&["install", "--yes"]);
    assert!(error_message.contains("2.1.99 is too old"));
    assert!(error_message.contains("2.1.158"));
    assert!(error_message.contains("claude update"));
    assert!(!home.path.join(".claude").exists());
}

/// Returns doctor's findings except `sound` and `lock`: the test desktop has no sound device or
/// screen locker.
fn get_relevant_findings(home: &Home) -> Vec<String> {
    home.get_doctor_findings()
        .into_iter()
        .filter(|name| name != "sound" && name != "lock")
        .collect()
}

#[test]
fn doctor_passes_only_if_event_is_delivered() {
    let mut desktop = Desktop::start_without_panel();
    assert_eq!(
        get_relevant_findings(&desktop),
        ["settings!", "socket!", "autostart"]
    );
    desktop.run_sayso(&["install", "--yes"]);
    assert_eq!(get_relevant_findings(&desktop), ["socket!"]);
    let _app = desktop.start_app();
    assert_eq!(get_relevant_findings(&desktop), ["tray"]);
    desktop.start_panel();
    desktop.find_tray();
    assert_eq!(get_relevant_findings(&desktop), [""; 0]);
    assert_eq!(desktop.get_status()["sessions"].clone(), json!([]));
    assert_eq!(desktop.notifications.get_count(), 0);

    let local_settings = desktop.project.join(".claude/settings.local.json");
    fs::create_dir(local_settings.parent().unwrap()).unwrap();
    for (text, finding) in [
        (r#"{"disableAllHooks": true}"#, "policy!"),
        (r#"{"env": {"SAYSO_SOCKET": "/none"}}"#, "event!"),
    ] {
        fs::write(&local_settings, text).unwrap();
        assert_eq!(get_relevant_findings(&desktop), [finding]);
    }
    fs::remove_file(local_settings).unwrap();
    desktop.run(
        "cp",
        &[
            "/bin/true",
            desktop
                .path
                .join(".local/share/sayso/bin/sayso-hook")
                .to_str()
                .unwrap(),
        ],
    );
    assert_eq!(get_relevant_findings(&desktop), ["forwarder", "event!"]);
    desktop.run_sayso(&["install", "--yes"]);
    desktop
        .home
        .env
        .insert("CLAUDE_CONFIG_DIR", desktop.path.join("work").into());
    assert_eq!(get_relevant_findings(&desktop), ["settings!"]);
}

#[test]
fn upgrade_replaces_running_forwarder() {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["install", "--yes"]);
    let forwarder = desktop.path.join(".local/share/sayso/bin/sayso-hook");
    desktop.run("cp", &["/bin/cat", forwarder.to_str().unwrap()]);
    let old_inode = fs::metadata(&forwarder).unwrap().ino();
    let mut old_forwarder = Process::spawn(
        desktop
            .build_command(&forwarder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped()),
    );
    let _app = desktop.start_app();
    wait_until("the new forwarder", || {
        fs::metadata(&forwarder).unwrap().ino() != old_inode
    });
    assert!(
        fs::read(&forwarder).unwrap() == fs::read(Home::get_program_path("sayso-hook")).unwrap()
    );
    old_forwarder.write_and_close_stdin(b"still here");
    assert_eq!(old_forwarder.wait_for_output(), "still here");
}

#[test]
fn hook_and_autostart_work_from_special_moved_or_appimage_path() {
    let mut desktop = Desktop::start_without_panel();
    let autostart_path = desktop.path.join(".config/autostart/Sayso.desktop");
    let special_directory = copy_programs(&desktop, r#"it's "odd" \ $é"#);
    desktop.run(special_directory.join("sayso"), &["install", "--yes"]);
    let _login = desktop.spawn_program("gio", &["launch", autostart_path.to_str().unwrap()]);
    wait_until("the app", || desktop.get_status()["running"] == true);
    desktop.run_sayso(&["quit"]);

    let mount_directory = special_directory.with_file_name("mounted");
    fs::rename(special_directory, &mount_directory).unwrap();
    let appimage_path = desktop.path.join("Sayso.AppImage");
    fs::write(&appimage_path, "").unwrap();
    desktop.home.env.extend([
        ("APPDIR", mount_directory.clone().into()),
        ("APPIMAGE", appimage_path.into()),
    ]);
    let _app = desktop.spawn_program(
        mount_directory.join("sayso-tray").to_str().unwrap(),
        &["--background"],
    );
    wait_until("the new entry", || {
        read_file_or_empty(&autostart_path).contains("Sayso.AppImage\" --background")
    });
    assert!(
        !desktop
            .run(mount_directory.join("sayso"), &["install", "--print"])
            .contains("mounted")
    );
    fs::remove_dir_all(mount_directory).unwrap();
    assert_eq!(get_relevant_findings(&desktop), ["tray"]);
}

#[test]
fn start_at_login_works_after_in_place_upgrade() {
    let desktop = Desktop::start();
    let autostart_path = desktop.path.join(".config/autostart/Sayso.desktop");
    let directory = copy_programs(&desktop, "opt");
    let _app =
        desktop.start_app_with_command(&mut desktop.build_command(directory.join("sayso-tray")));
    // The running file is first moved aside with its directory, and then deleted.
    let previous_directory = directory.with_file_name("opt.old");
    fs::rename(&directory, &previous_directory).unwrap();
    copy_programs(&desktop, "opt");
    fs::remove_dir_all(previous_directory).unwrap();

    desktop.find_tray().click_item("Start at login", false);
    let expected_command = format!(
        "\"{}\" --background",
        directory.join("sayso-tray").display()
    );
    wait_until("the autostart entry", || {
        read_file_or_empty(&autostart_path).contains(&expected_command)
    });
}

/// Writes the trust records that Codex saves when the user accepts Sayso's entries.
fn trust_codex_hooks(home: &Home) {
    let hooks_path = home.path.join(".codex/hooks.json");
    let settings: Value = serde_json::from_str(&read_file_or_empty(&hooks_path)).unwrap();
    let mut config = String::new();
    for (event, groups) in settings["hooks"].as_object().unwrap() {
        let mut event_name = String::new();
        for character in event.chars() {
            if character.is_uppercase() && !event_name.is_empty() {
                event_name.push('_');
            }
            event_name.push(character.to_ascii_lowercase());
        }
        let handler = &groups[0]["hooks"][0];
        let identity = json!({"event_name": event_name, "hooks": [
            {"async": false, "command": handler["command"], "timeout": handler["timeout"], "type": "command"},
        ]});
        let checksum = home.run(
            "sh",
            &["-c", r#"printf %s "$0" | sha256sum"#, &identity.to_string()],
        );
        let key = json!(format!("{}:{event_name}:0:0", hooks_path.display()));
        config += &format!(
            "[hooks.state.{key}]\ntrusted_hash = \"sha256:{}\"\n",
            &checksum[..64]
        );
    }
    fs::write(hooks_path.with_file_name("config.toml"), config).unwrap();
}

#[test]
fn claude_settings_do_not_affect_codex_connection() {
    let desktop = Desktop::start();
    write_settings(
        &desktop,
        r#"{"disableAllHooks": true, "env": {"SAYSO_SOCKET": "/none"}}"#,
    );
    assert!(
        !desktop
            .run_sayso(&["install", "--agent", "codex", "--yes"])
            .contains("disableAllHooks")
    );
    trust_codex_hooks(&desktop);
    let _app = desktop.start_app();
    desktop.find_tray().wait_for_item("Open Sayso", false);
    assert_eq!(get_relevant_findings(&desktop), [""; 0]);

    assert!(
        desktop
            .run_sayso(&["install", "--dry-run"])
            .contains("disableAllHooks")
    );
    desktop.run_sayso(&["install", "--yes"]);
    assert_eq!(get_relevant_findings(&desktop), ["policy!", "event!"]);
}

#[test]
fn doctor_reports_outdated_project_entries_and_invalid_manifest() {
    let home = Home::default();
    home.run_sayso(&["install", "--yes"]);
    fs::create_dir(home.project.join(".claude")).unwrap();
    fs::copy(
        home.path.join(".claude/settings.json"),
        home.project.join(".claude/settings.local.json"),
    )
    .unwrap();
    assert_eq!(get_relevant_findings(&home), ["settings", "socket!"]);
    home.run_sayso(&["install", "--yes", "--project"]);
    assert_eq!(get_relevant_findings(&home), ["socket!"]);

    let manifest_path = home.path.join(".local/share/sayso/connected.json");
    fs::write(&manifest_path, "{").unwrap();
    assert_eq!(get_relevant_findings(&home), ["connections", "socket!"]);
    assert!(
        home.run_sayso_expecting_failure(&["uninstall", "--yes", "--all"])
            .contains(manifest_path.to_str().unwrap())
    );
    assert_eq!(read_file_or_empty(&manifest_path), "{");
}
