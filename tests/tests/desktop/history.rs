//! The history file: contents, retention, recovery and the `sayso history` command.

use std::{
    fs, io::Write, os::unix::fs::PermissionsExt, path::PathBuf, process::Stdio, time::SystemTime,
};

use rusqlite::Connection;
use rustix::process::Signal;
use sayso_storage::config::RETENTION_DELAY;
use sayso_tests::harness::{Desktop, Home, wait_until};
use serde_json::json;

fn get_history_path(home: &Home) -> PathBuf {
    home.path.join(".local/share/sayso/history.sqlite3")
}

#[test]
fn history_is_private_redacted_and_records_outcomes() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    let secret = format!("ghp_{}", "a1".repeat(18));
    let mut request = desktop.request_permission(&format!("deploy {secret}"));
    desktop.connect_screen().click_control("Allow");
    request.wait_for_output();
    desktop
        .send_event(
            "Stop",
            &json!({"last_assistant_message": format!("Used {secret}")}),
        )
        .wait_for_output();
    desktop.wait_for_outcomes(&["finished", "allowed"]);
    let _request = desktop.send_event(
        "PermissionRequest.write",
        &json!({"tool_input": {"file_path": "/a", "content": "body"}}),
    );
    desktop.wait_for_outcomes(&["waiting", "finished", "allowed"]);
    app.send_signal(Signal::KILL);
    drop(app);
    let _app = desktop.start_app();
    desktop.wait_for_outcomes(&["dropped", "finished", "allowed"]);

    let allowed_row = &desktop.get_history()[2];
    assert_eq!(allowed_row["text"], "deploy •••");
    assert_eq!(allowed_row["project"], "shop");
    assert!(allowed_row["milliseconds"].as_u64() >= Some(500));
    let file_content =
        String::from_utf8_lossy(&fs::read(get_history_path(&desktop)).unwrap()).into_owned();
    assert!(file_content.contains("deploy"));
    assert!(!file_content.contains("ghp_"));
    assert!(!file_content.contains("body"));
    assert_eq!(
        fs::metadata(get_history_path(&desktop))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );

    assert_eq!(
        desktop
            .run_sayso(&[
                "history",
                "DEPLOY",
                "--project",
                ".",
                "--outcome",
                "allowed"
            ])
            .lines()
            .count(),
        1
    );
    assert!(
        desktop
            .run_sayso(&["history", "--project", "/tmp"])
            .contains("Nothing")
    );
    desktop.run_sayso(&["history", "--clear"]);
    assert_eq!(desktop.get_history(), json!([]));
}

#[test]
fn corrupt_file_is_quarantined_and_blocks_no_approval() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let corrupt_content = "no database, but something that its owner may want ".repeat(20);
    fs::write(get_history_path(&desktop), &corrupt_content).unwrap();
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().click_control("Allow");
    assert!(request.wait_for_output().contains("allow"));
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .body
            .contains("damaged")
    );
    desktop.wait_for_outcomes(&["allowed"]);
    let files = fs::read_dir(get_history_path(&desktop).parent().unwrap()).unwrap();
    assert_eq!(
        files
            .filter(|file| fs::read_to_string(file.as_ref().unwrap().path())
                .is_ok_and(|text| text == corrupt_content))
            .count(),
        1
    );
}

#[test]
fn disabled_history_stores_nothing() {
    let desktop = Desktop::start_without_panel();
    let mut app = desktop.start_app();
    fs::write(desktop.get_config_path(), "history = false\n").unwrap();
    desktop.run_sayso(&["resume"]);
    desktop.send_event("Stop", &json!({})).wait_for_output();
    desktop.notifications.wait_for_notification(0);
    desktop.run_sayso(&["quit"]);
    wait_until("the app to exit", || !app.is_running());
    assert!(!get_history_path(&desktop).exists());
    assert!(desktop.run_sayso(&["history"]).contains("switched off"));
}

/// Creates a version 1 file with one row for each project directory, age in days and text.
fn create_history(home: &Home, rows: &[(&str, u32, &str)]) -> Connection {
    fs::create_dir_all(get_history_path(home).parent().unwrap()).unwrap();
    let database = Connection::open(get_history_path(home)).unwrap();
    database
        .execute_batch(include_str!("../../../crates/storage/tests/version-1.sql"))
        .unwrap();
    database.execute_batch("DELETE FROM history").unwrap();
    for &(directory, age_days, text) in rows {
        let insert = "INSERT INTO history
            VALUES (NULL, unixepoch() - ?1 * 86400, 'allowed', 1, ?2, ?3, 'one', ?4, NULL, 'Bash', ?2)";
        database
            .execute(
                insert,
                (
                    age_days,
                    text,
                    directory,
                    sayso_preview::format_project_name(directory),
                ),
            )
            .unwrap();
    }
    database
}

fn count_rows(database: &Connection) -> u32 {
    database
        .query_row("SELECT count(*) FROM history", [], |row| row.get(0))
        .unwrap()
}

