//! Determines the project and branch of a directory.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::environment::get_home_directory;
use crate::worktree::{Worktree, canonicalize_path};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepositoryInfo {
    /// The repository's main directory, the same for all its worktrees and submodules. Outside a repository, the
    /// directory itself.
    pub project: String,
    /// The root of the worktree in use.
    #[serde(rename = "checkout")]
    pub worktree_root: String,
    /// The branch, or the start of the commit's id where none is checked out.
    pub branch: Option<String>,
}

impl RepositoryInfo {
    pub fn from_directory(directory: &Path) -> Self {
        Self::from_session(directory, directory)
    }

    /// Returns the project where a session began, with the branch of the worktree that it has moved to since.
    pub fn from_session(session_root: &Path, current_directory: &Path) -> Self {
        Self::resolve_session(
            session_root,
            current_directory,
            get_home_directory().as_deref(),
        )
    }

    /// As [`Self::from_session`], for a user whose home directory is `home`.
    pub fn resolve_session(
        session_root: &Path,
        current_directory: &Path,
        home: Option<&Path>,
    ) -> Self {
        let Some(mut worktree) = Worktree::find_containing(session_root, home) else {
            let directory = format_path(&canonicalize_path(session_root));
            return Self {
                project: directory.clone(),
                worktree_root: directory,
                branch: None,
            };
        };
        if current_directory != session_root
            && let Some(current) = Worktree::find_containing(current_directory, home)
            && current.project == worktree.project
            // Entering a submodule does not leave the worktree that contains it.
            && !(current.is_submodule && current.root.starts_with(&worktree.root))
        {
            worktree = current;
        }
        Self {
            project: format_path(&worktree.project),
            worktree_root: format_path(&worktree.root),
            branch: worktree.branch,
        }
    }

    /// Returns whether a repository determines the project of `directory`. One at the home directory does not.
    pub fn is_in_repository(directory: &Path) -> bool {
        Worktree::find_containing(directory, get_home_directory().as_deref()).is_some()
    }
}

fn format_path(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
