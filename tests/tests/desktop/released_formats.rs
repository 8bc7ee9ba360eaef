//! The files and socket messages of release 8102aa1, read by today's programs.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::net::{UnixListener, UnixStream},
    path::{Path, PathBuf},
    time::Duration,
};

use sayso_ipc::{ClientMessage, Diagnostics, Host, ServerMessage};
use sayso_tests::harness::{Desktop, Home, wait_until, write_file};
use serde_json::{Value, json};

const FIXTURE_HOME: &str = "/home/dev";

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures/8102aa1")
        .join(name)
}

fn read_fixture(name: &str) -> String {
    fs::read_to_string(get_fixture_path(name)).unwrap()
}

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Returns the first line of the fixture `name` that contains `needle`, with its line break.
fn find_line(name: &str, needle: &str) -> String {
    read_fixture(name)
        .split_inclusive('\n')
        .find(|line| line.contains(needle))
        .unwrap()
        .to_owned()
}

/// Asserts that `actual` has every key and value of `expected`. A key in `volatile_keys` only has to be present.
#[track_caller]
fn assert_contains(actual: &Value, expected: &Value, volatile_keys: &[&str]) {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            for (key, expected_value) in expected {
                let Some(actual_value) = actual.get(key) else {
                    panic!("no key {key:?} in {actual:?}")
                };
                if !volatile_keys.contains(&key.as_str()) {
                    assert_contains(actual_value, expected_value, volatile_keys);
                }
            }
        }
        (Value::Array(actual), Value::Array(expected)) => {
            assert_eq!(actual.len(), expected.len(), "{actual:?}");
            for (actual_item, expected_item) in actual.iter().zip(expected) {
                assert_contains(actual_item, expected_item, volatile_keys);
            }
        }
        _ => assert_eq!(actual, expected),
    }
}

#[track_caller]
fn assert_line_contains(actual_line: &[u8], expected_line: &str) {
    let actual = serde_json::from_slice(actual_line).unwrap();
    assert_contains(&actual, &parse_json(expected_line), &[]);
}

fn send_line(socket_path: &Path, line: &str) -> BufReader<UnixStream> {
    let mut stream = UnixStream::connect(socket_path).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(30)))
        .unwrap();
    stream.write_all(line.as_bytes()).unwrap();
    BufReader::new(stream)
}

#[test]
fn socket_messages_round_trip() {
    for line in read_fixture("requests.jsonl").lines() {
        let message = ClientMessage::from_line(line.as_bytes()).unwrap();
        assert_line_contains(&message.to_line().unwrap(), line);
    }
    for line in read_fixture("replies.jsonl").lines() {
        let message: ServerMessage = serde_json::from_str(line).unwrap();
        assert_line_contains(&message.to_line().unwrap(), line);
    }
    let report = parse_json(&find_line("replies.jsonl", "sayso-doctor-"))["print"].take();
    let serialized = json!(serde_json::from_value::<Diagnostics>(report.clone()).unwrap());
    assert_contains(&serialized, &report, &[]);
}

#[test]
fn app_answers_released_forwarder() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let connection = send_line(
        &desktop.get_socket_path(),
        &find_line("requests.jsonl", "make deploy"),
    );
    desktop.connect_screen().click_control("Allow");
    let mut replies = connection.lines().map(|line| line.unwrap() + "\n");
    let heartbeat = find_line("replies.jsonl", "held");
    assert_eq!(replies.next().unwrap(), heartbeat);
    assert_eq!(
        replies.take(30).find(|line| *line != heartbeat).unwrap(),
        find_line("replies.jsonl", "allow")
    );
}

#[test]
fn forwarder_prints_released_apps_decision() {
    let home = Home::default();
    let socket_path = home.root.path().join("app.sock");
    let listener = UnixListener::bind(&socket_path).unwrap();
    let mut forwarder = home.send_event_with_command(
        home.build_forwarder_command()
            .env("SAYSO_SOCKET", &socket_path),
        "PermissionRequest.bash_simple",
        &json!({}),
    );
    let (mut stream, _) = listener.accept().unwrap();
    let decision = find_line("replies.jsonl", "deny");
    stream
        .write_all((find_line("replies.jsonl", "held") + &decision).as_bytes())
        .unwrap();
    assert_eq!(
        parse_json(&forwarder.wait_for_output()),
        parse_json(&decision)["print"]
    );
}

