//! A mock of `org.freedesktop.ScreenSaver`.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use super::bus::Connection;

const BUS_NAME: &str = "org.freedesktop.ScreenSaver";
const OBJECT_PATH: &str = "/org/freedesktop/ScreenSaver";

/// Reports whether the screen is locked.
#[derive(Clone, Default)]
pub struct MockScreensaver(Arc<AtomicBool>);

impl MockScreensaver {
    pub fn start(bus: &Connection) -> Self {
        let screensaver = Self::default();
        bus.serve_interface(OBJECT_PATH, screensaver.clone())
            .unwrap();
        bus.request_name(BUS_NAME).unwrap();
        screensaver
    }

    pub fn set_locked(&self, bus: &Connection, is_locked: bool) {
        self.0.store(is_locked, Ordering::SeqCst);
        bus.emit_signal(
            None::<&str>,
            OBJECT_PATH,
            BUS_NAME,
            "ActiveChanged",
            &is_locked,
        )
        .unwrap();
    }
}

#[zbus::interface(name = "org.freedesktop.ScreenSaver")]
impl MockScreensaver {
    fn get_active(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}
