//! The window that displays a card. It stays on top, in a corner, and takes the keyboard focus
//! only after a user action.

mod placement;

use std::{
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
pub use placement::RequestedSize;
use sayso_common::t;
use sayso_service::{CardView, Corner, PopupPageState, RequestId};
use tauri::{WebviewWindow, WindowEvent, ipc::Channel, utils::config::BackgroundThrottlingPolicy};

use crate::{os, webview::WebviewFactory};

/// How long the notice about a removed request keeps the keyboard focus after the last key press.
const NOTICE_TIMEOUT: Duration = Duration::from_secs(5);

pub enum PopupMessage {
    /// The page has loaded, and receives its state from this channel.
    Subscribe(Channel<PopupPageState>),
    Resize(RequestedSize),
    /// `true`: the user has opened or clicked a text field, selected text, or typed at the notice.
    /// `false`: the user has asked to return the focus to the previous window.
    SetKeyboardFocus(bool),
    /// The user has answered or left this card, and so expects its removal.
    CardDismissed(RequestId),
    FocusChanged,
    /// A monitor was connected, disconnected or reconfigured.
    MonitorsChanged,
}

/// Why the popup may have the keyboard focus.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FocusReason {
    Unfocused,
    /// For a text field or a selection. The focus is released when that card is removed.
    ForCard,
    /// By the shortcut or `sayso show`. The focus is kept until the queue is empty.
    ForQueue,
    /// The card was removed without a user action. Keys meant for it must reach neither the next
    /// card nor a terminal, where Enter may approve, so a notice keeps the focus until this deadline.
    ForNotice(Instant),
}

pub struct Popup {
    webview_factory: WebviewFactory,
    /// Queues a message for [`Self::handle_message`]. Callable from any thread.
    send_message: Arc<dyn Fn(PopupMessage) + Send + Sync>,
    window: Option<WebviewWindow>,
    page_channel: Option<Channel<PopupPageState>>,
    card: Option<CardView>,
    should_keep_webview: bool,
    /// `None` while the window is hidden.
    size: Option<RequestedSize>,
    focus_reason: FocusReason,
    is_focused: bool,
    /// The card on which the user is typing or selecting text.
    edited_card_id: Option<RequestId>,
    /// The card whose removal the user expects.
    dismissed_card_id: Option<RequestId>,
    focus_request_count: u64,
    corner: Option<Corner>,
}

impl Popup {
    pub fn new(
        webview_factory: WebviewFactory,
        send_message: impl Fn(PopupMessage) + Send + Sync + 'static,
    ) -> Self {
        let send_message = Arc::new(send_message);
        os::watch_monitors(&webview_factory.app, {
            let send_message = send_message.clone();
            move || send_message(PopupMessage::MonitorsChanged)
        });
        Self {
            webview_factory,
            send_message,
            window: None,
            page_channel: None,
            card: None,
            should_keep_webview: false,
            size: None,
            focus_reason: FocusReason::Unfocused,
            is_focused: false,
            edited_card_id: None,
            dismissed_card_id: None,
            focus_request_count: 0,
            corner: None,
        }
    }

    pub fn update_view(
        &mut self,
        card: Option<CardView>,
        should_keep_webview: bool,
        corner: Option<Corner>,
    ) -> Result<()> {
        self.corner = corner;
        self.should_keep_webview = should_keep_webview;
        let previous_card = mem::replace(&mut self.card, card);
        if should_keep_webview && self.window.is_none() {
            self.window = Some(self.build_window()?);
        }
        if self.card != previous_card {
            let focus_request_count = self
                .card
                .as_ref()
                .map_or(self.focus_request_count, |card| card.focus_request_count);
            if mem::replace(&mut self.focus_request_count, focus_request_count)
                != focus_request_count
            {
                self.acquire_focus(FocusReason::ForQueue)?;
            } else if let Some(previous_card) = previous_card
                && self.get_card_id() != Some(previous_card.id)
            {
                self.handle_card_removed(previous_card.id)?;
            }
            self.send_page_state()?;
        }
        self.destroy_if_unused()
    }

