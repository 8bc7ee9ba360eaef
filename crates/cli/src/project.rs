//! Resolves a path argument to its project.

use std::path::{self, Path};

use anyhow::Result;
use sayso_common::AppDirectories;
use sayso_ipc::RepositoryInfo;
use sayso_storage::config;

use crate::status::{fetch_status, get_array_field};

/// Returns the directory of the project that contains `path`.
///
/// Outside a repository, a project is the directory in which a session started. The result is then
/// the nearest ancestor of `path` that a live session or config.toml names, or else `path`.
pub fn resolve_project_directory(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let directory = match path.parent() {
        Some(parent) if path.is_file() => parent,
        _ => &path,
    };
    let project = RepositoryInfo::from_directory(directory).project;
    if RepositoryInfo::is_in_repository(directory) {
        return Ok(project);
    }
    let status = fetch_status().unwrap_or_default();
    let session_directories = get_array_field(&status, "sessions")
        .iter()
        .filter_map(|session| session["folder"].as_str());
    let config = config::load_effective_config(&AppDirectories::from_environment()?);
    let configured_directories = config.settings.projects.keys().map(String::as_str);
    let nearest_ancestor = session_directories
        .chain(configured_directories)
        .filter(|candidate| Path::new(&project).starts_with(candidate))
        .max_by_key(|ancestor| ancestor.len());
    Ok(nearest_ancestor.unwrap_or(&project).to_owned())
}
