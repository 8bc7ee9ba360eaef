//! Runs the released Codex in its own terminal, against the mock API.

use std::{env, process::Command};

use serde_json::{Value, json};

use super::{
    console::Console,
    files::write_file,
    home::Home,
    mock_api::{MockApi, build_tool_call},
    wait::wait_until,
};

pub struct CodexClient<'a> {
    pub api: MockApi,
    pub console: Console<'a>,
}

impl<'a> CodexClient<'a> {
    /// Writes a `config.toml` that trusts the project and requires approval for every write.
    pub fn new(home: &'a Home) -> Self {
        let api = MockApi::default();
        let config = format!(
            r#"
            model = "mock-model"
            model_provider = "mock"
            approval_policy = "on-request"
            sandbox_mode = "read-only"
            check_for_update_on_startup = false
            analytics.enabled = false
            model_providers.mock = {{ name = "mock", base_url = "{}/v1", wire_api = "responses" }}
            projects."{}".trust_level = "trusted"
            "#,
            api.get_url(),
            home.project.display(),
        );
        write_file(&home.path.join(".codex/config.toml"), config);
        Self {
            api,
            console: Console::new(home),
        }
    }

    /// Returns the path of the pinned client. `PATH` is never searched.
    pub fn get_program_path() -> String {
        env::var("SAYSO_TEST_CODEX")
            .expect("SAYSO_TEST_CODEX is not set: run the tests with `cargo xtask test --full`")
    }

    /// Builds the tool call that runs `command` outside the sandbox.
    pub fn build_exec_call(command: &str) -> Value {
        build_tool_call(
            "exec_command",
            &json!({"cmd": command, "sandbox_permissions": "require_escalated", "justification": "May I?"}),
        )
    }

    /// Starts Codex with `args` and waits for its prompt to trust new hooks.
    pub fn start(&mut self, args: &[&str]) {
        self.console.open(
            self.console.build_command("tmux"),
            |tmux| tmux,
            &[&["env", &Self::get_program_path()], args].concat(),
        );
        self.console.wait_for_text("Trust all and continue");
    }

    pub fn trust_hooks(&self) {
        self.console.press_until("Down", || {
            self.console.capture_screen().contains("› 2. Trust all")
        });
        self.console.press_until("Enter", || {
            self.console.capture_screen().contains("Ask Codex")
        });
    }

    pub fn submit_prompt(&self, prompt: &str, replies: &[Value]) {
        self.api.script_replies(prompt, replies);
        self.console.run_tmux(&["send-keys", "-l", prompt]);
        wait_until(prompt, || self.console.capture_screen().contains(prompt));
        self.console
            .press_until("Enter", || self.api.has_received_text(prompt));
    }

    /// Builds a non-interactive `codex exec` command for `prompt`.
    pub fn build_exec_command(&self, prompt: &str, replies: &[Value]) -> Command {
        self.api.script_replies(prompt, replies);
        let mut command = self.console.build_command(Self::get_program_path());
        command.args(["exec", prompt]);
        command
    }
}
