//! `sayso install` and `sayso uninstall`.

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use sayso_common::t;
use sayso_install::{
    ConnectionState, InstallAction, InstallPlan, InstallPreview, InstallStatus, InstallTarget,
    LineKind, SettingsFile, check_agent_version,
};
use sayso_ipc::{ControlCommand, RepositoryInfo};

use crate::{
    args::{ConfirmationArgs, InstallArgs, ScopeArgs, UninstallArgs},
    ipc_client,
    output::{ERROR_STYLE, SUCCESS_STYLE, WARNING_STYLE, apply_style, print_stderr, print_stdout},
    prompt::prompt_confirmation,
};

pub fn run_install(args: &InstallArgs) -> Result<()> {
    let user_target = InstallTarget::from_environment()?.with_adapter(args.agent.agent)?;
    if args.print {
        print_stdout(user_target.build_snippet()?);
        print_stderr(t!("cli-printed"));
        return Ok(());
    }
    check_agent_version(user_target.agent)?;
    let targets = resolve_targets(&user_target, &args.scope)?;
    // Validate every target first, so that one invalid file prevents all changes.
    for target in &targets {
        build_install_plan(target, args, args.replace_notifiers)?;
    }
    for target in &targets {
        install_target(target, args)?;
    }
    let is_app_stopped = matches!(ipc_client::send_command(ControlCommand::Reload), Ok(None));
    if is_app_stopped && user_target.app_path.is_some() && !args.confirmation.dry_run {
        let is_interactive = !args.confirmation.yes && io::stdin().is_terminal();
        if is_interactive && prompt_on_stdout(&t!("cli-confirm-start"))? {
            ipc_client::start_app(&["--background"])?;
        } else {
            print_stdout(t!("cli-not-running"));
        }
    }
    Ok(())
}

fn build_install_plan(
    target: &InstallTarget,
    args: &InstallArgs,
    should_replace_notifiers: bool,
) -> Result<InstallPlan> {
    let action = InstallAction::Connect {
        should_enable_autostart: !args.no_start_at_login,
        should_replace_notifiers,
    };
    let plan = InstallPlan::new(target.clone(), action)?;
    Ok(plan)
}

fn install_target(target: &InstallTarget, args: &InstallArgs) -> Result<()> {
    let mut should_replace_notifiers = args.replace_notifiers;
    if !should_replace_notifiers {
        let preview = build_install_plan(target, args, false)?.build_preview();
        should_replace_notifiers =
            confirm_notifier_replacement(&preview.notifiers, &args.confirmation)?;
    }
    let plan = build_install_plan(target, args, should_replace_notifiers)?;
    let is_installed = confirm_and_apply_plan(plan, &args.confirmation)?;
    let status = InstallStatus::from_target(target, &[]);
    if is_installed {
        // The entries are written, but the agent may skip the whole file for another reason.
        if let Some(problem) = &status.files[0].problem {
            return Err(problem.clone().into());
        }
        print_stdout(t!(
            "cli-connected",
            agent = target.agent.get_name(),
            path = target.settings_path.to_string_lossy()
        ));
    }
    for blocker in status.find_blockers(target.agent) {
        print_stdout(apply_style(WARNING_STYLE, blocker));
    }
    Ok(())
}

pub fn run_uninstall(args: &UninstallArgs) -> Result<()> {
    let user_target = InstallTarget::from_environment()?.with_adapter(args.agent.agent)?;
    let mut targets = resolve_targets(&user_target, &args.scope)?;
    if args.all {
        for file in list_connected_files(&user_target) {
            let path = Path::new(&file.path);
            if !file.is_managed && path != user_target.settings_path {
                let agent_target = user_target.with_adapter(file.agent)?;
                targets.push(agent_target.with_settings_file(path)?);
            }
        }
    }
    for target in targets {
        let plan = InstallPlan::new(target.clone(), InstallAction::Disconnect)?;
        if confirm_and_apply_plan(plan, &args.confirmation)? {
            let path = target.settings_path.to_string_lossy();
            print_stdout(t!("cli-disconnected", path = path));
        }
    }
    if !args.confirmation.dry_run {
        for file in list_connected_files(&user_target) {
            print_stdout(t!("cli-still-connected", path = file.path));
        }
    }
    // The uninstallation is complete whether or not the app can be reached.
    let _ = ipc_client::send_command(ControlCommand::Reload);
    Ok(())
}

