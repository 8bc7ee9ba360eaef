//! Remembers the views that the UI has received, so that only changes are sent.

use std::time::Duration;

use tokio::time::Instant;

use crate::views::{
    popup::PopupView,
    tray::{MenuView, TrayView},
    window::WindowView,
};

/// The minimum time between two computations of the tray's and the window's views.
const REDRAW_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct PublishedViews {
    popup: PopupView,
    tray: Option<TrayView>,
    window: Option<WindowView>,
    is_window_open: bool,
    is_stale: bool,
    last_redraw_time: Option<Instant>,
}

impl PublishedViews {
    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    pub fn mark_redrawn(&mut self) {
        self.is_stale = false;
        self.last_redraw_time = Some(Instant::now());
    }

    /// Returns `None` while the tray and the window are up to date.
    pub fn get_redraw_deadline(&self) -> Option<Instant> {
        if !self.is_stale {
            return None;
        }
        match self.last_redraw_time {
            Some(last_redraw_time) => Some(last_redraw_time + REDRAW_INTERVAL),
            None => Some(Instant::now()),
        }
    }

    pub fn is_redraw_due(&self) -> bool {
        self.get_redraw_deadline()
            .is_some_and(|deadline| deadline <= Instant::now())
    }

    /// Stores `view`, and returns whether it has changed.
    pub fn update_popup(&mut self, view: &PopupView, has_active_card: bool) -> bool {
        if *view == self.popup {
            return false;
        }
        // The next redraw is delayed, so that a new card does not compete with the tray for the main thread.
        if has_active_card && self.popup.card.is_none() {
            self.last_redraw_time = Some(Instant::now());
        }
        self.popup = view.clone();
        true
    }

    /// Stores `view`, and returns whether it has changed.
    pub fn update_tray(&mut self, view: &TrayView) -> bool {
        replace_if_changed(&mut self.tray, view)
    }

    /// Returns whether a menu has been published that differs from `menu`.
    pub fn has_other_menu(&self, menu: &MenuView) -> bool {
        self.tray.as_ref().is_some_and(|tray| tray.menu != *menu)
    }

    /// Makes the next tray view count as changed.
    pub fn forget_tray(&mut self) {
        self.tray = None;
        self.mark_stale();
    }

    /// Stores `view`, and returns whether it has changed.
    pub fn update_window(&mut self, view: &WindowView) -> bool {
        replace_if_changed(&mut self.window, view)
    }

    pub fn is_window_open(&self) -> bool {
        self.is_window_open
    }

    pub fn set_window_open(&mut self, is_open: bool) {
        self.is_window_open = is_open;
        self.window = None;
        self.mark_stale();
    }
}

fn replace_if_changed<T: Clone + PartialEq>(published: &mut Option<T>, view: &T) -> bool {
    let has_changed = published.as_ref() != Some(view);
    if has_changed {
        *published = Some(view.clone());
    }
    has_changed
}
