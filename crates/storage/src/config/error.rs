//! Why config.toml cannot be read or changed.

use std::path::PathBuf;

use sayso_common::{files::FileError, t};

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    File(#[from] FileError),
    /// The file has a syntax error, an invalid value, or was cut off. `cause` names the key and its accepted values.
    #[error("{}", t!("config-error", path = path.to_string_lossy(), line = *line, cause = cause))]
    Invalid {
        path: PathBuf,
        line: usize,
        cause: String,
    },
    /// The file cannot be read, or was emptied. `message` names it.
    #[error("{message}")]
    Unusable { message: String },
    /// Another program keeps saving the file.
    #[error("{}", t!("config-busy", path = path.to_string_lossy()))]
    Busy { path: PathBuf },
    /// The requested change has an invalid value. `cause` names the key and its accepted values.
    #[error("{cause}")]
    RejectedValue { cause: String },
    #[error("there is no setting named {key} (expected one of: {})", expected.join(", "))]
    UnknownKey {
        key: String,
        expected: &'static [&'static str],
    },
    #[error(transparent)]
    Syntax(#[from] toml_edit::TomlError),
    #[error(transparent)]
    TimeOutOfRange(#[from] jiff::Error),
    #[error(transparent)]
    UnwritableTime(#[from] toml_edit::DatetimeParseError),
}
