//! Reports whether the screen is locked and whether Do Not Disturb is enabled.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod imp;

pub(crate) use imp::start_monitor;
use sayso_core::ScreenState;

pub trait ScreenStateMonitor {
    fn get_backend_name(&self) -> &'static str;

    /// Whether the change callback ever runs. If not, the caller has to poll.
    fn has_change_events(&self) -> bool;

    fn read_state(&self) -> ScreenStateSample;

    /// Whether the backend had a connection to the session bus and lost it.
    fn is_disconnected(&self) -> bool {
        false
    }

    /// Returns whether a new connection was established.
    fn try_reconnect(&mut self) -> bool {
        false
    }
}

/// A field is `None` if no source reports it.
#[derive(Clone, Copy, Debug)]
pub struct ScreenStateSample {
    pub is_locked: Option<bool>,
    pub do_not_disturb: Option<bool>,
}

impl From<ScreenStateSample> for ScreenState {
    fn from(sample: ScreenStateSample) -> Self {
        Self {
            is_locked: sample.is_locked == Some(true),
            do_not_disturb: sample.do_not_disturb == Some(true),
        }
    }
}
