//! Measures the tray, the window and the CLI with many sessions, many projects and a long history.

use std::{
    fmt::Write,
    fs,
    sync::LazyLock,
    time::{Duration, Instant, SystemTime},
};

use sayso_common::AppDirectories;
use sayso_storage::history::{HistoryChange, HistoryEntry, HistoryOutcome, HistoryStore};
use sayso_tests::harness::Desktop;
use serde_json::json;

use super::{
    table::{self, INTERACTIVE_LATENCY_LIMIT, Target, compare_with_baseline},
    timing::{SAMPLE_SOURCE, sleep_milliseconds, time_command},
};

const ROUND_COUNT: usize = 20;

pub fn measure_large_data_sets() {
    let desktop = Desktop::start();
    desktop.run_sayso(&["install", "--yes"]);
    let _app = desktop.start_app();
    measure_status_command(&desktop, "`sayso status --json`, no sessions");
    populate_sessions(&desktop);
    measure_status_command(&desktop, "The same, 100 sessions");
    measure_tray_update(&desktop);
    desktop.run_sayso(&[]);
    desktop.connect_screen().locate_control("Sessions");
    measure_window_lists(&desktop);
    measure_history(&desktop);
}

fn measure_status_command(desktop: &Desktop, name: &str) {
    compare_with_baseline(
        [name, "/bin/true"],
        &Target::MaxRatio(3.0),
        300,
        |_| {
            time_command(
                desktop.build_sayso_command().args(["status", "--json"]),
                b"",
            )
        },
        |_| time_command(&mut desktop.build_command("/bin/true"), b""),
    );
}

/// Creates 100 projects with one session each, and 100 muted projects.
fn populate_sessions(desktop: &Desktop) {
    let mut config = String::new();
    for index in 0..100 {
        let fields = json!({"session_id": index.to_string(), "cwd": format!("/work/project-{index}"), "session_title": "Tidy up"});
        desktop
            .send_event(
                if index % 2 == 0 {
                    "Stop"
                } else {
                    "UserPromptSubmit.bash_description"
                },
                &fields,
            )
            .wait_for_output();
        writeln!(config, "[projects.\"/work/muted-{index}\"]\nmute = true").unwrap();
    }
    desktop.write_config(&config);
    sleep_milliseconds(3000);
}

fn measure_tray_update(desktop: &Desktop) {
    let tray = desktop.find_tray();
    let measure_round = |round: usize| {
        sleep_milliseconds(200);
        let start_time = Instant::now();
        let is_waiting = round.is_multiple_of(2);
        desktop
            .send_event(
                if is_waiting {
                    "Notification.agent_needs_input"
                } else {
                    "SessionEnd.other"
                },
                &json!({}),
            )
            .wait_for_output();
        while tray
            .list_items()
            .iter()
            .any(|item| item.label.ends_with("(waiting)"))
            != is_waiting
        {
            assert!(
                start_time.elapsed() < Duration::from_secs(20),
                "the tray menu did not change within 20 s"
            );
            sleep_milliseconds(2);
        }
        start_time.elapsed()
    };
    table::compare_with_limit(
        "Event to tray menu, 100 sessions and 200 projects",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_round).collect(),
    );
}

/// Returns the time from the start of `action` to the last pixel change in the window's list.
fn measure_render_time(desktop: &Desktop, action: impl FnOnce()) -> Duration {
    let mut framebuffer = desktop.open_framebuffer();
    sleep_milliseconds(100);
    let mut previous_pixels = framebuffer.sample_center();
    let mut last_change_time = None;
    let mut timeout = Duration::from_secs(20);
    let start_time = Instant::now();
    action();
    while start_time.elapsed() < timeout {
        let pixels = framebuffer.sample_center();
        if pixels != previous_pixels {
            let elapsed = start_time.elapsed();
            last_change_time = Some(elapsed);
            timeout = elapsed + Duration::from_millis(400);
        }
        previous_pixels = pixels;
        sleep_milliseconds(2);
    }
    last_change_time.expect("the list did not change within 20 s")
}

