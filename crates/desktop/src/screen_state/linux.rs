//! Reads the screen state from logind, the screensaver and the notification server over D-Bus.

use std::{
    cell::RefCell,
    collections::HashMap,
    env,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use anyhow::Result;
use futures_lite::StreamExt;
use sayso_common::CommandRunner;
use zbus::{
    Connection, DynamicType, MessageStream, OwnedVariant, Proxy, block_on, connection::Builder,
    export::serde::Serialize, message::Type, proxy::MethodFlags, wire::DynamicDeserialize,
};

use super::{ScreenStateMonitor, ScreenStateSample};
use crate::{
    callback::ChangeCallback,
    dbus::{SERVICE_TIMEOUT, TimeoutError, call_with_timeout},
};

/// The timeout of each source.
const QUERY_TIMEOUT: Duration = Duration::from_secs(1);
const NOTIFICATION_SERVER: BusObject<'static> = BusObject {
    bus_name: "org.freedesktop.Notifications",
    path: "/org/freedesktop/Notifications",
};
const LOGIN_SESSION: BusObject<'static> = BusObject {
    bus_name: "org.freedesktop.login1",
    path: "/org/freedesktop/login1/session/auto",
};
const XFCONF: BusObject<'static> = BusObject {
    bus_name: "org.xfce.Xfconf",
    path: "/org/xfce/Xfconf",
};
const SCREENSAVER_DESKTOPS: [&str; 5] = ["freedesktop", "gnome", "xfce", "cinnamon", "mate"];

const SESSION_MATCH_RULES: [&str; 6] = [
    "member='ActiveChanged'",
    "member='PropertiesChanged',path='/org/freedesktop/Notifications'",
    "interface='org.xfce.Xfconf',arg0='xfce4-notifyd'",
    "interface='ca.desrt.dconf.Writer',arg0path='/org/gnome/desktop/notifications/'",
    "member='NameOwnerChanged',arg0='org.freedesktop.Notifications'",
    "member='NameOwnerChanged',arg0='org.freedesktop.ScreenSaver'",
];
const SYSTEM_MATCH_RULES: [&str; 1] =
    ["member='PropertiesChanged',arg0='org.freedesktop.login1.Session'"];

#[derive(Clone, Copy)]
struct BusObject<'a> {
    bus_name: &'a str,
    path: &'a str,
}

struct DbusMonitor {
    session_bus: Option<BusClient>,
    system_bus: Option<BusClient>,
    /// The session bus exists but did not answer at startup, so connecting again may succeed.
    has_connection_timed_out: bool,
    on_change: ChangeCallback,
}

pub fn start_monitor(on_change: ChangeCallback) -> Box<dyn ScreenStateMonitor> {
    let session_bus =
        BusClient::connect(Builder::session(), &SESSION_MATCH_RULES, on_change.clone());
    if let Err(error) = &session_bus {
        log::info!("cannot connect to the session bus: {error:#}");
    }
    let system_bus = BusClient::connect(Builder::system(), &SYSTEM_MATCH_RULES, on_change.clone());
    if let Err(error) = &system_bus {
        log::info!("cannot connect to the system bus: {error:#}");
    }
    Box::new(DbusMonitor {
        has_connection_timed_out: matches!(&session_bus, Err(error) if error.is::<TimeoutError>()),
        session_bus: session_bus.ok(),
        system_bus: system_bus.ok(),
        on_change,
    })
}

impl ScreenStateMonitor for DbusMonitor {
    fn get_backend_name(&self) -> &'static str {
        "D-Bus"
    }

    fn has_change_events(&self) -> bool {
        true
    }

    /// `None < Some(false) < Some(true)`, so `max` lets any source that reports `true` decide.
    fn read_state(&self) -> ScreenStateSample {
        let session_bus = self.session_bus.as_ref();
        let locked_hint = self
            .system_bus
            .as_ref()
            .and_then(BusClient::get_locked_hint);
        let is_screensaver_active = session_bus.and_then(BusClient::is_screensaver_active);
        let is_server_paused = session_bus.and_then(BusClient::is_do_not_disturb_enabled);
        ScreenStateSample {
            is_locked: locked_hint.max(is_screensaver_active),
            do_not_disturb: is_server_paused.max(is_gnome_do_not_disturb_enabled()),
        }
    }

    fn is_disconnected(&self) -> bool {
        match &self.session_bus {
            Some(bus) => bus.is_disconnected.load(Ordering::Relaxed),
            None => self.has_connection_timed_out,
        }
    }

    fn try_reconnect(&mut self) -> bool {
        let on_change = self.on_change.clone();
        let Ok(bus) = BusClient::connect(Builder::session(), &SESSION_MATCH_RULES, on_change)
        else {
            return false;
        };
        self.session_bus = Some(bus);
        true
    }
}

struct BusClient {
    connection: Connection,
    is_disconnected: Arc<AtomicBool>,
    /// The latest value of each source, by source name.
    last_values: RefCell<HashMap<String, Option<bool>>>,
}

