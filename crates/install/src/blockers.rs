//! Describes the reasons why an agent does not run Sayso's hooks.

use sayso_agents::{AgentAdapter, HookBlocker};
use sayso_common::{create_excerpt, t};

use crate::problem::InstallProblem;

/// The maximum number of characters of an unknown key in a message.
const MAX_KEY_LENGTH: usize = 60;

/// Returns whether `blocker` makes the agent skip the whole settings file as invalid.
pub fn is_invalid_file(blocker: &HookBlocker) -> bool {
    match blocker {
        HookBlocker::MalformedEntry | HookBlocker::ByteOrderMark | HookBlocker::UnknownKey(_) => {
            true
        }
        HookBlocker::Untrusted | HookBlocker::DisabledBySetting { .. } => false,
    }
}

/// Returns the cause and the fix of `blocker`, which affects the settings file at `path`.
pub fn describe_blocker(
    blocker: &HookBlocker,
    agent: &dyn AgentAdapter,
    path: &str,
) -> InstallProblem {
    let agent_name = agent.get_name();
    match blocker {
        HookBlocker::MalformedEntry => InstallProblem {
            cause: t!("install-status-malformed", path = path, agent = agent_name),
            fix: t!("fix-file"),
        },
        HookBlocker::ByteOrderMark => InstallProblem {
            cause: t!("install-status-bom", path = path, agent = agent_name),
            fix: t!("fix-file"),
        },
        HookBlocker::UnknownKey(key) => InstallProblem {
            cause: t!(
                "install-status-unknown-key",
                path = path,
                agent = agent_name,
                key = create_excerpt(key, MAX_KEY_LENGTH)
            ),
            fix: t!("fix-file"),
        },
        HookBlocker::Untrusted => InstallProblem {
            cause: t!("install-status-untrusted", path = path, agent = agent_name),
            fix: t!("fix-trust", program = agent.get_id()),
        },
        HookBlocker::DisabledBySetting {
            file,
            key,
            is_managed,
        } => InstallProblem {
            cause: t!(
                "install-status-blocked",
                path = file.to_string_lossy(),
                key = *key
            ),
            fix: if *is_managed {
                t!("fix-managed")
            } else {
                t!("fix-blocking-key", key = *key)
            },
        },
    }
}
