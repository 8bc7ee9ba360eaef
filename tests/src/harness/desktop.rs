//! A private X11 desktop with its own session bus.

use std::{
    fs::{self, DirBuilder},
    io::{BufRead, BufReader},
    ops::Deref,
    os::{
        linux::net::SocketAddrExt,
        unix::{
            fs::DirBuilderExt,
            net::{SocketAddr, UnixStream},
        },
    },
    process::{Command, Stdio},
};

use x11rb::rust_connection::{DefaultStream, RustConnection};

use super::{
    bus::Connection,
    files::write_file,
    framebuffer::Framebuffer,
    home::Home,
    notifications::NotificationRecorder,
    process::Process,
    tray::{Tray, WATCHER_BUS_NAME},
    wait::{wait_for, wait_until},
};

const PANEL_CONFIG: &str = include_str!("panel.xml");

/// Xvfb, a session bus, xfwm4, a panel with a tray, and a recording notification server.
pub struct Desktop {
    pub notifications: NotificationRecorder,
    pub bus: Connection,
    panel: Option<Process>,
    services: Vec<Process>,
    /// The `dbus-daemon` process.
    pub bus_daemon: Process,
    pub home: Home,
}

impl Deref for Desktop {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Desktop {
    pub fn start() -> Self {
        let mut desktop = Self::start_without_panel();
        desktop.start_panel();
        desktop
    }

