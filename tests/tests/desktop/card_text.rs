//! The on-screen positions of a card's characters.

use std::fs;

use sayso_tests::harness::{Desktop, TextLocator, wait_for, wait_until};
use serde_json::json;

#[test]
fn right_to_left_words_read_correctly_in_execution_order() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let _request = desktop.request_permission("cp אבגדהו זחטיכל > العربية");
    desktop.connect_screen().locate_control("Allow");
    let locator = TextLocator::connect(&desktop);
    let mut previous_right = 0;
    // WebKit's extents are unreliable where the direction changes, so these omit each word's outer letters.
    for word in ["בגדה", "חטיכ", ">", "لعربي"] {
        let [[first_x, _], [last_x, _]] = wait_for(word, || locator.locate_text(word));
        assert!(
            last_x < first_x || word == ">",
            "{word} runs from x={first_x} to x={last_x}"
        );
        assert!(
            previous_right < last_x,
            "{word} starts at x={last_x}, before x={previous_right}"
        );
        previous_right = first_x;
    }
}

#[test]
fn change_in_long_line_is_scrolled_into_view() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let file = desktop.project.join("bundle.js");
    fs::write(&file, format!("{0}limit=1;{0}\n", "run(); ".repeat(500))).unwrap();
    let input = json!({"file_path": file, "old_string": "limit=1", "new_string": "limit=7"});
    let _request = desktop.send_event("PermissionRequest.edit", &json!({"tool_input": input}));
    let [_, button_y] = desktop.connect_screen().locate_control("Allow");
    let locator = TextLocator::connect(&desktop);
    let [[_, heading_y], _] = wait_for("the heading", || locator.locate_text("bundle.js"));
    wait_until(
        "the changed character between the heading and the buttons",
        || {
            locator
                .locate_text("limit=7")
                .is_some_and(|[_, [_, y]]| heading_y < y && y < button_y)
        },
    );
}

#[test]
fn plan_table_wraps_paths_only_at_separators() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let short_path = "src/check-out/line-items/totals.ts";
    let segments = [
        "packages",
        "storefront-web",
        "components",
        "checkout",
        "payment-methods",
        "SavedCardList.tsx",
    ];
    let header = "| Step | File | Change | Risk |\n|-|-|-|-|\n";
    let change = "Round each line before the total is summed";
    let plan = format!(
        "{header}| 1 | {short_path} | {change} | Low |\n\n{header}| 2 | `{}` | {change} | Low |\n",
        segments.join("/")
    );
    let _request = desktop.send_event(
        "PermissionRequest.exit_plan_mode",
        &json!({"tool_input": {"plan": plan}}),
    );
    desktop.connect_screen().locate_control("Dismiss");
    let locator = TextLocator::connect(&desktop);
    for text in segments.into_iter().chain([short_path]) {
        // The extents of the first character of a line include the line before it.
        let [[_, first_y], [_, last_y]] = wait_for(text, || locator.locate_text(&text[1..]));
        assert_eq!(first_y, last_y, "{text} is wrapped");
    }
}
