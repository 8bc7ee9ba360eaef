//! `sayso mute`, `unmute`, `pause` and `resume`. They edit config.toml and need no running app.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use sayso_common::{AppDirectories, format_duration, t};
use sayso_core::Expiry;
use sayso_ipc::ControlCommand;
use sayso_storage::config::{self, ConfigChange, Mute};

use crate::{
    ipc_client::{self, AppError},
    output::print_stdout,
    project::resolve_project_directory,
};

/// Mutes the project that contains `path` for `duration`, or indefinitely if that is `None`.
pub fn mute_project(path: &Path, duration: Option<Duration>, is_finished_only: bool) -> Result<()> {
    path.metadata()
        .with_context(|| t!("cli-no-such-path", path = path.to_string_lossy()))?;
    let project = resolve_project_directory(path)?;
    let subject = if is_finished_only {
        t!("cli-finished-in", project = &project)
    } else {
        project.clone()
    };
    let success_message = match duration {
        Some(duration) => t!(
            "cli-muted-for",
            subject = subject,
            time = format_duration(duration)
        ),
        None => t!("cli-muted", subject = subject),
    };
    let expiry = compute_expiry(duration)?;
    let mute = if is_finished_only {
        Mute::Finished(expiry)
    } else {
        Mute::All(expiry)
    };
    apply_config_change(&ConfigChange::Mute { project, mute }, &success_message)
}

/// Unmutes the project that contains `path`. The path need not exist, so that a deleted project
/// can be unmuted.
pub fn unmute_project(path: &Path) -> Result<()> {
    let project = resolve_project_directory(path)?;
    let success_message = t!("cli-unmuted", project = &project);
    let change = ConfigChange::Mute {
        project,
        mute: Mute::Off,
    };
    apply_config_change(&change, &success_message)
}

/// Pauses all alerts for `duration`, or indefinitely if that is `None`.
pub fn pause_app(duration: Option<Duration>) -> Result<()> {
    let success_message = match duration {
        Some(duration) => t!("cli-paused-for", time = format_duration(duration)),
        None => t!("cli-paused"),
    };
    let expiry = Some(compute_expiry(duration)?);
    apply_config_change(&ConfigChange::Pause { expiry }, &success_message)
}

pub fn resume_app() -> Result<()> {
    apply_config_change(&ConfigChange::Pause { expiry: None }, &t!("cli-resumed"))
}

fn compute_expiry(duration: Option<Duration>) -> Result<Expiry> {
    let Some(duration) = duration else {
        return Ok(Expiry::Never);
    };
    let expiry = config::compute_expiry_from_now(duration)?;
    Ok(expiry)
}

fn apply_config_change(change: &ConfigChange, success_message: &str) -> Result<()> {
    // An app on another host does not read this host's config.toml.
    if let Err(error @ AppError::RemoteApp) = ipc_client::send_command(ControlCommand::Status) {
        return Err(error.into());
    }
    let directories = AppDirectories::from_environment()?;
    log::debug!(
        "applying {change:?} to {}",
        directories.get_config_path().display()
    );
    config::apply_change(&directories, change)?;
    print_stdout(success_message);
    // The app watches the file, but a reload puts the change into effect before this command exits.
    ipc_client::send_command(ControlCommand::Reload)?;
    Ok(())
}
