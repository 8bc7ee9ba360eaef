//! The result of one check.

use serde::Serialize;
use ts_rs::TS;

use crate::problem::InstallProblem;

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoctorCheck {
    pub name: &'static str,
    pub level: CheckLevel,
    #[serde(rename = "finding")]
    pub message: String,
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckLevel {
    Ok,
    /// Events reach the user, but a feature is unavailable.
    Warning,
    Failure,
}

impl DoctorCheck {
    pub(super) fn new_ok(name: &'static str, message: String) -> Self {
        Self {
            name,
            level: CheckLevel::Ok,
            message,
            fix: None,
        }
    }

    pub(super) fn new_warning(name: &'static str, message: String, fix: String) -> Self {
        Self {
            name,
            level: CheckLevel::Warning,
            message,
            fix: Some(fix),
        }
    }

    pub(super) fn new_failure(name: &'static str, message: String, fix: String) -> Self {
        Self {
            name,
            level: CheckLevel::Failure,
            message,
            fix: Some(fix),
        }
    }

    pub(super) fn from_problem(
        name: &'static str,
        level: CheckLevel,
        problem: &InstallProblem,
    ) -> Self {
        Self {
            name,
            level,
            message: problem.cause.clone(),
            fix: Some(problem.fix.clone()),
        }
    }
}