    pub fn handle_message(&mut self, message: PopupMessage) -> Result<()> {
        match message {
            PopupMessage::Subscribe(channel) => self.page_channel = Some(channel),
            PopupMessage::Resize(size) => return self.show_window(size),
            PopupMessage::CardDismissed(id) => {
                self.dismissed_card_id = Some(id);
                return Ok(());
            }
            PopupMessage::SetKeyboardFocus(true) => self.handle_editing()?,
            PopupMessage::SetKeyboardFocus(false) => self.restore_previous_focus()?,
            PopupMessage::MonitorsChanged => {
                // Showing it again selects a connected monitor and restores its keyboard focus.
                if let Some((window, size)) = self.window.as_ref().zip(self.size.take()) {
                    window.hide()?;
                    self.show_window(size)?;
                }
            }
            PopupMessage::FocusChanged => self.handle_focus_change()?,
        }
        self.send_page_state()?;
        self.destroy_if_unused()
    }

    /// When to send `PopupMessage::SetKeyboardFocus(false)`, if a notice is showing.
    pub fn get_notice_deadline(&self) -> Option<Instant> {
        match self.focus_reason {
            FocusReason::ForNotice(deadline) => Some(deadline),
            FocusReason::Unfocused | FocusReason::ForCard | FocusReason::ForQueue => None,
        }
    }

    fn get_card_id(&self) -> Option<RequestId> {
        self.card.as_ref().map(|card| card.id)
    }

    /// Decides where the next key goes after the card `id` has been removed or replaced.
    fn handle_card_removed(&mut self, id: RequestId) -> Result<()> {
        let was_expected = self.dismissed_card_id.take() == Some(id);
        let was_edited = self.edited_card_id.take() == Some(id);
        let is_queue_empty = self.card.is_none();
        match self.focus_reason {
            FocusReason::ForNotice(_) => {}
            FocusReason::ForCard | FocusReason::ForQueue
                if !was_expected && (was_edited || is_queue_empty) =>
            {
                self.focus_reason = FocusReason::ForNotice(Instant::now() + NOTICE_TIMEOUT);
            }
            FocusReason::Unfocused | FocusReason::ForQueue if !is_queue_empty => {}
            FocusReason::Unfocused | FocusReason::ForCard | FocusReason::ForQueue => {
                self.hide_window()?
            }
        }
        Ok(())
    }

    fn handle_editing(&mut self) -> Result<()> {
        if self.get_notice_deadline().is_some() {
            self.focus_reason = FocusReason::ForNotice(Instant::now() + NOTICE_TIMEOUT);
            return Ok(());
        }
        self.edited_card_id = self.get_card_id();
        self.dismissed_card_id = None;
        match self.focus_reason {
            _ if self.card.is_none() => Ok(()),
            FocusReason::Unfocused => self.acquire_focus(FocusReason::ForCard),
            reason @ (FocusReason::ForCard | FocusReason::ForQueue | FocusReason::ForNotice(_)) => {
                self.acquire_focus(reason)
            }
        }
    }

    /// Reads the window's current state instead of the event's, because the focus change caused by
    /// the shortcut's keyboard grab can be reported late.
    fn handle_focus_change(&mut self) -> Result<()> {
        let is_focused = self
            .window
            .as_ref()
            .is_some_and(|window| window.is_focused().unwrap_or(false));
        let has_lost_focus = mem::replace(&mut self.is_focused, is_focused) && !is_focused;
        match self.focus_reason {
            FocusReason::ForNotice(_) if has_lost_focus => self.hide_window(),
            FocusReason::ForCard | FocusReason::ForQueue if has_lost_focus => self.disable_focus(),
            FocusReason::Unfocused
            | FocusReason::ForCard
            | FocusReason::ForQueue
            | FocusReason::ForNotice(_) => Ok(()),
        }
    }

