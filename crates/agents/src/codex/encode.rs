//! Encodes a decision as a hook's output.

use sayso_core::Decision;
use serde_json::{Value, json};

use crate::common::{DENIED_MESSAGE, build_permission_output, encode_denial};

/// Codex ignores a reply that has any field besides these.
pub fn encode_decision(decision: &Decision) -> Option<Value> {
    let output = match decision {
        Decision::Allow => json!({"behavior": "allow"}),
        Decision::Deny { reason } => encode_denial(reason.as_deref(), DENIED_MESSAGE),
        Decision::AlwaysAllow { .. }
        | Decision::Stop
        | Decision::Answer { .. }
        | Decision::Approve { .. }
        | Decision::Submit { .. } => return None,
    };
    Some(build_permission_output(&output))
}
