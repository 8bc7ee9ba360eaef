//! The Codex integration. `cargo xtask test --full` runs the tests that need the released client.

use std::{fs, process::Stdio};

use sayso_tests::harness::{
    CodexClient, Desktop, Home, Process, build_text_block, build_tool_call, wait_until, write_file,
};
use serde_json::json;

/// Starts the client after the editor has the focus, because a request from a focused terminal gets
/// no card.
const START_WHEN_UNFOCUSED_SCRIPT: &str =
    r#"until [ -e away ]; do sleep 0.05; done; exec "$0" work"#;

fn start_connected_app() -> (Desktop, Process) {
    let desktop = Desktop::start_without_panel();
    desktop.run_sayso(&["install", "--agent", "codex", "--yes"]);
    let app = desktop.start_app();
    (desktop, app)
}

fn start_trusted_codex<'a>(desktop: &'a Desktop, args: &[&str]) -> CodexClient<'a> {
    let mut codex = CodexClient::new(desktop);
    codex.start(args);
    codex.trust_hooks();
    codex
}

#[test]
fn install_appends_hooks_and_uninstall_restores_file() {
    let home = Home::default();
    let hooks_path = home.path.join(".codex/hooks.json");
    let user_hooks =
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make"}]}]}}"#;
    write_file(&hooks_path, user_hooks);
    assert!(
        home.run_sayso(&["install", "--agent", "codex", "--yes"])
            .contains("Start codex, and choose to trust them")
    );
    let installed_hooks = fs::read_to_string(&hooks_path).unwrap();
    let stop_groups =
        &serde_json::from_str::<serde_json::Value>(&installed_hooks).unwrap()["hooks"]["Stop"];
    assert_eq!(stop_groups[0]["hooks"][0]["command"], "make");
    assert_eq!(stop_groups.as_array().unwrap().len(), 2);
    assert!(home.get_doctor_findings().contains(&"policy!".into()));
    assert!(!home.path.join(".claude").exists());

    home.run_sayso(&["install", "--agent", "codex", "--yes"]);
    assert_eq!(fs::read_to_string(&hooks_path).unwrap(), installed_hooks);
    assert!(
        home.run_sayso_expecting_failure(&["install", "--agent", "codex", "--project", "--yes"])
            .contains("without --project")
    );
    fs::write(&hooks_path, format!("\u{feff}{installed_hooks}")).unwrap();
    assert!(home.get_doctor_findings().contains(&"settings!".into()));
    assert!(
        home.run_sayso_expecting_failure(&["install", "--agent", "codex", "--yes"])
            .contains("byte order mark")
    );
    fs::write(&hooks_path, installed_hooks).unwrap();
    home.run_sayso(&["uninstall", "--all", "--yes"]);
    assert_eq!(fs::read_to_string(&hooks_path).unwrap(), user_hooks);
}

#[test]
fn first_run_offers_detected_codex() {
    let desktop = Desktop::start_without_panel();
    fs::create_dir(desktop.path.join(".codex")).unwrap();
    let _app = desktop.start_app();
    let screen = desktop.connect_screen();
    desktop.run_sayso(&["pause"]);
    desktop.run_sayso(&[]);
    screen.click_control("Connect Codex instead");
    screen.wait_for_text("sayso-hook' codex");
    screen.click_control("Connect");
    screen.wait_for_text("choose to trust them");
    screen.click_control("Connect Claude Code…");
    screen.wait_for_text("PostToolBatch");
    screen.click_control("Connect");
    wait_until("both files", || {
        [".claude/settings.json", ".codex/hooks.json"]
            .iter()
            .all(|hooks_path| desktop.path.join(hooks_path).exists())
    });
}

#[test]
#[ignore = "slow"]
fn trusted_hooks_allow_deny_and_abstain() {
    let (desktop, _app) = start_connected_app();
    let mut codex = CodexClient::new(&desktop);
    let screen = desktop.connect_screen();
    codex.start(&["--no-daemon"]);
    assert!(desktop.get_doctor_findings().contains(&"policy!".into()));
    codex.trust_hooks();
    wait_until("doctor to report no failure", || {
        desktop
            .get_doctor_findings()
            .iter()
            .all(|finding| !finding.ends_with('!'))
    });

    let calls = ["touch one && echo $((6 * 7))", "touch two", "touch three"]
        .map(CodexClient::build_exec_call);
    codex.submit_prompt(
        "work",
        &[&calls[..], &[build_text_block("All **done**.")]].concat(),
    );
    let card_text = screen.wait_for_text("touch one");
    assert!(card_text.contains("Codex says: “May I?”"), "{card_text}");
    assert!(card_text.contains("The terminal is waiting"), "{card_text}");
    assert!(!card_text.contains("Always"), "{card_text}");
    screen.click_control("Allow");
    assert!(codex.api.wait_for_tool_result(&calls[0]).contains("42"));

    screen.wait_for_text("touch two");
    screen.click_control("More ways to deny");
    assert!(
        !screen
            .wait_for_text("Deny with a reason")
            .contains("Deny and stop")
    );
    screen.click_control("Deny with a reason…");
    screen.fill_field("Reason", "not now");
    screen.click_control("Deny");
    assert!(
        codex
            .api
            .wait_for_tool_result(&calls[1])
            .contains("not now")
    );
    assert!(!desktop.project.join("two").exists());

    screen.wait_for_text("touch three");
    screen.click_control("Dismiss");
    codex.console.wait_for_text("Would you like to run");
    codex
        .console
        .press_until("Enter", || desktop.project.join("three").exists());
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "All done."
    );
    desktop.wait_for_outcomes(&["finished", "terminal", "denied", "allowed"]);
}

