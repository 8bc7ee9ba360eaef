//! One read of config.toml, and the copy of its last valid text that a read is compared with.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use sayso_common::{AppDirectories, files, t};

/// How long config.toml must be unchanged before it counts as completely saved.
pub const SETTLE_DELAY: Duration = Duration::from_secs(2);

#[derive(PartialEq, Eq)]
pub struct ConfigSnapshot {
    /// `Ok(None)` if the file does not exist. An error is a message for the user.
    text: Result<Option<String>, String>,
    modified_time: Option<SystemTime>,
}

pub enum ConfigContent<'a> {
    Absent,
    /// Empty, or only white space.
    Blank,
    /// Unreadable or truncated, with a message for the user.
    Unusable(String),
    /// Not yet parsed.
    Text(&'a str),
}

impl ConfigSnapshot {
    pub fn read_file(directories: &AppDirectories) -> Self {
        let path = directories.get_config_path();
        let text = match files::read_text(&path) {
            // The target may be on a volume that is not mounted, so this is not a user without settings.
            Ok(None)
                if path
                    .ancestors()
                    .any(|ancestor| ancestor.is_symlink() && !ancestor.exists()) =>
            {
                Err(t!("config-broken-link", path = path.to_string_lossy()))
            }
            Ok(text) => Ok(text),
            Err(error) => Err(error.to_string()),
        };
        // Read after the text, so that a write in between makes the text look newer and never older.
        Self {
            text,
            modified_time: get_modified_time(&path),
        }
    }

    pub fn classify_content(
        &self,
        directories: &AppDirectories,
        last_valid: Option<&str>,
    ) -> ConfigContent<'_> {
        match &self.text {
            Err(message) => ConfigContent::Unusable(message.clone()),
            Ok(None) => ConfigContent::Absent,
            Ok(Some(text)) if text.trim_start_matches('\u{feff}').trim().is_empty() => {
                ConfigContent::Blank
            }
            Ok(Some(text))
                if last_valid.is_some_and(|last_valid| is_truncated(text, last_valid)) =>
            {
                let line = files::get_line_number(text.as_bytes(), text.len());
                let path = directories.get_config_path();
                let cause = t!("config-truncated");
                ConfigContent::Unusable(t!(
                    "config-error",
                    path = path.to_string_lossy(),
                    line = line,
                    cause = cause
                ))
            }
            Ok(Some(text)) => ConfigContent::Text(text),
        }
    }

    /// Returns the time since the last write, or zero if that is unknown or in the future.
    pub fn get_age(&self) -> Duration {
        self.modified_time
            .and_then(|time| time.elapsed().ok())
            .unwrap_or_default()
    }

    /// Returns how much longer the file must stay unchanged before it counts as completely saved.
    pub fn get_remaining_delay(
        &self,
        directories: &AppDirectories,
        last_valid: Option<&str>,
    ) -> Duration {
        let is_known_complete = self
            .text
            .as_ref()
            .is_ok_and(|text| text.as_deref() == last_valid)
            && self.modified_time <= get_modified_time(&get_last_valid_path(directories));
        if is_known_complete {
            Duration::ZERO
        } else {
            SETTLE_DELAY.saturating_sub(self.get_age())
        }
    }
}

/// Returns whether `text` is `last_valid` cut off inside a line. An editor keeps the line break of a shortened line.
fn is_truncated(text: &str, last_valid: &str) -> bool {
    let Some(remainder) = last_valid.strip_prefix(text) else {
        return false;
    };
    !text.ends_with(['\r', '\n'])
        && !remainder.starts_with(['\r', '\n'])
        && remainder.contains('\n')
}

pub fn describe_missing(directories: &AppDirectories) -> String {
    let copy = get_last_valid_path(directories);
    let path = directories.get_config_path();
    t!(
        "config-missing",
        path = path.to_string_lossy(),
        backup = copy.to_string_lossy()
    )
}

pub fn read_last_valid(directories: &AppDirectories) -> Option<String> {
    fs::read_to_string(get_last_valid_path(directories)).ok()
}

/// Logs a failure instead of returning it: the copy is only a fallback, and `text` applies without it.
pub fn save_last_valid(directories: &AppDirectories, text: &str) {
    if let Err(error) = files::write_private(&get_last_valid_path(directories), text.as_bytes()) {
        log::warn!("cannot save the last valid config.toml: {error}");
    }
}

fn get_last_valid_path(directories: &AppDirectories) -> PathBuf {
    directories.data.join("config.last-valid.toml")
}

fn get_modified_time(path: &Path) -> Option<SystemTime> {
    fs::metadata(path)
        .and_then(|metadata| metadata.modified())
        .ok()
}