/// Returns a closure that times the switch from Settings to `page`. The tabs are located only once,
/// because that is slow on a long page.
fn create_page_timer<'a>(desktop: &'a Desktop, page: &str) -> impl Fn(usize) -> Duration + use<'a> {
    let [settings_position, page_position] = ["Settings", page].map(|name| {
        desktop
            .connect_screen()
            .locate_control(name)
            .map(|coordinate| coordinate.to_string())
    });
    move |_| {
        desktop.run_xdotool(&[
            "mousemove",
            &settings_position[0],
            &settings_position[1],
            "click",
            "1",
            "mousemove",
            &page_position[0],
            &page_position[1],
        ]);
        sleep_milliseconds(300);
        measure_render_time(desktop, || {
            desktop.run_xdotool(&["click", "--delay", "0", "1"]);
        })
    }
}

fn measure_window_lists(desktop: &Desktop) {
    let [measure_projects, measure_sessions] =
        ["Projects", "Sessions"].map(|page| create_page_timer(desktop, page));
    table::compare_with_limit(
        "Click to the list of 200 projects",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_projects).collect(),
    );
    table::compare_with_limit(
        "Click to the list of 100 sessions",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_sessions).collect(),
    );
    let measure_event = |round: usize| {
        let name = if round.is_multiple_of(2) {
            "Notification.agent_needs_input"
        } else {
            "SessionEnd.other"
        };
        measure_render_time(desktop, || {
            desktop.send_event(name, &json!({})).wait_for_output();
        })
    };
    table::compare_with_limit(
        "Event to that list",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_event).collect(),
    );
}

fn measure_history(desktop: &Desktop) {
    let data_directory = desktop.path.join(".local/share/sayso");
    let [long_history, short_history] = [100_000, 100].map(|row_count| {
        let directory = desktop.root.path().join(row_count.to_string());
        let directories = AppDirectories {
            home: directory.clone(),
            config: directory.clone(),
            data: directory.clone(),
        };
        let changes: Vec<_> = (0..row_count)
            .map(|id| HistoryChange::Insert(build_history_entry(id)))
            .collect();
        HistoryStore::new(&directories, sayso_common::redact_secrets)
            .write_changes(&changes, None)
            .unwrap();
        directory.join("history.sqlite3")
    });
    let install_history = |file| {
        fs::remove_file(data_directory.join("history.sqlite3")).unwrap();
        fs::hard_link(file, data_directory.join("history.sqlite3")).unwrap();
    };
    let time_history_page = create_page_timer(desktop, "History");
    let measure_page = |file| {
        install_history(file);
        time_history_page(0)
    };
    compare_with_baseline(
        ["Click to a history of 100,000 rows", "100 rows"],
        &Target::MaxRatio(1.25),
        ROUND_COUNT,
        |_| measure_page(&long_history),
        |_| measure_page(&short_history),
    );
    let measure_command = |file| {
        install_history(file);
        time_command(desktop.build_sayso_command().arg("history"), b"")
    };
    compare_with_baseline(
        ["`sayso history`, 100,000 rows", "100 rows"],
        &Target::MaxRatio(1.25),
        100,
        |_| measure_command(&long_history),
        |_| measure_command(&short_history),
    );

    measure_page(&long_history);
    desktop.connect_screen().click_control("Search");
    desktop.wait_for_active_window("Sayso");
    let measure_search = |_| {
        let elapsed = measure_render_time(desktop, || {
            desktop.run_xdotool(&["key", "--delay", "0", "q"]);
        });
        desktop.run_xdotool(&["key", "BackSpace"]);
        sleep_milliseconds(300);
        elapsed
    };
    table::compare_with_limit(
        "Key to result, a search that matches none of them",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_search).collect(),
    );
}

/// Builds a row whose text contains no letter Q, so that a search for it matches nothing.
fn build_history_entry(id: i64) -> HistoryEntry {
    static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        SAMPLE_SOURCE
            .lines()
            .filter(|line| line.len() > 40)
            .collect()
    });
    HistoryEntry {
        id,
        timestamp: SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap()
            .as_secs()
            .cast_signed(),
        outcome: HistoryOutcome::Allowed,
        duration_ms: Some(4000),
        session_id: "607760cc-8de2-42de-902f-fe977360c656".into(),
        directory: format!("/work/project-{}", id % 100),
        project: format!("project-{}", id % 100),
        branch: Some("main".into()),
        tool: Some("Bash".into()),
        text: LINES[id as usize % LINES.len()]
            .trim()
            .replace(['q', 'Q'], "k"),
    }
}