#[test]
fn status_json_keeps_keys_and_values() {
    let desktop = Desktop::start_without_panel();
    assert_contains(
        &desktop.get_status(),
        &parse_json(&read_fixture("status.stopped.json")),
        &[],
    );

    desktop.write_config("[projects.'/home/dev/infra']\nmute = true\n");
    let host_socket = desktop.add_host("devbox");
    let _app = desktop.start_app();
    let mut connections = Vec::new();
    for needle in [
        r#"["exec"]"#,
        "1d1e0000",
        r#""Stop""#,
        "5e55a0b2",
        "7b1d03aa",
        "9f00c4d1",
    ] {
        connections.push(send_line(
            &desktop.get_socket_path(),
            &find_line("requests.jsonl", needle),
        ));
    }
    connections.push(send_line(
        &host_socket,
        &find_line("requests.jsonl", r#""agent":"codex""#),
    ));
    wait_until("2 requests", || desktop.count_pending_requests() == 2);
    connections.pop();
    wait_until("7 sessions and 1 request", || {
        desktop.get_status()["sessions"][6].is_object() && desktop.count_pending_requests() == 1
    });

    let mut status = desktop.get_status();
    status["sessions"]
        .as_array_mut()
        .unwrap()
        .sort_by_key(|session| session["id"].to_string());
    assert_contains(
        &status,
        &parse_json(&read_fixture("status.json")),
        &["seconds", "since", "summary"],
    );
}

#[test]
fn doctor_json_keeps_keys_and_check_names() {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["install", "--yes"]);
    desktop.run_sayso(&["install", "--yes", "--agent", "codex"]);
    let _app = desktop.start_app();
    let output = desktop
        .build_sayso_command()
        .args(["doctor", "--json"])
        .output()
        .unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let released = parse_json(&read_fixture("doctor.json"));
    assert_eq!(report["ok"], released["ok"]);
    // This desktop's notification server reports Do Not Disturb, so it has no such warning.
    for expected in released["checks"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|check| check["name"] != "do_not_disturb")
    {
        let checks = report["checks"].as_array().unwrap();
        let is_match = |check: &&Value| check["name"] == expected["name"];
        let Some(check) = checks.iter().find(is_match) else {
            panic!("no check {expected} in {report}")
        };
        let volatile_keys: &[&str] = if expected["name"] == "autostart" {
            &["finding", "fix", "level"]
        } else {
            &["finding", "fix"]
        };
        assert_contains(check, expected, volatile_keys);
    }
}

#[test]
fn config_keeps_settings_and_bytes() {
    let desktop = Desktop::start_without_panel();
    let config = read_fixture("config.toml");
    desktop.write_config(&config);
    let _app = desktop.start_app();
    assert_eq!(desktop.get_status()["paused"], true);
    desktop.run_sayso(&["resume"]);
    let _connection = send_line(
        &desktop.get_socket_path(),
        &find_line("requests.jsonl", "9f00c4d1"),
    );
    wait_until("a muted session", || {
        desktop.get_status()["sessions"][0]["silence"] == "muted"
    });
    let saved = desktop.read_config();
    assert_eq!(saved, config.replace("pause = true", "pause = false"));
}

#[test]
fn history_loads_all_rows() {
    let home = Home::default();
    home.write_config("history_days = 36500\n");
    let database = fs::read(get_fixture_path("history.sqlite3")).unwrap();
    write_file(
        &home.path.join(".local/share/sayso/history.sqlite3"),
        database,
    );
    let mut expected = parse_json(&read_fixture("history.json"));
    let mut rows = home.get_history();
    assert!(
        rows[0]["text"]
            .as_str()
            .unwrap()
            .starts_with("mysql -u root -p")
    );
    assert!(!rows[0]["text"].as_str().unwrap().contains("Zq7fake"));
    rows[0]["text"].take();
    expected[0]["text"].take();
    assert_contains(&rows, &expected, &[]);
}

#[test]
fn uninstall_restores_files_from_released_manifest() {
    let mut home = Home::default();
    // The hook commands in the fixtures are unquoted, so this home's path must have no space.
    let home_path = home.root.path().join("dev");
    home.env.insert("HOME", home_path.clone().into());
    let copy_fixture = |name: &str, destination: &str| {
        let content = read_fixture(name).replace(FIXTURE_HOME, home_path.to_str().unwrap());
        write_file(&home_path.join(destination), content);
    };
    copy_fixture("connected.json", ".local/share/sayso/connected.json");
    copy_fixture("settings.installed.json", ".claude/settings.json");
    copy_fixture("codex-hooks.installed.json", ".codex/hooks.json");

    home.run_sayso(&["uninstall", "--all", "--yes"]);
    let restored = fs::read_to_string(home_path.join(".claude/settings.json")).unwrap();
    assert_eq!(restored, read_fixture("settings.before-install.json"));
    assert!(!home_path.join(".codex/hooks.json").exists());
}

#[test]
fn host_records_round_trip() {
    let home = Home::default();
    let hosts_directory = home.get_socket_path().with_extension("hosts");
    let mut expected = Vec::new();
    for entry in fs::read_dir(get_fixture_path("hosts"))
        .unwrap()
        .map(Result::unwrap)
    {
        let record = fs::read_to_string(entry.path()).unwrap();
        write_file(&hosts_directory.join(entry.file_name()), &record);
        expected.push(parse_json(&record));
    }
    expected.sort_by_key(|host| host["name"].to_string());
    assert_contains(
        &json!(Host::load_all(&home.get_socket_path())),
        &json!(expected),
        &[],
    );
}
