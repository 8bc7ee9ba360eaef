//! Runs the released Claude Code in its own terminal, against the mock API.

use std::{fs, ops::Deref, path::PathBuf, process::Command};

use serde_json::{Value, json};

use super::{
    console::Console,
    files::get_xtask_path,
    home::Home,
    mock_api::{MockApi, build_tool_call},
};

const API_KEY: &str = "dummy-key-for-the-mock-api-only";

pub struct ClaudeClient<'a> {
    pub api: MockApi,
    /// The value of `--permission-mode`. The mock cannot serve the checks of auto mode, which is
    /// the client's default.
    pub permission_mode: &'static str,
    pub console: Console<'a>,
}

impl<'a> ClaudeClient<'a> {
    /// Writes a `.claude.json` in which onboarding is complete and the project is trusted.
    pub fn new(home: &'a Home) -> Self {
        let state = json!({
            "hasCompletedOnboarding": true,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [&API_KEY[API_KEY.len() - 20..]], "rejected": []},
            "projects": {home.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}},
        });
        fs::write(home.path.join(".claude.json"), state.to_string()).unwrap();
        Self {
            api: MockApi::default(),
            permission_mode: "default",
            console: Console::new(home),
        }
    }

    /// Adds the server `tickets`, from `src/bin/mcp-server.rs`.
    pub fn add_mcp_server(&self) {
        let path = self.home.path.join(".claude.json");
        let mut state: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        state["mcpServers"] =
            json!({"tickets": {"command": get_xtask_path("SAYSO_TEST_MCP_SERVER"), "args": []}});
        fs::write(path, state.to_string()).unwrap();
    }

    /// Builds the `ToolSearch` call that loads the deferred tool `name`.
    pub fn build_tool_search_call(name: &str) -> Value {
        build_tool_call(
            "ToolSearch",
            &json!({"query": format!("select:{name}"), "max_results": 1}),
        )
    }

    /// Builds a command for `editor.mjs`, which runs the client through the Agent SDK.
    pub fn build_editor_command(&self, prompt: &str) -> Command {
        let mut editor = self.build_command(get_xtask_path("SAYSO_TEST_NODE"));
        editor
            .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/editor.mjs"))
            .arg(get_xtask_path("SAYSO_TEST_SDK"))
            .arg(Self::get_program_path())
            .arg(prompt);
        editor
    }

    /// Returns the path of the pinned client. `PATH` is never searched.
    pub fn get_program_path() -> PathBuf {
        get_xtask_path("SAYSO_TEST_CLIENT")
    }

    pub fn is_older_version() -> bool {
        ["2.1.158", "2.1.248"]
            .iter()
            .any(|version| Self::get_program_path().to_str().unwrap().contains(version))
    }

    /// Builds a command whose environment directs a client to the mock API.
    pub fn build_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = self.console.build_command(program);
        command.env("ANTHROPIC_BASE_URL", self.api.get_url()).envs([
            ("ANTHROPIC_API_KEY", API_KEY),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("DISABLE_AUTOUPDATER", "1"),
        ]);
        command
    }

    /// Starts the client with `prompt`, which the mock model answers with `replies`.
    pub fn start(&mut self, prompt: &str, replies: &[Value]) {
        self.start_with_wrapper(|tmux| tmux, prompt, replies);
    }

    /// Like [`Self::start`], but `wrap_command` can wrap the tmux command, for example in `ssh`.
    pub fn start_with_wrapper(
        &mut self,
        wrap_command: impl FnOnce(Command) -> Command,
        prompt: &str,
        replies: &[Value],
    ) {
        self.api.script_replies(prompt, replies);
        let tmux = self.build_command("tmux");
        let program = Self::get_program_path();
        self.console.open(
            tmux,
            wrap_command,
            &[
                program.to_str().unwrap(),
                "--permission-mode",
                self.permission_mode,
                prompt,
            ],
        );
    }

    /// Waits for the permission dialog and presses `key`, a tmux key name, until it closes.
    #[track_caller]
    pub fn answer_dialog(&self, key: &str) {
        const DIALOG_TEXT: &str = "Do you want to";
        self.wait_for_text(DIALOG_TEXT);
        self.press_until(key, || !self.capture_screen().contains(DIALOG_TEXT));
    }
}

impl<'a> Deref for ClaudeClient<'a> {
    type Target = Console<'a>;

    fn deref(&self) -> &Console<'a> {
        &self.console
    }
}
