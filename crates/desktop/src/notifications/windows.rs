//! Toasts through WinRT. notify-rust cannot remove a toast, and blocks a thread for each.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use sayso_common::t;
use windows::{
    Data::Xml::Dom::XmlDocument,
    Foundation::TypedEventHandler,
    UI::Notifications::{
        NotificationSetting, ToastActivatedEventArgs, ToastDismissalReason,
        ToastDismissedEventArgs, ToastNotification, ToastNotificationManager, ToastNotifier,
    },
    core::{HSTRING, IInspectable, Interface, Ref},
};

use super::{
    notifier::{
        DesktopNotification, NotificationHandle, Notifier, NotifierError, ResponseCallback,
        ShowError, UserResponse,
    },
    toast,
};
use crate::identity::APP_ID;

const TOAST_GROUP: &str = "alerts";

/// A toast's tag is the number in its handle.
#[derive(Default)]
struct ToastBackend {
    shown_count: usize,
    /// Keeps the toasts' event handlers registered.
    active_toasts: HashMap<usize, ToastNotification>,
}

pub fn create_notifier(icon_path: &Path) -> Box<dyn Notifier> {
    if let Err(error) = register_app_id(icon_path) {
        log::error!("cannot register {APP_ID} for toasts: {error}");
    }
    Box::new(ToastBackend::default())
}

impl Notifier for ToastBackend {
    fn get_backend_name(&self) -> &'static str {
        "WinRT toasts"
    }

    /// A toast can truncate its text.
    fn can_approve(&self) -> bool {
        false
    }

    fn show_notification(
        &mut self,
        notification: &DesktopNotification,
        on_response: ResponseCallback,
    ) -> Result<NotificationHandle, ShowError> {
        get_server_name()?;
        self.shown_count += 1;
        let toast = show_toast(notification, self.shown_count, on_response)?;
        self.active_toasts.insert(self.shown_count, toast);
        Ok(NotificationHandle(self.shown_count))
    }

    fn close_notification(&mut self, handle: NotificationHandle) {
        if let Err(error) = remove_toast(handle.0) {
            log::warn!("cannot remove toast {}: {error}", handle.0);
        }
        self.active_toasts.remove(&handle.0);
    }
}

/// This registry key lets an unpackaged app show toasts under its own name.
fn register_app_id(icon_path: &Path) -> Result<()> {
    let key = windows_registry::CURRENT_USER
        .create(format!(r"Software\Classes\AppUserModelId\{APP_ID}"))?;
    key.set_string("DisplayName", t!("app-name"))?;
    key.set_string("IconUri", icon_path.to_string_lossy())?;
    Ok(())
}

fn show_toast(
    notification: &DesktopNotification,
    tag: usize,
    on_response: ResponseCallback,
) -> Result<ToastNotification> {
    let content = XmlDocument::new()?;
    content.LoadXml(&toast::build_xml(notification).into())?;
    let toast = ToastNotification::CreateToastNotification(&content)?;
    toast.SetTag(&tag.to_string().into())?;
    toast.SetGroup(&TOAST_GROUP.into())?;

    let pending_callback = Arc::new(Mutex::new(Some(on_response)));
    let respond_once = move |response| {
        let on_response = pending_callback
            .lock()
            .ok()
            .and_then(|mut callback| callback.take());
        if let Some(on_response) = on_response {
            on_response(response);
        }
    };
    let respond_to_activation = respond_once.clone();
    let button_count = notification.button_labels.len();
    toast.Activated(&TypedEventHandler::new(
        move |_, event: Ref<'_, IInspectable>| {
            let arguments = event.ok()?.cast::<ToastActivatedEventArgs>()?.Arguments()?;
            respond_to_activation(toast::parse_response(
                &arguments.to_string_lossy(),
                button_count,
            ));
            Ok(())
        },
    ))?;
    toast.Dismissed(&TypedEventHandler::new(
        move |_, event: Ref<'_, ToastDismissedEventArgs>| {
            // A toast that has timed out is still in the notification center.
            if event.ok()?.Reason()? == ToastDismissalReason::UserCanceled {
                respond_once(UserResponse::Closed);
            }
            Ok(())
        },
    ))?;
    create_toast_notifier()?.Show(&toast)?;
    Ok(toast)
}

fn remove_toast(tag: usize) -> windows::core::Result<()> {
    ToastNotificationManager::History()?.RemoveGroupedTagWithId(
        &tag.to_string().into(),
        &TOAST_GROUP.into(),
        &APP_ID.into(),
    )
}

fn create_toast_notifier() -> windows::core::Result<ToastNotifier> {
    ToastNotificationManager::CreateToastNotifierWithId(&HSTRING::from(APP_ID))
}

/// The setting is unreadable until the app has shown a toast, so a read error counts as enabled.
pub fn get_server_name() -> Result<String, NotifierError> {
    let setting = create_toast_notifier()
        .map_err(|_| NotifierError::NoServer)?
        .Setting();
    if setting.is_ok_and(|setting| setting != NotificationSetting::Enabled) {
        Err(NotifierError::PermissionDenied)
    } else {
        Ok("Windows".into())
    }
}