    /// Sizes the window to its page and shows it.
    fn show_window(&mut self, size: RequestedSize) -> Result<()> {
        let has_content = self.card.is_some() || self.get_notice_deadline().is_some();
        let Some(window) = self.window.as_ref().filter(|_| has_content) else {
            return Ok(());
        };
        let was_visible = self.size.is_some();
        let corner = self.corner.unwrap_or_else(os::get_default_corner);
        os::position_popup(
            window,
            placement::compute_placement(window, was_visible, size, corner)?,
        )?;
        self.size = Some(size);
        if !was_visible {
            os::show_popup(window)?;
            if self.focus_reason != FocusReason::Unfocused {
                os::set_keyboard_focus(window, true)?;
            }
        }
        Ok(())
    }

    /// A hidden window takes the focus when it is shown.
    fn acquire_focus(&mut self, reason: FocusReason) -> Result<()> {
        self.focus_reason = reason;
        match &self.window {
            Some(window) if self.size.is_some() && !self.is_focused => {
                os::set_keyboard_focus(window, true)
            }
            _ => Ok(()),
        }
    }

    /// Hiding the window makes the system return the focus to the previous window.
    fn restore_previous_focus(&mut self) -> Result<()> {
        // After a notice the page measures the next card, which shows the window.
        let size = self.size.filter(|_| self.get_notice_deadline().is_none());
        self.hide_window()?;
        if let Some(size) = size {
            self.show_window(size)?;
        }
        Ok(())
    }

    fn disable_focus(&mut self) -> Result<()> {
        let was_allowed =
            mem::replace(&mut self.focus_reason, FocusReason::Unfocused) != FocusReason::Unfocused;
        self.is_focused = false;
        self.edited_card_id = None;
        if was_allowed && let Some(window) = &self.window {
            os::set_keyboard_focus(window, false)?;
        }
        Ok(())
    }

    fn hide_window(&mut self) -> Result<()> {
        let was_visible = self.size.take().is_some();
        if was_visible && let Some(window) = &self.window {
            window.hide()?;
        }
        self.disable_focus()
    }

    fn destroy_if_unused(&mut self) -> Result<()> {
        if self.should_keep_webview || self.get_notice_deadline().is_some() {
            return Ok(());
        }
        self.page_channel = None;
        self.size = None;
        self.focus_reason = FocusReason::Unfocused;
        self.is_focused = false;
        if let Some(window) = self.window.take() {
            os::destroy_popup(&window)?;
        }
        Ok(())
    }

    fn send_page_state(&self) -> Result<()> {
        let page_state = PopupPageState {
            view: self.card.clone(),
            has_keyboard_focus: self.is_focused && self.focus_reason != FocusReason::Unfocused,
            is_request_gone: self.get_notice_deadline().is_some(),
        };
        if let Some(channel) = &self.page_channel {
            channel.send(page_state)?;
        }
        Ok(())
    }

    fn build_window(&self) -> Result<WebviewWindow> {
        let mut builder = self.webview_factory.create_window_builder("popup");
        if os::has_transparency(&self.webview_factory.app) {
            builder = builder
                .transparent(true)
                .initialization_script("window.roundedCorners = true");
        }
        let window = builder
            .title(t!("card-window"))
            .visible(false)
            .focused(false)
            .focusable(false)
            .accept_first_mouse(true)
            .decorations(false)
            .resizable(os::IS_POPUP_RESIZABLE)
            .skip_taskbar(true)
            .always_on_top(true)
            .visible_on_all_workspaces(true)
            .background_throttling(BackgroundThrottlingPolicy::Disabled)
            .build()?;
        let send_message = self.send_message.clone();
        window.on_window_event(move |event| match event {
            // Held requests must stay reachable, so the user cannot close the window.
            WindowEvent::CloseRequested { api, .. } => api.prevent_close(),
            WindowEvent::Focused(_) => send_message(PopupMessage::FocusChanged),
            _ => {}
        });
        os::enable_reload_on_crash(&window)?;
        os::configure_popup(&window)?;
        Ok(window)
    }
}
