//! Reads the user notification state from the Windows shell.
#![expect(
    unsafe_code,
    reason = "SHQueryUserNotificationState has no safe wrapper"
)]

use windows_sys::Win32::UI::Shell::{
    QUNS_NOT_PRESENT, QUNS_PRESENTATION_MODE, SHQueryUserNotificationState,
};

use super::{ScreenStateMonitor, ScreenStateSample};
use crate::callback::ChangeCallback;

struct Win32Monitor;

pub fn start_monitor(_on_change: ChangeCallback) -> Box<dyn ScreenStateMonitor> {
    Box::new(Win32Monitor)
}

impl ScreenStateMonitor for Win32Monitor {
    fn get_backend_name(&self) -> &'static str {
        "Win32"
    }

    fn has_change_events(&self) -> bool {
        false
    }

    /// Only presentation mode is readable. Windows applies Do Not Disturb to toasts itself.
    fn read_state(&self) -> ScreenStateSample {
        let mut state = 0;
        // SAFETY: `state` is valid for writes. A failed call leaves it unchanged.
        unsafe { SHQueryUserNotificationState(&mut state) };
        ScreenStateSample {
            is_locked: Some(state == QUNS_NOT_PRESENT),
            do_not_disturb: if state == QUNS_PRESENTATION_MODE {
                Some(true)
            } else {
                None
            },
        }
    }
}
