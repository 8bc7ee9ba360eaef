//! The X11 backend, which uses the Extended Window Manager Hints (EWMH).

use std::{sync::Arc, thread};

use anyhow::{Context, Result};
use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        xproto::{
            AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
            GetPropertyReply,
        },
    },
};

use super::{Window, WindowManager};
use crate::{
    callback::ChangeCallback,
    display_server::{
        is_wayland,
        x11::{X11Connection, connect_to_display},
    },
};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_ACTIVE_WINDOW,
        _NET_CLIENT_LIST_STACKING,
        _NET_CURRENT_DESKTOP,
        _NET_WM_DESKTOP,
        _NET_WM_NAME,
        _NET_WM_PID,
    }
}

/// Marks a request as a direct user action, which exempts it from focus stealing prevention.
const SOURCE_INDICATION_PAGER: u32 = 2;
const ALL_DESKTOPS: u32 = u32::MAX;
/// In 32-bit units.
const MAX_PROPERTY_LENGTH: u32 = 4096;

pub struct X11WindowManager {
    connection: X11Connection,
    /// A separate connection with no timeout. On a shared one, a query would wait behind the
    /// thread that reads events, and could not time out.
    event_connection: Option<Arc<X11Connection>>,
    root_window: u32,
    atoms: Atoms,
}

impl X11WindowManager {
    pub fn connect() -> Result<Self> {
        let (connection, root_window) = connect_to_display()?;
        let atoms = Atoms::new(&connection)?.reply()?;
        Ok(Self {
            connection,
            event_connection: None,
            root_window,
            atoms,
        })
    }

    /// Returns `None` if the window has been destroyed.
    fn read_window(&self, window_id: u32) -> Option<Window> {
        let title = self.get_property(window_id, self.atoms._NET_WM_NAME).ok()?;
        let process_id = self.get_u32_property(window_id, self.atoms._NET_WM_PID);
        Some(Window {
            id: window_id.into(),
            process_id: process_id.unwrap_or_default(),
            title: String::from_utf8_lossy(&title.value).into_owned(),
        })
    }

    fn send_client_message(&self, window_id: u32, message_type: u32, value: u32) -> Result<()> {
        let data = [value, x11rb::CURRENT_TIME, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window_id, message_type, data);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection
            .send_event(false, self.root_window, mask, message)?
            .check()?;
        Ok(())
    }

    fn get_property(&self, window_id: u32, atom: u32) -> Result<GetPropertyReply> {
        let cookie = self.connection.get_property(
            false,
            window_id,
            atom,
            AtomEnum::ANY,
            0,
            MAX_PROPERTY_LENGTH,
        )?;
        Ok(cookie.reply()?)
    }

    fn get_u32_property(&self, window_id: u32, atom: u32) -> Result<u32> {
        self.get_property(window_id, atom)?
            .value32()
            .and_then(|mut values| values.next())
            .with_context(|| format!("window {window_id:#x} has no 32-bit property {atom}"))
    }
}

impl WindowManager for X11WindowManager {
    fn get_backend_name(&self) -> &'static str {
        if is_wayland() {
            "X11 (XWayland windows only)"
        } else {
            "X11"
        }
    }

    fn can_list_all_windows(&self) -> bool {
        !is_wayland()
    }

    fn list_windows(&self) -> Result<Vec<Window>> {
        let stack = self.get_property(self.root_window, self.atoms._NET_CLIENT_LIST_STACKING)?;
        let window_ids = stack.value32().into_iter().flatten();
        let mut windows: Vec<_> = window_ids.filter_map(|id| self.read_window(id)).collect();
        windows.reverse();
        Ok(windows)
    }

    fn get_foreground_process_id(&self) -> Result<u32> {
        let window_id = self.get_u32_property(self.root_window, self.atoms._NET_ACTIVE_WINDOW)?;
        self.get_u32_property(window_id, self.atoms._NET_WM_PID)
    }

    fn raise_window(&self, window: &Window) -> Result<()> {
        let window_id = window.id.try_into()?;
        // Switch desktops first, or some window managers move the window to the current one.
        if let Ok(desktop) = self.get_u32_property(window_id, self.atoms._NET_WM_DESKTOP)
            && desktop != ALL_DESKTOPS
        {
            self.send_client_message(self.root_window, self.atoms._NET_CURRENT_DESKTOP, desktop)?;
        }
        self.send_client_message(
            window_id,
            self.atoms._NET_ACTIVE_WINDOW,
            SOURCE_INDICATION_PAGER,
        )
    }

    fn subscribe_to_focus(&mut self, on_change: ChangeCallback) -> Result<()> {
        let (connection, _) = connect_to_display()?;
        connection.stream().disable_timeout();
        let connection = Arc::new(connection);
        self.event_connection = Some(connection.clone());
        let active_window_atom = self.atoms._NET_ACTIVE_WINDOW;
        thread::Builder::new().name("focus".into()).spawn(move || {
            while let Ok(event) = connection.wait_for_event() {
                if matches!(event, Event::PropertyNotify(change) if change.atom == active_window_atom) {
                    on_change();
                }
            }
        })?;
        Ok(())
    }

    fn set_focus_tracking(&mut self, is_enabled: bool) -> Result<()> {
        let connection = self
            .event_connection
            .as_ref()
            .context("not subscribed to focus changes")?;
        let mask = if is_enabled {
            EventMask::PROPERTY_CHANGE
        } else {
            EventMask::NO_EVENT
        };
        let attributes = ChangeWindowAttributesAux::new().event_mask(mask);
        // This connection has no timeout, so do not wait for the server's confirmation.
        connection.change_window_attributes(self.root_window, &attributes)?;
        Ok(connection.flush()?)
    }
}