#[test]
#[ignore = "slow"]
fn patch_card_shows_resolved_path_and_interrupt_closes_card() {
    let (desktop, _app) = start_connected_app();
    let codex = start_trusted_codex(&desktop, &["--no-daemon"]);
    let screen = desktop.connect_screen();
    let format_patch =
        |lines: &str| format!("apply_patch <<'EOF'\n*** Begin Patch\n{lines}\n*** End Patch\nEOF");
    fs::write(desktop.path.join("notes"), "one\ntwo\n").unwrap();
    let outside_patch = format_patch("*** Update File: notes\n@@\n one\n-two\n+dos");
    let calls = [
        build_tool_call(
            "exec_command",
            &json!({"cmd": outside_patch, "workdir": desktop.path}),
        ),
        build_tool_call(
            "exec_command",
            &json!({"cmd": format!("cd .git && {}", format_patch("*** Add File: hooks/pre-push\n+exit"))}),
        ),
    ];
    codex.submit_prompt("patch", &calls);
    let card_text = screen.wait_for_text("dos");
    assert!(
        card_text.contains(desktop.path.join("notes").to_str().unwrap()),
        "{card_text}"
    );
    assert!(
        card_text.contains("Writes outside the project"),
        "{card_text}"
    );
    screen.click_control("Allow");
    codex.api.wait_for_tool_result(&calls[0]);
    assert_eq!(
        fs::read_to_string(desktop.path.join("notes")).unwrap(),
        "one\ndos\n"
    );

    let card_text = screen.wait_for_text("pre-push");
    assert!(card_text.contains(".git/hooks/pre-push"), "{card_text}");
    assert!(card_text.contains("Changes git hooks"), "{card_text}");
    codex.console.press_until("Escape", || {
        desktop.get_status()["sessions"][0]["state"] == "idle"
    });
    screen.wait_until_empty();
}

#[test]
#[ignore = "slow"]
fn daemon_request_is_answered_and_activates_its_terminal() {
    let (desktop, _app) = start_connected_app();
    // The daemon starts here, and keeps this terminal's variables.
    let first_client = start_trusted_codex(&desktop, &[]);
    let screen = desktop.connect_screen();
    let other_project = desktop.path.join("other");
    fs::create_dir(&other_project).unwrap();
    let config_path = desktop.path.join(".codex/config.toml");
    fs::write(
        &config_path,
        format!(
            "projects.\"{}\".trust_level = \"trusted\"\n{}",
            other_project.display(),
            fs::read_to_string(&config_path).unwrap()
        ),
    )
    .unwrap();
    let calls = ["touch one && echo $((6 * 7))", "touch two"].map(CodexClient::build_exec_call);
    first_client.api.script_replies("work", &calls);
    let mut terminal = first_client.console.build_command("xterm");
    terminal
        .args([
            "-T",
            "second",
            "-xrm",
            "*allowTitleOps: false",
            "-e",
            "sh",
            "-c",
            START_WHEN_UNFOCUSED_SCRIPT,
            &CodexClient::get_program_path(),
        ])
        .current_dir(&other_project);
    let _second_client = Process::spawn(terminal.stderr(Stdio::null()));
    desktop.activate_window("second");
    let _editor = desktop.start_editor();
    fs::write(other_project.join("away"), "").unwrap();
    screen.wait_for_text("touch one");
    screen.click_control("Allow");
    assert!(
        first_client
            .api
            .wait_for_tool_result(&calls[0])
            .contains("42")
    );
    screen.wait_for_text("touch two");
    screen.click_control("Answer in terminal");
    desktop.wait_for_active_window("second");
}

#[test]
#[ignore = "slow"]
fn scripted_request_is_never_held() {
    let (desktop, _app) = start_connected_app();
    let codex = start_trusted_codex(&desktop, &["--no-daemon"]);
    let call = CodexClient::build_exec_call("touch made");
    let _script = Process::spawn(
        codex
            .build_exec_command("work", std::slice::from_ref(&call))
            .stdout(Stdio::null())
            .stderr(Stdio::null()),
    );
    assert!(codex.api.wait_for_tool_result(&call).contains("Rejected"));
    desktop.wait_for_outcomes(&["finished", "dropped"]);
    assert_eq!(desktop.notifications.get_count(), 0);
}

