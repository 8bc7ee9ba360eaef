//! Opens the database file, and handles one that cannot be used.
//!
//! It is opened for each operation, so the app and the CLI share it, and it can be deleted at any time.

use std::{fs, io, path::PathBuf, time::Duration};

use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use sayso_common::{
    AppDirectories,
    files::{self, FileError},
    t,
};

use super::migration::{CURRENT_VERSION, EMPTY_VERSION, RedactFn, get_version, migrate_database};

/// About half a million rows.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// How long an operation that the user waits for waits for another process's lock.
pub const INTERACTIVE_BUSY_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    /// The file was damaged or full, and has been renamed to `path`. The next write starts a new one.
    #[error("{}", t!("history-quarantined", path = path.to_string_lossy()))]
    Quarantined { path: PathBuf },
    #[error("{}: {cause}", t!("history-cannot-use", path = path.to_string_lossy()))]
    Unusable { path: PathBuf, cause: DatabaseError },
    #[error(transparent)]
    File(#[from] FileError),
}

#[derive(Debug, thiserror::Error)]
pub enum DatabaseError {
    #[error("{}", t!("history-unsupported-version"))]
    UnsupportedVersion { version: u32 },
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl HistoryError {
    /// Whether another process holds a lock on the history, so that the operation should be retried.
    pub fn is_locked(&self) -> bool {
        matches!(self, Self::Unusable { cause, .. } if cause.get_sqlite_code() == Some(ErrorCode::DatabaseBusy))
    }
}

impl DatabaseError {
    fn get_sqlite_code(&self) -> Option<ErrorCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            Self::UnsupportedVersion { .. } | Self::Io(_) => None,
        }
    }
}

pub struct DatabaseFile {
    path: PathBuf,
    pub redact: RedactFn,
}

impl DatabaseFile {
    pub fn new(directories: &AppDirectories, redact: RedactFn) -> Self {
        Self {
            path: directories.data.join("history.sqlite3"),
            redact,
        }
    }

    /// Runs `query` with the file's format version, and never migrates or renames the file. Returns `T::default()` if
    /// there is no history.
    pub fn run_query<T: Default>(
        &self,
        query: impl FnOnce(&Connection, u32) -> rusqlite::Result<T>,
    ) -> Result<T, HistoryError> {
        if !self.check_exists()? {
            return Ok(T::default());
        }
        let result = self
            .open_connection(INTERACTIVE_BUSY_TIMEOUT)
            .and_then(|database| match get_version(&database)? {
                EMPTY_VERSION => Ok(T::default()),
                version => Ok(query(&database, version)?),
            });
        result.map_err(|cause| self.add_path(cause))
    }

    /// Migrates the file and runs `update`. Does nothing if there is no file and `should_create` is false.
    pub fn run_update(
        &self,
        should_create: bool,
        busy_timeout: Duration,
        update: impl FnOnce(&mut Connection) -> rusqlite::Result<()>,
    ) -> Result<(), HistoryError> {
        if !self.check_exists()? {
            if !should_create {
                return Ok(());
            }
            // SQLite would let everyone read it.
            files::write_private(&self.path, b"")?;
        }
        if should_create
            && fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() >= MAX_FILE_BYTES)
        {
            return Err(self.quarantine_file());
        }
        let result = self.open_connection(busy_timeout).and_then(|mut database| {
            migrate_database(&mut database, self.redact)?;
            Ok(update(&mut database)?)
        });
        if let Err(error) = &result
            && matches!(
                error.get_sqlite_code(),
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
            )
        {
            return Err(self.quarantine_file());
        }
        result.map_err(|cause| self.add_path(cause))
    }

    fn check_exists(&self) -> Result<bool, HistoryError> {
        self.path.try_exists().map_err(|cause| self.add_path(cause))
    }

    fn open_connection(&self, busy_timeout: Duration) -> Result<Connection, DatabaseError> {
        // A reader needs write access too, to roll back the journal of a writer that was killed.
        let database = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        database.busy_timeout(busy_timeout)?;
        database.pragma_update(None, "secure_delete", true)?;
        let version = get_version(&database)?;
        if version > CURRENT_VERSION {
            return Err(DatabaseError::UnsupportedVersion { version });
        }
        Ok(database)
    }

    fn add_path(&self, cause: impl Into<DatabaseError>) -> HistoryError {
        HistoryError::Unusable {
            path: self.path.clone(),
            cause: cause.into(),
        }
    }

    /// Renames the file, and returns the error that reports either that or the failure to do so.
    fn quarantine_file(&self) -> HistoryError {
        let file_name = format!(
            "history-set-aside-{}.sqlite3",
            Timestamp::now().as_microsecond()
        );
        let path = self.path.with_file_name(file_name);
        match fs::rename(&self.path, &path) {
            Ok(()) => HistoryError::Quarantined { path },
            Err(cause) => FileError::Write { path, cause }.into(),
        }
    }
}
