//! The messages in the UI thread's inbox.

use std::sync::mpsc::{self, Receiver, Sender};

use sayso_service::{UiUpdate, WindowView};
use tauri::{ipc::Channel, menu::MenuId};

use crate::popup::PopupMessage;

pub enum UiMessage {
    Update(UiUpdate),
    Popup(PopupMessage),
    /// The main window's page has loaded, and receives its views on this channel.
    WindowSubscribed(Channel<WindowView>),
    WindowClosed,
    MenuClicked(MenuId),
    /// A change of the autostart entry from the tray has finished, and the view with its result has been sent.
    AutostartChangeFinished,
}

#[derive(Clone)]
pub struct UiSender(Sender<UiMessage>);

impl UiSender {
    pub fn with_inbox() -> (Self, Receiver<UiMessage>) {
        let (sender, inbox) = mpsc::channel();
        (Self(sender), inbox)
    }

    pub fn send_message(&self, message: UiMessage) {
        // The inbox is dropped only when the app exits.
        let _ = self.0.send(message);
    }
}
