use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use super::*;

/// A private `dbus-daemon`, killed on drop.
struct TestBus {
    daemon: Child,
    address: String,
    _directory: tempfile::TempDir,
}

impl TestBus {
    fn start() -> Self {
        let directory = tempfile::tempdir().unwrap();
        let mut daemon = Command::new("dbus-daemon")
            .env_clear()
            .env("PATH", env::var_os("PATH").unwrap())
            .env("HOME", directory.path())
            .args(["--session", "--nofork", "--print-address"])
            .arg(format!("--address=unix:dir={}", directory.path().display()))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("dbus-daemon must be installed");
        let mut lines = BufReader::new(daemon.stdout.take().unwrap()).lines();
        let address = lines.next().unwrap().unwrap();
        Self {
            daemon,
            address,
            _directory: directory,
        }
    }

    fn connect_client(&self) -> BusClient {
        let builder = Builder::address(self.address.as_str());
        BusClient::connect(builder, &SESSION_MATCH_RULES, Arc::new(|| {})).unwrap()
    }

    /// Returns a connection that owns `bus_name` and replies to no call by itself.
    fn start_hung_service(&self, bus_name: &str) -> Connection {
        let connection = block_on(Builder::address(self.address.as_str()).build()).unwrap();
        let daemon = Some("org.freedesktop.DBus");
        let arguments = (bus_name, 0_u32);
        block_on(connection.call_method(
            daemon,
            "/org/freedesktop/DBus",
            daemon,
            "RequestName",
            &arguments,
        ))
        .unwrap();
        connection
    }
}

impl Drop for TestBus {
    fn drop(&mut self) {
        let _ = self.daemon.kill();
        let _ = self.daemon.wait();
    }
}

#[test]
fn hung_notification_server_does_not_block_query() {
    let bus = TestBus::start();
    let _server = bus.start_hung_service(NOTIFICATION_SERVER.bus_name);
    let reply = bus.connect_client().call_method::<bool>(
        NOTIFICATION_SERVER,
        NOTIFICATION_SERVER.bus_name,
        "GetCapabilities",
        &(),
    );
    assert!(reply.unwrap_err().is::<TimeoutError>());
}

#[test]
fn hung_screensaver_keeps_last_lock_state() {
    let bus = TestBus::start();
    let screensaver = bus.start_hung_service("org.freedesktop.ScreenSaver");
    let client = bus.connect_client();
    let mut messages = MessageStream::from(&screensaver);
    thread::scope(|scope| {
        scope.spawn(|| {
            block_on(async {
                let call = messages.find(|message| matches!(message, Ok(message) if message.message_type() == Type::MethodCall));
                let call = call.await.unwrap().unwrap();
                screensaver.reply(&call.header(), &true).await.unwrap();
            });
        });
        assert_eq!(client.is_screensaver_active(), Some(true));
    });
    // Only the first call gets a reply.
    assert_eq!(client.is_screensaver_active(), Some(true));
    assert_eq!(bus.connect_client().is_screensaver_active(), None);
}
