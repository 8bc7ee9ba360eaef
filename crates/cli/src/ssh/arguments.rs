//! Extracts the destination and the connection options from ssh's arguments.

use std::ffi::OsString;

/// The ssh options that take a value.
const OPTIONS_WITH_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";
/// The options that select the route and the authentication, or that a multiplexed connection
/// must have when it is opened.
const CONNECTION_OPTIONS: &str = "46AaBbCcFIiJKklmoPpqSXxY";
/// The options with which ssh only prints information or controls a multiplexed connection.
const NO_LOGIN_OPTIONS: &str = "GOQV";

#[derive(Debug, PartialEq)]
pub struct SshDestination {
    pub host: String,
    /// The [`CONNECTION_OPTIONS`] that were given, with each option and value as its own argument.
    pub connection_options: Vec<String>,
    /// None of the [`NO_LOGIN_OPTIONS`] was given.
    pub is_login: bool,
}

impl SshDestination {
    /// Parses `args` as ssh does: options can precede or follow the host, and end at the remote
    /// command. Returns `None` if the host or an option's value is missing.
    pub fn from_arguments(args: &[OsString]) -> Option<Self> {
        let mut args = args.iter().map(|arg| arg.to_string_lossy().into_owned());
        let mut host = None;
        let mut connection_options = Vec::new();
        let mut is_login = true;
        while let Some(arg) = args.next() {
            if arg == "--" {
                if host.is_none() {
                    host = args.next();
                }
                break;
            }
            let Some(option_letters) = arg.strip_prefix('-') else {
                if host.is_some() {
                    break;
                }
                host = Some(arg);
                continue;
            };
            for (option, value) in parse_option_group(option_letters, &mut args)? {
                if NO_LOGIN_OPTIONS.contains(option) {
                    is_login = false;
                }
                if CONNECTION_OPTIONS.contains(option) {
                    connection_options.push(format!("-{option}"));
                    if let Some(value) = value {
                        connection_options.push(value);
                    }
                }
            }
        }
        Some(Self {
            host: host?,
            connection_options,
            is_login,
        })
    }

    /// Returns the name to register the host under. It includes the user, the port and the jump
    /// host, because each of them can select another machine.
    pub fn get_host_name(&self) -> String {
        let mut name = self.host.trim_start_matches("ssh://").to_owned();
        for [option, argument] in self.connection_options.array_windows() {
            // Keys after `-o` are case-insensitive, unlike option letters.
            let (key, value) = match argument.split_once(['=', ' ']) {
                Some((key, value)) if option == "-o" => (key.to_lowercase(), value),
                _ => (option.clone(), argument.as_str()),
            };
            match key.as_str() {
                "-l" | "user" => name = format!("{value}@{name}"),
                "-p" | "port" | "-J" | "proxyjump" | "hostname" => name = format!("{name}:{value}"),
                _ => {}
            }
        }
        name
    }
}

/// Splits `letters`, such as `At4p22`, into options and their values. A value that is not attached
/// is taken from `remaining_args`; returns `None` if there is none.
fn parse_option_group(
    letters: &str,
    remaining_args: &mut impl Iterator<Item = String>,
) -> Option<Vec<(char, Option<String>)>> {
    let mut options = Vec::new();
    let mut characters = letters.chars();
    while let Some(option) = characters.next() {
        if OPTIONS_WITH_VALUE.contains(option) {
            let value = match characters.as_str() {
                "" => remaining_args.next()?,
                attached_value => attached_value.to_owned(),
            };
            options.push((option, Some(value)));
            break;
        }
        options.push((option, None));
    }
    Some(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns `HOST_NAME | CONNECTION_OPTIONS` for the space-separated `command_line`.
    fn describe_destination(command_line: &str) -> Option<String> {
        let args: Vec<_> = command_line.split(' ').map(Into::into).collect();
        let destination = SshDestination::from_arguments(&args)?;
        let options = destination.connection_options.join(" ");
        Some(format!("{} | {options}", destination.get_host_name()))
    }

    #[test]
    fn destination_omits_command_and_session_options() {
        let cases = [
            (
                "-At4p22 -L 1:a:2 box -i key -lme tmux -p x",
                Some("me@box:22 | -A -4 -p 22 -i key -l me"),
            ),
            (
                "box -J gate -oPort=2 -oBatchMode=yes",
                Some("box:gate:2 | -J gate -o Port=2 -o BatchMode=yes"),
            ),
            ("box -P tag", Some("box | -P tag")),
            ("-N -- box -p 1", Some("box | ")),
            ("-t", None),
            ("box -p", None),
        ];
        for (command_line, expected) in cases {
            let actual = describe_destination(command_line);
            assert_eq!(actual.as_deref(), expected, "{command_line}");
        }
    }
}
