//! The interface that every notification backend implements.

use crate::sound::SoundKind;

pub trait Notifier {
    fn get_backend_name(&self) -> &'static str;

    /// Whether a notification may offer an Allow button. That requires that a short body is
    /// displayed in full and that a button's response identifies that button.
    fn can_approve(&self) -> bool;

    /// `on_response` runs at most once, on any thread.
    fn show_notification(
        &mut self,
        notification: &DesktopNotification,
        on_response: ResponseCallback,
    ) -> Result<NotificationHandle, ShowError>;

    /// Removes the notification without running its callback. Call this for every handle, also
    /// after a response, to release its resources.
    fn close_notification(&mut self, handle: NotificationHandle);
}

pub type ResponseCallback = Box<dyn FnOnce(UserResponse) + Send>;

/// Identifies a notification within the [`Notifier`] that showed it.
#[derive(Debug)]
pub struct NotificationHandle(pub(crate) usize);

/// The strings are plain text: each backend escapes what its service would interpret.
#[derive(Clone, Debug)]
pub struct DesktopNotification {
    pub title: String,
    pub body: String,
    pub sound_kind: SoundKind,
    pub has_sound: bool,
    /// Does not expire and bypasses Do Not Disturb, where the system supports that.
    pub is_urgent: bool,
    /// Describes what a click on the body does.
    pub default_action_label: String,
    pub button_labels: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserResponse {
    /// Holds an index into [`DesktopNotification::button_labels`].
    ButtonClicked(usize),
    BodyClicked,
    Closed,
}

/// Why no notification can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotifierError {
    #[error("no notification server is available")]
    NoServer,
    #[error("notifications are disabled for Sayso in the system settings")]
    PermissionDenied,
}

/// Why one notification was not shown.
#[derive(Debug, thiserror::Error)]
pub enum ShowError {
    #[error(transparent)]
    Unavailable(#[from] NotifierError),
    #[error("the notification server does not support buttons (no \"actions\" capability)")]
    ButtonsUnsupported,
    #[error(transparent)]
    Backend(#[from] anyhow::Error),
}
