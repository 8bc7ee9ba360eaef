//! The layout of a full card, and the position of the popup.

use std::fs;

use sayso_tests::harness::{Desktop, wait_until};
use serde_json::json;

use super::popup::enqueue_requests;

const LINE_HEIGHT: i32 = 19;

#[test]
fn request_text_has_layout_priority_over_flags_and_notes() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let directory = desktop
        .project
        .join("packages/backend-services/payment-gateway/deploy/production");
    fs::create_dir_all(&directory).unwrap();
    let tool_input = json!({
        "command": "sudo rm -rf /opt/app && git commit --amend && git push --force && cp .env /opt/app/.env\n".repeat(9),
        "description": "Reinstall the application, amend the last commit and push it. ".repeat(3),
        "dangerouslyDisableSandbox": true,
    });
    let fields = json!({"cwd": directory, "tool_input": tool_input});
    let _request = desktop.send_event("PermissionRequest.subagent_background", &fields);
    let screen = desktop.connect_screen();
    screen.locate_control("Allow");
    desktop.run_sayso(&["show"]);
    screen.wait_for_text("Return the keyboard");
    screen.locate_control("Allow");
    let [_, _, _, height] = screen.find_bounds("The request");
    assert!(height >= 5 * LINE_HEIGHT, "the request is {height} px high");
}

#[test]
fn rules_are_visible_with_long_request() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let tool_input =
        json!({"file_path": desktop.project.join("long.txt"), "content": "line\n".repeat(62)});
    let _request = desktop.send_event(
        "PermissionRequest.write",
        &json!({"tool_input": tool_input}),
    );
    let screen = desktop.connect_screen();
    screen.click_control("Always allow…");
    let [_, back_y] = screen.locate_control("Back");
    let [_, request_y, _, request_height] = screen.find_bounds("The request");
    let [_, rules_y, _, rules_height] = screen.find_bounds("The rules");
    assert!(request_height >= 5 * LINE_HEIGHT);
    assert!(rules_height >= LINE_HEIGHT);
    assert!(request_y + request_height <= rules_y);
    assert!(rules_y + rules_height < back_y);
}

#[test]
fn card_after_expanded_card_is_in_its_corner() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    let [reference] = enqueue_requests(&desktop, ["make"]);
    let expected_position = screen.locate_control("Allow");
    drop(reference);
    screen.wait_until_empty();
    for is_queued in [true, false] {
        let [long_request] = enqueue_requests(&desktop, [&"echo line\n".repeat(40)]);
        screen.click_control("Expand");
        screen.locate_control("Collapse");
        wait_until("the expanded card in its corner", || {
            screen.locate_control("Allow") == expected_position
        });
        let _next_request = if is_queued {
            let queued = enqueue_requests(&desktop, ["make"]);
            drop(long_request);
            queued
        } else {
            drop(long_request);
            screen.wait_until_empty();
            enqueue_requests(&desktop, ["make"])
        };
        screen.wait_for_text("make");
        assert_eq!(screen.locate_control("Allow"), expected_position);
    }
}
