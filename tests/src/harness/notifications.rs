//! A recording implementation of `org.freedesktop.Notifications`.

use std::{
    collections::HashMap,
    sync::{Arc, Condvar, Mutex},
    time::Instant,
};

use zbus::OwnedVariant;

use super::{
    bus::Connection,
    wait::{WAIT_TIMEOUT, wait_until},
};

const BUS_NAME: &str = "org.freedesktop.Notifications";
const OBJECT_PATH: &str = "/org/freedesktop/Notifications";

#[derive(Clone, Debug)]
pub struct RecordedNotification {
    pub received_at: Instant,
    pub summary: String,
    pub body: String,
    pub is_urgent: bool,
    pub sound_name: Option<String>,
    pub is_closed: bool,
    /// Alternating action keys and labels.
    actions: Vec<String>,
}

impl RecordedNotification {
    pub fn get_button_labels(&self) -> Vec<&str> {
        self.get_button_actions().map(|(_, label)| label).collect()
    }

    fn get_button_actions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.actions
            .chunks(2)
            .map(|pair| (pair[0].as_str(), pair[1].as_str()))
            .filter(|(key, _)| *key != "default")
    }
}

#[derive(Default)]
struct RecorderState {
    notifications: Mutex<Vec<RecordedNotification>>,
    arrival_condvar: Condvar,
    has_minimal_capabilities: Mutex<bool>,
    is_inhibited: Mutex<bool>,
}

/// A notification server that records every notification. Methods identify one by its `index` in
/// order of arrival.
#[derive(Clone, Default)]
pub struct NotificationRecorder(Arc<RecorderState>);

impl NotificationRecorder {
    pub(super) fn start(bus: &Connection) -> Self {
        let recorder = Self::default();
        bus.serve_interface(OBJECT_PATH, recorder.clone()).unwrap();
        bus.request_name(BUS_NAME).unwrap();
        recorder
    }

    /// Simulates a restart by releasing the bus name and requesting it again.
    pub fn restart_server(&self, bus: &Connection) {
        bus.release_name(BUS_NAME).unwrap();
        bus.request_name(BUS_NAME).unwrap();
    }

    /// Stops advertising the markup, action and sound capabilities.
    pub fn use_minimal_capabilities(&self) {
        *self.0.has_minimal_capabilities.lock().unwrap() = true;
    }

    pub fn click_button(&self, bus: &Connection, index: usize, label: &str) {
        let notification = self.wait_for_notification(index);
        let (key, _) = notification
            .get_button_actions()
            .find(|(_, button_label)| *button_label == label)
            .unwrap();
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            BUS_NAME,
            "ActionInvoked",
            &(index as u32 + 1, key),
        )
        .unwrap();
    }

    pub fn click_body(&self, bus: &Connection, index: usize) {
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            BUS_NAME,
            "ActionInvoked",
            &(index as u32 + 1, "default"),
        )
        .unwrap();
    }

    /// Clicks the notification's body until it closes, because a click immediately after it appears
    /// is lost.
    #[track_caller]
    pub fn click_until_closed(&self, bus: &Connection, index: usize) {
        assert!(
            self.wait_for_notification(index)
                .actions
                .contains(&"default".into())
        );
        wait_until("the click to close the notification", || {
            self.click_body(bus, index);
            self.wait_for_notification(index).is_closed
        });
    }

    /// Sets Do Not Disturb through the `Inhibited` property, as KDE's server does.
    pub fn set_inhibited(&self, bus: &Connection, is_inhibited: bool) {
        *self.0.is_inhibited.lock().unwrap() = is_inhibited;
        let signal_body = (
            BUS_NAME,
            HashMap::from([("Inhibited", OwnedVariant::from(is_inhibited))]),
            Vec::<&str>::new(),
        );
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            "org.freedesktop.DBus.Properties",
            "PropertiesChanged",
            &signal_body,
        )
        .unwrap();
    }

    pub fn dismiss_notification(&self, bus: &Connection, index: usize) {
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            BUS_NAME,
            "NotificationClosed",
            &(index as u32 + 1, 2_u32),
        )
        .unwrap();
    }

    pub fn get_all(&self) -> Vec<RecordedNotification> {
        self.0.notifications.lock().unwrap().clone()
    }

    pub fn get_count(&self) -> usize {
        self.0.notifications.lock().unwrap().len()
    }

    /// Waits for the notification at `index`, without polling.
    #[track_caller]
    pub fn wait_for_notification(&self, index: usize) -> RecordedNotification {
        let notifications = self.0.notifications.lock().unwrap();
        let (notifications, _) = self
            .0
            .arrival_condvar
            .wait_timeout_while(notifications, WAIT_TIMEOUT, |notifications| {
                notifications.len() <= index
            })
            .unwrap();
        notifications.get(index).cloned().unwrap_or_else(|| {
            panic!("timed out after {WAIT_TIMEOUT:?} waiting for notification {index}")
        })
    }

    #[track_caller]
    pub fn wait_until_closed(&self, index: usize) {
        wait_until(&format!("notification {index} to close"), || {
            self.get_all()
                .get(index)
                .is_some_and(|notification| notification.is_closed)
        });
    }
}

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl NotificationRecorder {
    #[expect(clippy::too_many_arguments, reason = "the specification's signature")]
    fn notify(
        &self,
        _app: &str,
        _replaces: u32,
        _icon: &str,
        summary: String,
        body: String,
        actions: Vec<String>,
        hints: HashMap<String, OwnedVariant>,
        _timeout: i32,
    ) -> u32 {
        let received_at = Instant::now();
        let is_urgent = hints
            .get("urgency")
            .is_some_and(|level| u8::try_from(level) == Ok(2));
        let sound_name = hints
            .get("sound-name")
            .map(|name| <&str>::try_from(name).unwrap().to_owned());
        let mut notifications = self.0.notifications.lock().unwrap();
        notifications.push(RecordedNotification {
            received_at,
            summary,
            body,
            is_urgent,
            sound_name,
            is_closed: false,
            actions,
        });
        self.0.arrival_condvar.notify_all();
        notifications.len() as u32
    }

    #[zbus(property)]
    fn inhibited(&self) -> bool {
        *self.0.is_inhibited.lock().unwrap()
    }

    fn close_notification(&self, id: u32) {
        self.0.notifications.lock().unwrap()[id as usize - 1].is_closed = true;
    }

    fn get_capabilities(&self) -> Vec<&str> {
        if *self.0.has_minimal_capabilities.lock().unwrap() {
            vec!["body"]
        } else {
            vec!["actions", "body", "body-markup", "sound"]
        }
    }

    #[zbus(out_args("name", "vendor", "version", "spec_version"))]
    fn get_server_information(&self) -> (&str, &str, &str, &str) {
        ("recorder", "sayso-tests", "1", "1.2")
    }
}
