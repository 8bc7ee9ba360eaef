//! `sayso history`. It opens the database directly, so it needs no running app.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    io::{self, IsTerminal},
    path::{self, Path},
    time::Duration,
};

use anyhow::{Result, ensure};
use jiff::{Timestamp, tz::TimeZone};
use sayso_common::{AppDirectories, format_duration, t};
use sayso_core::{is_same_directory, split_host};
use sayso_ipc::ControlCommand;
use sayso_storage::{
    config,
    history::{HistoryEntry, HistoryOutcome, HistoryQuery, HistoryStore},
};

use crate::{
    args::HistoryArgs,
    ipc_client,
    output::{WARNING_STYLE, apply_style, print_stderr, print_stdout},
    project::resolve_project_directory,
    prompt::prompt_confirmation,
};

pub fn run_history(args: HistoryArgs) -> Result<()> {
    let directories = AppDirectories::from_environment()?;
    let store = HistoryStore::new(&directories, sayso_common::redact_secrets);
    if args.clear {
        ensure!(args.yes || confirm_clear()?, t!("cli-declined"));
        log::debug!("clearing the history in {}", directories.data.display());
        store.clear_entries()?;
        print_stdout(t!("cli-history-cleared"));
        ipc_client::send_command(ControlCommand::Reload)?;
        return Ok(());
    }

    let config = config::load_effective_config(&directories);
    if let Some(problem) = config.problem {
        print_stderr(apply_style(WARNING_STYLE, problem));
    }
    let options = config.settings.options;
    let entries = search_entries(&store, &args, options.history_retention_days)?;
    if args.json {
        print_stdout(serde_json::to_string(&entries)?);
    } else if !entries.is_empty() {
        // Oldest first, so that the newest entry is next to the shell prompt.
        for entry in entries.iter().rev() {
            print_entry(entry);
        }
    } else if options.is_history_enabled {
        print_stdout(t!("history-none"));
    } else {
        print_stdout(t!("history-off"));
    }
    Ok(())
}

/// Prompts on a terminal. Without one nobody could see or answer the prompt, so returns `true`.
fn confirm_clear() -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(true);
    }
    prompt_confirmation(io::stderr(), &t!("cli-confirm-clear"))
}

/// Returns at most `args.limit` entries that match `args`, newest first.
fn search_entries(
    store: &HistoryStore,
    args: &HistoryArgs,
    retention_days: u32,
) -> Result<Vec<HistoryEntry>> {
    let mut outcomes = args.outcome.clone();
    if outcomes.contains(&HistoryOutcome::Denied) {
        outcomes.push(HistoryOutcome::DenySent);
    }
    let mut query = HistoryQuery {
        text: args.words.join(" "),
        directory: None,
        outcomes,
        limit: args.limit,
    };
    let mut entries = Vec::new();
    match &args.project {
        Some(project) => {
            for directory in find_project_directories(store, project)? {
                query.directory = Some(directory);
                entries.extend(store.search_entries(&query, retention_days)?);
            }
        }
        None => entries = store.search_entries(&query, retention_days)?,
    }
    entries.sort_by_key(|entry| Reverse(entry.id));
    entries.truncate(args.limit as usize);
    Ok(entries)
}

/// Returns the stored projects that `name_or_path` names, or else the project that contains it as
/// a path.
fn find_project_directories(store: &HistoryStore, name_or_path: &Path) -> Result<BTreeSet<String>> {
    let argument = name_or_path.to_string_lossy();
    let expected_name = argument.to_lowercase();
    let absolute_path = path::absolute(name_or_path)?;
    let mut directories = BTreeSet::new();
    for (directory, name) in store.list_projects()? {
        // The stored name of another host's project starts with that host.
        let base_name = Path::new(split_host(&directory).1)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let has_name =
            name.to_lowercase() == expected_name || base_name.to_lowercase() == expected_name;
        // A project that was deleted, or is on another host, has no path to resolve.
        let has_path = is_same_directory(&directory, &argument)
            || is_same_directory(&directory, &absolute_path.to_string_lossy());
        if has_name || (has_path && !name_or_path.exists()) {
            directories.insert(directory);
        }
    }
    if directories.is_empty() {
        ensure!(name_or_path.exists(), t!("cli-no-project", name = argument));
        directories.insert(resolve_project_directory(name_or_path)?);
    }
    Ok(directories)
}

fn print_entry(entry: &HistoryEntry) {
    let time = Timestamp::from_second(entry.timestamp)
        .unwrap_or_default()
        .to_zoned_datetime(TimeZone::system());
    let duration = match entry.duration_ms {
        Some(duration_ms) => format_duration(Duration::from_millis(duration_ms.unsigned_abs())),
        None => String::new(),
    };
    let outcome = t!("history-outcome", outcome = entry.outcome.as_str());
    print_stdout(format_args!(
        "{}  {:<16} {outcome:<14} {duration:<12} {}",
        time.strftime("%F %R"),
        entry.project,
        entry.text
    ));
}
