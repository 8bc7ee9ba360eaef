//! Finds the worktree that contains a directory by reading `.git` and `.jj`. It starts no process.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

const MAX_LINE_BYTES: u64 = 4096;

/// A git worktree or a jj workspace.
pub struct Worktree {
    /// The main directory of the repository, or of the outermost superproject for a submodule.
    pub project: PathBuf,
    pub root: PathBuf,
    pub branch: Option<String>,
    pub is_submodule: bool,
}

impl Worktree {
    /// Returns the innermost worktree that contains `directory`. A repository at `home` holds dotfiles, and does not
    /// make one project of everything below it.
    pub fn find_containing(directory: &Path, home: Option<&Path>) -> Option<Self> {
        let directory = canonicalize_path(directory);
        let mut worktree = directory
            .ancestors()
            .find_map(|root| read_git_worktree(root).or_else(|| read_jj_workspace(root)))?;
        let home = home.map(canonicalize_path);
        if home.as_ref() == Some(&worktree.root) {
            return None;
        }
        if home.as_ref() == Some(&worktree.project) {
            worktree.project.clone_from(&worktree.root);
        }
        Some(worktree)
    }
}

/// Returns `path` unchanged if it cannot be resolved.
pub fn canonicalize_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn read_git_worktree(root: &Path) -> Option<Worktree> {
    let dot_git = root.join(".git");
    if fs::metadata(&dot_git).ok()?.is_dir() {
        let branch = parse_branch(&read_first_line(&dot_git.join("HEAD"))?);
        return Some(Worktree {
            project: root.into(),
            root: root.into(),
            branch,
            is_submodule: false,
        });
    }
    let git_directory = read_git_file(root)?;
    let branch = parse_branch(&read_first_line(&git_directory.join("HEAD"))?);
    let common_directory = read_common_directory(&git_directory);
    let superproject = find_superproject(common_directory.as_ref().unwrap_or(&git_directory));
    let is_submodule = superproject.is_some() && common_directory.is_none();
    let project = match superproject.or(common_directory) {
        Some(repository) => get_main_directory(&repository).into(),
        None => root.into(),
    };
    Some(Worktree {
        project,
        root: root.into(),
        branch,
        is_submodule,
    })
}

/// Returns the git directory that the file `root/.git` points to.
fn read_git_file(root: &Path) -> Option<PathBuf> {
    let line = read_first_line(&root.join(".git"))?;
    Some(canonicalize_path(
        &root.join(line.strip_prefix("gitdir: ")?),
    ))
}

/// Returns the git directory that a linked worktree shares, or `None` if `git_directory` is not a linked worktree's.
fn read_common_directory(git_directory: &Path) -> Option<PathBuf> {
    let path = read_first_line(&git_directory.join("commondir"))?;
    dunce::canonicalize(git_directory.join(path)).ok()
}

/// Returns the common git directory of the outermost superproject. Git stores a submodule's repository under
/// `modules` in the git directory of the worktree that contains it.
fn find_superproject(git_directory: &Path) -> Option<PathBuf> {
    let owners = git_directory
        .ancestors()
        .skip(1)
        .filter(|path| path.ends_with("modules"))
        .filter_map(Path::parent);
    let outermost = owners.filter(|owner| owner.join("HEAD").is_file()).last()?;
    Some(read_common_directory(outermost).unwrap_or_else(|| outermost.into()))
}

/// `shop/.git` and `shop/.bare` belong to `shop`, as does a repository that the file `shop/.git` points to. Any other
/// bare repository is its own main directory, since its parent may hold unrelated ones.
fn get_main_directory(repository: &Path) -> &Path {
    let Some(parent) = repository.parent() else {
        return repository;
    };
    let has_conventional_name = repository.ends_with(".git") || repository.ends_with(".bare");
    if has_conventional_name || read_git_file(parent).as_deref() == Some(repository) {
        parent
    } else {
        repository
    }
}

/// `.jj/repo` is a directory in the first workspace. In each other one it is a file with that directory's path.
fn read_jj_workspace(root: &Path) -> Option<Worktree> {
    let repository = root.join(".jj/repo");
    let project = if fs::metadata(&repository).ok()?.is_dir() {
        root.into()
    } else {
        let shared_repository =
            canonicalize_path(&root.join(".jj").join(read_first_line(&repository)?));
        shared_repository.parent()?.parent()?.into()
    };
    Some(Worktree {
        project,
        root: root.into(),
        branch: None,
        is_submodule: false,
    })
}

fn parse_branch(head: &str) -> Option<String> {
    match head.strip_prefix("ref: refs/heads/") {
        // A reftable repository keeps this placeholder in HEAD.
        Some(".invalid") => None,
        Some(name) => Some(name.to_owned()),
        None => head
            .get(..7)
            .filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .map(str::to_owned),
    }
}

fn read_first_line(path: &Path) -> Option<String> {
    let mut bytes = Vec::with_capacity(256);
    File::open(path)
        .ok()?
        .take(MAX_LINE_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    String::from_utf8_lossy(&bytes)
        .lines()
        .next()
        .map(str::to_owned)
}
