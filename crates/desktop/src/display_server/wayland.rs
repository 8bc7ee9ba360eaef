//! Queries the Wayland compositor's global interfaces.

use wayland_client::{
    Connection, Dispatch, QueueHandle,
    globals::{GlobalListContents, registry_queue_init},
    protocol::wl_registry::{Event, WlRegistry},
};

struct RegistryListener;

/// Whether a compositor is running and offers `interface`. This starts no thread, so it is safe
/// to change environment variables afterwards.
pub fn has_compositor_interface(interface: &str) -> bool {
    let Ok(connection) = Connection::connect_to_env() else {
        return false;
    };
    let Ok((globals, _)) = registry_queue_init::<RegistryListener>(&connection) else {
        return false;
    };
    globals
        .contents()
        .with_list(|list| list.iter().any(|global| global.interface == interface))
}

impl Dispatch<WlRegistry, GlobalListContents> for RegistryListener {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
