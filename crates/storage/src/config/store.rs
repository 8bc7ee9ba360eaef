//! Loads config.toml, and writes one change to it.

use std::thread;

use sayso_common::{AppDirectories, files};
use sayso_core::Settings;

use super::{
    change::ConfigChange,
    edit,
    error::ConfigError,
    parse,
    snapshot::{self, ConfigContent, ConfigSnapshot},
};

/// How many times `apply_change` waits for another program to finish saving the file.
const MAX_SETTLE_ATTEMPTS: usize = 3;

/// Returns the settings in config.toml alone, or its first problem. See [`super::load_effective_config`] for the settings in force.
pub fn load_settings(directories: &AppDirectories) -> Result<Settings, ConfigError> {
    parse_config_text(
        directories,
        &files::read_text(&directories.get_config_path())?.unwrap_or_default(),
    )
}

/// Writes `change` to config.toml. An invalid, emptied or truncated file is left as it is, and an invalid value is not
/// written. A deleted file is recreated from its last valid text.
///
/// Blocks for up to [`snapshot::SETTLE_DELAY`] after each save by another program, which may be incomplete.
pub fn apply_change(
    directories: &AppDirectories,
    change: &ConfigChange,
) -> Result<(), ConfigError> {
    let _lock = files::acquire_lock(&directories.data.join("config.lock"))?;
    let before = read_settled_text(directories)?;
    let after = edit::apply_change_to_text(&before, change)?;
    parse::parse_settings(&after).map_err(|problem| ConfigError::RejectedValue {
        cause: problem.cause,
    })?;
    if after == before {
        return Ok(());
    }
    files::replace_atomically(&directories.get_config_path(), after.as_bytes())?;
    snapshot::save_last_valid(directories, &after);
    Ok(())
}

/// Returns the valid text to edit, once no other program is in the middle of saving it.
fn read_settled_text(directories: &AppDirectories) -> Result<String, ConfigError> {
    let mut snapshot = ConfigSnapshot::read_file(directories);
    for _ in 0..MAX_SETTLE_ATTEMPTS {
        let last_valid = snapshot::read_last_valid(directories);
        let text = match snapshot.classify_content(directories, last_valid.as_deref()) {
            ConfigContent::Text(text) => text.to_owned(),
            ConfigContent::Absent => last_valid.clone().unwrap_or_default(),
            ConfigContent::Blank if last_valid.is_none() => String::new(),
            ConfigContent::Blank => {
                return Err(ConfigError::Unusable {
                    message: snapshot::describe_missing(directories),
                });
            }
            ConfigContent::Unusable(message) => return Err(ConfigError::Unusable { message }),
        };
        parse_config_text(directories, &text)?;
        let remaining_delay = snapshot.get_remaining_delay(directories, last_valid.as_deref());
        thread::sleep(remaining_delay);
        let current = ConfigSnapshot::read_file(directories);
        if current == snapshot {
            return Ok(text);
        }
        snapshot = current;
    }
    let path = directories.get_config_path();
    Err(ConfigError::Busy { path })
}

fn parse_config_text(directories: &AppDirectories, text: &str) -> Result<Settings, ConfigError> {
    parse::parse_settings(text)
        .map_err(|problem| parse::locate_problem(directories, text, &problem))
}
