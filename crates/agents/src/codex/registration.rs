//! The hook entries that run the forwarder. Codex passes their command line to the user's shell.

use crate::{
    common::{NOTIFYING_EVENTS, REQUEST_TIMEOUT_SECONDS},
    hook_format::{HookEvent, HookFormat},
};

/// The maximum that Codex allows for a SessionEnd or an Interrupt hook.
const EVENT_TIMEOUT_SECONDS: u32 = 3;

/// Codex's trust hash covers each entry's text, so a change to an entry needs an upgrade step.
pub static HOOK_FORMAT: HookFormat = HookFormat {
    events: &[
        HookEvent::new("PermissionRequest", REQUEST_TIMEOUT_SECONDS),
        HookEvent::new("Stop", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("Interrupt", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("SessionStart", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("SessionEnd", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("UserPromptSubmit", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("PreToolUse", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("PostToolUse", EVENT_TIMEOUT_SECONDS),
        HookEvent::new("SubagentStop", EVENT_TIMEOUT_SECONDS),
    ],
    notifying_events: &NOTIFYING_EVENTS,
};

const AGENT_ARGUMENT: &str = " codex";
/// Valid in both cmd and PowerShell. Without cmd, PowerShell would not wait for a program that has no console.
const CMD_PREFIX: &str = "cmd /d /c ";

pub fn build_command_line(forwarder_path: &str) -> String {
    if forwarder_path.starts_with('/') {
        // With `exec` the forwarder's parent is Codex, whichever shell it is.
        format!(
            "exec {}{AGENT_ARGUMENT}",
            shlex::try_quote(forwarder_path).unwrap_or_default()
        )
    } else {
        format!("{CMD_PREFIX}\"{forwarder_path}\"{AGENT_ARGUMENT}")
    }
}

pub fn parse_forwarder_path(command: &str) -> Option<String> {
    let line = command.strip_suffix(AGENT_ARGUMENT)?;
    match line.strip_prefix(CMD_PREFIX) {
        Some(quoted) => Some(quoted.trim_matches('"').into()),
        None => shlex::split(line.strip_prefix("exec ")?)
            .filter(|words| words.len() == 1)?
            .pop(),
    }
}

#[test]
fn forwarder_path_round_trips_and_other_commands_are_rejected() {
    for path in [
        "/home/José's $HOME/a\\b/`x`/sayso-hook",
        r"C:\Users\José M\sayso-hook.exe",
    ] {
        assert_eq!(
            parse_forwarder_path(&build_command_line(path)).as_deref(),
            Some(path)
        );
    }
    assert_eq!(
        parse_forwarder_path("exec tee log /bin/sayso-hook codex"),
        None
    );
}
