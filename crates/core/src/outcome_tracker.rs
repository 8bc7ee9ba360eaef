//! Tracks the outcome of each request of a session, for the history.

use std::{collections::BTreeMap, time::Duration};

use crate::{
    history::{HistoryRecord, RequestOutcome},
    ids::RecordId,
};

/// If a session ends within this time of a forwarder's disconnect, the agent's exit caused the disconnect.
const DISCONNECT_GRACE_PERIOD: Duration = Duration::from_secs(3);

#[derive(Debug, Default)]
pub(crate) struct OutcomeTracker {
    open_requests: BTreeMap<RecordId, TrackedRequest>,
    unreported_outcomes: Vec<UnreportedOutcome>,
}

#[derive(Debug)]
struct TrackedRequest {
    requested_at: Duration,
    outcome: Option<RequestOutcome>,
    disconnected_at: Option<Duration>,
}

#[derive(Debug)]
struct UnreportedOutcome {
    record_id: RecordId,
    outcome: RequestOutcome,
    /// `None` if `outcome` corrects an earlier one.
    requested_at: Option<Duration>,
}

/// Why no further event is expected for a call.
#[derive(Clone, Copy)]
pub(crate) enum CloseReason {
    Executed,
    /// The call's end was reported, but its execution was not.
    NotExecuted,
    TurnEnded,
    /// The session ended at this uptime.
    SessionEnded(Duration),
}

impl OutcomeTracker {
    pub fn track_request(&mut self, record_id: RecordId, now: Duration) {
        let request = TrackedRequest {
            requested_at: now,
            outcome: None,
            disconnected_at: None,
        };
        self.open_requests.insert(record_id, request);
    }

    /// Sets the outcome of `record_id` unless it already has one.
    pub fn set_outcome(&mut self, record_id: RecordId, outcome: RequestOutcome) {
        if let Some(request) = self.open_requests.get_mut(&record_id)
            && request.outcome.is_none()
        {
            request.outcome = Some(outcome);
            self.unreported_outcomes.push(UnreportedOutcome {
                record_id,
                outcome,
                requested_at: Some(request.requested_at),
            });
        }
    }

    /// Records that the forwarder of `record_id` disconnected at `now`. If the session ends within
    /// [`DISCONNECT_GRACE_PERIOD`], the outcome is corrected to `Dropped`.
    pub fn record_disconnect(&mut self, record_id: RecordId, now: Duration) {
        if let Some(request) = self.open_requests.get_mut(&record_id) {
            request.disconnected_at = Some(now);
        }
    }

    /// Stops tracking `record_id`, and sets or corrects its outcome according to `reason`.
    pub fn close_request(&mut self, record_id: RecordId, reason: CloseReason) {
        let Some(request) = self.open_requests.remove(&record_id) else {
            return;
        };
        let is_unanswered = request.outcome.is_none();
        let is_deny_sent = request.outcome == Some(RequestOutcome::DenySent);
        let outcome = match reason {
            CloseReason::SessionEnded(ended_at)
                if is_unanswered
                    || request.disconnected_at.is_some_and(|disconnected_at| {
                        ended_at < disconnected_at + DISCONNECT_GRACE_PERIOD
                    }) =>
            {
                RequestOutcome::Dropped
            }
            CloseReason::Executed if is_deny_sent => RequestOutcome::Terminal,
            CloseReason::NotExecuted if is_deny_sent => RequestOutcome::Denied,
            CloseReason::Executed
            | CloseReason::NotExecuted
            | CloseReason::TurnEnded
            | CloseReason::SessionEnded(_) => {
                if !is_unanswered {
                    return;
                }
                RequestOutcome::Terminal
            }
        };
        let requested_at = if is_unanswered {
            Some(request.requested_at)
        } else {
            None
        };
        self.unreported_outcomes.push(UnreportedOutcome {
            record_id,
            outcome,
            requested_at,
        });
    }

    pub fn drain_records(&mut self, now: Duration) -> impl Iterator<Item = HistoryRecord> {
        self.unreported_outcomes.drain(..).map(move |entry| {
            let wait_duration = entry.requested_at.map(|requested_at| now - requested_at);
            HistoryRecord::RequestResolved(entry.record_id, entry.outcome, wait_duration)
        })
    }
}
