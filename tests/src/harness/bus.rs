//! Blocking wrappers for zbus's async API.
//!
//! Between calls to `block_on`, zbus drives each connection on a helper thread, so the mock servers answer while a
//! test thread sleeps or blocks. A mock server's methods must use the async API: a nested `block_on` panics.

use zbus::{
    DynamicType, Message, Result, Type, block_on,
    connection::Builder,
    export::serde::{Serialize, de::DeserializeOwned},
    fdo::DBusProxy,
    names::BusName,
    object_server::Interface,
    proxy::CacheProperties,
    wire::DynamicDeserialize,
};

/// A blocking connection to a private message bus.
#[derive(Clone)]
pub struct Connection(zbus::Connection);

impl Connection {
    pub(super) fn connect_to(address: &str) -> Result<Self> {
        block_on(Builder::address(address).build()).map(Self)
    }

    pub fn request_name(&self, name: &str) -> Result<()> {
        block_on(self.0.request_name(name))
    }

    /// Returns whether this connection owned `name`.
    pub fn release_name(&self, name: &str) -> Result<bool> {
        block_on(self.0.release_name(name))
    }

    pub(super) fn has_name_owner(&self, name: &str) -> Result<bool> {
        let name = BusName::try_from(name)?;
        block_on(async {
            let daemon = DBusProxy::new(&self.0).await?;
            Ok(daemon.name_has_owner(name).await?)
        })
    }

    /// Broadcasts the signal if `destination` is `None`.
    pub fn emit_signal(
        &self,
        destination: Option<&str>,
        path: &str,
        interface: &str,
        signal: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Result<()> {
        block_on(
            self.0
                .emit_signal(destination, path, interface, signal, body),
        )
    }

    /// Connects to the AT-SPI bus that this session bus advertises.
    pub(super) fn connect_accessibility_bus(&self) -> Result<Self> {
        let launcher = Proxy::new(self, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus")?;
        let address: String = launcher.call_and_deserialize("GetAddress", &())?;
        Self::connect_to(&address)
    }

    pub(super) fn serve_interface(&self, path: &str, interface: impl Interface) -> Result<()> {
        block_on(self.0.object_server().at(path, interface))?;
        Ok(())
    }

    pub(super) fn remove_interface<I: Interface>(&self, path: &str) -> Result<()> {
        block_on(self.0.object_server().remove::<I, _>(path))?;
        Ok(())
    }
}

/// A blocking client for one interface of a remote object. It caches no properties.
pub(super) struct Proxy<'a>(zbus::Proxy<'a>);

impl Proxy<'_> {
    pub(super) fn new(bus: &Connection, name: &str, path: &str, interface: &str) -> Result<Self> {
        let builder = zbus::proxy::Builder::new(&bus.0)
            .destination(name.to_owned())
            .path(path.to_owned())
            .interface(interface.to_owned())
            .cache_properties(CacheProperties::No);
        block_on(builder.build()).map(Self)
    }

    pub(super) fn get_property<T: DeserializeOwned + Type>(&self, name: &str) -> Result<T> {
        block_on(self.0.get_property(name))
    }

    /// Returns the deserialized body of the reply.
    pub(super) fn call_and_deserialize<T: for<'de> DynamicDeserialize<'de>>(
        &self,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<T> {
        block_on(self.0.call(method, arguments))
    }

    /// Returns the reply message.
    pub(super) fn call_method(
        &self,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Message> {
        block_on(self.0.call_method(method, arguments))
    }
}
