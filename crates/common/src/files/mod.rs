//! Reading and replacing files that people also edit.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod imp;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use crate::t;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{}: {cause}", t!("file-cannot-read", path = path.to_string_lossy()))]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", t!("file-cannot-write", path = path.to_string_lossy()))]
    Write { path: PathBuf, cause: io::Error },
    #[error("{}", t!("file-not-utf8", path = path.to_string_lossy(), line = *line))]
    NotUtf8 { path: PathBuf, line: usize },
    #[error("{}", t!("file-read-only", path = path.to_string_lossy()))]
    ReadOnly { path: PathBuf },
}

type Result<T> = std::result::Result<T, FileError>;

/// Linux follows no more links than this.
const MAX_SYMLINK_DEPTH: usize = 40;

/// Returns `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(cause) => {
            return Err(FileError::Read {
                path: path.into(),
                cause,
            });
        }
        Ok(bytes) => bytes,
    };
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let line = get_line_number(error.as_bytes(), error.utf8_error().valid_up_to());
        FileError::NotUtf8 {
            path: path.into(),
            line,
        }
    })
}

/// Returns the number of the line, counted from 1, that holds the byte at `offset`.
pub fn get_line_number(text: &[u8], offset: usize) -> usize {
    text.iter()
        .take(offset)
        .filter(|&&byte| byte == b'\n')
        .count()
        + 1
}

/// Replaces the file at `path` atomically. A symlink stays a symlink, and the file keeps its mode.
pub fn replace_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let target = resolve_symlinks(path);
    if is_read_only(path) {
        return Err(FileError::ReadOnly { path: path.into() });
    }
    with_write_context(path, || {
        fs::create_dir_all(get_parent_directory(&target))?;
        write_and_commit(AtomicWriteFile::open(&target)?, contents)
    })
}

pub fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

/// Whether two paths lead to one file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    first == second
        || dunce::canonicalize(first)
            .is_ok_and(|first| dunce::canonicalize(second).is_ok_and(|second| first == second))
}

/// Writes a file that only this user can read, in a private directory.
pub fn write_private(path: &Path, contents: &[u8]) -> Result<()> {
    create_private_directory(get_parent_directory(path))?;
    with_write_context(path, || {
        write_and_commit(imp::open_private(path, false)?, contents)
    })
}

/// Writes a program, also while its previous version is running.
pub fn write_executable(path: &Path, contents: &[u8]) -> Result<()> {
    create_private_directory(get_parent_directory(path))?;
    with_write_context(path, || {
        let mut file = imp::open_private(path, true)?;
        file.write_all(contents)?;
        imp::retire_executable(path);
        file.commit()
    })
}

pub fn create_symlink(path: &Path, target: &Path) -> Result<()> {
    with_write_context(path, || {
        fs::create_dir_all(get_parent_directory(path))
            .and_then(|()| imp::create_symlink(target, path))
    })
}

pub fn remove(path: &Path) -> Result<()> {
    imp::retire_executable(path);
    with_write_context(path, || {
        fs::remove_file(path).or_else(|error| if path.exists() { Err(error) } else { Ok(()) })
    })
}

pub fn create_private_directory(directory: &Path) -> Result<()> {
    with_write_context(directory, || {
        imp::create_private_directory_builder()
            .recursive(true)
            .create(directory)
    })
}

/// Blocks until this process has the exclusive lock on `path`. Dropping the result releases it.
pub fn acquire_lock(path: &Path) -> Result<File> {
    create_private_directory(get_parent_directory(path))?;
    with_write_context(path, || {
        let file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(path)?;
        file.lock().map(|()| file)
    })
}

/// Returns the file that a write to `path` changes. Unlike canonicalising, it works before that file exists.
pub fn resolve_symlinks(path: &Path) -> PathBuf {
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        Some(get_parent_directory(link).join(link.read_link().ok()?))
    });
    links.take(MAX_SYMLINK_DEPTH).last().unwrap_or_default()
}

fn write_and_commit(mut file: AtomicWriteFile, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents)?;
    file.commit()
}

fn with_write_context<T>(path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T> {
    operation().map_err(|cause| FileError::Write {
        path: path.into(),
        cause,
    })
}

fn get_parent_directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
