//! Parses the command line of the Codex process that started the forwarder.

use std::{env, path::Path};

use crate::forwarder_profile::ParentInfo;

pub const DAEMON_FLAG: &str = "--managed-daemon";
/// The subcommands and flags that show that Codex is scripted or a daemon.
const MODE_ARGUMENTS: [&str; 4] = ["exec", "e", "review", DAEMON_FLAG];
/// The options that take no value. An unknown option is assumed to take one, so that its value is never mistaken for
/// a subcommand that silences the session.
const VALUELESS_OPTIONS: [&str; 13] = [
    "--approve-for-me",
    "--cloud",
    "--dangerously-bypass-approvals-and-sandbox",
    "--dangerously-bypass-hook-trust",
    "--full-auto",
    "--no-alt-screen",
    "--no-daemon",
    "--oss",
    "--search",
    "--strict-config",
    "--worktree",
    "--yolo",
    DAEMON_FLAG,
];
/// The option that takes every argument up to the next option.
const IMAGE_OPTION: [&str; 2] = ["-i", "--image"];

#[derive(Default)]
pub struct CodexArguments {
    /// The subcommand, or the prompt if there is no subcommand.
    first_positional: Option<String>,
    /// Each option's name and value, in order.
    options: Vec<(String, Option<String>)>,
}

pub fn inspect_parent(command_line: &[String]) -> ParentInfo {
    ParentInfo {
        is_agent: command_line
            .first()
            .is_some_and(|program| is_codex_program(program)),
        mode_arguments: CodexArguments::from_command_line(command_line).get_mode_arguments(),
    }
}

/// Accepts `codex`, and the name in a release archive, such as `codex-x86_64-unknown-linux-musl`.
fn is_codex_program(program: &str) -> bool {
    let name = Path::new(program)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    name == "codex"
        || name
            .strip_prefix("codex-")
            .is_some_and(|target| target.starts_with(env::consts::ARCH))
}

impl CodexArguments {
    /// `command_line` starts with the program.
    pub fn from_command_line(command_line: &[String]) -> Self {
        Self::parse(command_line.iter().skip(1).map(String::as_str))
    }

    fn parse<'a>(arguments: impl Iterator<Item = &'a str>) -> Self {
        let mut parsed = Self::default();
        let mut arguments = arguments
            .take_while(|argument| *argument != "--")
            .peekable();
        while let Some(argument) = arguments.next() {
            if !is_option(argument) {
                parsed
                    .first_positional
                    .get_or_insert_with(|| argument.into());
                continue;
            }
            let (name, mut value) = split_option(argument);
            if value.is_none() && !VALUELESS_OPTIONS.contains(&name) {
                value = arguments.next_if(|next| !is_option(next));
                while IMAGE_OPTION.contains(&name)
                    && arguments.next_if(|next| !is_option(next)).is_some()
                {}
            }
            parsed.options.push((name.into(), value.map(Into::into)));
        }
        parsed
    }

    /// Returns the members of [`MODE_ARGUMENTS`] that are this command line's subcommand or flags.
    fn get_mode_arguments(&self) -> Vec<String> {
        let is_given = |argument: &&str| {
            self.first_positional.as_deref() == Some(argument) || self.has_flag(argument)
        };
        MODE_ARGUMENTS
            .into_iter()
            .filter(is_given)
            .map(Into::into)
            .collect()
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.options.iter().any(|(name, _)| name == flag)
    }

    /// Returns the values of the option with the short and long spellings in `names`.
    pub fn get_values(&self, names: [&str; 2]) -> Vec<&str> {
        let options = self
            .options
            .iter()
            .filter(|(name, _)| names.contains(&name.as_str()));
        options.filter_map(|(_, value)| value.as_deref()).collect()
    }
}

fn is_option(argument: &str) -> bool {
    argument.len() > 1 && argument.starts_with('-')
}

/// Splits `--name=value`, `-n=value` and `-nvalue` into the name and the value.
fn split_option(argument: &str) -> (&str, Option<&str>) {
    if argument.starts_with("--") {
        return match argument.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (argument, None),
        };
    }
    match argument.split_at_checked(2) {
        Some((name, value)) if !value.is_empty() => {
            (name, Some(value.strip_prefix('=').unwrap_or(value)))
        }
        _ => (argument, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_mode_arguments(command_line: &str) -> Vec<String> {
        CodexArguments::parse(command_line.split(' ')).get_mode_arguments()
    }

    #[test]
    fn shell_is_not_mistaken_for_agent() {
        let is_agent = |program: &str| inspect_parent(&[program.into()]).is_agent;
        assert!(is_agent("/opt/bin/codex"));
        assert!(is_agent(&format!(
            "codex-{}-apple-darwin",
            env::consts::ARCH
        )));
        for program in ["/bin/sh", "/opt/codex/bash", "codex-hook-wrapper", ""] {
            assert!(!is_agent(program), "{program}");
        }
    }

    #[test]
    fn subcommand_is_found_after_options() {
        for command_line in [
            "exec secret",
            "--yolo exec review",
            "-m e exec",
            "--add-dir=x exec",
            "-pwork exec",
        ] {
            assert_eq!(get_mode_arguments(command_line), ["exec"], "{command_line}");
        }
        assert_eq!(
            get_mode_arguments("-i a.png b.png --oss review"),
            ["review"]
        );
        assert_eq!(
            get_mode_arguments("app-server --listen unix:// --managed-daemon"),
            [DAEMON_FLAG]
        );
    }

    #[test]
    fn option_values_and_operands_are_not_subcommands() {
        let command_lines = [
            "--add-dir review",
            "-p review",
            "-C exec",
            "-m e",
            "--enable review",
            "--unknown-option exec",
            "-i a.png review",
            "resume review",
            "fork --last exec",
            "-- review",
            "-- --managed-daemon",
        ];
        for command_line in command_lines {
            assert!(
                get_mode_arguments(command_line).is_empty(),
                "{command_line}"
            );
        }
    }

    #[test]
    fn option_values_parse_in_every_syntax() {
        let arguments =
            CodexArguments::parse("-c a=1 --config b=2 --config=c=3 -cd=4 -c=e=5".split(' '));
        assert_eq!(
            arguments.get_values(["-c", "--config"]),
            ["a=1", "b=2", "c=3", "d=4", "e=5"]
        );
    }
}
