//! Measures the app's memory use, idle wake-ups and throughput under load.

use std::time::Instant;

use sayso_tests::harness::{Desktop, Process, wait_until};
use serde_json::json;

use super::{
    table::{self, Target, compare_with_baseline},
    timing::sleep_milliseconds,
};

/// The threads that run Sayso's code, in this and older builds. The main thread and unnamed threads
/// are called `sayso-tray`. Linux truncates a name to 15 bytes.
const APP_THREAD_NAMES: &[&str] = &[
    "sayso-tray",
    "event-loop",
    "ui",
    "notifier",
    "focus-monitor",
    "history",
    "log",
    "worker",
    "agent-exit",
    "portal",
    "notification",
    "screen-state",
    "focus",
    "idle",
    // Older builds only.
    "service",
    "shell",
    "notices",
    "lookout",
    "agent",
    "presence",
];

pub fn measure_idle_usage() {
    let desktop = Desktop::start();
    desktop.run_sayso(&["install", "--yes"]);
    let app = desktop.start_app();
    sleep_milliseconds(15_000);
    measure_memory(&app, "Memory before any window", 15);

    desktop
        .send_event("UserPromptSubmit.bash_description", &json!({}))
        .wait_for_output();
    let mut framebuffer = desktop.open_framebuffer();
    for name in [
        "PermissionRequest.bash_compound",
        "PermissionRequest.edit",
        "PermissionRequest.exit_plan_mode",
    ] {
        let request = desktop.send_event(name, &json!({}));
        wait_until("the card", || framebuffer.has_text());
        sleep_milliseconds(1000);
        drop(request);
        wait_until("the screen to be empty", || !framebuffer.has_text());
    }
    desktop.send_event("Stop", &json!({})).wait_for_output();
    sleep_milliseconds(5000);
    measure_memory(&app, "The same with the popup warm, after three cards", 80);
    sleep_milliseconds(118_000);
    measure_memory(
        &app,
        "The same, two minutes after the session went quiet",
        40,
    );

    sleep_milliseconds(30_000);
    let initial_switch_counts = app.count_context_switches();
    let initial_written_bytes = app.sum_tree_metric("io", "write_bytes");
    sleep_milliseconds(60_000);
    let mut app_wakeups = Vec::new();
    let mut library_wakeups = Vec::new();
    for (name, count) in app.count_context_switches() {
        let initial_count = initial_switch_counts.get(&name).copied().unwrap_or(0);
        if count <= initial_count {
            continue;
        }
        let description = format!("{} in `{name}`", count - initial_count);
        if APP_THREAD_NAMES.contains(&name.as_str()) {
            app_wakeups.push(description);
        } else {
            library_wakeups.push(description);
        }
    }
    table::print_row(
        "Wake-ups in an idle minute",
        &format!(
            "{}; libraries: {}",
            format_wakeups(&app_wakeups),
            format_wakeups(&library_wakeups)
        ),
        "none of its own",
        app_wakeups.is_empty(),
    );
    let written_bytes = app.sum_tree_metric("io", "write_bytes") - initial_written_bytes;
    table::print_row(
        "Disk writes in that minute",
        &format!("{written_bytes} bytes"),
        "none",
        written_bytes == 0,
    );
}

fn format_wakeups(descriptions: &[String]) -> String {
    if descriptions.is_empty() {
        "0".into()
    } else {
        descriptions.join(", ")
    }
}

fn measure_memory(app: &Process, name: &str, limit_mib: u64) {
    let [anonymous_mib, pss_mib] =
        ["Anonymous", "Pss"].map(|name| app.sum_tree_metric("smaps_rollup", name) as f64 / 1024.0);
    table::print_row(
        name,
        &format!("{anonymous_mib:.1} MiB; PSS {pss_mib:.0}"),
        &format!("at most {limit_mib} MiB"),
        anonymous_mib <= limit_mib as f64,
    );
}

pub fn measure_load() {
    let time_load = |scale: usize| {
        let desktop = Desktop::start();
        let _app = desktop.start_app();
        let session_count = 10 * scale;
        let _requests: Vec<_> = (0..20 * scale)
            .map(|job_index| desktop.request_job_permission(job_index, session_count))
            .collect();
        wait_until("the requests", || {
            desktop.count_pending_requests() == 20 * scale
        });
        sleep_milliseconds(2000);
        let start_time = Instant::now();
        desktop.send_bulk_events(0..10_000 * scale, session_count);
        let elapsed = start_time.elapsed();
        assert_eq!(desktop.count_pending_requests(), 20 * scale);
        elapsed
    };
    compare_with_baseline(
        [
            "100,000 events, 100 sessions, 200 requests waiting",
            "a tenth of each",
        ],
        &Target::MaxRatio(12.5),
        3,
        |_| time_load(10),
        |_| time_load(1),
    );
}
