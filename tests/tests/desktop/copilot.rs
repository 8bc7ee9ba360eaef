//! The released Copilot CLI in a project that is connected for Claude Code.

use std::{env, fs, process::Stdio};

use sayso_tests::harness::{Console, Desktop, MockApi, Process, build_text_block, build_tool_call};
use serde_json::json;

/// Runs one Copilot turn whose model asks to create `file_name`, and asserts that the command ran.
#[track_caller]
fn assert_copilot_creates_file(desktop: &Desktop, file_name: &str) {
    let program = env::var_os("SAYSO_TEST_COPILOT")
        .expect("`cargo xtask test --full` sets SAYSO_TEST_COPILOT");
    let api = MockApi::default();
    let call = build_tool_call(
        "bash",
        &json!({"command": format!("touch {file_name}"), "description": "Create a file"}),
    );
    api.script_replies(
        "create the file",
        &[call.clone(), build_text_block("Created.")],
    );
    let mut command = Console::new(desktop).build_command(program);
    command
        .args(["--prompt", "create the file", "--allow-all-tools"])
        .stdout(Stdio::null());
    command
        .env("COPILOT_PROVIDER_BASE_URL", api.get_url())
        .envs([
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_AUTO_UPDATE", "false"),
            ("COPILOT_PROVIDER_TYPE", "anthropic"),
            ("COPILOT_PROVIDER_API_KEY", "dummy-key"),
            ("COPILOT_MODEL", "mock-model"),
        ]);
    let mut copilot = Process::spawn(&mut command);
    let result = api.wait_for_tool_result(&call);
    assert!(desktop.project.join(file_name).exists(), "{result}");
    copilot.wait_for_output();
}

#[test]
#[ignore = "slow"]
fn project_install_blocks_no_tool() {
    let desktop = Desktop::start_without_panel();
    // Copilot runs a project's hooks only in a trusted directory.
    fs::create_dir(desktop.path.join(".copilot")).unwrap();
    fs::write(
        desktop.path.join(".copilot/config.json"),
        json!({"trustedFolders": [desktop.project]}).to_string(),
    )
    .unwrap();
    let user_hooks = json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "touch hook-ran"}]}]}});
    fs::create_dir(desktop.project.join(".claude")).unwrap();
    fs::write(
        desktop.project.join(".claude/settings.local.json"),
        user_hooks.to_string(),
    )
    .unwrap();
    desktop.run_sayso(&["install", "--yes", "--project"]);
    let forwarder = desktop.path.join(".local/share/sayso/bin/sayso-hook");
    assert!(forwarder.to_str().unwrap().contains(' '));

    let _app = desktop.start_app();
    assert_copilot_creates_file(&desktop, "with-forwarder");
    assert!(
        desktop.project.join("hook-ran").exists(),
        "Copilot did not load the project's hooks"
    );
    assert_eq!(desktop.get_history(), json!([]));
    fs::remove_file(forwarder).unwrap();
    assert_copilot_creates_file(&desktop, "without-forwarder");
}
