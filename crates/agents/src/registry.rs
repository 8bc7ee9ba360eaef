//! The list of supported agents.

use crate::{
    adapter::AgentAdapter, forwarder_profile::ForwarderProfile, sensitive_paths::SensitivePaths,
};

/// Builds the tables from each module's exports. They are separate statics, so that a program links only those that
/// it uses.
macro_rules! register_agents {
    ($($module:ident),+ $(,)?) => {
        /// The first is the default.
        pub static ADAPTERS: &[&dyn AgentAdapter] = &[$(&crate::$module::Adapter),+];
        pub static SENSITIVE_PATHS: &[&SensitivePaths] = &[$(&crate::$module::SENSITIVE_PATHS),+];
        static FORWARDER_PROFILES: &[&ForwarderProfile] = &[$(&crate::$module::FORWARDER_PROFILE),+];
    };
}

register_agents! {
    claude,
    codex,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown agent_id {agent_id:?} (expected one of: {})",
    format_agent_ids()
)]
pub struct UnknownAgentError {
    pub agent_id: String,
}

/// Returns the agent that is meant where none is named.
pub fn get_default_adapter() -> &'static dyn AgentAdapter {
    ADAPTERS[0]
}

/// Returns the adapter with `agent_id`, or the default one for `None`.
pub fn find_adapter(
    agent_id: Option<&str>,
) -> Result<&'static dyn AgentAdapter, UnknownAgentError> {
    let Some(agent_id) = agent_id else {
        return Ok(get_default_adapter());
    };
    let adapter = ADAPTERS.iter().find(|adapter| adapter.get_id() == agent_id);
    adapter.copied().ok_or_else(|| UnknownAgentError {
        agent_id: agent_id.into(),
    })
}

/// Returns the profile for a forwarder that has no argument.
pub fn get_default_forwarder_profile() -> &'static ForwarderProfile {
    FORWARDER_PROFILES[0]
}

pub fn find_forwarder_profile(agent_id: &str) -> Option<&'static ForwarderProfile> {
    FORWARDER_PROFILES
        .iter()
        .copied()
        .find(|profile| profile.agent_id == agent_id)
}

fn format_agent_ids() -> String {
    let agent_ids: Vec<_> = ADAPTERS.iter().map(|adapter| adapter.get_id()).collect();
    agent_ids.join(", ")
}