#[test]
fn doctor_reports_both_hooks_feature_keys() {
    let home = Home::default();
    home.run_sayso(&["install", "--agent", "codex", "--yes"]);
    let run_doctor = |features: &str| {
        fs::write(
            home.path.join(".codex/config.toml"),
            format!("[features]\n{features}"),
        )
        .unwrap();
        let output = home
            .build_sayso_command()
            .args(["doctor", "--json"])
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(run_doctor("hooks = false").contains("features.hooks"));
    assert!(run_doctor("codex_hooks = false").contains("features.codex_hooks"));
    assert!(!run_doctor("codex_hooks = false\nhooks = true").contains("features."));
}

/// Runs a turn with one command that needs approval, and asserts that the command runs and that
/// only the turn's end is notified and recorded.
#[track_caller]
fn assert_command_runs_without_prompt(desktop: &Desktop, codex: &CodexClient<'_>) {
    let call = CodexClient::build_exec_call("touch one && echo $((6 * 7))");
    codex.submit_prompt("work", std::slice::from_ref(&call));
    assert!(codex.api.wait_for_tool_result(&call).contains("42"));
    assert_eq!(desktop.notifications.wait_for_notification(0).body, "Done.");
    desktop.wait_for_outcomes(&["finished"]);
}

#[test]
#[ignore = "slow"]
fn automatic_reviewer_resolves_requests_without_notification() {
    let (desktop, _app) = start_connected_app();
    let codex = start_trusted_codex(&desktop, &["--no-daemon", "--approve-for-me"]);
    assert_command_runs_without_prompt(&desktop, &codex);
}

#[test]
#[ignore = "slow"]
fn reviewer_selected_mid_session_applies_from_next_turn() {
    let (desktop, _app) = start_connected_app();
    let codex = start_trusted_codex(&desktop, &[]);
    codex.console.run_tmux(&["send-keys", "-l", "/permissions"]);
    codex.console.wait_for_text("/permissions");
    codex.console.press_until("Enter", || {
        codex.console.capture_screen().contains("Approve for me")
    });
    codex.console.press_until("Down", || {
        codex
            .console
            .capture_screen()
            .contains("› 2. Approve for me")
    });
    codex.console.press_until("Enter", || {
        codex.console.capture_screen().contains("Ask Codex")
    });
    assert_command_runs_without_prompt(&desktop, &codex);
}

#[test]
#[ignore = "slow"]
fn other_hook_decides_and_only_terminal_prompt_notifies() {
    let (desktop, _app) = start_connected_app();
    let format_reply = |decision| {
        json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
            .to_string()
    };
    let allow = format_reply(json!({"behavior": "allow"}));
    let deny = format_reply(json!({"behavior": "deny", "message": "refused by policy"}));
    let command =
        format!("case $(cat) in *allowed*) echo '{allow}';; *denied*) echo '{deny}';; esac");
    let profile = format!(
        "[[hooks.PermissionRequest]]\nhooks = [{{type = 'command', command = {}}}]",
        json!(command)
    );
    fs::write(desktop.path.join(".codex/work.config.toml"), profile).unwrap();
    let codex = start_trusted_codex(&desktop, &["--no-daemon", "--profile", "work"]);

    // The second command outlasts the idle timeout, and so does the denied call, for which no end is reported.
    let calls =
        ["touch denied", "sleep 5; touch allowed", "touch asked"].map(CodexClient::build_exec_call);
    codex.submit_prompt("work", &calls);
    assert!(
        codex
            .api
            .wait_for_tool_result(&calls[0])
            .contains("refused by policy")
    );
    codex.console.wait_for_text("Would you like to run");
    assert!(desktop.project.join("allowed").exists());
    assert_eq!(
        desktop.notifications.wait_for_notification(0).body,
        "touch asked"
    );
    codex
        .console
        .press_until("Enter", || desktop.project.join("asked").exists());
    desktop.wait_for_outcomes(&["finished", "terminal"]);
}

#[test]
#[ignore = "slow"]
fn command_line_hook_decides() {
    let (desktop, _app) = start_connected_app();
    let reply = json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}});
    let command = json!(format!("echo '{reply}'"));
    let hooks =
        format!("hooks.PermissionRequest=[{{hooks=[{{type='command',command={command}}}]}}]");
    let codex = start_trusted_codex(&desktop, &["-c", &hooks]);
    assert_command_runs_without_prompt(&desktop, &codex);
}

#[test]
#[ignore = "slow"]
fn option_value_matching_subcommand_keeps_card() {
    let (desktop, _app) = start_connected_app();
    fs::create_dir(desktop.project.join("review")).unwrap();
    let codex = start_trusted_codex(
        &desktop,
        &[
            "--no-daemon",
            "--sandbox",
            "workspace-write",
            "--add-dir",
            "review",
        ],
    );
    codex.submit_prompt("work", &[CodexClient::build_exec_call("touch one")]);
    desktop.connect_screen().wait_for_text("touch one");
}