    pub fn start_without_panel() -> Self {
        let mut desktop = Self::start_headless();
        // Xvfb listens only on an abstract socket, so it cannot replace a real display's socket in
        // /tmp/.X11-unix.
        let arguments =
            "-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -nolisten unix -noreset".split(' ');
        let mut x_server = Process::spawn(
            desktop
                .build_command("Xvfb")
                .args(arguments)
                .arg("-fbdir")
                .arg(desktop.root.path())
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let display = BufReader::new(x_server.0.stdout.take().unwrap())
            .lines()
            .next()
            .expect("Xvfb did not start")
            .unwrap();
        desktop
            .home
            .env
            .insert("DISPLAY", format!(":{display}").into());

        // xfwm4 exposes focus stealing by a window that is mapped again; other window managers mask
        // it.
        let window_manager = spawn_silenced(
            desktop
                .build_command("xfwm4")
                .args(["--compositor=off", "--sm-client-disable"]),
        );
        wait_until("the window manager", || {
            desktop
                .build_command("xdotool")
                .arg("get_num_desktops")
                .output()
                .unwrap()
                .status
                .success()
        });
        desktop.services.push(window_manager);
        desktop.services.push(x_server);
        desktop
    }

    /// Starts the session bus and the notification server, with no display.
    pub(super) fn start_headless() -> Self {
        let mut home = Home::default();
        let runtime_directory = home.root.path().join("run");
        DirBuilder::new()
            .mode(0o700)
            .create(&runtime_directory)
            .unwrap();
        let address = format!("unix:path={}/bus", runtime_directory.display());
        home.env.extend([
            ("XDG_RUNTIME_DIR", runtime_directory.clone().into()),
            ("DBUS_SESSION_BUS_ADDRESS", address.into()),
            (
                "DBUS_SYSTEM_BUS_ADDRESS",
                format!("unix:path={}/none", runtime_directory.display()).into(),
            ),
            ("GIO_USE_VFS", "local".into()),
            ("GSETTINGS_BACKEND", "memory".into()),
        ]);

        // A nonexistent ALSA card keeps test sounds away from the real speakers.
        fs::write(
            home.path.join(".asoundrc"),
            "pcm.!default { type hw card 99 }",
        )
        .unwrap();

        let (bus_daemon, bus, notifications) = start_bus(&home);
        Self {
            notifications,
            bus,
            panel: None,
            services: Vec::new(),
            bus_daemon,
            home,
        }
    }

    /// Restarts the bus at the same address, with a new notification server.
    pub fn restart_bus(&mut self) {
        self.bus_daemon.0.kill().unwrap();
        self.bus_daemon.0.wait().unwrap();
        (self.bus_daemon, self.bus, self.notifications) = start_bus(&self.home);
    }

    /// Starts a desktop on which notification calls fail. The bus name stays owned, so D-Bus cannot
    /// activate an installed server.
    pub fn start_without_notifications() -> Self {
        let desktop = Self::start_without_panel();
        desktop
            .bus
            .remove_interface::<NotificationRecorder>("/org/freedesktop/Notifications")
            .unwrap();
        desktop
    }

    /// Starts the panel, after killing the current one if there is one.
    pub fn start_panel(&mut self) {
        self.panel = None;
        wait_until("the previous panel to exit", || {
            [WATCHER_BUS_NAME, "org.xfce.Panel"]
                .iter()
                .all(|&name| !self.bus.has_name_owner(name).unwrap())
        });
        let config_directory = self.path.join(".config/xfce4/xfconf/xfce-perchannel-xml");
        write_file(&config_directory.join("xfce4-panel.xml"), PANEL_CONFIG);
        self.panel = Some(self.spawn_program(
            "xfce4-panel",
            &["--disable-wm-check", "--sm-client-disable"],
        ));
        self.wait_for_service(WATCHER_BUS_NAME);
    }

    #[track_caller]
    pub(super) fn wait_for_service(&self, name: &str) {
        wait_until(name, || self.bus.has_name_owner(name).unwrap());
    }

    /// Starts the app with `--background` and waits until `sayso status` reports it as running.
    pub fn start_app(&self) -> Process {
        self.start_app_with_command(&mut self.build_command(Home::get_program_path("sayso-tray")))
    }

    /// Like [`Self::start_app`], but runs `command`.
    pub fn start_app_with_command(&self, command: &mut Command) -> Process {
        let mut app = spawn_silenced(command.arg("--background"));
        wait_until("the app", || {
            assert!(app.is_running(), "the app exited");
            self.get_status()["running"] == true
        });
        app
    }

    pub fn spawn_program(&self, program: &str, args: &[&str]) -> Process {
        spawn_silenced(self.build_command(program).args(args))
    }

    /// Starts a focused terminal that writes its input to the file `typed` in the project.
    pub fn start_editor(&self) -> Process {
        self.start_xterm("editor", &["cat > typed"])
    }

    /// Starts a focused xterm that runs `program`.
    pub fn start_xterm(&self, title: &str, program: &[&str]) -> Process {
        let terminal = self.spawn_program("xterm", &[&["-T", title, "-e"], program].concat());
        self.activate_window(title);
        terminal
    }

    /// Activates the window `title`, retrying because the window manager may still be starting.
    #[track_caller]
    pub fn activate_window(&self, title: &str) {
        wait_until(title, || {
            self.build_command("xdotool")
                .args(["search", "--name", &format!("^{title}$"), "windowactivate"])
                .output()
                .unwrap();
            self.is_window_active(title)
        });
    }

    pub fn is_window_active(&self, title: &str) -> bool {
        let active_title = self
            .build_command("xdotool")
            .args(["getactivewindow", "getwindowname"])
            .output()
            .unwrap()
            .stdout;
        active_title.trim_ascii() == title.as_bytes()
    }

    /// Waits for the window `title` to have the keyboard focus.
    #[track_caller]
    pub fn wait_for_active_window(&self, title: &str) {
        wait_until(title, || self.is_window_active(title));
    }

    pub fn open_framebuffer(&self) -> Framebuffer {
        Framebuffer::open(self.root.path())
    }

    /// Connects to the display's abstract socket, which x11rb does not try by default.
    pub fn connect_x11(&self) -> RustConnection {
        let name = format!(
            "/tmp/.X11-unix/X{}",
            self.env["DISPLAY"]
                .to_str()
                .unwrap()
                .trim_start_matches(':')
        );
        let socket =
            UnixStream::connect_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
        RustConnection::connect_to_stream(DefaultStream::from_unix_stream(socket).unwrap().0, 0)
            .unwrap()
    }

    pub fn find_tray(&self) -> Tray<'_> {
        Tray::wait_for_registration(&self.bus)
    }

    pub fn move_pointer(&self, [x, y]: [i32; 2]) {
        self.run_xdotool(&["mousemove", &x.to_string(), &y.to_string()]);
    }

    /// Replaces the recording notification server with dunst, which draws banners at the top right.
    pub fn start_dunst(&self) -> Process {
        const BUS_NAME: &str = "org.freedesktop.Notifications";
        self.bus.release_name(BUS_NAME).unwrap();
        let dunst = self.spawn_program("dunst", &[]);
        self.wait_for_service(BUS_NAME);
        dunst
    }

    #[track_caller]
    pub fn run_xdotool(&self, args: &[&str]) -> String {
        self.run("xdotool", args).trim().to_owned()
    }
}

fn start_bus(home: &Home) -> (Process, Connection, NotificationRecorder) {
    let address = home.env["DBUS_SESSION_BUS_ADDRESS"].to_str().unwrap();
    let bus_daemon = spawn_silenced(home.build_command("dbus-daemon").args([
        "--session",
        "--nofork",
        "--address",
        address,
    ]));
    let bus = wait_for("the bus", || Connection::connect_to(address).ok());
    let notifications = NotificationRecorder::start(&bus);
    (bus_daemon, bus, notifications)
}

fn spawn_silenced(command: &mut Command) -> Process {
    Process::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()))
}
