//! Sends commands to the app, and starts it.

use std::{
    io::{self, ErrorKind},
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use sayso_common::{get_app_program_path, t};
use sayso_ipc::{ControlCommand, Route, ServerMessage, get_socket_path};

use crate::imp;

const STARTUP_TIMEOUT: Duration = Duration::from_secs(20);
const STARTUP_POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Why the app cannot be reached or started.
#[derive(Debug, thiserror::Error)]
pub enum AppError {
    /// The app is on another host, and its forwarded socket accepts only events.
    #[error("{}", t!("cli-events-only"))]
    RemoteApp,
    #[error("{}", t!("cli-not-running"))]
    NotRunning,
    #[error("{} {}", t!("cli-no-response"), t!("fix-restart"))]
    NoResponse,
    #[error(
        "{}: {cause}. {}",
        t!("cli-cannot-reach", path = .socket_path.to_string_lossy()),
        describe_connection_fix(.cause)
    )]
    Unreachable {
        socket_path: PathBuf,
        cause: io::Error,
    },
    #[error("{}", t!("cli-no-app"))]
    NotInstalled,
    #[error("{}", t!("cli-cannot-start", path = .program_path.to_string_lossy()))]
    SpawnFailed {
        program_path: PathBuf,
        source: io::Error,
    },
    /// The app exited with a failure, or did not reply within [`STARTUP_TIMEOUT`].
    #[error("{}", t!("cli-did-not-start", path = .program_path.to_string_lossy()))]
    StartupFailed { program_path: PathBuf },
    #[error(transparent)]
    Io(#[from] io::Error),
}

fn describe_connection_fix(error: &io::Error) -> String {
    if error.kind() == ErrorKind::PermissionDenied {
        t!("fix-user")
    } else {
        t!("fix-doctor")
    }
}

/// Sends `command` and returns the reply, or `None` if the app is not running.
pub fn send_command(command: ControlCommand) -> Result<Option<ServerMessage>, AppError> {
    log::debug!(
        "sending {command:?} to {}",
        get_socket_path().unwrap_or_default().display()
    );
    let result = sayso_ipc::send_command(Route::Commands, command);
    match &result {
        Ok(reply) => log::debug!("reply to {command:?}: {}", get_reply_kind(reply.as_ref())),
        Err(error) => log::debug!("{command:?} failed: {error}"),
    }
    match result {
        Ok(Some(ServerMessage::EventsOnly { .. })) => Err(AppError::RemoteApp),
        Ok(reply) => Ok(reply),
        Err(error) if error.kind() == ErrorKind::TimedOut => Err(AppError::NoResponse),
        Err(cause) => Err(AppError::Unreachable {
            socket_path: get_socket_path().unwrap_or_default(),
            cause,
        }),
    }
}

/// Names `reply` for the log. Its contents are omitted, because a status quotes requests.
fn get_reply_kind(reply: Option<&ServerMessage>) -> &'static str {
    match reply {
        Some(ServerMessage::Heartbeat) => "Heartbeat",
        Some(ServerMessage::Output(_)) => "Output",
        Some(ServerMessage::EventsOnly { .. }) => "EventsOnly (from another host's socket)",
        Some(ServerMessage::Done) => "Done",
        None => "none (the app is not running)",
    }
}

/// Starts the app with `args` as a detached process, and waits until it replies on its socket.
pub fn start_app(args: &[&str]) -> Result<(), AppError> {
    let program_path = get_app_program_path()?;
    log::debug!("starting {} with {args:?}", program_path.display());
    if !program_path.is_file() {
        return Err(AppError::NotInstalled);
    }
    let mut command = Command::new(&program_path);
    command
        .args(args)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    imp::detach_process(&mut command);
    let mut app_process = command.spawn().map_err(|source| AppError::SpawnFailed {
        program_path: program_path.clone(),
        source,
    })?;
    let start_time = Instant::now();
    while !matches!(send_command(ControlCommand::Status), Ok(Some(_))) {
        let exit_status = app_process.try_wait()?;
        let has_failed = exit_status.is_some_and(|status| !status.success());
        if has_failed || start_time.elapsed() > STARTUP_TIMEOUT {
            return Err(AppError::StartupFailed { program_path });
        }
        thread::sleep(STARTUP_POLL_INTERVAL);
    }
    Ok(())
}
