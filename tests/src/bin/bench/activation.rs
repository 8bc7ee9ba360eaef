//! Measures the time from a click on a notification to the activation of its terminal.

use std::time::{Duration, Instant};

use sayso_tests::harness::{AgentPane, Desktop};

use super::{
    table::{self, INTERACTIVE_LATENCY_LIMIT},
    timing::sleep_milliseconds,
};

const ROUND_COUNT: usize = 20;

pub fn measure_terminal_activation() {
    let desktop = &Desktop::start();
    let _app = desktop.start_app();
    let pane = AgentPane::new(desktop, "jump");
    let _terminal = desktop.start_xterm("jump", &pane.get_command_line());
    let measure_round = |round| {
        let _editor = desktop.start_editor();
        pane.send_event("Stop").wait_for_output();
        desktop.notifications.wait_for_notification(round);
        sleep_milliseconds(100);
        let start_time = Instant::now();
        desktop.notifications.click_body(&desktop.bus, round);
        while !desktop.is_window_active("jump") {
            assert!(
                start_time.elapsed() < Duration::from_secs(20),
                "the terminal was not activated within 20 s"
            );
        }
        start_time.elapsed()
    };
    table::compare_with_limit(
        "Click on a notification to its terminal in front",
        INTERACTIVE_LATENCY_LIMIT,
        (0..ROUND_COUNT).map(measure_round).collect(),
    );
}
