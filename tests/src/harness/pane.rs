//! A fake agent process in a real terminal.

use std::{fs, path::PathBuf};

use serde_json::json;

use super::{
    desktop::Desktop,
    process::Process,
    wait::{wait_for, wait_until},
};

/// A fake agent. Its hooks receive its environment and process id, as a real client's hooks do.
pub struct AgentPane<'a> {
    desktop: &'a Desktop,
    pub name: &'static str,
    pid_file: PathBuf,
}

impl<'a> AgentPane<'a> {
    /// `name` is also used as the session id.
    pub fn new(desktop: &'a Desktop, name: &'static str) -> Self {
        Self {
            desktop,
            name,
            pid_file: desktop.root.path().join(format!("pane-{name}")),
        }
    }

    /// Returns the command for the terminal to run. It writes its process id and its input to
    /// files.
    pub fn get_command_line(&self) -> [&str; 4] {
        [
            "sh",
            "-c",
            r#"echo $$ > "$0"; cat > "$0.typed""#,
            self.pid_file.to_str().unwrap(),
        ]
    }

    #[track_caller]
    pub fn wait_for_pid(&self) -> i32 {
        wait_for(self.name, || {
            fs::read_to_string(&self.pid_file).ok()?.trim().parse().ok()
        })
    }

    #[track_caller]
    pub fn send_event(&self, name: &str) -> Process {
        let environment =
            fs::read_to_string(format!("/proc/{}/environ", self.wait_for_pid())).unwrap();
        let mut forwarder = self.desktop.build_forwarder_command();
        forwarder
            .envs(
                environment
                    .split('\0')
                    .filter_map(|pair| pair.split_once('=')),
            )
            .env("CLAUDE_PID", self.wait_for_pid().to_string());
        self.desktop.send_event_with_command(
            &mut forwarder,
            name,
            &json!({"session_id": self.name, "last_assistant_message": self.name}),
        )
    }

    /// Presses Return until this pane receives it, which proves that it has the keyboard focus.
    #[track_caller]
    pub fn wait_for_keyboard_focus(&self) {
        self.wait_for_typed_input(|| {
            self.desktop.run_xdotool(&["key", "Return"]);
        });
    }

    /// Like [`Self::wait_for_keyboard_focus`], but sends the key with `press_return`.
    #[track_caller]
    pub fn wait_for_typed_input(&self, press_return: impl Fn()) {
        let count_typed_bytes = || {
            fs::read(self.pid_file.with_extension("typed"))
                .unwrap_or_default()
                .len()
        };
        let initial_byte_count = count_typed_bytes();
        wait_until(self.name, || {
            press_return();
            count_typed_bytes() > initial_byte_count
        });
    }
}
