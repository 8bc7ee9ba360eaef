//! `sayso ssh`: runs the user's `ssh` with the host's socket forwarded.
//!
//! sshd binds a forwarded socket only at an absolute path that does not exist yet, so a probe
//! connection first obtains a unique path from the host.

mod arguments;

use std::{
    ffi::OsString,
    io::Write,
    process::{self, Command, ExitCode, Output, Stdio},
};

use anyhow::{Context, Result};
use sayso_common::t;
use sayso_ipc::{
    FORWARDED_SOCKETS_DIRECTORY, Host, MAX_SOCKET_PATH_BYTES, SshConnection, TERMINAL_VARIABLES,
};

use self::arguments::SshDestination;
use crate::{
    hosts, imp,
    output::{WARNING_STYLE, apply_style, print_stderr},
};

/// The exit status of ssh if it cannot connect or authenticate.
const CONNECTION_FAILED_EXIT_CODE: u8 = 255;
/// The number of recent connections that a host's record keeps.
const MAX_SSH_CONNECTIONS: usize = 32;
/// Disables the commands and forwardings of the user's ssh config for the probe connection.
const PROBE_OPTIONS: [&str; 4] = [
    "-T",
    "-oRemoteCommand=none",
    "-oClearAllForwardings=yes",
    "-oPermitLocalCommand=no",
];
/// Prints `sayso-link PATH` with an unused socket path, and `sayso-installed` if the host has the
/// forwarder. `LINKS` is replaced with [`FORWARDED_SOCKETS_DIRECTORY`].
const PROBE_SCRIPT: &str = r#"
links="$HOME/LINKS/$(uname -n | cut -d. -f1 | cut -c1-20)"
umask 077 && mkdir -p "$links" && printf '\nsayso-link %s\n' "$links/$(date +%s)-$$"
for data in "${XDG_DATA_HOME:-$HOME/.local/share}" "$HOME/Library/Application Support"; do
    if [ -x "$data/sayso/bin/sayso-hook" ]; then echo sayso-installed; fi
done
"#;

/// Registers the host in `args`, then runs ssh with `args` and a remote forward of its socket.
pub fn run_ssh(args: &[OsString]) -> Result<ExitCode> {
    let destination = SshDestination::from_arguments(args).with_context(|| t!("cli-ssh-usage"))?;
    let mut command = Command::new("ssh");
    if destination.is_login {
        let host = register_connection(&destination)?;
        let probe_output = run_probe(&destination)?;
        if probe_output.status.code() == Some(CONNECTION_FAILED_EXIT_CODE.into()) {
            return Ok(CONNECTION_FAILED_EXIT_CODE.into());
        }
        let probe_stdout = String::from_utf8_lossy(&probe_output.stdout);
        add_socket_forward(&mut command, &host, &probe_stdout)?;
    }
    command.args(args);
    imp::exec_command(&mut command).with_context(describe_spawn_failure)
}

/// Records this process and its terminal as the newest connection to `destination`.
fn register_connection(destination: &SshDestination) -> Result<Host> {
    let mut host = hosts::find_or_create_host(&destination.get_host_name())?;
    let connection = SshConnection {
        process_id: process::id(),
        variables: sayso_ipc::read_environment_variables(&TERMINAL_VARIABLES),
    };
    host.ssh_connections.insert(0, connection);
    host.ssh_connections.truncate(MAX_SSH_CONNECTIONS);
    hosts::register_host(&host)?;
    Ok(host)
}

/// Runs [`PROBE_SCRIPT`] on `destination` through a separate ssh connection.
fn run_probe(destination: &SshDestination) -> Result<Output> {
    let mut ssh_process = Command::new("ssh")
        .args(PROBE_OPTIONS)
        .args(&destination.connection_options)
        .arg("--")
        .arg(&destination.host)
        .arg("sh")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .with_context(describe_spawn_failure)?;
    if let Some(mut stdin) = ssh_process.stdin.take() {
        let script = PROBE_SCRIPT.replace("LINKS", FORWARDED_SOCKETS_DIRECTORY);
        // The write fails if ssh has already exited, and its exit status then gives the reason.
        let _ = stdin.write_all(script.as_bytes());
    }
    let output = ssh_process.wait_with_output()?;
    log::debug!("the ssh probe ended with {}", output.status);
    Ok(output)
}

/// Adds `-R` for the remote socket path in `probe_stdout` to `command`. Prints a warning if there
/// is no usable path, or if the host has no forwarder.
fn add_socket_forward(command: &mut Command, host: &Host, probe_stdout: &str) -> Result<()> {
    let Some(remote_path) = parse_remote_socket_path(probe_stdout) else {
        let warning = t!("cli-ssh-no-socket-path", host = host.get_name());
        print_stderr(apply_style(WARNING_STYLE, warning));
        return Ok(());
    };
    let local_path = host.get_socket_path(&sayso_ipc::get_socket_path()?);
    log::debug!("forwarding {remote_path:?} to {}", local_path.display());
    command.arg("-R").arg(format!(
        "{}:{}",
        escape_forward_path(remote_path),
        escape_forward_path(&local_path.to_string_lossy())
    ));
    if !probe_stdout.lines().any(|line| line == "sayso-installed") {
        let warning = t!("cli-ssh-not-installed", host = host.get_name());
        print_stderr(apply_style(WARNING_STYLE, warning));
    }
    Ok(())
}

fn parse_remote_socket_path(probe_stdout: &str) -> Option<&str> {
    let path = probe_stdout
        .lines()
        .find_map(|line| line.strip_prefix("sayso-link "))?;
    // ssh expands `${NAME}` in a forwarded path from the local environment.
    if !path.starts_with('/') || path.len() > MAX_SOCKET_PATH_BYTES || path.contains("${") {
        return None;
    }
    Some(path)
}

fn describe_spawn_failure() -> String {
    t!("cli-cannot-start", path = "ssh")
}

/// Escapes `path` as one side of `-R REMOTE:LOCAL`. The remote path comes from the host, and an
/// unescaped colon in it could select the local endpoint.
fn escape_forward_path(path: &str) -> String {
    path.replace('\\', r"\\")
        .replace(':', r"\:")
        .replace('%', "%%")
}
