use std::{fs, path::Path, process::Command};

use sayso_ipc::RepositoryInfo;

fn run_git(directory: &Path, args: &str) {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ])
    .args(args.split(' '));
    git.current_dir(directory)
        .env("GIT_CONFIG_GLOBAL", directory.join("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    git.env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .env_remove("GIT_WORK_TREE");
    let output = git.output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn build_repository_info(
    project: &Path,
    worktree_root: &Path,
    branch: Option<&str>,
) -> RepositoryInfo {
    let [project, worktree_root] = [project, worktree_root]
        .map(|path| dunce::canonicalize(path).unwrap().to_str().unwrap().into());
    RepositoryInfo {
        project,
        worktree_root,
        branch: branch.map(Into::into),
    }
}

#[test]
fn worktrees_and_subdirectories_share_repository() {
    let root = tempfile::tempdir().unwrap();
    let shop = root.path().join("my shöp");
    let fix = root.path().join("fix");
    fs::create_dir_all(shop.join("src/deep")).unwrap();
    run_git(&shop, "init -b main");
    run_git(&shop, "commit --allow-empty -m first");
    run_git(&shop, "worktree add -b fix/checkout ../fix");

    assert_eq!(
        RepositoryInfo::from_directory(&shop.join("src/deep")),
        build_repository_info(&shop, &shop, Some("main"))
    );
    assert_eq!(
        RepositoryInfo::from_directory(&fix),
        build_repository_info(&shop, &fix, Some("fix/checkout"))
    );
    assert_eq!(
        RepositoryInfo::from_session(&shop, &fix),
        build_repository_info(&shop, &fix, Some("fix/checkout"))
    );
    assert_eq!(
        RepositoryInfo::from_session(&shop, root.path()),
        build_repository_info(&shop, &shop, Some("main"))
    );

    run_git(&shop, "checkout --detach");
    assert_eq!(
        RepositoryInfo::from_directory(&shop).branch.as_deref(),
        fs::read_to_string(shop.join(".git/HEAD")).unwrap().get(..7)
    );
}

#[test]
fn project_outside_git_is_session_root() {
    let root = tempfile::tempdir().unwrap();
    let notes = root.path().join("notes");
    fs::create_dir(&notes).unwrap();
    assert_eq!(
        RepositoryInfo::from_session(root.path(), &notes),
        build_repository_info(root.path(), root.path(), None)
    );
}

/// Creates a repository with one commit on `main`.
fn create_repository(directory: &Path) {
    fs::create_dir_all(directory).unwrap();
    run_git(directory, "init -b main");
    run_git(directory, "commit --allow-empty -m first");
}

fn add_submodule(superproject: &Path, name: &str) {
    run_git(
        superproject,
        &format!("-c protocol.file.allow=always submodule add ../{name} {name}"),
    );
    run_git(superproject, "commit -m submodule");
}

#[test]
fn home_repository_is_not_project() {
    let root = tempfile::tempdir().unwrap();
    let home = root.path();
    let notes = home.join("notes");
    let shop = home.join("shop");
    let linked = home.join("linked");
    create_repository(home);
    create_repository(&shop);
    fs::create_dir(&notes).unwrap();
    run_git(home, "worktree add -b laptop linked");

    let resolve =
        |directory: &Path| RepositoryInfo::resolve_session(directory, directory, Some(home));
    assert_eq!(resolve(&notes), build_repository_info(&notes, &notes, None));
    assert_eq!(resolve(home), build_repository_info(home, home, None));
    assert_eq!(
        resolve(&shop),
        build_repository_info(&shop, &shop, Some("main"))
    );
    assert_eq!(
        resolve(&linked),
        build_repository_info(&linked, &linked, Some("laptop"))
    );
    assert_eq!(
        RepositoryInfo::resolve_session(&notes, home, Some(home)),
        build_repository_info(&notes, &notes, None)
    );
}

#[test]
fn submodules_belong_to_outermost_superproject() {
    let root = tempfile::tempdir().unwrap();
    let [shop, library, parser, fix] =
        ["shop", "library", "parser", "fix"].map(|name| root.path().join(name));
    for repository in [&shop, &library, &parser] {
        create_repository(repository);
    }
    add_submodule(&library, "parser");
    add_submodule(&shop, "library");
    run_git(&shop, "worktree add -b fix ../fix");
    for worktree in [&shop, &fix] {
        run_git(
            worktree,
            "-c protocol.file.allow=always submodule update --init --recursive",
        );
    }
    run_git(&shop.join("library"), "worktree add -b patch ../../patch");

    let expected_project = RepositoryInfo::from_directory(&shop).project;
    for path in [
        "shop/library",
        "shop/library/parser",
        "fix/library",
        "fix/library/parser",
        "patch",
    ] {
        assert_eq!(
            RepositoryInfo::from_directory(&root.path().join(path)).project,
            expected_project,
            "{path}"
        );
    }
    assert_eq!(
        RepositoryInfo::from_directory(&shop.join("library")),
        build_repository_info(&shop, &shop.join("library"), Some("main"))
    );
    assert_eq!(
        RepositoryInfo::from_session(&fix, &fix.join("library")),
        build_repository_info(&shop, &fix, Some("fix"))
    );
}

#[test]
fn bare_repository_worktrees_share_project() {
    let root = tempfile::tempdir().unwrap();
    create_repository(&root.path().join("origin"));
    let layouts = [
        ("shop.git", "shop.git"),
        (".blog.git", ".blog.git"),
        ("site/.bare", "site"),
    ];
    for (index, (repository, expected_project)) in layouts.into_iter().enumerate() {
        run_git(root.path(), &format!("clone --bare origin {repository}"));
        let worktree = root.path().join(format!("worktree{index}"));
        let parents = "../".repeat(repository.split('/').count());
        run_git(
            &root.path().join(repository),
            &format!("worktree add {parents}worktree{index} main"),
        );
        assert_eq!(
            RepositoryInfo::from_directory(&worktree),
            build_repository_info(&root.path().join(expected_project), &worktree, Some("main"))
        );
    }
}

#[test]
fn jj_workspaces_share_repository() {
    let root = tempfile::tempdir().unwrap();
    let shop = root.path().join("shop");
    let fix = root.path().join("fix");
    for path in ["shop/.jj/repo", "shop/src", "fix/.jj", "fix/src"] {
        fs::create_dir_all(root.path().join(path)).unwrap();
    }
    assert_eq!(
        RepositoryInfo::from_directory(&shop.join("src")),
        build_repository_info(&shop, &shop, None)
    );
    for repository_path in [Path::new("../../shop/.jj/repo"), &shop.join(".jj/repo")] {
        fs::write(fix.join(".jj/repo"), repository_path.to_str().unwrap()).unwrap();
        assert_eq!(
            RepositoryInfo::from_directory(&fix.join("src")),
            build_repository_info(&shop, &fix, None)
        );
    }
}
