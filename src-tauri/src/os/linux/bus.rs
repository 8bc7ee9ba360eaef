//! Configures GLib's session bus connection and follows the desktop's color scheme.

use gtk::{
    gio::{self, BusType, Cancellable, DBusCallFlags, DBusSignalFlags},
    glib::Variant,
    prelude::*,
};

const PORTAL_BUS_NAME: Option<&str> = Some("org.freedesktop.portal.Desktop");
const PORTAL_OBJECT_PATH: &str = "/org/freedesktop/portal/desktop";
const SETTINGS_INTERFACE: &str = "org.freedesktop.portal.Settings";
const APPEARANCE_NAMESPACE: &str = "org.freedesktop.appearance";
const COLOR_SCHEME_KEY: &str = "color-scheme";
const COLOR_SCHEME_DARK: u32 = 1;
/// Selects GLib's default of 25 seconds.
const DEFAULT_CALL_TIMEOUT: i32 = -1;

pub fn connect_session_bus() {
    let Ok(bus) = gio::bus_get_sync(BusType::Session, Cancellable::NONE) else {
        return;
    };
    // By default GLib terminates the process when the bus closes.
    bus.set_exit_on_close(false);

    let arguments = (APPEARANCE_NAMESPACE, COLOR_SCHEME_KEY).to_variant();
    bus.call(
        PORTAL_BUS_NAME,
        PORTAL_OBJECT_PATH,
        SETTINGS_INTERFACE,
        "Read",
        Some(&arguments),
        None,
        DBusCallFlags::NONE,
        DEFAULT_CALL_TIMEOUT,
        Cancellable::NONE,
        |reply| {
            if let Ok(values) = reply
                && let Some(scheme) = values.iter().next()
            {
                apply_color_scheme(scheme);
            }
        },
    );
    let subscription = bus.subscribe_to_signal(
        PORTAL_BUS_NAME,
        Some(SETTINGS_INTERFACE),
        Some("SettingChanged"),
        Some(PORTAL_OBJECT_PATH),
        Some(APPEARANCE_NAMESPACE),
        DBusSignalFlags::NONE,
        |signal| {
            if let Some((_, key, value)) = signal.parameters.get::<(String, String, Variant)>()
                && key == COLOR_SCHEME_KEY
            {
                apply_color_scheme(value);
            }
        },
    );
    // The subscription holds the connection, and both must last until the process exits.
    std::mem::forget(subscription);
}

fn apply_color_scheme(mut scheme: Variant) {
    // The portal may wrap the value in more than one variant.
    while scheme.is::<Variant>() {
        scheme = scheme.child_value(0);
    }
    if let Some(settings) = gtk::Settings::default() {
        settings.set_gtk_application_prefer_dark_theme(scheme.get() == Some(COLOR_SCHEME_DARK));
    }
}
