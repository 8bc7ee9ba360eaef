//! Files under the user's profile inherit an access list that admits no other user.

use std::{
    fs::{self, DirBuilder},
    io,
    path::Path,
    time::SystemTime,
};

use atomic_write_file::AtomicWriteFile;

pub fn open_private(path: &Path, _is_executable: bool) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::open(path)
}

pub fn create_private_directory_builder() -> DirBuilder {
    DirBuilder::new()
}

/// Renames `program` to `NAME.TIMESTAMP.old`, since a running program can be renamed but not replaced or removed.
/// Earlier copies are deleted once they have exited.
pub fn retire_executable(program: &Path) {
    let timestamp = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_nanos();
    // The program may not exist yet.
    let _ = fs::rename(
        program,
        program.with_added_extension(format!("{timestamp}.old")),
    );
    let Some(Ok(entries)) = program.parent().map(fs::read_dir) else {
        return;
    };
    for path in entries.flatten().map(|entry| entry.path()) {
        let has_old_extension = path.extension().is_some_and(|extension| extension == "old");
        if has_old_extension && path.with_extension("").with_extension("") == program {
            // This fails while that copy is still running.
            let _ = fs::remove_file(path);
        }
    }
}

pub use std::os::windows::fs::symlink_file as create_symlink;
