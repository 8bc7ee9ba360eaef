//! Many sessions, many requests and many events at once. `cargo xtask test --full stress` runs the full sizes.

use std::{fs::File, io::Write, os::unix::net::UnixStream, process::Stdio, thread};

use sayso_ipc::MAX_EVENT_BYTES;
use sayso_tests::harness::{Desktop, Home, Process, wait_for, wait_until};
use serde_json::json;

use super::popup::read_behavior;

const KIB_PER_MIB: u64 = 1024;

#[test]
fn decisions_reach_their_requests_and_resources_are_released() {
    run_load_test(10, 12, 10_000);
}

#[test]
#[ignore = "slow"]
fn stress_100_sessions_200_requests_and_100_000_events() {
    run_load_test(100, 200, 100_000);
}

fn run_load_test(session_count: usize, request_count: usize, event_count: usize) {
    let desktop = Desktop::start_without_panel();
    desktop.write_config("least_turn_seconds = 60\nremind_after_minutes = 0");
    let app = desktop.start_app();
    let screen = desktop.connect_screen();
    let mut rng = fastrand::Rng::with_seed(1);
    let warmup_request = desktop.request_permission("make");
    screen.locate_control("Allow");
    desktop.send_bulk_events(0..2000, session_count);
    let measure_resource_usage = || {
        [
            app.read_metric("status", "RssAnon"),
            app.count_proc_entries("task") as u64,
            app.count_proc_entries("fd") as u64,
        ]
    };
    let initial_usage = measure_resource_usage();
    drop(warmup_request);

    let mut pending_requests: Vec<_> = (0..request_count)
        .map(|job_index| {
            (
                format!("job-{job_index}."),
                desktop.request_job_permission(job_index, session_count),
            )
        })
        .collect();
    wait_until("all the requests", || {
        desktop.count_pending_requests() == request_count
    });
    desktop.send_bulk_events(2000..2000 + event_count, session_count);
    while !pending_requests.is_empty() {
        let wait_for_displayed_index = |previous_index| {
            wait_for("a card", || {
                let text = screen.get_text();
                pending_requests
                    .iter()
                    .position(|(command, _)| text.contains(command))
                    .filter(|index| Some(*index) != previous_index)
            })
        };
        let mut displayed_index = wait_for_displayed_index(None);
        let paging_label = if rng.bool() {
            "Next request"
        } else {
            "Previous request"
        };
        for _ in 0..rng.usize(..pending_requests.len().min(4)) {
            screen.click_control(paging_label);
            displayed_index = wait_for_displayed_index(Some(displayed_index));
        }
        let button_label = if rng.bool() { "Allow" } else { "Deny" };
        let (_, mut request) = pending_requests.swap_remove(displayed_index);
        screen.click_control(button_label);
        assert_eq!(read_behavior(&mut request), button_label.to_lowercase());
        assert!(
            pending_requests
                .iter_mut()
                .all(|(_, other)| other.is_running())
        );
    }
    let limits = [
        initial_usage[0] + 8 * KIB_PER_MIB,
        initial_usage[1],
        initial_usage[2] + 2,
    ];
    let description = format!(
        "[KiB, threads, descriptors] to fall from {:?} to {limits:?}",
        measure_resource_usage()
    );
    wait_until(&description, || {
        measure_resource_usage()
            .iter()
            .zip(limits)
            .all(|(usage, limit)| *usage <= limit)
    });
}

#[test]
fn memory_is_bounded_with_100_000_events_and_2_gib_transcript() {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["pause"]);
    let app = desktop.start_app();
    let [early_rss, late_rss] = [0..20_000, 20_000..100_000].map(|event_range| {
        desktop.send_bulk_events(event_range, 10);
        app.read_metric("status", "RssAnon")
    });
    assert!(
        late_rss < early_rss + 4 * KIB_PER_MIB,
        "RssAnon grew from {early_rss} to {late_rss} KiB"
    );

    let transcript = desktop.root.path().join("transcript.jsonl");
    File::create(&transcript).unwrap().set_len(2 << 30).unwrap();
    desktop.run_sayso(&["resume"]);
    let request = desktop.send_event(
        "PermissionRequest.bash_simple",
        &json!({"transcript_path": transcript}),
    );
    desktop.connect_screen().locate_control("Allow");
    assert!(request.read_metric("status", "VmHWM") < 32 * KIB_PER_MIB);
}

#[test]
fn request_over_each_limit_abstains_within_resource_limits() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    let unbounded_inputs = [
        ("\"", "x", "larger than 64 MiB"),
        ("", "[", "deeper than 128 levels"),
    ];
    for (prefix, filler, expected_reason) in unbounded_inputs {
        let mut limited_command = desktop.build_command("prlimit");
        limited_command
            .args([&format!("--as={}", 3 * MAX_EVENT_BYTES), "--cpu=2"])
            .arg(Home::get_program_path("sayso-hook"));
        let mut forwarder = Process::spawn(
            limited_command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
        );
        let mut input = forwarder.0.stdin.take().unwrap();
        let filler = filler.repeat(1 << 20);
        write!(input, "{{\"tool_input\":{prefix}").unwrap();
        while input.write_all(filler.as_bytes()).is_ok() {}
        assert_eq!(forwarder.wait_for_output(), "");
        wait_until(expected_reason, || {
            desktop.read_log().contains(expected_reason)
        });
    }

    // On a busy machine, some concurrent forwarders time out before the app accepts them, so they
    // are replaced.
    let mut forwarders = Vec::new();
    wait_until("a full queue", || {
        forwarders.retain_mut(Process::is_running);
        forwarders.extend(
            (forwarders.len()..200)
                .take(20)
                .map(|job_index| desktop.request_job_permission(job_index, 10)),
        );
        desktop.count_pending_requests() == 200
    });
    assert_eq!(desktop.request_permission("one more").wait_for_output(), "");
    wait_until("the log", || {
        desktop
            .read_log()
            .contains("200 requests are already pending")
    });
    assert!(app.read_metric("status", "RssAnon") < 64 * KIB_PER_MIB);
}

#[test]
fn idle_and_flooding_clients_block_no_request() {
    let desktop = Desktop::start_without_panel();
    let mut command = desktop.build_command("prlimit");
    let app = desktop.start_app_with_command(
        command
            .arg("--nofile=256:")
            .arg(Home::get_program_path("sayso-tray")),
    );
    let connect = || UnixStream::connect(desktop.get_socket_path()).unwrap();
    let initial_descriptor_count = app.count_proc_entries("fd");
    let _idle_connections = (0..500).map(|_| connect()).collect::<Vec<_>>();
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
    wait_until("the idle connections to be closed", || {
        app.count_proc_entries("fd") < initial_descriptor_count + 100
    });

    let initial_peak_rss = app.read_metric("status", "VmHWM");
    let filler = vec![b'x'; 1 << 20];
    thread::scope(|scope| {
        for mut connection in (0..24).map(|_| connect()) {
            let filler = &filler;
            scope.spawn(move || while connection.write_all(filler).is_ok() {});
        }
    });
    assert!(app.read_metric("status", "VmHWM") < initial_peak_rss + 400 * KIB_PER_MIB);
    assert_eq!(desktop.get_status()["running"], true);
}
