//! Reads the lock state from the Quartz session dictionary.
#![expect(unsafe_code, reason = "the session dictionary is untyped")]

use objc2_core_foundation::{CFRetained, CFString};
use objc2_core_graphics::CGSessionCopyCurrentDictionary;

use super::{ScreenStateMonitor, ScreenStateSample};
use crate::callback::ChangeCallback;

struct QuartzMonitor;

pub fn start_monitor(_on_change: ChangeCallback) -> Box<dyn ScreenStateMonitor> {
    Box::new(QuartzMonitor)
}

impl ScreenStateMonitor for QuartzMonitor {
    fn get_backend_name(&self) -> &'static str {
        "Quartz"
    }

    fn has_change_events(&self) -> bool {
        false
    }

    /// Reading the Focus mode needs an entitlement. macOS applies it to notifications itself.
    fn read_state(&self) -> ScreenStateSample {
        let key = CFString::from_static_str("CGSSessionScreenIsLocked");
        // SAFETY: the dictionary's keys are strings, and `key` outlives the call.
        let is_locked = CGSessionCopyCurrentDictionary().map(|session| unsafe {
            session.contains_ptr_key(CFRetained::as_ptr(&key).as_ptr().cast())
        });
        ScreenStateSample {
            is_locked,
            do_not_disturb: None,
        }
    }
}
