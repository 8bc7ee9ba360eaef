//! Checks the version of the agent on `PATH`.

use std::{process::Command, time::Duration};

use sayso_agents::AgentAdapter;
use sayso_common::{CommandRunner, t};

use crate::problem::InstallProblem;

const VERSION_TIMEOUT: Duration = Duration::from_secs(5);

/// Returns the version that `agent` reports for `--version`, or `None` if it reports none.
///
/// # Errors
///
/// The version is older than the agent's minimum.
pub fn check_agent_version(agent: &dyn AgentAdapter) -> Result<Option<String>, InstallProblem> {
    let program = agent.get_id();
    let output = CommandRunner::new(VERSION_TIMEOUT)
        .run(Command::new(program).arg("--version"))
        .unwrap_or_default();
    // The version either precedes or follows the product name.
    let mut first_words = output.split_whitespace().take(2);
    let Some(version) = first_words.find(|word| parse_version(word).is_some()) else {
        log::debug!("`{program} --version` reported no version");
        return Ok(None);
    };
    let min_version = agent.get_min_version();
    log::debug!("{program} has version {version}; the minimum is {min_version}");
    if parse_version(version) < parse_version(min_version) {
        return Err(InstallProblem {
            cause: t!(
                "install-agent-too-old",
                agent = agent.get_name(),
                version = version,
                min_version = min_version
            ),
            fix: t!("fix-agent-too-old", program = program),
        });
    }
    Ok(Some(version.into()))
}

/// Parses `MAJOR.MINOR.PATCH`.
fn parse_version(text: &str) -> Option<[u32; 3]> {
    let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}
