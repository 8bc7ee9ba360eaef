//! A mock of the XDG desktop portal's `GlobalShortcuts` interface.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use zbus::{OwnedObjectPath, OwnedVariant, Variant, message::Header};

use super::{bus::Connection, wait::wait_for};

pub(super) const BUS_NAME: &str = "org.freedesktop.portal.Desktop";
pub(super) const OBJECT_PATH: &str = "/org/freedesktop/portal/desktop";
const INTERFACE: &str = "org.freedesktop.portal.GlobalShortcuts";

type Options = HashMap<String, OwnedVariant>;

/// Accepts every binding, and stores the session path, id and trigger of the latest one.
#[derive(Clone, Default)]
pub struct MockShortcutPortal(Arc<Mutex<Option<(OwnedObjectPath, String, String)>>>);

impl MockShortcutPortal {
    pub fn start(bus: &Connection) -> Self {
        let portal = Self::default();
        bus.serve_interface(OBJECT_PATH, portal.clone()).unwrap();
        bus.request_name(BUS_NAME).unwrap();
        portal
    }

    /// Waits for a shortcut to be bound, activates it, and returns its trigger.
    pub fn press_shortcut(&self, bus: &Connection) -> String {
        let (session, id, trigger) = wait_for("a shortcut", || self.0.lock().unwrap().clone());
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            INTERFACE,
            "Activated",
            &(session, id, 0_u64, Options::new()),
        )
        .unwrap();
        trigger
    }
}

fn build_handle_path(kind: &str, header: &Header<'_>, token: &OwnedVariant) -> OwnedObjectPath {
    let sender = header
        .sender()
        .unwrap()
        .trim_start_matches(':')
        .replace('.', "_");
    format!(
        "{OBJECT_PATH}/{kind}/{sender}/{}",
        <&str>::try_from(token).unwrap()
    )
    .try_into()
    .unwrap()
}

async fn emit_response(
    bus: &zbus::Connection,
    request: OwnedObjectPath,
    name: &str,
    result: Variant<'_>,
) -> OwnedObjectPath {
    let response = (0_u32, HashMap::from([(name, result)]));
    bus.emit_signal(
        None::<&str>,
        &request,
        "org.freedesktop.portal.Request",
        "Response",
        &response,
    )
    .await
    .unwrap();
    request
}

#[zbus::interface(name = "org.freedesktop.portal.GlobalShortcuts")]
impl MockShortcutPortal {
    async fn create_session(
        &self,
        options: Options,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &zbus::Connection,
    ) -> OwnedObjectPath {
        let session =
            build_handle_path("session", &header, &options["session_handle_token"]).to_string();
        emit_response(
            bus,
            build_handle_path("request", &header, &options["handle_token"]),
            "session_handle",
            session.into(),
        )
        .await
    }

    async fn bind_shortcuts(
        &self,
        session: OwnedObjectPath,
        shortcuts: Vec<(String, Options)>,
        _parent: String,
        options: Options,
        #[zbus(header)] header: Header<'_>,
        #[zbus(connection)] bus: &zbus::Connection,
    ) -> OwnedObjectPath {
        let id = shortcuts[0].0.clone();
        let trigger = <&str>::try_from(&shortcuts[0].1["preferred_trigger"]).unwrap();
        let bound_shortcuts = vec![(
            id.clone(),
            HashMap::from(
                ["description", "trigger_description"].map(|name| (name, Variant::from(trigger))),
            ),
        )];
        *self.0.lock().unwrap() = Some((session, id, trigger.into()));
        emit_response(
            bus,
            build_handle_path("request", &header, &options["handle_token"]),
            "shortcuts",
            bound_shortcuts.into(),
        )
        .await
    }

    #[zbus(property, name = "version")]
    fn version(&self) -> u32 {
        1
    }
}
