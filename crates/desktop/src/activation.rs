//! Activates a session's terminal: selects its tab or pane and raises its window.

use std::time::Duration;

use sayso_common::{CommandRunner, t};
use sayso_core::{ProcessRole, TerminalInfo};

use crate::{
    locator::locate_terminal,
    terminals::{self, TerminalKind, app::WindowSelector, location::TerminalLocation, tmux},
    window_manager::{self, Window},
};

/// The timeout of each terminal command. It covers macOS's automation permission prompt.
const ACTIVATION_TIMEOUT: Duration = Duration::from_secs(30);

/// A shell command that opens a session which no window displays.
#[derive(Debug, PartialEq, Eq)]
pub struct AttachCommand(pub String);

#[derive(Debug, thiserror::Error)]
pub enum ActivationError {
    #[error("{}", t!("terminal-window-not-found"))]
    WindowNotFound,
    /// The window manager or a terminal command failed.
    #[error(transparent)]
    Backend(#[from] anyhow::Error),
}

pub fn activate_terminal(
    terminal: &TerminalInfo,
) -> Result<Option<AttachCommand>, ActivationError> {
    if let Some(command) = &terminal.attach_command {
        return Ok(Some(AttachCommand(command.clone())));
    }
    // Without a window manager, the pane can still be selected.
    let window_manager = window_manager::connect_backend().ok();
    let windows = window_manager
        .as_ref()
        .and_then(|manager| manager.list_windows().ok());
    let window_owner_ids: Vec<_> = windows
        .iter()
        .flatten()
        .map(|window| window.process_id)
        .collect();
    let mut runner = CommandRunner::new(ACTIVATION_TIMEOUT);

    let mut outer_terminal = terminal.clone();
    let mut location = locate_terminal(terminal, &window_owner_ids);
    for _ in 0..tmux::MAX_NESTING_DEPTH {
        let Some(pane) = location.as_ref().filter(|location| is_tmux(location)) else {
            break;
        };
        let Some(client) = tmux::select_pane(pane, &mut runner)? else {
            return Ok(Some(AttachCommand(tmux::format_attach_command(pane)?)));
        };
        outer_terminal = client.get_terminal_info(pane);
        location = locate_terminal(&outer_terminal, &window_owner_ids);
    }
    let selector = match &location {
        Some(location) => select_app_pane(location, &mut runner),
        None => WindowSelector::None,
    };

    let window_manager = window_manager.ok_or(ActivationError::WindowNotFound)?;
    // List the windows again, because selecting a tab changes its window's title.
    let windows = window_manager.list_windows()?;
    let owner_id = location
        .as_ref()
        .map(|location| location.terminal_process.id);
    let inherited_window_id = get_inherited_window_id(&outer_terminal, location.as_ref());
    let window = select_window(&windows, owner_id, &selector, inherited_window_id)
        .ok_or(ActivationError::WindowNotFound)?;
    window_manager.raise_window(window)?;
    Ok(None)
}

fn is_tmux(location: &TerminalLocation) -> bool {
    let kind = terminals::find_terminal_kind(&location.terminal_process.name);
    matches!(kind, Some(TerminalKind::Tmux))
}

/// A failure is only logged, because the window can still be raised.
fn select_app_pane(location: &TerminalLocation, runner: &mut CommandRunner) -> WindowSelector {
    let process_name = &location.terminal_process.name;
    let Some(TerminalKind::App(app)) = terminals::find_terminal_kind(process_name) else {
        return WindowSelector::None;
    };
    match (app.select_pane)(location, runner) {
        Ok(selector) => selector,
        Err(error) => {
            log::info!("cannot select the pane in {process_name}: {error:#}");
            WindowSelector::None
        }
    }
}

/// Returns the value of `WINDOWID`. A daemon's own value belongs to another session.
fn get_inherited_window_id(
    terminal: &TerminalInfo,
    location: Option<&TerminalLocation>,
) -> Option<u64> {
    let variables = match location {
        Some(location) => &location.variables,
        None if terminal.process_role == ProcessRole::Daemon => return None,
        None => &terminal.variables,
    };
    variables.get("WINDOWID")?.parse().ok()
}

/// Among the windows of `owner_id`, prefers `selector`, then `inherited_window_id`, then the
/// topmost. With no `owner_id`, as under `screen`, only the first two apply, to all windows.
fn select_window<'a>(
    windows: &'a [Window],
    owner_id: Option<u32>,
    selector: &WindowSelector,
    inherited_window_id: Option<u64>,
) -> Option<&'a Window> {
    let candidates: Vec<_> = windows
        .iter()
        .filter(|window| owner_id.is_none_or(|id| window.process_id == id))
        .collect();
    let selected_window = candidates.iter().find(|window| match selector {
        WindowSelector::Id(id) => window.id == *id,
        WindowSelector::Title(title) => {
            window.title.split(" - ").any(|part| part == title) || window.title.ends_with(title)
        }
        WindowSelector::None => false,
    });
    let inherited_window = candidates
        .iter()
        .find(|window| Some(window.id) == inherited_window_id);
    let topmost_window = owner_id.and(candidates.first());
    selected_window
        .or(inherited_window)
        .or(topmost_window)
        .copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selector_precedes_windowid_within_owner() {
        let build_window = |id, process_id, title: &str| Window {
            id,
            process_id,
            title: title.into(),
        };
        let windows = [
            build_window(1, 7, "a.rs - shop-api - Visual Studio Code"),
            build_window(2, 7, "b.rs - shop - Visual Studio Code"),
            build_window(3, 7, "infra - Visual Studio Code"),
            build_window(4, 8, "shop"),
        ];
        let select_id = |owner_id, selector, inherited_id| {
            select_window(&windows, owner_id, &selector, inherited_id).map(|window| window.id)
        };
        assert_eq!(
            select_id(Some(7), WindowSelector::Title("shop".into()), Some(3)),
            Some(2)
        );
        assert_eq!(select_id(Some(7), WindowSelector::Id(4), Some(3)), Some(3));
        assert_eq!(select_id(Some(7), WindowSelector::None, Some(4)), Some(1));
        assert_eq!(select_id(None, WindowSelector::None, Some(4)), Some(4));
        assert_eq!(select_id(None, WindowSelector::None, None), None);
    }
}
