//! `sayso doctor`.

use std::{
    env,
    path::{self, Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;
use sayso_common::t;
use sayso_install::{
    InstallTarget,
    doctor::{CheckLevel, DoctorReport},
};
use sayso_ipc::RepositoryInfo;

use crate::output::{ERROR_STYLE, SUCCESS_STYLE, WARNING_STYLE, apply_style, print_stdout};

/// Runs the checks for an agent that is started in the current directory and also reads
/// `extra_settings`. Returns a failure if a check fails.
pub fn run_doctor(is_json: bool, extra_settings: &[PathBuf]) -> Result<ExitCode> {
    let target = InstallTarget::from_environment()?;
    let worktree_root = RepositoryInfo::from_directory(&env::current_dir()?).worktree_root;
    let mut local_settings = Vec::new();
    for relative_path in target.agent.get_settings_layout().project_settings_files {
        local_settings.push(Path::new(&worktree_root).join(relative_path));
    }
    for settings_path in extra_settings {
        local_settings.push(path::absolute(settings_path)?);
    }
    let report = DoctorReport::run_checks(&target, Some(&local_settings));
    if is_json {
        print_stdout(serde_json::to_string(&report)?);
    } else {
        print_report(&report);
    }
    if report.is_ok {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::FAILURE)
    }
}

fn print_report(report: &DoctorReport) {
    for check in &report.checks {
        let symbol = match check.level {
            CheckLevel::Ok => apply_style(SUCCESS_STYLE, '✓'),
            CheckLevel::Warning => apply_style(WARNING_STYLE, '!'),
            CheckLevel::Failure => apply_style(ERROR_STYLE, '✗'),
        };
        print_stdout(format_args!("{symbol} {}", check.message));
        if let Some(fix) = &check.fix {
            print_stdout(format_args!("  → {fix}"));
        }
    }
    let summary = if report.is_ok {
        t!("doctor-passed")
    } else {
        t!("doctor-failed")
    };
    print_stdout(format_args!("\n{summary}"));
}
