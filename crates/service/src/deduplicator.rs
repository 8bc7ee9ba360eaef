//! Detects duplicate events. An agent whose settings name two copies of the forwarder sends each event twice.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

/// The hooks for one event start together, and a forwarder gives up within a second.
const DUPLICATE_WINDOW: Duration = Duration::from_secs(2);
const MAX_RECENT_EVENTS: usize = 256;

/// Identifies one run of a hook.
pub struct EventFingerprint {
    /// The hash of the session id and the agent's JSON.
    pub payload_hash: u64,
    pub forwarder_path: String,
}

struct RecentEvent {
    received_at: Instant,
    payload_hash: u64,
    /// The forwarders that have delivered this event.
    forwarder_paths: Vec<String>,
}

#[derive(Default)]
pub struct EventDeduplicator {
    /// Newest first.
    recent_events: VecDeque<RecentEvent>,
}

impl EventDeduplicator {
    /// Records `fingerprint`, and returns whether another forwarder has recently delivered the same payload.
    ///
    /// The same payload from the same forwarder is a new event, because two parallel calls can be identical.
    pub fn is_duplicate(&mut self, fingerprint: EventFingerprint) -> bool {
        let original = self.recent_events.iter_mut().rev().find(|event| {
            event.payload_hash == fingerprint.payload_hash
                && !event.forwarder_paths.contains(&fingerprint.forwarder_path)
                && event.received_at.elapsed() < DUPLICATE_WINDOW
        });
        if let Some(original) = original {
            original.forwarder_paths.push(fingerprint.forwarder_path);
            return true;
        }
        self.recent_events.truncate(MAX_RECENT_EVENTS - 1);
        self.recent_events.push_front(RecentEvent {
            received_at: Instant::now(),
            payload_hash: fingerprint.payload_hash,
            forwarder_paths: vec![fingerprint.forwarder_path],
        });
        false
    }
}
