//! A mock of the XDG desktop portal's `Settings` interface.

use zbus::Variant;

use super::{
    bus::Connection,
    portal::{BUS_NAME, OBJECT_PATH},
};

const COLOR_SCHEME_KEY: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");

/// Reports the dark color scheme until [`Self::set_light_theme`] is called.
pub struct MockSettingsPortal;

impl MockSettingsPortal {
    pub fn start(bus: &Connection) {
        bus.serve_interface(OBJECT_PATH, Self).unwrap();
        bus.request_name(BUS_NAME).unwrap();
    }

    pub fn set_light_theme(bus: &Connection) {
        let signal_body = (COLOR_SCHEME_KEY.0, COLOR_SCHEME_KEY.1, Variant::from(2_u32));
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            "org.freedesktop.portal.Settings",
            "SettingChanged",
            &signal_body,
        )
        .unwrap();
    }
}

#[zbus::interface(name = "org.freedesktop.portal.Settings")]
impl MockSettingsPortal {
    /// Returns 1 (dark) for the color scheme, nested in two variants as the real portal does.
    fn read(&self, namespace: &str, key: &str) -> Variant<'static> {
        Variant::Variant(Box::new(Variant::from(u32::from(
            (namespace, key) == COLOR_SCHEME_KEY,
        ))))
    }
}