/// Returns the settings files of all agents whose state is connected or broken.
fn list_connected_files(target: &InstallTarget) -> Vec<SettingsFile> {
    let mut files = InstallStatus::from_target(target, &[]).files;
    files.retain(|file| file.connection_state != ConnectionState::Unconnected);
    files
}

/// Returns one target for each `--config-dir` and for `--project`, or else `user_target`.
fn resolve_targets(user_target: &InstallTarget, scope: &ScopeArgs) -> Result<Vec<InstallTarget>> {
    let mut targets = Vec::new();
    for directory in &scope.config_dir {
        targets.push(user_target.with_config_directory(directory)?);
    }
    if let Some(path) = &scope.project {
        path.read_dir()
            .with_context(|| t!("cli-no-such-path", path = path.to_string_lossy()))?;
        let worktree_root = RepositoryInfo::from_directory(path).worktree_root;
        targets.push(user_target.with_project(worktree_root.as_ref())?);
    }
    if targets.is_empty() {
        targets.push(user_target.clone());
    }
    Ok(targets)
}

/// Lists `notifiers` and returns whether the user wants them replaced. `--yes` keeps them.
fn confirm_notifier_replacement(
    notifiers: &[String],
    confirmation: &ConfirmationArgs,
) -> io::Result<bool> {
    if notifiers.is_empty() {
        return Ok(false);
    }
    print_stdout(t!("install-notifiers", count = notifiers.len()));
    for notifier in notifiers {
        print_stdout(format_args!("  {notifier}"));
    }
    if confirmation.yes || confirmation.dry_run {
        print_stdout(format_args!("{}\n", t!("cli-notifiers-kept")));
        return Ok(false);
    }
    prompt_on_stdout(&t!("cli-confirm-replace"))
}

/// Shows `plan` and applies it once confirmed. Returns `false` if `--dry-run` skipped a change.
fn confirm_and_apply_plan(plan: InstallPlan, confirmation: &ConfirmationArgs) -> Result<bool> {
    if !plan.is_empty() {
        print_preview(&plan.build_preview());
        if confirmation.dry_run {
            print_stdout(t!("cli-dry-run"));
            return Ok(false);
        }
        let is_confirmed = confirmation.yes || prompt_on_stdout(&t!("cli-confirm"))?;
        ensure!(is_confirmed, t!("cli-declined"));
    }
    // An empty plan can still update the manifest.
    if !confirmation.dry_run {
        plan.apply_changes()?;
    }
    Ok(true)
}

fn print_preview(preview: &InstallPreview) {
    if !preview.diff.is_empty() {
        print_stdout(t!("install-edit", path = &preview.path));
    }
    for line in &preview.diff {
        let styled_line = match line.kind {
            LineKind::Added => apply_style(SUCCESS_STYLE, format_args!("+ {}", line.text)),
            LineKind::Removed => apply_style(ERROR_STYLE, format_args!("- {}", line.text)),
            LineKind::Same => format!("  {}", line.text),
            LineKind::Gap => "…".into(),
        };
        print_stdout(styled_line);
    }
    for step in &preview.steps {
        print_stdout(step);
    }
    if let Some(warning) = &preview.warning {
        print_stdout(apply_style(WARNING_STYLE, warning));
    }
}

fn prompt_on_stdout(question: &str) -> io::Result<bool> {
    prompt_confirmation(io::stdout(), &format!("\n{question}"))
}
