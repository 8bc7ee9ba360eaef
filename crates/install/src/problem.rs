//! A localized description of a fault, with its fix.

use serde::Serialize;
use ts_rs::TS;

/// A fault and its fix, as localized sentences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS, thiserror::Error)]
#[error("{cause} {fix}")]
pub struct InstallProblem {
    pub cause: String,
    pub fix: String,
}
