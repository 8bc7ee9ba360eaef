//! The status that Claude Code writes to `sessions/<pid>.json`, which both the forwarder and the app read.
//!
//! The file is undocumented. It can close a notification or end the working state, and never causes a decision.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::settings::LAYOUT;
use crate::adapter::{ProcessStatus, UnblockedState};

/// Timestamps are in milliseconds since the Unix epoch.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionFile {
    status: String,
    status_updated_at: Option<u64>,
    updated_at: Option<u64>,
    name: Option<String>,
    name_source: Option<String>,
    /// On Linux, `linux:<machine id>:pid:[<namespace inode>]`. Absent in 2.1.158.
    pid_domain: Option<String>,
}

impl SessionFile {
    /// `config_directory` is the value of `CLAUDE_CONFIG_DIR`.
    pub fn get_path(
        config_directory: Option<&str>,
        home_directory: &Path,
        process_id: u32,
    ) -> PathBuf {
        let config_directory = match config_directory {
            None | Some("") => home_directory.join(LAYOUT.config_directory_name),
            Some(directory) => directory.into(),
        };
        config_directory
            .join("sessions")
            .join(format!("{process_id}.json"))
    }

    /// Returns `None` for a partly written file, and for the file of a process that has the same id in another PID
    /// namespace than `pid_namespace`.
    pub fn parse(text: &str, pid_namespace: Option<u64>) -> Option<Self> {
        let file: Self = serde_json::from_str(text).ok()?;
        match (file.get_pid_namespace(), pid_namespace) {
            (Some(actual), Some(expected)) if actual != expected => None,
            _ => Some(file),
        }
    }

    fn get_pid_namespace(&self) -> Option<u64> {
        let (_, inode) = self.pid_domain.as_ref()?.rsplit_once("pid:[")?;
        inode.strip_suffix(']')?.parse().ok()
    }

    /// Returns whether a dialog is open.
    pub fn is_waiting(&self) -> bool {
        self.status == "waiting"
    }

    pub fn is_idle(&self) -> bool {
        self.status == "idle"
    }

    /// Falls back to the timestamp of the whole file, which is all that 2.1.158 writes.
    pub fn get_status_timestamp(&self) -> Option<u64> {
        self.status_updated_at.or(self.updated_at)
    }

    pub fn into_process_status(self) -> ProcessStatus {
        let unblocked = match (self.status.as_str(), self.get_status_timestamp()) {
            ("busy" | "idle", Some(since_unix_millis)) => Some(UnblockedState {
                since_unix_millis,
                is_idle: self.is_idle(),
            }),
            _ => None,
        };
        // A derived name only repeats the directory's name.
        let is_derived = self.name_source.as_deref() == Some("derived");
        ProcessStatus {
            unblocked,
            title: self.name.filter(|_| !is_derived),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_from_other_pid_namespace_is_rejected() {
        let text = r#"{"status": "idle", "pidDomain": "linux:0a1b:pid:[4026531836]"}"#;
        assert!(SessionFile::parse(text, Some(4_026_531_836)).is_some());
        assert!(SessionFile::parse(text, Some(4_026_532_001)).is_none());
        assert!(SessionFile::parse(text, None).is_some());
        assert!(SessionFile::parse(r#"{"status": "idle"}"#, Some(1)).is_some());
    }
}
