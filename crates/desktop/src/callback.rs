//! The callback type that the monitors share.

use std::sync::Arc;

/// Signals that a monitored value may have changed. It can run on any thread.
pub type ChangeCallback = Arc<dyn Fn() + Send + Sync>;
