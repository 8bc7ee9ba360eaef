//! One module per supported terminal. An unsupported terminal's window can be raised, but its
//! sessions never count as focused.

pub mod app;
mod apple_terminal;
mod applescript;
mod generic;
mod iterm2;
mod kitty;
pub mod location;
pub mod tmux;
mod vscode;
mod wezterm;

use app::TerminalApp;

use crate::process::ProcessInfo;

const TERMINAL_APPS: [&TerminalApp; 6] = [
    &kitty::TERMINAL_APP,
    &wezterm::TERMINAL_APP,
    &iterm2::TERMINAL_APP,
    &apple_terminal::TERMINAL_APP,
    &vscode::TERMINAL_APP,
    &generic::TERMINAL_APP,
];

#[derive(Clone, Copy)]
pub enum TerminalKind {
    /// Has no window: its clients run in other terminals.
    Tmux,
    App(&'static TerminalApp),
}

/// Returns `None` for an unsupported program.
pub fn find_terminal_kind(process_name: &str) -> Option<TerminalKind> {
    if tmux::PROCESS_NAMES.contains(&process_name) {
        return Some(TerminalKind::Tmux);
    }
    TERMINAL_APPS
        .into_iter()
        .find(|app| app.has_process_name(process_name))
        .map(TerminalKind::App)
}

pub fn is_editor(process: &ProcessInfo) -> bool {
    vscode::TERMINAL_APP.has_process_name(&process.name)
}

/// Replaces an iTerm2 server process with the iTerm2 app among `window_owner_ids`, since the
/// server, which runs the shells, need not be the app's child.
pub fn resolve_iterm_server(process: ProcessInfo, window_owner_ids: &[u32]) -> ProcessInfo {
    if !process.name.starts_with("itermserver") {
        return process;
    }
    window_owner_ids
        .iter()
        .filter_map(|&id| ProcessInfo::find_by_id(id))
        .find(|owner| iterm2::TERMINAL_APP.has_process_name(&owner.name))
        .unwrap_or(process)
}
