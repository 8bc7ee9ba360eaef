use zbus::{Connection, Proxy};

use crate::dbus::{SERVICE_TIMEOUT, call_with_timeout};

const WATCHER_BUS_NAME: &str = "org.kde.StatusNotifierWatcher";

pub fn is_available() -> bool {
    call_with_timeout(SERVICE_TIMEOUT, is_host_registered()).unwrap_or(false)
}

async fn is_host_registered() -> zbus::Result<bool> {
    let bus = Connection::session().await?;
    let watcher = Proxy::new(
        &bus,
        WATCHER_BUS_NAME,
        "/StatusNotifierWatcher",
        WATCHER_BUS_NAME,
    )
    .await?;
    watcher.get_property("IsStatusNotifierHostRegistered").await
}
