//! Recognises hook commands that cannot print a decision.

use std::time::{Duration, Instant};

use sayso_preview::parse_bash;

const PARSE_TIMEOUT: Duration = Duration::from_millis(100);
const MAX_COMMAND_BYTES: usize = 4096;
/// Programs that show a notification, play a sound or do nothing, and print no JSON.
const NOTIFIER_PROGRAMS: [&str; 16] = [
    "afplay",
    "aplay",
    "canberra-gtk-play",
    "dunstify",
    "espeak",
    "espeak-ng",
    "ffplay",
    "notify-send",
    "paplay",
    "play",
    "pw-play",
    "say",
    "spd-say",
    "terminal-notifier",
    "tput",
    "true",
];

/// Whether every simple command that can write to the stdout of `command` is a known notifier. Command substitutions
/// and the earlier stages of a pipeline cannot, so they may be anything.
pub fn is_notifier_command(command: &str) -> bool {
    if command.len() > MAX_COMMAND_BYTES {
        return false;
    }
    let Some(tree) = parse_bash(command, Instant::now() + PARSE_TIMEOUT) else {
        return false;
    };
    if tree.root_node().has_error() {
        return false;
    }
    let mut pending_nodes = vec![tree.root_node()];
    while let Some(node) = pending_nodes.pop() {
        match node.kind() {
            "program" | "list" | "subshell" | "redirected_statement" => {
                pending_nodes.extend(node.named_children(&mut node.walk()))
            }
            "pipeline" => pending_nodes.extend(node.named_children(&mut node.walk()).last()),
            "file_redirect" | "comment" | "variable_assignment" => {}
            "command" => {
                let program = node
                    .child_by_field_name("name")
                    .and_then(|name| command.get(name.byte_range()));
                let text = command.get(node.byte_range()).unwrap_or_default();
                if !is_notifier_program(program.unwrap_or_default(), text) {
                    return false;
                }
            }
            _ => return false,
        }
    }
    true
}

/// `text` is the whole simple command that runs `program`.
fn is_notifier_program(program: &str, text: &str) -> bool {
    match program.rsplit('/').next().unwrap_or_default() {
        "exit" => text == "exit 0",
        "osascript" => text.contains("display notification") && text.matches(" -e ").count() == 1,
        name => NOTIFIER_PROGRAMS.contains(&name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognises_notifier_commands() {
        let commands = [
            "notify-send Codex \"$(jq -r .tool_name)\"",
            "/usr/bin/afplay /System/Library/Sounds/Glass.aiff &",
            "paplay bell.oga >/dev/null 2>&1 || true",
            "tool=$(jq -r .tool_name); say \"$tool\"; exit 0",
            "jq -r .tool_name | espeak",
            "osascript -e 'display notification \"Codex\"'",
        ];
        for command in commands {
            assert!(is_notifier_command(command), "{command}");
        }
    }

    #[test]
    fn rejects_commands_that_can_decide() {
        let commands = [
            "~/bin/notify.sh",
            "notify-send Codex; cat allow.json",
            "notify-send Codex | approve",
            "notify-send Codex && exit 2",
            "if true; then approve; fi",
            "$APPROVER",
            "osascript approve.scpt",
            "notify-send 'unterminated",
        ];
        for command in commands {
            assert!(!is_notifier_command(command), "{command}");
        }
    }
}
