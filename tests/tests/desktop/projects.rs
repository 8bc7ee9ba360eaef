//! The project that the forwarder and the CLI assign to a directory.

use std::fs;

use sayso_tests::harness::{Desktop, wait_until};
use serde_json::json;

#[test]
fn session_root_overrides_initial_directory_under_home_repository() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    desktop.run("git", &["init", "--quiet", desktop.path.to_str().unwrap()]);
    let notes = desktop.path.join("notes");
    let drafts = notes.join("drafts");
    fs::create_dir_all(&drafts).unwrap();

    let mut forwarder = desktop.build_forwarder_command();
    forwarder.env("CLAUDE_PROJECT_DIR", &desktop.project);
    let fields = json!({"cwd": drafts, "session_root_dir": notes});
    desktop
        .send_event_with_command(&mut forwarder, "SessionStart.startup", &fields)
        .wait_for_output();
    wait_until("the session", || {
        desktop.get_status()["sessions"][0].is_object()
    });
    assert_eq!(desktop.get_status()["sessions"][0]["folder"], json!(notes));

    desktop.run_sayso(&["mute", drafts.to_str().unwrap()]);
    let config = desktop.read_config();
    assert!(
        config.contains(&format!("\"{}\"", notes.display())),
        "{config}"
    );
}
