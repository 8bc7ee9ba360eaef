//! A card whose files change while its request is pending.

use std::fs;

use sayso_tests::harness::Desktop;
use serde_json::json;

use super::popup::read_behavior;

#[test]
fn allow_rebuilds_card_when_file_was_created_or_changed() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let path = desktop.project.join("notes.md");
    let fields = json!({"tool_input": {"file_path": path, "content": "from the agent\n"}});
    let mut request = desktop.send_event("PermissionRequest.write", &fields);
    let screen = desktop.connect_screen();
    screen.wait_for_text("Create");
    for saved_text in ["saved by the user", "saved once more"] {
        fs::write(&path, saved_text).unwrap();
        screen.click_control("Allow");
        let card_text = screen.wait_for_text(saved_text);
        assert!(card_text.contains("Overwrite"), "{card_text}");
        assert!(card_text.contains("the files changed"), "{card_text}");
        assert!(request.is_running());
    }
    screen.click_control("Allow");
    assert_eq!(read_behavior(&mut request), "allow");
}

#[test]
fn allow_rebuilds_card_when_link_was_retargeted() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let mut request = desktop.request_permission("echo done > build.log");
    let screen = desktop.connect_screen();
    screen.locate_control("Allow");
    std::os::unix::fs::symlink(
        desktop.path.join(".profile"),
        desktop.project.join("build.log"),
    )
    .unwrap();
    screen.click_control("Allow");
    screen.wait_for_text("Writes outside the project");
    screen.click_control("Deny");
    assert_eq!(read_behavior(&mut request), "deny");
}
