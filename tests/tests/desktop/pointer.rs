//! Clicks after the control under the pointer has changed.

use sayso_tests::harness::{Desktop, wait_until};

use super::popup::{enqueue_requests, read_behavior};

const MOVE_POINTER_HINT: &str = "Move the pointer";

fn count_banners(desktop: &Desktop) -> usize {
    desktop
        .run("dunstctl", &["count", "displayed"])
        .trim()
        .parse()
        .unwrap()
}

fn show_banner(desktop: &Desktop) {
    desktop.run(
        "notify-send",
        &["--urgency=critical", "Build", &"line\n".repeat(14)],
    );
    wait_until("the banner's window", || {
        desktop
            .build_command("xdotool")
            .args(["search", "--onlyvisible", "--class", "Dunst"])
            .output()
            .unwrap()
            .status
            .success()
    });
}

#[test]
fn click_after_closing_banner_is_ignored() {
    // A real pointer moves by a few pixels while the user clicks a banner.
    for jitter in [0, 2] {
        let desktop = Desktop::start_without_panel();
        desktop.write_config("corner = \"top-right\"");
        let _dunst = desktop.start_dunst();
        let _app = desktop.start_app();
        let mut request = desktop.request_permission("make");
        let screen = desktop.connect_screen();
        let [x, y] = screen.locate_control("Allow");
        // The pointer is on the card before the banner covers it.
        screen.hover_control("Allow");
        show_banner(&desktop);
        desktop.run_xdotool(&["click", "1"]);
        wait_until("the banner to close", || count_banners(&desktop) == 0);
        wait_until("the click to be refused", || {
            assert!(request.is_running(), "the click reached Allow");
            if jitter > 0 {
                desktop.move_pointer([x + jitter, y]);
            }
            desktop.run_xdotool(&["click", "1"]);
            screen.get_text().contains(MOVE_POINTER_HINT)
        });
        wait_until("a click after a pointer move to be accepted", || {
            desktop.move_pointer([x - 9, y]);
            desktop.run_xdotool(&["mousemove_relative", "9", "0", "click", "1"]);
            !request.is_running()
        });
        assert_eq!(read_behavior(&mut request), "allow");
    }
}

#[test]
fn default_corner_avoids_banners() {
    let desktop = Desktop::start_without_panel();
    let _dunst = desktop.start_dunst();
    let _app = desktop.start_app();
    let mut request = desktop.request_permission("make");
    desktop.connect_screen().locate_control("Allow");
    show_banner(&desktop);
    desktop.connect_screen().click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
    assert_eq!(count_banners(&desktop), 1);
}

#[test]
fn card_under_stationary_pointer_ignores_click() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    let click_without_moving = |command: &str| {
        screen.wait_for_text(command);
        screen.locate_control("Allow");
        desktop.run_xdotool(&["click", "1"]);
        screen.wait_for_text(MOVE_POINTER_HINT);
    };
    let [_first, mut second_request] = enqueue_requests(&desktop, ["echo first", "echo second"]);
    screen.click_control("Allow");
    click_without_moving("echo second");
    screen.click_control("Allow");
    assert_eq!(read_behavior(&mut second_request), "allow");

    screen.wait_until_empty();
    let mut third_request = desktop.request_permission("echo third");
    click_without_moving("echo third");
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut third_request), "deny");
}

#[test]
fn paging_needs_no_pointer_move() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _requests = enqueue_requests(&desktop, ["echo 1", "echo 2", "echo 3"]);
    let screen = desktop.connect_screen();
    screen.wait_for_text("1 of 3");
    screen.click_control("Next request");
    screen.wait_for_text("2 of 3");
    desktop.run_xdotool(&["click", "1"]);
    screen.wait_for_text("3 of 3");
}
