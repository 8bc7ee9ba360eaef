//! Checks the app's socket and version, and that an event from the forwarder reaches it.

use std::{
    collections::BTreeSet,
    io::{self, ErrorKind},
    path::Path,
    process::{self, Command},
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use sayso_agents::get_default_adapter;
use sayso_common::{CommandRunner, t};
use sayso_ipc::{ControlCommand, Diagnostics, PROBE_SESSION_PREFIX, Route, ServerMessage};

use crate::{
    doctor::{check::DoctorCheck, desktop::check_desktop},
    status::InstallStatus,
    target::InstallTarget,
};

const FORWARDER_TIMEOUT: Duration = Duration::from_secs(3);
/// The delay before each query for the probe event. The app serves connections concurrently, so
/// a query can overtake the event.
const RETRY_DELAYS_MS: [u64; 4] = [0, 20, 100, 400];

enum DiagnosticsResponse {
    Local(Diagnostics),
    /// The app is on another host, and reports only this host's latest probe.
    Remote {
        probe_session_id: Option<String>,
    },
    NotRunning,
}

pub fn check_app(target: &InstallTarget, status: &InstallStatus) -> Vec<DoctorCheck> {
    let socket_path = sayso_ipc::get_socket_path().unwrap_or_default();
    let socket_path = socket_path.to_string_lossy();
    let has_local_app = target.app_path.is_some();
    let mut checks = Vec::new();
    match fetch_diagnostics() {
        Ok(DiagnosticsResponse::Local(diagnostics)) => {
            let message = t!("doctor-socket", path = socket_path);
            checks.push(DoctorCheck::new_ok("socket", message));
            checks.push(check_app_version(&diagnostics.version));
            checks.extend(check_event_delivery(target, status));
            checks.extend(check_desktop(diagnostics));
        }
        Ok(DiagnosticsResponse::Remote { .. }) => {
            checks.push(DoctorCheck::new_ok("socket", t!("doctor-remote-app")));
            checks.extend(check_event_delivery(target, status));
        }
        Ok(DiagnosticsResponse::NotRunning) => {
            let message = t!("doctor-no-app", path = socket_path);
            let fix = if has_local_app {
                t!("fix-start")
            } else {
                t!("fix-remote-connection")
            };
            checks.push(DoctorCheck::new_failure("socket", message, fix));
        }
        Err(error) => {
            let message = format!("{}: {error}", t!("cli-cannot-reach", path = socket_path));
            let fix = if error.kind() == ErrorKind::PermissionDenied {
                t!("fix-user")
            } else if has_local_app {
                t!("fix-restart")
            } else {
                t!("fix-remote-app")
            };
            checks.push(DoctorCheck::new_failure("socket", message, fix));
        }
    }
    checks
}

/// Queries the app that a forwarder on this host would send its events to.
fn fetch_diagnostics() -> io::Result<DiagnosticsResponse> {
    let reply = sayso_ipc::send_command(Route::Events, ControlCommand::Diagnostics);
    log::debug!("sent Diagnostics on the route for events: {reply:?}");
    match reply? {
        Some(ServerMessage::Output(json)) => {
            let diagnostics = serde_json::from_str(json.get())?;
            Ok(DiagnosticsResponse::Local(diagnostics))
        }
        Some(ServerMessage::EventsOnly { probe_session_id }) => {
            Ok(DiagnosticsResponse::Remote { probe_session_id })
        }
        Some(ServerMessage::Heartbeat | ServerMessage::Done) => {
            Err(io::Error::other(t!("cli-no-response")))
        }
        None => Ok(DiagnosticsResponse::NotRunning),
    }
}

fn check_app_version(app_version: &str) -> DoctorCheck {
    let cli_version = env!("CARGO_PKG_VERSION");
    if app_version == cli_version {
        return DoctorCheck::new_ok("version", t!("doctor-version", version = cli_version));
    }
    let message = t!(
        "doctor-other-version",
        app_version = app_version,
        cli_version = cli_version
    );
    DoctorCheck::new_warning("version", message, t!("fix-restart"))
}

/// Returns one check for each distinct pair of a forwarder and a `SAYSO_SOCKET` value in the
/// connected settings files.
fn check_event_delivery(target: &InstallTarget, status: &InstallStatus) -> Vec<DoctorCheck> {
    let mut routes = BTreeSet::new();
    for file in &status.files {
        if file.is_connected()
            && let Some(forwarder_path) = file.forwarder_path.as_deref()
        {
            // The last applicable file has the highest precedence.
            let socket_override = status
                .list_agent_files(file.agent)
                .filter(|file| file.is_applicable)
                .filter_map(|file| file.contents["env"]["SAYSO_SOCKET"].as_str())
                .last();
            routes.insert((forwarder_path, socket_override));
        }
    }
    let command = status.get_repair_command(target);
    let mut checks = Vec::new();
    for (forwarder_path, socket_override) in routes {
        let path = forwarder_path.to_string_lossy();
        let home = &target.directories.home;
        let check = match send_probe_event(forwarder_path, socket_override, home) {
            Ok(true) => DoctorCheck::new_ok("event", t!("doctor-event", path = path)),
            Ok(false) => DoctorCheck::new_failure(
                "event",
                t!("doctor-event-lost", path = path),
                t!("fix-event", command = &command),
            ),
            Err(error) => DoctorCheck::new_failure(
                "event",
                format!("{error:#}"),
                t!("fix-repair", command = &command),
            ),
        };
        checks.push(check);
    }
    checks
}

/// Runs the forwarder with a probe event, and returns whether the app received it.
fn send_probe_event(
    forwarder_path: &Path,
    socket_override: Option<&str>,
    working_directory: &Path,
) -> Result<bool> {
    let session_id = format!(
        "{PROBE_SESSION_PREFIX}{}-{}",
        process::id(),
        sayso_ipc::get_uptime().as_nanos()
    );
    // Without an agent argument, the forwarder expects the default agent's payload.
    let payload =
        get_default_adapter().build_probe_event(&session_id, &working_directory.to_string_lossy());
    let mut command = Command::new(forwarder_path);
    if let Some(socket_path) = socket_override {
        command.env("SAYSO_SOCKET", socket_path);
    }
    log::debug!(
        "sending probe {session_id} through {} (socket override: {socket_override:?})",
        forwarder_path.display()
    );
    CommandRunner::new(FORWARDER_TIMEOUT)
        .run_with_input(&mut command, &payload)
        .with_context(|| t!("cli-cannot-start", path = forwarder_path.to_string_lossy()))?;
    for delay_ms in RETRY_DELAYS_MS {
        thread::sleep(Duration::from_millis(delay_ms));
        let is_received = match fetch_diagnostics()? {
            DiagnosticsResponse::Local(diagnostics) => {
                diagnostics.probe_session_ids.contains(&session_id)
            }
            DiagnosticsResponse::Remote { probe_session_id } => {
                probe_session_id.as_ref() == Some(&session_id)
            }
            DiagnosticsResponse::NotRunning => false,
        };
        if is_received {
            return Ok(true);
        }
    }
    Ok(false)
}
