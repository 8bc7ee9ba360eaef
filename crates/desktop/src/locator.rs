//! Finds the terminal in which a process runs.
//!
//! The process's ancestors identify the terminal. Its environment variables identify only the
//! pane, because they are inherited: an editor started from tmux passes on tmux's.

use sayso_core::{ProcessRole, TerminalInfo};
use sayso_ipc::TERMINAL_VARIABLES;

use crate::{
    process::{self, ProcessInfo},
    terminals::{self, location::TerminalLocation},
};

/// Finds the agent's nearest ancestor that is a supported terminal or is in `window_owner_ids`.
pub fn locate_terminal(
    terminal: &TerminalInfo,
    window_owner_ids: &[u32],
) -> Option<TerminalLocation> {
    let mut client_process = ProcessInfo::find_by_id(terminal.agent_process_id?)?;
    let mut variables = terminal.variables.clone();
    // A daemon has the ancestors and the variables of whichever session started it.
    if terminal.process_role == ProcessRole::Daemon {
        client_process = client_process.find_sole_client(terminal.worktree_directory.as_ref())?;
        variables = process::read_environment_variables(client_process.id, &TERMINAL_VARIABLES);
    }
    Some(TerminalLocation {
        terminal_process: find_terminal_process(&client_process, window_owner_ids)?,
        client_process,
        variables,
        working_directory: terminal.worktree_directory.clone(),
    })
}

fn find_terminal_process(
    client_process: &ProcessInfo,
    window_owner_ids: &[u32],
) -> Option<ProcessInfo> {
    let owns_window = |process: &ProcessInfo| window_owner_ids.contains(&process.id);
    let nearest_terminal = client_process
        .clone()
        .into_ancestors()
        .skip(1)
        // Windows Explorer starts consoles but does not display them.
        .take_while(|process| process.name != "explorer")
        .map(|process| terminals::resolve_iterm_server(process, window_owner_ids))
        .find(|process| {
            owns_window(process) || terminals::find_terminal_kind(&process.name).is_some()
        })?;
    // An editor runs its terminals in a windowless helper process with the same name.
    let editor_process = nearest_terminal
        .clone()
        .into_ancestors()
        .take_while(terminals::is_editor)
        .find(owns_window);
    Some(editor_process.unwrap_or(nearest_terminal))
}
