//! The time that the caller passes to the engine.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct CurrentTime {
    /// A monotonic clock, for deadlines.
    pub uptime: Duration,
    /// Unix time, for pauses, mutes and quiet hours.
    pub unix_seconds: i64,
    /// Local time minus UTC.
    pub utc_offset_seconds: i32,
}

impl CurrentTime {
    pub(crate) fn get_local_seconds(self) -> i64 {
        self.unix_seconds + i64::from(self.utc_offset_seconds)
    }
}
