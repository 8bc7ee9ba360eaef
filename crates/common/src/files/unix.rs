use std::{
    fs::DirBuilder,
    io,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::Path,
};

use atomic_write_file::{AtomicWriteFile, unix::OpenOptionsExt as _};

pub fn open_private(path: &Path, is_executable: bool) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options()
        .preserve_mode(false)
        .mode(if is_executable { 0o700 } else { 0o600 })
        .open(path)
}

pub fn create_private_directory_builder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(0o700);
    builder
}

/// A running program keeps its old file, so nothing has to move.
pub fn retire_executable(_program: &Path) {}

pub use std::os::unix::fs::symlink as create_symlink;
