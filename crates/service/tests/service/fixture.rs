//! A running service with a fake desktop, and a client in place of the forwarder.

use std::{
    env, fs,
    path::PathBuf,
    process,
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

use sayso_common::AppDirectories;
use sayso_desktop::fakes::FakeDesktop;
use sayso_ipc::{
    Client, ClientMessage, EventMessage, ForwarderContext, RepositoryInfo, ServerMessage,
};
use sayso_service::{
    CardView, Command, CommandError, CommandOutput, CommandResult, Decision, DecisionError,
    RequestDisplayMode, RequestId, Service, UiUpdate,
};
use serde_json::{Value, json, value::to_raw_value};
use tokio::runtime;

const CHILD_VARIABLE: &str = "SAYSO_TEST_CHILD";
/// Shorter than the 45 s after which Linux breaks a lease.
const WAIT_TIMEOUT: Duration = Duration::from_secs(20);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Runs the current test again in a child process with a temporary home directory and no other environment. The child
/// calls `test`. The service takes its paths from the environment.
pub fn run_isolated(test: impl FnOnce()) {
    if env::var_os(CHILD_VARIABLE).is_some() {
        fs::create_dir(get_project_directory()).unwrap();
        return test();
    }
    let home = tempfile::tempdir().unwrap();
    let home_directory = home.path().canonicalize().unwrap();
    let output = process::Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap(), "--nocapture"])
        .env_clear()
        .env(CHILD_VARIABLE, "1")
        .env("HOME", &home_directory)
        .env("SAYSO_SOCKET", home_directory.join("run/app.sock"))
        .env("SAYSO_LOG", "debug")
        .current_dir(&home_directory)
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && stdout.contains("1 passed"),
        "{stdout}{stderr}"
    );
}

pub fn get_directories() -> AppDirectories {
    AppDirectories::from_environment().unwrap()
}

pub fn get_project_directory() -> PathBuf {
    get_directories().home.join("shop")
}

pub fn get_log_path() -> PathBuf {
    get_directories().data.join("logs/sayso_rCURRENT.log")
}

#[track_caller]
pub fn wait_for<T>(description: &str, mut find_value: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + WAIT_TIMEOUT;
    loop {
        if let Some(value) = find_value() {
            return value;
        }
        assert!(
            Instant::now() < deadline,
            "timed out waiting for {description}"
        );
        thread::sleep(POLL_INTERVAL);
    }
}

#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    wait_for(description, || condition().then_some(()));
}

#[track_caller]
pub fn get_rejection(result: CommandResult) -> DecisionError {
    match result {
        Err(CommandError::Rejected(error)) => error,
        result => panic!("expected a rejection, got {result:?}"),
    }
}

pub struct ServiceFixture {
    pub desktop: FakeDesktop,
    service: Service,
    displayed_card: Arc<Mutex<Option<CardView>>>,
}

impl ServiceFixture {
    pub fn start(display_mode: RequestDisplayMode) -> Self {
        sayso_service::logging::start_logger(&get_directories()).unwrap();
        let desktop = FakeDesktop::default();
        let displayed_card = Arc::<Mutex<_>>::default();
        let on_update = {
            let displayed_card = displayed_card.clone();
            move |update| {
                if let UiUpdate::Popup(view) = update {
                    *displayed_card.lock().unwrap() = view.card;
                }
            }
        };
        let service = Service::start(Arc::new(desktop.clone()), display_mode, on_update).unwrap();
        Self {
            desktop,
            service,
            displayed_card,
        }
    }

    pub fn execute_command(&self, command: Command) -> CommandResult {
        let runtime = runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap();
        let result = self.service.execute_command(command);
        runtime
            .block_on(async { tokio::time::timeout(WAIT_TIMEOUT, result).await })
            .expect("the command timed out")
    }

    pub fn get_status(&self) -> Value {
        match self.execute_command(Command::GetStatus) {
            Ok(CommandOutput::Status(status)) => status,
            result => panic!("expected the status, got {result:?}"),
        }
    }

    pub fn count_pending_requests(&self) -> usize {
        self.get_status()["waiting"].as_array().unwrap().len()
    }

    /// Waits for a card whose JSON contains `text`.
    #[track_caller]
    pub fn wait_for_card(&self, text: &str) -> CardView {
        wait_for(&format!("a card with {text:?}"), || {
            let card = self.displayed_card.lock().unwrap().clone()?;
            json!(card).to_string().contains(text).then_some(card)
        })
    }

    /// Renders the card, and repeats the answer until the click guard has ended.
    pub fn answer_card(&self, request_id: RequestId, decision: Decision) -> CommandResult {
        self.execute_command(Command::MarkCardRendered(request_id))
            .unwrap();
        wait_for("the end of the click guard", || {
            match self.execute_command(Command::AnswerCard(request_id, Some(decision.clone()))) {
                Err(CommandError::Rejected(DecisionError::TooEarly)) => None,
                result => Some(result),
            }
        })
    }
}

pub struct Forwarder(Client);

impl Forwarder {
    /// Sends `payload` as an event of `session_key`. The test's process acts as the agent.
    pub fn send_event(session_key: &str, mut payload: Value) -> Self {
        let project_directory = get_project_directory().to_str().unwrap().to_owned();
        payload["session_id"] = session_key.into();
        payload["cwd"] = project_directory.clone().into();
        let context = ForwarderContext {
            started_at: sayso_ipc::get_uptime(),
            repository: RepositoryInfo {
                project: project_directory.clone(),
                worktree_root: project_directory,
                branch: None,
            },
            home_directory: get_directories().home.to_str().unwrap().into(),
            variables: [("CLAUDE_PID".into(), process::id().to_string())].into(),
            process_id: Some(process::id()),
            ..ForwarderContext::default()
        };
        let message = ClientMessage::Event(EventMessage {
            context,
            is_waiting: payload["hook_event_name"] == "PermissionRequest",
            payload: to_raw_value(&payload).unwrap(),
        });
        let mut client = Client::connect(&sayso_ipc::get_socket_path().unwrap()).unwrap();
        client.send(&message).unwrap();
        Self(client)
    }

    pub fn request_permission(session_key: &str, tool_name: &str, tool_input: Value) -> Self {
        let payload = json!({
            "hook_event_name": "PermissionRequest",
            "tool_name": tool_name,
            "tool_input": tool_input,
        });
        Self::send_event(session_key, payload)
    }

    pub fn request_command(session_key: &str, command: &str) -> Self {
        Self::request_permission(session_key, "Bash", json!({"command": command}))
    }

    /// Returns once the service has queued the event.
    pub fn finish_turn(session_key: &str, message: &str) {
        let payload = json!({"hook_event_name": "Stop", "last_assistant_message": message});
        assert_eq!(
            Self::send_event(session_key, payload).wait_for_behavior(),
            None
        );
    }

    /// Returns `allow` or `deny`, or `None` if the connection closes without a decision.
    pub fn wait_for_behavior(mut self) -> Option<String> {
        wait_for("the end of the request", || {
            match self.0.receive_message().unwrap() {
                None => Some(None),
                Some(ServerMessage::Output(output)) => {
                    let output: Value = serde_json::from_str(output.get()).unwrap();
                    let behavior = &output["hookSpecificOutput"]["decision"]["behavior"];
                    Some(Some(behavior.as_str().unwrap().into()))
                }
                Some(_) => None,
            }
        })
    }
}
