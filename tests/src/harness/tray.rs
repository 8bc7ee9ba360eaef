//! Reads and clicks the tray icon and its menu over D-Bus.

use std::collections::HashMap;

use zbus::{OwnedObjectPath, OwnedVariant, Variant};

use super::{
    bus::{Connection, Proxy},
    wait::wait_for,
};

pub(super) const WATCHER_BUS_NAME: &str = "org.kde.StatusNotifierWatcher";

type MenuLayout = (i32, HashMap<String, OwnedVariant>, Vec<OwnedVariant>);
type Pixmaps = Vec<(i32, i32, Vec<u8>)>;

#[derive(Clone, Debug)]
pub struct MenuItem {
    id: i32,
    pub label: String,
    pub is_checked: bool,
}

/// A StatusNotifierItem client for the app's tray icon.
pub struct Tray<'a> {
    icon: Proxy<'a>,
    menu: Proxy<'a>,
}

impl Tray<'_> {
    pub(super) fn wait_for_registration(bus: &Connection) -> Self {
        let watcher = Proxy::new(
            bus,
            WATCHER_BUS_NAME,
            "/StatusNotifierWatcher",
            WATCHER_BUS_NAME,
        )
        .unwrap();
        wait_for("the tray icon", || {
            let item = watcher
                .get_property::<Vec<String>>("RegisteredStatusNotifierItems")
                .ok()?
                .pop()?;
            let (name, path) = item
                .find('/')
                .map_or((&*item, "/StatusNotifierItem"), |slash_index| {
                    item.split_at(slash_index)
                });
            let icon = Proxy::new(bus, name, path, "org.kde.StatusNotifierItem").ok()?;
            let menu = Proxy::new(
                bus,
                name,
                &icon.get_property::<OwnedObjectPath>("Menu").ok()?,
                "com.canonical.dbusmenu",
            )
            .ok()?;
            Some(Self { icon, menu })
        })
    }

    pub fn get_tooltip(&self) -> String {
        let (_, _, title, text): (String, Pixmaps, String, String) =
            self.icon.get_property("ToolTip").unwrap();
        title + &text
    }

    pub fn click_icon(&self) {
        self.icon.call_method("Activate", &(0, 0)).unwrap();
    }

    pub fn get_icon_pixels(&self) -> Vec<u8> {
        self.icon
            .get_property::<Pixmaps>("IconPixmap")
            .unwrap()
            .remove(0)
            .2
    }

    /// Lists all menu items. The label of an item in a submenu is "submenu/item".
    pub fn list_items(&self) -> Vec<MenuItem> {
        let (_, (_, _, children)): (u32, MenuLayout) = self
            .menu
            .call_and_deserialize("GetLayout", &(0, -1, Vec::<&str>::new()))
            .unwrap();
        flatten_menu(children, "")
    }

    #[track_caller]
    pub fn wait_for_item(&self, label: &str, is_checked: bool) -> MenuItem {
        wait_for(label, || {
            self.list_items()
                .into_iter()
                .find(|item| item.label == label && item.is_checked == is_checked)
        })
    }

    /// Waits for the item `label` to be in the state `is_checked`, and clicks it.
    #[track_caller]
    pub fn click_item(&self, label: &str, is_checked: bool) {
        // The click fails if the menu was rebuilt after it was read, so it is retried.
        wait_for(label, || {
            self.menu
                .call_method(
                    "Event",
                    &(
                        self.wait_for_item(label, is_checked).id,
                        "clicked",
                        Variant::from(""),
                        0_u32,
                    ),
                )
                .ok()
        });
    }
}

fn flatten_menu(children: Vec<OwnedVariant>, prefix: &str) -> Vec<MenuItem> {
    let mut items = Vec::new();
    for child in children {
        let (id, properties, submenu): MenuLayout = child.try_into().unwrap();
        let Some(label) = properties.get("label") else {
            continue;
        };
        let label = format!("{prefix}{}", <&str>::try_from(label).unwrap());
        items.extend(flatten_menu(submenu, &format!("{label}/")));
        let is_checked = properties
            .get("toggle-state")
            .is_some_and(|state| i32::try_from(state) == Ok(1));
        items.push(MenuItem {
            id,
            label,
            is_checked,
        });
    }
    items
}
