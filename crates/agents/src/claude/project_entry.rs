//! The hook entry for a project's settings file.
//!
//! Copilot CLI runs that file's hooks too. It passes `command` to a shell, ignores `args`, and denies the tool call if
//! a hook fails, as an exec-form entry does when its path has a space or does not exist. So this entry is a shell
//! command that always exits 0. Copilot's own `bash` and `powershell` keys would not last: Claude Code drops unknown
//! keys whenever it saves a rule to the file.

use serde_json::{Value, json};

const COMMAND_SUFFIX: &str = "; exit 0";
/// PowerShell does not wait for a program that has no console, and cmd does. `call` keeps cmd from stripping quotes.
const POWERSHELL_PREFIX: &str = "cmd /d /c call ";
/// PowerShell ends a single-quoted string at any of these, unless it is doubled.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];

/// Builds the entry that runs the forwarder at the absolute path `forwarder_path`.
///
/// The path gets a `.` component. Claude Code runs this entry in addition to an exec-form entry in the user's settings,
/// and the app discards a duplicate event only if its program path is spelled differently.
pub fn build_handler(forwarder_path: &str) -> Value {
    if forwarder_path.starts_with('/') {
        let path = insert_dot_component(forwarder_path, '/');
        let quoted_path = shlex::try_quote(&path).unwrap_or_default();
        // With `exec`, the forwarder's parent is the client.
        let command = format!("test -x {quoted_path} && exec {quoted_path}{COMMAND_SUFFIX}");
        return json!({"type": "command", "command": command});
    }
    let mut path = insert_dot_component(forwarder_path, '\\');
    for quote in POWERSHELL_QUOTES {
        path = path.replace(quote, &format!("{quote}{quote}"));
    }
    let command = format!("{POWERSHELL_PREFIX}'{path}'{COMMAND_SUFFIX}");
    json!({"type": "command", "command": command, "shell": "powershell"})
}

/// Returns the forwarder path for which [`build_handler`] writes `command`, or `None` for any other command.
pub(super) fn parse_forwarder_path(command: &str) -> Option<String> {
    let invocation = command.strip_suffix(COMMAND_SUFFIX)?;
    if let Some(quoted_path) = invocation.strip_prefix(POWERSHELL_PREFIX) {
        let mut path = quoted_path
            .strip_prefix('\'')?
            .strip_suffix('\'')?
            .to_owned();
        for quote in POWERSHELL_QUOTES {
            path = path.replace(&format!("{quote}{quote}"), &quote.to_string());
        }
        let path = remove_dot_component(&path, '\\')?;
        return (build_handler(&path)["command"] == command).then_some(path);
    }
    let words = shlex::split(invocation)?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    match words[..] {
        ["test", "-x", tested_path, "&&", "exec", path] if tested_path == path => {
            remove_dot_component(path, '/')
        }
        _ => None,
    }
}

fn insert_dot_component(path: &str, separator: char) -> String {
    match path.rsplit_once(separator) {
        Some((directory, file_name)) => format!("{directory}{separator}.{separator}{file_name}"),
        None => path.to_owned(),
    }
}

fn remove_dot_component(path: &str, separator: char) -> Option<String> {
    let (directory, file_name) = path.rsplit_once(&format!("{separator}.{separator}"))?;
    Some(format!("{directory}{separator}{file_name}"))
}
