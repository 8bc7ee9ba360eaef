//! Finds characters on the screen through AT-SPI.

use zbus::OwnedObjectPath;

use super::{
    bus::{Connection, Proxy},
    desktop::Desktop,
};

const SCREEN_COORDINATES: u32 = 0;

/// A bus name and an object path.
type Node = (String, OwnedObjectPath);

pub struct TextLocator {
    bus: Connection,
}

impl TextLocator {
    pub fn connect(desktop: &Desktop) -> Self {
        Self {
            bus: desktop.bus.connect_accessibility_bus().unwrap(),
        }
    }

    /// Returns the x and y of the first and of the last character of `text`.
    pub fn locate_text(&self, text: &str) -> Option<[[i32; 2]; 2]> {
        let ((name, path), start) = self.find_text(text)?;
        let node = Proxy::new(&self.bus, &name, &path, "org.a11y.atspi.Text").ok()?;
        let locate_character = |offset: usize| {
            let arguments = (i32::try_from(offset).ok()?, SCREEN_COORDINATES);
            let (x, y, _, _): (i32, i32, i32, i32) = node
                .call_and_deserialize("GetCharacterExtents", &arguments)
                .ok()?;
            Some([x, y])
        };
        Some([
            locate_character(start)?,
            locate_character(start + text.chars().count() - 1)?,
        ])
    }

    /// Returns a node that contains `text`, and the character offset of `text` in it.
    fn find_text(&self, text: &str) -> Option<(Node, usize)> {
        let root_path = "/org/a11y/atspi/accessible/root".try_into().unwrap();
        let mut pending: Vec<Node> = vec![("org.a11y.atspi.Registry".into(), root_path)];
        while let Some((name, path)) = pending.pop() {
            let text_proxy = Proxy::new(&self.bus, &name, &path, "org.a11y.atspi.Text").ok()?;
            let content: String = text_proxy
                .call_and_deserialize("GetText", &(0, -1))
                .unwrap_or_default();
            if let Some(index) = content.find(text) {
                return Some(((name, path), content[..index].chars().count()));
            }
            let accessible =
                Proxy::new(&self.bus, &name, &path, "org.a11y.atspi.Accessible").ok()?;
            let child_count: i32 = accessible.get_property("ChildCount").unwrap_or_default();
            for index in 0..child_count {
                if let Ok((child,)) =
                    accessible.call_and_deserialize::<(Node,)>("GetChildAtIndex", &index)
                {
                    pending.push(child);
                }
            }
        }
        None
    }
}
