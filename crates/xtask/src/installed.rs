//! Sayso as users get it, from the .deb and from `cargo install`: outside the checkout, and not as root.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};

use crate::{
    agent_binaries, package,
    process::{
        CommandExt, create_command, get_target_directory, get_workspace_root, recreate_directory,
    },
    test_command::build_test_command,
};

/// Runs a test program from a directory that anyone can read, as the user `nobody` if this is root.
const RUNNER_SCRIPT: &str = r#"
    cp "$0" "$SAYSO_TEST_STAGE/test" && cp "$SAYSO_TEST_CLIENT" "$SAYSO_TEST_STAGE/claude" && cd "$SAYSO_TEST_STAGE" || exit
    export SAYSO_TEST_CLIENT="$SAYSO_TEST_STAGE/claude"
    if [ "$(id -u)" = 0 ]; then exec setpriv --reuid=65534 --regid=65534 --clear-groups ./test "$@"; fi
    exec ./test "$@""#;

pub fn run_tests() -> Result<()> {
    let packages = package::build_packages(false)?;
    let staging_directory = recreate_directory(
        env::temp_dir().join(format!("sayso-installed-{}", std::process::id())),
    )?;
    let result = test_deb_package(&packages, &staging_directory)
        .and_then(|()| test_cargo_install(&staging_directory));
    fs::remove_dir_all(staging_directory)?;
    result
}

/// Unpacks the package into `staging_directory` instead of installing it, so that the machine is not changed.
fn test_deb_package(packages: &Path, staging_directory: &Path) -> Result<()> {
    let mut files = fs::read_dir(packages)?.flatten().map(|file| file.path());
    let deb = files
        .find(|file| file.extension().is_some_and(|extension| extension == "deb"))
        .context("no .deb was made")?;
    create_command("dpkg-deb")
        .arg("--extract")
        .arg(deb)
        .arg(staging_directory.join("deb"))
        .run()?;
    create_command("desktop-file-validate")
        .arg(staging_directory.join("deb/usr/share/applications/Sayso.desktop"))
        .run()?;
    run_approval_test(staging_directory, &staging_directory.join("deb/usr/bin"))
}

/// Installs the last commit, not the working tree.
fn test_cargo_install(staging_directory: &Path) -> Result<()> {
    create_command("cargo")
        .args([
            "install",
            "--locked",
            "--git",
            &format!("file://{}", get_workspace_root().display()),
            "sayso",
            "--root",
        ])
        .arg(staging_directory.join("cargo"))
        .current_dir(staging_directory)
        .env("CARGO_TARGET_DIR", get_target_directory())
        .run()?;
    run_approval_test(staging_directory, &staging_directory.join("cargo/bin"))
}

fn run_approval_test(staging_directory: &Path, programs: &Path) -> Result<()> {
    let runner = format!("target.'cfg(unix)'.runner = ['sh', '-c', {RUNNER_SCRIPT:?}]");
    build_test_command(&[
        "--config",
        &runner,
        "--test",
        "desktop",
        "--",
        "real_client::allow_runs_command",
    ])
    .envs(agent_binaries::install_claude(
        agent_binaries::CLAUDE_VERSIONS[0],
    )?)
    .envs([
        ("SAYSO_TEST_STAGE", staging_directory),
        ("SAYSO_TEST_PROGRAMS", programs),
    ])
    .run()
}
