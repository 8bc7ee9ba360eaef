//! File and path helpers.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// Writes `contents` to `path`, creating its parent directories.
#[track_caller]
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Returns the path that xtask passes in the environment variable `name`.
#[track_caller]
pub(super) fn get_xtask_path(name: &str) -> PathBuf {
    match env::var_os(name) {
        Some(path) => path.into(),
        None => panic!("{name} is not set: run the tests with `cargo xtask test`"),
    }
}