impl BusClient {
    /// `on_change` runs for each signal that matches `match_rules`, and when the connection closes.
    fn connect(
        builder: Builder<'_>,
        match_rules: &[&str],
        on_change: ChangeCallback,
    ) -> Result<Self> {
        // Between this thread's blocking calls, one zbus helper thread drives all its connections.
        let connection = call_with_timeout(SERVICE_TIMEOUT, builder.build())?;
        for match_rule in match_rules {
            let rule = format!("type='signal',{match_rule}");
            let bus_name = Some("org.freedesktop.DBus");
            let call = connection.call_method(
                bus_name,
                "/org/freedesktop/DBus",
                bus_name,
                "AddMatch",
                &rule,
            );
            call_with_timeout(SERVICE_TIMEOUT, call)?;
        }
        let client = Self {
            connection,
            is_disconnected: Arc::default(),
            last_values: RefCell::default(),
        };
        let mut messages = MessageStream::from(&client.connection);
        let is_disconnected = client.is_disconnected.clone();
        thread::Builder::new()
            .name("screen-state".into())
            .spawn(move || {
                while let Some(Ok(message)) = block_on(messages.next()) {
                    if message.message_type() == Type::Signal {
                        on_change();
                    }
                }
                is_disconnected.store(true, Ordering::Relaxed);
                on_change();
            })?;
        Ok(client)
    }

    fn get_locked_hint(&self) -> Option<bool> {
        self.get_bool_property(
            LOGIN_SESSION,
            "org.freedesktop.login1.Session",
            "LockedHint",
        )
    }

    fn is_screensaver_active(&self) -> Option<bool> {
        let mut is_active = None;
        for desktop in SCREENSAVER_DESKTOPS {
            let bus_name = format!("org.{desktop}.ScreenSaver");
            let path = format!("/org/{desktop}/ScreenSaver");
            let screensaver = BusObject {
                bus_name: &bus_name,
                path: &path,
            };
            let reply = self.call_method(screensaver, &bus_name, "GetActive", &());
            is_active = is_active.max(self.resolve_reply(&bus_name, reply));
        }
        is_active
    }

    /// Queries KDE, dunst and Xfce.
    fn is_do_not_disturb_enabled(&self) -> Option<bool> {
        let setting = ("xfce4-notifyd", "/do-not-disturb");
        let reply = self.call_method(XFCONF, XFCONF.bus_name, "GetProperty", &setting);
        let mut xfce_value = self.resolve_reply(XFCONF.bus_name, reply.map(variant_to_bool));
        // Xfce creates the setting only when the user first changes it.
        if xfce_value.is_none() && is_current_desktop("XFCE") {
            xfce_value = Some(false);
        }
        let dunst_value =
            self.get_bool_property(NOTIFICATION_SERVER, "org.dunstproject.cmd0", "paused");
        let kde_value = self.get_bool_property(
            NOTIFICATION_SERVER,
            NOTIFICATION_SERVER.bus_name,
            "Inhibited",
        );
        kde_value.max(dunst_value).max(xfce_value)
    }

    fn get_bool_property(
        &self,
        object: BusObject<'_>,
        interface: &str,
        name: &str,
    ) -> Option<bool> {
        let reply = self.call_method(
            object,
            "org.freedesktop.DBus.Properties",
            "Get",
            &(interface, name),
        );
        self.resolve_reply(&format!("{interface}.{name}"), reply.map(variant_to_bool))
    }

    /// Returns the value in `reply`. After a timeout it returns the previous value of
    /// `source_name`, so that a hung screensaver does not make a locked screen count as unlocked.
    fn resolve_reply(&self, source_name: &str, reply: Result<Option<bool>>) -> Option<bool> {
        let mut last_values = self.last_values.borrow_mut();
        let last_value = last_values.entry(source_name.into()).or_default();
        match reply {
            Ok(value) => *last_value = value,
            Err(error) if error.is::<TimeoutError>() => {
                log::warn!("cannot query {source_name}: {error}")
            }
            // Most sources do not exist on any one desktop.
            Err(_) => *last_value = None,
        }
        *last_value
    }

    /// Does not start a service that is not running.
    fn call_method<T: for<'de> DynamicDeserialize<'de>>(
        &self,
        object: BusObject<'_>,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Option<T>> {
        call_with_timeout(QUERY_TIMEOUT, async {
            let proxy =
                Proxy::new(&self.connection, object.bus_name, object.path, interface).await?;
            proxy
                .call_with_flags(method, MethodFlags::NO_AUTO_START, arguments)
                .await
        })
    }
}

fn variant_to_bool(value: Option<OwnedVariant>) -> Option<bool> {
    value?.try_into().ok()
}

fn is_current_desktop(name: &str) -> bool {
    env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains(name))
}

fn is_gnome_do_not_disturb_enabled() -> Option<bool> {
    if !is_current_desktop("GNOME") {
        return None;
    }
    let mut command = Command::new("gsettings");
    command.args(["get", "org.gnome.desktop.notifications", "show-banners"]);
    let show_banners = CommandRunner::new(QUERY_TIMEOUT).run(&mut command).ok()?;
    Some(show_banners == "false")
}

#[cfg(test)]
#[path = "linux_tests.rs"]
mod tests;
