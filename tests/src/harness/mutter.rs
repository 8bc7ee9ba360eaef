//! A private Wayland desktop on GNOME's compositor.

use std::{fs, iter, path::PathBuf, thread, time::Duration};

use zbus::OwnedObjectPath;

use super::{
    bus::Proxy,
    desktop::Desktop,
    input_codes::{LEFT_BUTTON, RETURN_KEY},
    process::Process,
    wait::wait_for,
};

const REMOTE_DESKTOP_BUS_NAME: &str = "org.gnome.Mutter.RemoteDesktop";

/// Headless Mutter, which receives input through its remote desktop interface.
pub struct Mutter {
    input_session: Proxy<'static>,
    _compositor: Process,
    pub desktop: Desktop,
}

impl Mutter {
    pub fn start() -> Self {
        let mut desktop = Desktop::start_headless();
        // Mutter passes XWayland's display and authority file only to the program that it starts.
        let environment_file = PathBuf::from(&desktop.env["XDG_RUNTIME_DIR"]).join("displays");
        let script = r#"printf '%s\n' "$DISPLAY" "$XAUTHORITY" "$WAYLAND_DISPLAY" > "$0"; exec tail -f /dev/null"#;
        let arguments = [
            "--headless",
            "--wayland",
            "--virtual-monitor",
            "1280x800",
            "--",
            "sh",
            "-c",
            script,
            environment_file.to_str().unwrap(),
        ];
        // Mutter creates /tmp/.X11-unix if it is missing, then rejects it unless it is
        // world-writable.
        let compositor = desktop.spawn_program(
            "sh",
            &[
                &["-c", r#"umask 0 && exec mutter "$@""#, "sh"],
                &arguments[..],
            ]
            .concat(),
        );
        let values = wait_for("mutter", || {
            fs::read_to_string(&environment_file)
                .ok()
                .filter(|values| values.matches('\n').count() == 3)
        });
        desktop.home.env.extend(
            ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY"]
                .into_iter()
                .zip(values.lines().map(Into::into)),
        );

        desktop.wait_for_service(REMOTE_DESKTOP_BUS_NAME);
        let remote_desktop = Proxy::new(
            &desktop.bus,
            REMOTE_DESKTOP_BUS_NAME,
            "/org/gnome/Mutter/RemoteDesktop",
            REMOTE_DESKTOP_BUS_NAME,
        )
        .unwrap();
        let session_path: OwnedObjectPath = remote_desktop
            .call_and_deserialize("CreateSession", &())
            .unwrap();
        let input_session = Proxy::new(
            &desktop.bus,
            REMOTE_DESKTOP_BUS_NAME,
            &session_path,
            &format!("{REMOTE_DESKTOP_BUS_NAME}.Session"),
        )
        .unwrap();
        input_session.call_method("Start", &()).unwrap();
        let mutter = Self {
            input_session,
            _compositor: compositor,
            desktop,
        };
        // The seat gains each input device on its first use.
        mutter.click_at([0, 799]);
        mutter.press_key(RETURN_KEY);
        mutter
    }

    pub fn click_at(&self, [x, y]: [i32; 2]) {
        const STEP_COUNT: i32 = 30;
        const STEP_PX: i32 = 15;
        const REPORT_INTERVAL: Duration = Duration::from_millis(16);
        // Without a screen cast the pointer moves only relatively, so it goes to the corner first.
        // It then approaches in steps at a mouse's report rate, since Mutter merges the motions within one frame and
        // a card ignores a pointer that has not moved over it.
        let start = (f64::from(x - STEP_COUNT * STEP_PX), f64::from(y));
        let steps = iter::repeat_n((f64::from(STEP_PX), 0.0), STEP_COUNT as usize);
        for offset in [(-5000.0, -5000.0), start].into_iter().chain(steps) {
            self.input_session
                .call_method("NotifyPointerMotionRelative", &offset)
                .unwrap();
            thread::sleep(REPORT_INTERVAL);
        }
        for is_pressed in [true, false] {
            self.input_session
                .call_method("NotifyPointerButton", &(LEFT_BUTTON, is_pressed))
                .unwrap();
        }
    }

    /// Presses and releases the key with the Linux input event code `key_code`.
    pub fn press_key(&self, key_code: u32) {
        for is_pressed in [true, false] {
            self.input_session
                .call_method("NotifyKeyboardKeycode", &(key_code, is_pressed))
                .unwrap();
        }
    }
}
