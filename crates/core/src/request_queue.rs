//! The requests that are held for an answer, and where each is displayed.

use std::{sync::Arc, time::Duration};

use crate::{
    approval::{Channel, Visibility},
    ids::{RequestId, SessionId},
    request::RequestContent,
};

pub const MAX_PENDING_REQUESTS: usize = 200;
/// The timeout for building a card, for rendering it (including the webview's start), and between the popup's heartbeats.
pub const RENDER_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a request that blocks its terminal is held without a card.
const BLOCKING_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq)]
pub struct PendingRequest {
    pub id: RequestId,
    pub session_id: SessionId,
    pub content: Arc<RequestContent>,
    /// Whether the agent may hide its own prompt until the request is released.
    pub is_blocking_terminal: bool,
    pub received_at: Duration,
    pub(crate) display_state: DisplayState,
    pub(crate) card_state: CardState,
    /// Whether the request's sound has been played or deliberately omitted.
    pub(crate) is_sound_handled: bool,
}

/// The result of building a request's card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CardState {
    NotReady,
    Ready { is_complete: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DisplayState {
    /// Not displayed before this uptime, nor while the screen state hides requests. The tray and the window list it.
    Deferred(Duration),
    Card,
    Notification {
        requested_at: Duration,
        visibility: Visibility,
    },
}

impl PendingRequest {
    pub(crate) fn is_notification(&self) -> bool {
        matches!(self.display_state, DisplayState::Notification { .. })
    }

    /// Returns the uptime until which the request is deferred, if that is after `now`.
    pub(crate) fn get_display_time(&self, now: Duration) -> Option<Duration> {
        if let DisplayState::Deferred(due_at) = self.display_state
            && due_at > now
        {
            Some(due_at)
        } else {
            None
        }
    }
}

#[derive(Default)]
pub(crate) struct RequestQueue {
    requests: Vec<PendingRequest>,
    active_card: Option<ActiveCard>,
}

struct ActiveCard {
    request_id: RequestId,
    render_deadline: Duration,
    visibility: Visibility,
}

impl RequestQueue {
    /// Returns the requests, oldest first.
    pub fn get_requests(&self) -> &[PendingRequest] {
        &self.requests
    }

    pub fn find_request_mut(&mut self, request_id: RequestId) -> Option<&mut PendingRequest> {
        self.requests
            .iter_mut()
            .find(|request| request.id == request_id)
    }

    /// Returns the index of the request that the popup should display.
    pub fn get_active_card_index(&self) -> Option<usize> {
        self.find_index(self.active_card.as_ref()?.request_id)
    }

    pub fn push(&mut self, request: PendingRequest) {
        self.requests.push(request);
    }

    /// Gives `request_id` a card, which becomes active only if no card is.
    pub fn enqueue_card(&mut self, request_id: RequestId, now: Duration) {
        if let Some(request) = self.find_request_mut(request_id) {
            request.display_state = DisplayState::Card;
        }
        if self.active_card.is_none() {
            self.activate_card(request_id, now);
        }
    }

    /// Defers all requests, and returns those that were displayed as notifications.
    pub fn hide_all_requests(&mut self, now: Duration) -> Vec<RequestId> {
        let mut notified_ids = Vec::new();
        for request in &mut self.requests {
            if request.is_notification() {
                notified_ids.push(request.id);
            }
            request.display_state = DisplayState::Deferred(now);
        }
        self.active_card = None;
        notified_ids
    }

    /// Removes `request_id`. If its card was active, activates the next card, or else the previous one.
    pub fn remove(&mut self, request_id: RequestId, now: Duration) -> Option<PendingRequest> {
        let index = self.find_index(request_id)?;
        let request = self.requests.remove(index);
        if self.is_card_active(request_id) {
            self.active_card = None;
            let (before, after) = self.requests.split_at(index);
            let mut candidates = after.iter().chain(before.iter().rev());
            if let Some(next) =
                candidates.find(|candidate| candidate.display_state == DisplayState::Card)
            {
                self.activate_card(next.id, now);
            }
        }
        Some(request)
    }

    /// Returns the request after (`is_forward`) or before the active card's, wrapping around.
    pub fn find_adjacent_request(&self, is_forward: bool) -> Option<RequestId> {
        let index = self.get_active_card_index()?;
        let request_count = self.requests.len();
        let offset = if is_forward { 1 } else { request_count - 1 };
        Some(self.requests[(index + offset) % request_count].id)
    }

    pub fn activate_card(&mut self, request_id: RequestId, now: Duration) {
        if !self.is_card_active(request_id) {
            self.active_card = Some(ActiveCard {
                request_id,
                render_deadline: now + RENDER_TIMEOUT,
                visibility: Visibility::NotDisplayed,
            });
        }
    }

    /// Starts the click guard of the active card unless it has started, and restarts the render timeout.
    pub fn mark_rendered(&mut self, request_id: RequestId, now: Duration) {
        if let Some(index) = self.find_index(request_id)
            && let CardState::Ready { is_complete } = self.requests[index].card_state
            && let Some(card) = &mut self.active_card
            && card.request_id == request_id
        {
            card.render_deadline = now + RENDER_TIMEOUT;
            if !matches!(card.visibility, Visibility::Displayed { .. }) {
                card.visibility = Visibility::Displayed {
                    since: now,
                    is_complete,
                };
            }
        }
    }

    /// Sets the card state of `request_id`, which invalidates any earlier rendering of its card.
    pub fn set_card_state(&mut self, request_id: RequestId, card_state: CardState, now: Duration) {
        let Some(request) = self.find_request_mut(request_id) else {
            return;
        };
        request.card_state = card_state;
        let Some(card) = self
            .active_card
            .as_mut()
            .filter(|card| card.request_id == request_id)
        else {
            return;
        };
        match card_state {
            CardState::NotReady => card.visibility = Visibility::NotDisplayed,
            CardState::Ready { .. } => {
                card.render_deadline = now + RENDER_TIMEOUT;
                if card.visibility != Visibility::NotDisplayed {
                    card.visibility = Visibility::Outdated;
                }
            }
        }
    }

    /// Returns what `channel` shows of `request`.
    pub fn get_visibility(&self, request: &PendingRequest, channel: Channel) -> Visibility {
        match channel {
            Channel::Popup => match &self.active_card {
                Some(card) if card.request_id == request.id => card.visibility,
                Some(_) | None => Visibility::NotDisplayed,
            },
            Channel::Notification => match request.display_state {
                DisplayState::Notification { visibility, .. } => visibility,
                DisplayState::Deferred(_) | DisplayState::Card => Visibility::NotDisplayed,
            },
        }
    }

    /// Returns the uptime at which `request` abstains, unless it is rendered or answered first.
    pub fn get_deadline(&self, request: &PendingRequest) -> Option<Duration> {
        match request.display_state {
            DisplayState::Card => self.active_card.as_ref().map(|card| card.render_deadline),
            DisplayState::Notification {
                requested_at,
                visibility: Visibility::NotDisplayed,
            } => Some(requested_at + RENDER_TIMEOUT),
            DisplayState::Deferred(_) | DisplayState::Notification { .. } => {
                if request.is_blocking_terminal {
                    Some(request.received_at + BLOCKING_TIMEOUT)
                } else {
                    None
                }
            }
        }
    }

    fn is_card_active(&self, request_id: RequestId) -> bool {
        self.active_card
            .as_ref()
            .is_some_and(|card| card.request_id == request_id)
    }

    fn find_index(&self, request_id: RequestId) -> Option<usize> {
        self.requests
            .iter()
            .position(|request| request.id == request_id)
    }
}
