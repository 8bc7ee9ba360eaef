//! What a card can offer for a request from Claude Code.

use sayso_core::{AgentCapabilities, TerminalPromptVisibility};

pub const CAPABILITIES: AgentCapabilities = AgentCapabilities {
    agent_name: "Claude",
    prompt_visibility: TerminalPromptVisibility::Visible,
    can_stop_turn: true,
};
