//! Conversions to and from notify-rust's types.

use notify_rust::{Notification, NotificationResponse};
use sayso_common::t;

use super::notifier::{DesktopNotification, UserResponse};

/// `sound_name` is used only if `notification.has_sound` is set.
pub fn build_notification(notification: &DesktopNotification, sound_name: &str) -> Notification {
    let mut native_notification = Notification::new();
    native_notification
        .appname(&t!("app-name"))
        .summary(&notification.title)
        .body(&notification.body);
    if notification.has_sound {
        native_notification.sound_name(sound_name);
    }
    native_notification
}

/// An action key that is not in `button_keys` counts as a click on the body.
pub fn convert_response(response: &NotificationResponse, button_keys: &[String]) -> UserResponse {
    match response {
        NotificationResponse::Action(action_key) => button_keys
            .iter()
            .position(|button_key| button_key == action_key)
            .map_or(UserResponse::BodyClicked, UserResponse::ButtonClicked),
        NotificationResponse::Closed(_) => UserResponse::Closed,
        NotificationResponse::Default | NotificationResponse::Reply(_) => UserResponse::BodyClicked,
    }
}
