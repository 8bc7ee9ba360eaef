//! History entries, changes and queries. `sayso history --json` prints the serialized field names of an entry.

use rusqlite::{
    ToSql,
    types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef},
};
use sayso_common::t;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const COLUMNS: &str =
    "id, time, outcome, milliseconds, session, folder, project, branch, tool, text";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]

pub struct HistoryEntry {
    /// Later rows have larger ids.
    pub id: i64,
    /// Seconds since 1970.
    #[serde(rename = "time")]
    pub timestamp: i64,
    pub outcome: HistoryOutcome,
    /// How long a request waited or a turn took, where that is known.
    #[serde(rename = "milliseconds")]
    pub duration_ms: Option<i64>,
    #[serde(rename = "session")]
    pub session_id: String,
    #[serde(rename = "folder")]
    pub directory: String,
    pub project: String,
    pub branch: Option<String>,
    /// `None` for a turn.
    pub tool: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum HistoryOutcome {
    Waiting,
    Allowed,
    /// The agent has not confirmed it, and ignores it after a Yes in the terminal.
    DenySent,
    Denied,
    Terminal,
    Dropped,
    Finished,
    Failed,
}

#[derive(Clone, Debug)]
pub enum HistoryChange {
    Insert(HistoryEntry),
    /// A `duration_ms` of `None` keeps the stored duration.
    UpdateOutcome {
        id: i64,
        outcome: HistoryOutcome,
        duration_ms: Option<i64>,
    },
    /// For requests whose app has exited, so that their outcome will never be known.
    MarkWaitingAsDropped,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct HistoryQuery {
    /// Terms separated by white space. An entry must contain each, in any letter case.
    pub text: String,
    pub directory: Option<String>,
    /// An empty list matches every outcome.
    pub outcomes: Vec<HistoryOutcome>,
    pub limit: u32,
}

impl Default for HistoryQuery {
    fn default() -> Self {
        Self {
            text: String::new(),
            directory: None,
            outcomes: Vec::new(),
            limit: 100,
        }
    }
}

impl HistoryOutcome {
    pub const ALL: [Self; 8] = [
        Self::Waiting,
        Self::Allowed,
        Self::DenySent,
        Self::Denied,
        Self::Terminal,
        Self::Dropped,
        Self::Finished,
        Self::Failed,
    ];

    /// Returns the spelling in the `outcome` column.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Allowed => "allowed",
            Self::DenySent => "deny_sent",
            Self::Denied => "denied",
            Self::Terminal => "terminal",
            Self::Dropped => "dropped",
            Self::Finished => "finished",
            Self::Failed => "failed",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|outcome| outcome.as_str() == name)
    }
}

impl ToSql for HistoryOutcome {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.as_str().to_sql(assign)
    }
}

impl FromSql for HistoryOutcome {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        Self::from_name(name).ok_or_else(|| {
            FromSqlError::Other(t!("history-unknown-outcome", outcome = name).into())
        })
    }
}

impl HistoryEntry {
    /// `row` has the columns of `COLUMNS`, in that order.
    pub(crate) fn from_sql_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            timestamp: row.get(1)?,
            outcome: row.get(2)?,
            duration_ms: row.get(3)?,
            session_id: row.get(4)?,
            directory: row.get(5)?,
            project: row.get(6)?,
            branch: row.get(7)?,
            tool: row.get(8)?,
            text: row.get(9)?,
        })
    }

    pub(crate) fn get_search_text(&self) -> String {
        build_search_text(
            &self.project,
            self.branch.as_deref(),
            self.tool.as_deref(),
            &self.text,
        )
    }
}

/// Returns the column that a search looks through. SQLite itself ignores case only in ASCII.
pub(crate) fn build_search_text(
    project: &str,
    branch: Option<&str>,
    tool: Option<&str>,
    text: &str,
) -> String {
    let parts = [Some(project), branch, tool, Some(text)];
    parts
        .into_iter()
        .flatten()
        .map(str::to_lowercase)
        .collect::<Vec<_>>()
        .join(" ")
}
