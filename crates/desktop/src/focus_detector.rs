//! Combines the window manager, the idle monitor and the terminals to detect a focused session.

use std::sync::Arc;

use crate::{
    callback::ChangeCallback, focus::FocusSnapshot, idle::IdleMonitor, provider::Desktop,
    terminal_controller::TerminalController, window_manager::WindowManager,
};

/// If a backend is unavailable, no session counts as focused, so no alert is suppressed.
pub struct FocusDetector {
    window_manager: Option<Box<dyn WindowManager>>,
    idle_monitor: Option<Box<dyn IdleMonitor>>,
    terminal_controller: Arc<dyn TerminalController>,
}

impl FocusDetector {
    /// `on_focus_change` runs when another window gets the focus while tracking is enabled.
    pub fn start(desktop: &dyn Desktop, on_focus_change: ChangeCallback) -> Self {
        let mut detector = Self {
            window_manager: None,
            idle_monitor: None,
            terminal_controller: desktop.get_terminal_controller(),
        };
        let mut window_manager = match desktop.connect_window_manager() {
            Ok(window_manager) => window_manager,
            Err(error) => {
                log::info!("focus detection is disabled: no window manager: {error:#}");
                return detector;
            }
        };
        if let Err(error) = window_manager.subscribe_to_focus(on_focus_change) {
            log::info!("cannot subscribe to focus changes: {error:#}");
        }
        detector.window_manager = Some(window_manager);
        match desktop.start_idle_monitor() {
            Ok(monitor) => detector.idle_monitor = Some(monitor),
            Err(error) => log::info!("focus detection is disabled: no idle monitor: {error:#}"),
        }
        detector
    }

    /// Tracking is disabled initially, so that focus changes do not wake an idle app.
    pub fn set_focus_tracking(&mut self, is_enabled: bool) {
        if let Some(window_manager) = &mut self.window_manager
            && let Err(error) = window_manager.set_focus_tracking(is_enabled)
        {
            log::debug!("cannot set focus tracking to {is_enabled}: {error:#}");
        }
    }

    /// Whether the window of every terminal can be found and raised.
    pub fn can_list_all_windows(&self) -> bool {
        self.window_manager
            .as_ref()
            .is_some_and(|manager| manager.can_list_all_windows())
    }

    pub fn can_detect_focus(&self) -> bool {
        self.window_manager
            .as_ref()
            .is_some_and(|manager| manager.can_detect_focus())
            && self.query_user_activity().is_some()
    }

    /// Returns `None` if there is no window manager.
    pub fn capture_snapshot(&self) -> Option<Box<dyn FocusSnapshot>> {
        let foreground_process_id = match self.window_manager.as_ref()?.get_foreground_process_id()
        {
            Ok(process_id) if self.query_user_activity() == Some(true) => Some(process_id),
            Ok(_) | Err(_) => None,
        };
        Some(
            self.terminal_controller
                .capture_focus(foreground_process_id),
        )
    }

    /// Returns whether the user is active, or `None` if that is unknown.
    fn query_user_activity(&self) -> Option<bool> {
        self.idle_monitor.as_ref()?.is_user_active().ok()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use sayso_core::TerminalInfo;

    use super::*;
    use crate::{fakes::FakeDesktop, focus::FocusState};

    #[test]
    fn session_is_focused_only_while_user_is_active() {
        let desktop = FakeDesktop::default();
        let detector = FocusDetector::start(&desktop, Arc::new(|| {}));
        let terminal = TerminalInfo {
            agent_process_id: Some(7),
            ..TerminalInfo::default()
        };
        let get_state = || {
            detector
                .capture_snapshot()
                .unwrap()
                .get_focus_state(&terminal)
        };
        assert_eq!(get_state(), FocusState::Unfocused);
        desktop.set_focused_process(Some(7));
        assert_eq!(get_state(), FocusState::Focused);
        desktop.set_user_idle(true);
        assert_eq!(get_state(), FocusState::Unfocused);
    }

    #[test]
    fn callback_runs_only_while_tracking() {
        let desktop = FakeDesktop::default();
        let (sender, changes) = mpsc::channel();
        let mut detector =
            FocusDetector::start(&desktop, Arc::new(move || sender.send(()).unwrap()));
        desktop.set_focused_process(Some(7));
        assert_eq!(changes.try_iter().count(), 0);
        detector.set_focus_tracking(true);
        desktop.set_focused_process(Some(8));
        assert_eq!(changes.try_iter().count(), 1);
    }
}
