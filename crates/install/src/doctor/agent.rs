//! Checks each agent's version and settings, and the installed forwarder.

use sayso_agents::AgentAdapter;
use sayso_common::t;

use crate::{
    agent_version::check_agent_version,
    doctor::check::{CheckLevel, DoctorCheck},
    settings_file::SettingsFile,
    status::InstallStatus,
    target::InstallTarget,
};

/// Returns one check for each of [`InstallStatus::get_active_agents`].
pub fn check_agent_versions(status: &InstallStatus) -> Vec<DoctorCheck> {
    status
        .get_active_agents()
        .into_iter()
        .map(build_agent_version_check)
        .collect()
}

fn build_agent_version_check(agent: &dyn AgentAdapter) -> DoctorCheck {
    let name = agent.get_name();
    match check_agent_version(agent) {
        Ok(Some(version)) => DoctorCheck::new_ok(
            "client",
            t!("doctor-agent-version", agent = name, version = version),
        ),
        Ok(None) => DoctorCheck::new_warning(
            "client",
            t!("doctor-no-agent", program = agent.get_id()),
            t!(
                "fix-agent-version",
                agent = name,
                min_version = agent.get_min_version()
            ),
        ),
        Err(problem) => DoctorCheck::from_problem("client", CheckLevel::Failure, &problem),
    }
}

/// Checks the settings files of the active agents, and the manifest. Adds a failure if no file is
/// installed; with `requires_applicable_file`, only applicable files count.
pub fn check_settings(status: &InstallStatus, requires_applicable_file: bool) -> Vec<DoctorCheck> {
    let mut checks = Vec::new();
    let active_agents = status.get_active_agents();
    for file in &status.files {
        if active_agents.contains(&file.agent) {
            checks.extend(check_settings_file(file));
        }
    }
    if let Some(problem) = &status.manifest_problem {
        let check = DoctorCheck::from_problem("connections", CheckLevel::Warning, problem);
        checks.push(check);
    }
    let has_installed_file = status
        .files
        .iter()
        .any(|file| file.is_installed() && (file.is_applicable || !requires_applicable_file));
    if !has_installed_file {
        let target_path = status.files.first().map_or("", |file| &file.path);
        checks.push(DoctorCheck::new_failure(
            "settings",
            t!("doctor-unconnected", path = target_path),
            t!("fix-connect"),
        ));
    }
    checks
}

fn check_settings_file(file: &SettingsFile) -> Vec<DoctorCheck> {
    let build_check = |level, problem| DoctorCheck::from_problem("settings", level, problem);
    let mut checks = Vec::new();
    if let Some(problem) = &file.problem {
        if file.is_installed() {
            checks.push(build_check(CheckLevel::Failure, problem));
        } else if file.is_applicable {
            checks.push(build_check(CheckLevel::Warning, problem));
        }
    } else if file.is_connected() {
        let message = t!("doctor-connected", path = &file.path);
        checks.push(DoctorCheck::new_ok("settings", message));
    }
    if let Some(warning) = &file.warning {
        checks.push(build_check(CheckLevel::Warning, warning));
    }
    checks
}

/// Returns a failure for each blocker, or one passed check if there is none.
pub fn check_policy(status: &InstallStatus) -> Vec<DoctorCheck> {
    if status.blockers.is_empty() {
        return vec![DoctorCheck::new_ok("policy", t!("doctor-policy"))];
    }
    status
        .blockers
        .iter()
        .map(|blocker| DoctorCheck::from_problem("policy", CheckLevel::Failure, blocker))
        .collect()
}

/// Checks that the installed forwarder equals the bundled one.
pub fn check_forwarder(target: &InstallTarget, status: &InstallStatus) -> DoctorCheck {
    match target.read_forwarder_update() {
        Ok(None) => DoctorCheck::new_ok("forwarder", t!("doctor-forwarder")),
        Ok(Some(_)) => DoctorCheck::new_warning(
            "forwarder",
            t!("doctor-old-forwarder"),
            t!("fix-repair", command = status.get_repair_command(target)),
        ),
        Err(error) => {
            DoctorCheck::new_warning("forwarder", format!("{error:#}"), t!("fix-reinstall"))
        }
    }
}
