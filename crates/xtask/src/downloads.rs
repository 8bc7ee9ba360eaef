//! Pinned tools from npm, kept outside the clone.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::process::{CommandExt, build_npm_command, get_cache_directory};

/// Installs `package` if needed, and returns the path of its `file`. Set `needs_optional_dependencies` for a
/// package that gets its native program through one.
pub fn install_npm_package(
    package: &str,
    version: &str,
    file: &str,
    needs_optional_dependencies: bool,
) -> Result<PathBuf> {
    let name = package
        .trim_start_matches("@anthropic-ai/")
        .trim_start_matches('@')
        .replace('/', "-");
    let prefix = get_cache_directory()?.join(format!("{name}-{version}"));
    let path = prefix.join("node_modules").join(package).join(file);
    if !path.is_file() {
        let mut install = build_npm_command("install --ignore-scripts --prefix");
        install.arg(&prefix);
        if !needs_optional_dependencies {
            install.arg("--omit=optional");
        }
        install.arg(format!("{package}@{version}")).run()?;
        ensure!(
            path.is_file(),
            "{package}@{version} has no {}",
            path.display()
        );
    }
    Ok(path)
}
