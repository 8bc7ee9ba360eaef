//! Identifies the client's process and terminal from the forwarded environment variables.

use sayso_core::{ProcessRole, TerminalInfo};
use sayso_ipc::ForwarderContext;

use super::session_file::SessionFile;
use crate::common;

pub(super) fn build_terminal_info(context: &ForwarderContext) -> TerminalInfo {
    let get_variable = |name| {
        context
            .variables
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    };
    let reported_id = get_variable("CLAUDE_PID").and_then(|id| id.parse().ok());
    let mut terminal = match reported_id {
        Some(_) => common::build_terminal_info(context, reported_id, ProcessRole::AgentReported),
        None => {
            common::build_terminal_info(context, context.parent_process_id, ProcessRole::HookParent)
        }
    };
    if let Some(process_id) = terminal.agent_process_id {
        let path = SessionFile::get_path(
            get_variable("CLAUDE_CONFIG_DIR"),
            context.home_directory.as_ref(),
            process_id,
        );
        terminal.session_file_path = Some(path.to_string_lossy().into_owned());
    }
    // `job_id` is restricted because it becomes part of a command that the user pastes into a shell.
    if get_variable("CLAUDE_CODE_SESSION_ATTENDED") != Some("1")
        && let Some(job_directory) = get_variable("CLAUDE_JOB_DIR")
        && let Some(job_id) = job_directory.rsplit(['/', '\\']).next()
        && !job_id.is_empty()
        && job_id.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        terminal.attach_command = Some(format!("claude attach {job_id}"));
    }
    terminal
}