#[test]
fn stored_secret_is_masked_before_and_after_migration() {
    let desktop = Desktop::start_without_panel();
    create_history(&desktop, &[("/dev/shop", 1, "login --password hunter2")]);
    assert_eq!(desktop.get_history()[0]["text"], "login --password •••");
    let _app = desktop.start_app();
    wait_until("the migration", || {
        !String::from_utf8_lossy(&fs::read(get_history_path(&desktop)).unwrap()).contains("hunter2")
    });
    assert_eq!(desktop.get_history()[0]["text"], "login --password •••");
}

#[test]
fn retention_change_deletes_rows_only_after_delay() {
    let desktop = Desktop::start_without_panel();
    let database = create_history(
        &desktop,
        &[("/dev/shop", 400, "old"), ("/dev/shop", 100, "recent")],
    );
    desktop.write_config("history_days = 365\n");
    let config_file = fs::File::open(desktop.get_config_path()).unwrap();
    config_file
        .set_modified(SystemTime::now() - RETENTION_DELAY)
        .unwrap();
    let _app = desktop.start_app();
    wait_until("the old row's deletion", || count_rows(&database) == 1);

    // The pause proves that the app has reloaded the config. The new row proves that it has written
    // to the history since then.
    desktop.write_config("pause = true\nhistory_days = 36");
    wait_until("the pause", || desktop.get_status()["paused"] == true);
    desktop.send_event("Stop", &json!({})).wait_for_output();
    desktop.wait_for_outcomes(&["finished"]);
    assert_eq!(count_rows(&database), 2);
}

#[test]
fn invalid_config_at_start_keeps_history_off() {
    let desktop = Desktop::start_without_panel();
    desktop.write_config("corner = \"top-centre\"\nhistory = false\n");
    let mut app = desktop.start_app();
    assert!(
        desktop
            .notifications
            .wait_for_notification(0)
            .body
            .contains("line 1")
    );
    desktop.send_event("Stop", &json!({})).wait_for_output();
    desktop.notifications.wait_for_notification(1);
    desktop.run_sayso(&["quit"]);
    wait_until("the app to exit", || !app.is_running());
    assert!(!get_history_path(&desktop).exists());
}

#[test]
fn outcome_is_written_after_lock_is_released() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let mut request = desktop.request_permission("make");
    desktop.wait_for_outcomes(&["waiting"]);
    let reader = Connection::open(get_history_path(&desktop)).unwrap();
    reader.execute_batch("BEGIN").unwrap();
    assert_eq!(count_rows(&reader), 1);
    desktop.connect_screen().click_control("Allow");
    request.wait_for_output();
    wait_until("a failed write", || {
        desktop.read_log().contains("retrying a history write")
    });
    drop(reader);
    desktop.wait_for_outcomes(&["allowed"]);
}

#[test]
fn clear_prompts_on_terminal_without_yes_flag() {
    let home = Home::default();
    let run_on_terminal = |options: &str, input: &str| {
        let command_line = format!(
            "'{}' history --clear {options}",
            Home::get_program_path("sayso").display()
        );
        let mut command = home.build_command("script");
        let mut child = command
            .args(["-qec", &command_line, "/dev/null"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    };
    for (options, input, expected_row_count) in [("", "\n", 1), ("", "y\n", 0), ("--yes", "", 0)] {
        let database = create_history(&home, &[("/dev/shop", 1, "make")]);
        assert_eq!(
            run_on_terminal(options, input).contains("[y/N]"),
            options.is_empty()
        );
        assert_eq!(count_rows(&database), expected_row_count);
        fs::remove_file(get_history_path(&home)).unwrap();
    }
    assert!(
        home.run_sayso_expecting_failure(&["history", "--clear", "--project", "shop"])
            .contains("cannot be used with")
    );
}

#[test]
fn project_option_matches_name_or_path() {
    let home = Home::default();
    let current_project = home.project.to_str().unwrap();
    create_history(
        &home,
        &[
            (current_project, 1, "here"),
            ("/gone/api", 1, "local"),
            ("@box:/srv/api", 1, "remote"),
        ],
    );
    fs::create_dir(home.project.join("src")).unwrap();
    for (project, expected_texts) in [
        ("API", &["remote", "local"][..]),
        ("shop", &["here"]),
        ("src", &["here"]),
        ("/gone/api/", &["local"]),
        ("@box:/srv/api", &["remote"]),
    ] {
        let output = home.run_sayso(&["history", "--json", "--project", project]);
        let rows: Vec<serde_json::Value> = serde_json::from_str(&output).unwrap();
        let texts: Vec<_> = rows
            .iter()
            .map(|row| row["text"].as_str().unwrap())
            .collect();
        assert_eq!(texts, expected_texts, "{project}");
    }
    assert!(
        home.run_sayso_expecting_failure(&["history", "--project", "blog"])
            .contains("no project named blog")
    );
}
