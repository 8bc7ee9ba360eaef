//! Monitors a request that was left to another hook, in order to notify the user if the agent asks in its terminal.
//!
//! No event announces that dialog. It is inferred: the call has no result, and the agent runs no process for it.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use sayso_agents::{AgentAdapter, PendingToolCall};
use sayso_core::{RequestContent, RequestKind};
use sayso_desktop::SiblingMonitor;
use sayso_ipc::EventMessage;
use tokio::time::sleep;

use crate::worker_pool::WorkerPool;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How long the agent must run no process before it counts as asking.
const IDLE_TIMEOUT: Duration = Duration::from_secs(2);
/// Replaces `IDLE_TIMEOUT` if an allowed call would not be visible as a process: on another host, or for an MCP tool.
const UNOBSERVABLE_TIMEOUT: Duration = Duration::from_secs(15);
/// Bounds the delay that unrelated processes can cause. An allowed command has its first result within 30 seconds.
const MAX_DELAY: Duration = Duration::from_secs(60);
/// For one read of the transcript and the process table.
const READ_TIMEOUT: Duration = Duration::from_secs(2);

static MONITOR_POOL: LazyLock<WorkerPool> =
    LazyLock::new(|| WorkerPool::new("reading a transcript", 64));

/// The default value observes nothing.
#[derive(Default)]
pub struct RequestMonitor {
    pending_call: Option<Box<dyn PendingToolCall>>,
    sibling_monitor: Option<SiblingMonitor>,
    /// Whether the call, if allowed, either ends at once or runs as a child process of the agent.
    is_observable: bool,
}

enum CallActivity {
    Completed,
    Running,
    Idle,
    Unknown,
}

impl RequestMonitor {
    /// The forwarder that sent `message` must still be running.
    pub async fn start(
        adapter: &'static dyn AgentAdapter,
        message: EventMessage,
        content: Arc<RequestContent>,
    ) -> Self {
        let path_context = &content.path_context;
        let Some(forwarder_id) = message.context.process_id else {
            return Self::default();
        };
        if path_context.is_remote {
            return Self::default();
        }
        let directories = path_context
            .project_roots
            .iter()
            .chain([&path_context.cwd])
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
            .collect();
        let is_observable = matches!(
            content.kind,
            RequestKind::Command { .. } | RequestKind::Patch { .. }
        );
        let create_monitor = move || Self {
            pending_call: adapter.find_pending_call(message.payload.get()),
            sibling_monitor: SiblingMonitor::new(forwarder_id, directories),
            is_observable,
        };
        MONITOR_POOL
            .run_job(READ_TIMEOUT, create_monitor)
            .await
            .unwrap_or_default()
    }

    /// Returns true when the call has a result, or false when the agent appears to be asking.
    pub async fn wait_for_result(self) -> bool {
        let monitor = Arc::new(self);
        // A blocked read occupies one thread, however many polls follow it.
        let pool = MONITOR_POOL.create_subpool(1);
        let start_time = Instant::now();
        let mut last_activity_time = start_time;
        while start_time.elapsed() < MAX_DELAY {
            sleep(POLL_INTERVAL).await;
            let monitor = monitor.clone();
            let activity = pool
                .run_job(READ_TIMEOUT, move || monitor.get_activity())
                .await;
            match activity.unwrap_or(CallActivity::Unknown) {
                CallActivity::Completed => return true,
                CallActivity::Running => last_activity_time = Instant::now(),
                CallActivity::Idle if last_activity_time.elapsed() >= IDLE_TIMEOUT => break,
                CallActivity::Unknown if last_activity_time.elapsed() >= UNOBSERVABLE_TIMEOUT => {
                    break;
                }
                CallActivity::Idle | CallActivity::Unknown => {}
            }
        }
        false
    }

    fn get_activity(&self) -> CallActivity {
        if self
            .pending_call
            .as_ref()
            .is_some_and(|call| call.has_result())
        {
            return CallActivity::Completed;
        }
        let has_running_sibling = self
            .sibling_monitor
            .as_ref()
            .and_then(SiblingMonitor::has_running_sibling);
        match has_running_sibling {
            Some(true) => CallActivity::Running,
            Some(false) if self.is_observable => CallActivity::Idle,
            Some(false) | None => CallActivity::Unknown,
        }
    }
}
