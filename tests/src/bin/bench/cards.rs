//! Measures how soon a card is readable, how soon a click becomes a decision, and how soon an
//! answered card closes.

use std::{
    fs,
    io::Read,
    process::Stdio,
    time::{Duration, Instant},
};

use sayso_tests::harness::{ClaudeClient, Desktop, Process, Sshd, build_tool_call, wait_until};
use serde_json::json;
use x11rb::{
    connection::Connection,
    protocol::{
        xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT},
        xtest::ConnectionExt,
    },
};

use super::{
    table::{self, Target, compare_with_baseline},
    timing::{SAMPLE_SOURCE, sleep_milliseconds, time_command},
};

const ROUND_COUNT: usize = 21;

pub fn measure_card_latency() {
    let desktop = Desktop::start();
    let measure_cold_start = |_| {
        let _app = desktop.start_app();
        sleep_milliseconds(1000);
        measure_time_to_readable(&desktop, || desktop.request_permission("make deploy"))
    };
    let measure_zenity = |_| {
        let mut command = desktop.build_command("zenity");
        measure_time_to_readable(&desktop, || {
            Process::spawn(
                command
                    .args(["--question", "--text=make deploy"])
                    .stderr(Stdio::null()),
            )
        })
    };
    compare_with_baseline(
        [
            "Request to readable card, no webview yet",
            "zenity --question",
        ],
        &Target::MaxRatio(2.5),
        ROUND_COUNT,
        measure_cold_start,
        measure_zenity,
    );

    let _app = desktop.start_app();
    desktop
        .send_event("UserPromptSubmit.bash_description", &json!({}))
        .wait_for_output();
    sleep_milliseconds(3000);
    let source = SAMPLE_SOURCE.repeat((3 << 19) / SAMPLE_SOURCE.len());
    fs::write(
        desktop.project.join("large.rs"),
        format!("{source}marker\n{source}"),
    )
    .unwrap();
    let edit = json!({"tool_input": {"file_path": "large.rs", "old_string": "marker\n", "new_string": "another marker\n"}});
    let script = "test -d dist && find dist -name '*.map' | xargs rm -f\n".repeat(200);
    let requests: [(&str, &dyn Fn() -> Process); 3] = [
        ("The same, a session at work", &|| {
            desktop.request_permission("make deploy")
        }),
        ("The same, a 200-line script", &|| {
            desktop.request_permission(&script)
        }),
        ("The same, an edit in a 3 MiB file", &|| {
            desktop.send_event("PermissionRequest.edit", &edit)
        }),
    ];
    for (name, send_request) in requests {
        compare_with_baseline(
            [name, "zenity --question"],
            &Target::MinSpeedup(4.0),
            ROUND_COUNT,
            |_| measure_time_to_readable(&desktop, send_request),
            measure_zenity,
        );
    }
    measure_click_latency(&desktop);
}

fn measure_time_to_readable(
    desktop: &Desktop,
    spawn_process: impl FnOnce() -> Process,
) -> Duration {
    let mut framebuffer = desktop.open_framebuffer();
    wait_until("the screen to be empty", || !framebuffer.has_text());
    sleep_milliseconds(300);
    let start_time = Instant::now();
    let _process = spawn_process();
    while !framebuffer.has_text() {
        assert!(
            start_time.elapsed() < Duration::from_secs(20),
            "no text appeared within 20 s"
        );
        sleep_milliseconds(1);
    }
    start_time.elapsed()
}

fn measure_click_latency(desktop: &Desktop) {
    let x11_connection = desktop.connect_x11();
    let screen = desktop.connect_screen();
    let send_button_event = |event| {
        x11_connection
            .xtest_fake_input(event, 1, 0, 0, 0, 0, 0)
            .unwrap();
        x11_connection.flush().unwrap();
    };
    let measure_decision = |_| {
        screen.wait_until_empty();
        let mut request = desktop.request_permission("make deploy");
        screen.hover_control("Allow");
        send_button_event(BUTTON_PRESS_EVENT);
        sleep_milliseconds(80);
        let start_time = Instant::now();
        send_button_event(BUTTON_RELEASE_EVENT);
        request
            .0
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut [0])
            .unwrap();
        start_time.elapsed()
    };
    let measure_notify_send = |_| {
        sleep_milliseconds(200);
        time_command(
            desktop
                .build_command("notify-send")
                .args(["Claude Code", "Claude Code has finished"]),
            b"",
        )
    };
    compare_with_baseline(
        ["Click to decision on the hook's stdout", "notify-send"],
        &Target::MaxRatio(2.0),
        ROUND_COUNT,
        measure_decision,
        measure_notify_send,
    );
}

pub fn measure_card_removal() {
    let desktop = Desktop::start();
    let host = Sshd::start();
    desktop.run_sayso(&["install", "--yes"]);
    host.install_sayso();
    let _app = desktop.start_app();
    let _connection = host.open_connection(&desktop);
    for (name, home) in [
        ("Yes in the terminal to card gone", &desktop.home),
        ("The same, over SSH", &host.home),
    ] {
        let build_call = |round| {
            build_tool_call(
                "Bash",
                &json!({"command": format!("sh -c 'sleep 1; echo {round}'")}),
            )
        };
        let calls = (0..10).map(build_call).collect::<Vec<_>>();
        let mut client = ClaudeClient::new(home);
        let mut framebuffer = desktop.open_framebuffer();
        client.start("build them", &calls);
        let measure_round = |_| {
            wait_until("the card", || framebuffer.has_text());
            sleep_milliseconds(1500);
            let start_time = Instant::now();
            client.press_until("1", || !framebuffer.has_text());
            start_time.elapsed()
        };
        table::compare_with_limit(
            name,
            Duration::from_millis(300),
            calls.iter().map(measure_round).collect(),
        );
    }
}
