//! A private Wayland desktop on sway.

use std::{fs, os::unix::net::UnixStream, path::PathBuf};

use wayland_client::{
    Connection, Dispatch, Proxy, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{wl_pointer::ButtonState, wl_registry::WlRegistry},
};
use wayland_protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1,
    zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1,
};

use super::{
    desktop::Desktop,
    input_codes::LEFT_BUTTON,
    process::Process,
    wait::{wait_for, wait_until},
};

/// Headless sway with mako. Its seat has a pointer and a keyboard only while this value keeps the
/// virtual devices open.
pub struct Sway {
    pointer: ZwlrVirtualPointerV1,
    connection: Connection,
    _services: [Process; 3],
    pub desktop: Desktop,
}

struct NoopDispatcher;

impl Sway {
    /// Starts sway with a logical screen size of 1280 by 800 at the given `scale`.
    pub fn start(scale: u32) -> Self {
        let mut desktop = Desktop::start_headless();
        let runtime_directory = PathBuf::from(&desktop.env["XDG_RUNTIME_DIR"]);
        let config_path = desktop.path.join("sway");
        let output_config = format!(
            "output * resolution {}x{} scale {scale}",
            1280 * scale,
            800 * scale
        );
        fs::write(
            &config_path,
            format!(
                "{output_config}\nxwayland disable\nfocus_follows_mouse no\ndefault_border none\n"
            ),
        )
        .unwrap();
        desktop.home.env.extend([
            ("SWAYSOCK", runtime_directory.join("sway").into()),
            ("WLR_BACKENDS", "headless".into()),
            ("WLR_RENDERER", "pixman".into()),
            ("WLR_LIBINPUT_NO_DEVICES", "1".into()),
        ]);
        // Sway refuses to run as root, so it runs in a user namespace as uid 1000.
        let compositor = desktop.spawn_program(
            "unshare",
            &[
                "--map-user=1000",
                "--map-group=1000",
                "sway",
                "-c",
                config_path.to_str().unwrap(),
            ],
        );
        let socket = wait_for("sway", || {
            UnixStream::connect(runtime_directory.join("wayland-1")).ok()
        });
        desktop
            .home
            .env
            .insert("WAYLAND_DISPLAY", "wayland-1".into());

        let connection = Connection::from_socket(socket).unwrap();
        let (globals, queue) = registry_queue_init::<NoopDispatcher>(&connection).unwrap();
        let pointer_manager: ZwlrVirtualPointerManagerV1 =
            globals.bind(&queue.handle(), 1..=1, ()).unwrap();
        let pointer = pointer_manager.create_virtual_pointer(None, &queue.handle(), ());
        queue.flush().unwrap();
        desktop
            .bus
            .release_name("org.freedesktop.Notifications")
            .unwrap();
        let services = [
            desktop.spawn_program("wtype", &["-s", "3600000"]),
            desktop.spawn_program("mako", &["--anchor", "bottom-left"]),
            compositor,
        ];
        desktop.wait_for_service("org.freedesktop.Notifications");
        wait_until("the seat", || {
            desktop
                .run("swaymsg", &["-t", "get_seats"])
                .contains(r#""capabilities": 3"#)
        });
        Self {
            pointer,
            connection,
            _services: services,
            desktop,
        }
    }

    pub fn click_at(&self, [x, y]: [i32; 2]) {
        // Two steps, since a card ignores a pointer that has not moved since the control came under it.
        for step_x in [x - 40, x] {
            self.pointer
                .motion_absolute(0, step_x.cast_unsigned(), y.cast_unsigned(), 1280, 800);
            self.pointer.frame();
            self.connection.roundtrip().unwrap();
        }
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.pointer.button(0, LEFT_BUTTON.cast_unsigned(), state);
            self.pointer.frame();
        }
        self.connection.roundtrip().unwrap();
    }
}

delegate_noop!(NoopDispatcher: ZwlrVirtualPointerManagerV1);
delegate_noop!(NoopDispatcher: ZwlrVirtualPointerV1);

impl Dispatch<WlRegistry, GlobalListContents> for NoopDispatcher {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: <WlRegistry as Proxy>::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
