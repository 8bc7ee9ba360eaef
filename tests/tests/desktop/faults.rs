//! Fault injection into the app and the services that it depends on. `cargo xtask test --full
//! stress` runs more rounds.

use std::{
    fs,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use rustix::process::Signal;
use sayso_tests::harness::{
    Desktop, Home, MockScreensaver, Process, wait_for, wait_until, write_file,
};
use serde_json::{Value, json};

use super::popup::read_behavior;

#[track_caller]
fn assert_approval_works(desktop: &Desktop) {
    let mut request = desktop.request_permission("make sure");
    desktop.connect_screen().wait_for_text("make sure");
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[track_caller]
fn assert_notification_works(desktop: &Desktop, message: &str) {
    desktop
        .send_event("Stop", &json!({"last_assistant_message": message}))
        .wait_for_output();
    wait_until(message, || {
        desktop
            .notifications
            .get_all()
            .iter()
            .any(|notification| notification.body == message)
    });
}

/// Randomizes when a fault is injected. This sleep does not wait for a condition.
fn sleep_random_duration(rng: &mut fastrand::Rng, max_delay_ms: u64) {
    thread::sleep(Duration::from_micros(rng.u64(..max_delay_ms * 1000)));
}

#[test]
fn random_kill_or_stop_causes_no_decision_or_corruption() {
    kill_app_repeatedly(6);
    kill_writers_repeatedly(30);
}

#[test]
#[ignore = "slow"]
fn stress_random_kill_or_stop() {
    kill_app_repeatedly(100);
    kill_writers_repeatedly(1000);
}

fn kill_app_repeatedly(round_count: usize) {
    let desktop = Desktop::start();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut row_count = 0;
    desktop.write_config("# mine\nleast_turn_seconds = 0\n");
    for round in 0..round_count {
        let mut app = desktop.start_app();
        let tray = desktop.find_tray();
        let mut forwarders: Vec<_> = (0..3)
            .map(|job_index| desktop.request_job_permission(job_index, 3))
            .collect();
        forwarders.extend((0..10).map(|session| {
            desktop.send_event("Stop", &json!({"session_id": session.to_string()}))
        }));
        sleep_random_duration(&mut rng, 40);
        tray.click_item("Pause", false);
        sleep_random_duration(&mut rng, 10);
        let signal = [Signal::KILL, Signal::TERM, Signal::KILL, Signal::STOP][round % 4];
        app.send_signal(signal);
        for forwarder in &mut forwarders {
            assert_eq!(forwarder.wait_for_output(), "");
        }
        if signal == Signal::STOP {
            app.send_signal(Signal::CONT);
            desktop.run_sayso(&["quit"]);
        }
        wait_until("the app to exit", || !app.is_running());

        desktop.run_sayso(&["resume"]);
        assert!(desktop.read_config().contains("# mine"));
        let history: Vec<Value> =
            serde_json::from_str(&desktop.run_sayso(&["history", "--json", "--limit", "9999"]))
                .unwrap();
        assert!(history.len() >= row_count);
        row_count = history.len();
        assert!(
            history
                .iter()
                .all(|row| row["outcome"] != "allowed" && row["outcome"] != "denied")
        );
    }
    let _app = desktop.start_app();
    assert_approval_works(&desktop);
    assert!(row_count > 0);
    assert!(!desktop.read_log().contains("damaged"));
    assert!(!desktop.read_log().contains("panicked"));
}

/// Kills CLI commands during their writes. The window edits the settings file and config.toml
/// through the same code.
fn kill_writers_repeatedly(round_count: usize) {
    let home = Home::default();
    let mut rng = fastrand::Rng::with_seed(1);
    let settings_path = home.path.join(".claude/settings.json");
    let original = "{\r\n\t\"hooks\": { },\r\n\t\"model\": \"opus\"\r\n}";
    write_file(&settings_path, original);
    let start_time = Instant::now();
    home.run_sayso(&["install", "--yes"]);
    let install_duration_ms = start_time.elapsed().as_millis() as u64 + 1;
    let installed_settings = fs::read_to_string(&settings_path).unwrap();
    for _ in 0..round_count {
        let commands: [&[&str]; 4] = [
            &["install", "--yes"],
            &["uninstall", "--yes"],
            &["mute"],
            &["unmute"],
        ];
        let writer = Process::spawn(
            home.build_sayso_command()
                .args(commands[rng.usize(..4)])
                .stdout(Stdio::null()),
        );
        let max_delay_ms = rng.u64(1..=install_duration_ms);
        sleep_random_duration(&mut rng, max_delay_ms);
        drop(writer);
        assert!(
            [original, &installed_settings]
                .contains(&fs::read_to_string(&settings_path).unwrap().as_str())
        );
        home.run_sayso(&["resume"]);
    }
    home.run_sayso(&["uninstall", "--yes"]);
    assert_eq!(fs::read_to_string(&settings_path).unwrap(), original);
}

#[test]
fn killed_webview_restarts_with_card() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    let screen = desktop.connect_screen();
    let mut request = desktop.request_permission("make");
    screen.locate_control("Allow");
    let initial_pids = app.list_process_tree();
    app.signal_descendants(Signal::KILL);
    wait_until("new processes", || {
        app.list_process_tree().len() > 1
            && app.list_process_tree()[1..]
                .iter()
                .all(|pid| !initial_pids.contains(pid))
    });
    screen.click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
fn hung_bus_blocks_no_card_and_restarted_services_reconnect() {
    let mut desktop = Desktop::start();
    let _app = desktop.start_app();
    let mut framebuffer = desktop.open_framebuffer();
    assert_approval_works(&desktop);
    desktop.connect_screen().wait_until_empty();
    // With the bus stopped, its notification server and the panel hang too.
    desktop.bus_daemon.send_signal(Signal::STOP);
    desktop
        .send_event(
            "Stop",
            &json!({"session_id": "two", "last_assistant_message": "late"}),
        )
        .wait_for_output();
    let request = desktop.request_permission("make");
    wait_until("the card", || framebuffer.has_text());
    drop(request);
    desktop.bus_daemon.send_signal(Signal::CONT);
    wait_until("the notification", || {
        desktop
            .notifications
            .get_all()
            .iter()
            .any(|notification| notification.body == "late")
    });

    desktop.start_panel();
    desktop.find_tray().wait_for_item("Quit", false);
    desktop.notifications.restart_server(&desktop.bus);
    assert_notification_works(&desktop, "after the server");

    desktop.restart_bus();
    desktop.start_panel();
    desktop.find_tray().wait_for_item("Quit", false);
    assert_notification_works(&desktop, "after the bus");
    let request = desktop.request_permission("make");
    wait_until("the card", || framebuffer.has_text());
    MockScreensaver::start(&desktop.bus).set_locked(&desktop.bus, true);
    wait_until("the screen lock to hide the card", || {
        !framebuffer.has_text()
    });
    drop(request);
}

#[test]
#[ignore = "needs a mount namespace"]
fn full_disk_blocks_no_approval_and_history_recovers() {
    let desktop = Desktop::start_without_panel();
    let namespace_options = ["--map-current-user", "--keep-caps", "--mount"];
    let data_directory = desktop.path.join(".local/share");
    fs::create_dir_all(&data_directory).unwrap();
    let script =
        r#"mount -t tmpfs -o size=1m none "$0" && { cat /dev/zero > "$0/filler"; exec "$@"; }"#;
    let app = desktop.start_app_with_command(
        desktop
            .build_command("unshare")
            .args(namespace_options)
            .args(["sh", "-c", script])
            .arg(&data_directory)
            .arg(Home::get_program_path("sayso-tray")),
    );
    assert_approval_works(&desktop);
    assert_notification_works(&desktop, "while full");

    fs::remove_file(format!(
        "/proc/{}/root{}/filler",
        app.0.id(),
        data_directory.display()
    ))
    .unwrap();
    assert_notification_works(&desktop, "with room");
    let pid = app.0.id().to_string();
    let sayso = Home::get_program_path("sayso");
    let nsenter_arguments = [
        "--user",
        "--mount",
        "--preserve-credentials",
        "--target",
        &pid,
        sayso.to_str().unwrap(),
        "history",
    ];
    wait_until("the row", || {
        desktop
            .run("nsenter", &nsenter_arguments)
            .contains("with room")
    });
}

#[test]
fn clock_jump_keeps_request() {
    let desktop = Desktop::start_without_panel();
    let offset_path = desktop.path.join("clock");
    fs::write(&offset_path, "+0").unwrap();
    let mut command = desktop.build_command("faketime");
    command
        .args([
            "-m",
            "--exclude-monotonic",
            "-f",
            "+0",
            "env",
            "-u",
            "FAKETIME",
        ])
        .arg(Home::get_program_path("sayso-tray"));
    let _app = desktop.start_app_with_command(
        command
            .env("FAKETIME_TIMESTAMP_FILE", &offset_path)
            .env("FAKETIME_NO_CACHE", "1"),
    );
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().locate_control("Allow");
    let timestamps = ["+3d", "-3d"].map(|offset| {
        fs::write(&offset_path, offset).unwrap();
        desktop
            .send_event("SessionStart.startup", &json!({"session_id": offset}))
            .wait_for_output();
        let find_session = || {
            desktop.get_status()["sessions"]
                .as_array()?
                .iter()
                .find(|session| session["id"] == offset)
                .cloned()
        };
        wait_for("the session", find_session)["since"]
            .as_i64()
            .unwrap()
    });
    assert!(timestamps[0] - timestamps[1] > 5 * 86_400);
    assert!(request.is_running());
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
    desktop.wait_for_outcomes(&["allowed"]);
}
