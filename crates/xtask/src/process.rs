//! Running other programs, and the directories that they work in.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

pub trait CommandExt {
    fn run(&mut self) -> Result<()>;
    /// Runs with no input or output, and returns whether it exited with 0.
    fn probe_success(&mut self) -> bool;
    /// Returns the trimmed stdout, or an empty string if the program cannot be started.
    fn capture_stdout(&mut self) -> String;
}

impl CommandExt for Command {
    fn run(&mut self) -> Result<()> {
        let command_line = format_command_line(self);
        eprintln!("$ {command_line}");
        let status = self
            .status()
            .with_context(|| format!("cannot start `{command_line}`"))?;
        ensure!(status.success(), "`{command_line}` failed ({status})");
        Ok(())
    }

    fn probe_success(&mut self) -> bool {
        self.stdin(Stdio::null())
            .output()
            .is_ok_and(|output| output.status.success())
    }

    fn capture_stdout(&mut self) -> String {
        self.output()
            .map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned())
            .unwrap_or_default()
    }
}

pub fn format_command_line(command: &Command) -> String {
    let arguments = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    arguments
        .map(OsStr::to_string_lossy)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn create_command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(get_workspace_root());
    // `cargo run` describes this crate in variables. Build scripts that watch them would run again each time.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// A cargo command that leaves the lock file as it is.
pub fn build_cargo_command(args: &str) -> Command {
    let mut cargo = create_command("cargo");
    cargo.arg("--locked").args(args.split(' '));
    cargo
}

pub fn build_npm_command(args: &str) -> Command {
    let mut npm = create_command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(get_workspace_root().join("ui"))
        .args(args.split(' '));
    npm
}

pub fn get_workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is two directories below the workspace root")
}

pub fn get_target_directory() -> PathBuf {
    get_workspace_root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// Where downloaded tools are kept, for all clones.
pub fn get_cache_directory() -> Result<PathBuf> {
    Ok(directories::BaseDirs::new()
        .context("cannot find the home directory")?
        .cache_dir()
        .join("sayso-dev"))
}

/// Returns the value of the line `name: value` that `rustc -vV` prints.
pub fn get_rustc_property(name: &str) -> Result<String> {
    let version_text = create_command("rustc").arg("-vV").capture_stdout();
    let value = version_text
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    value
        .map(str::to_owned)
        .with_context(|| format!("`rustc -vV` gave no {name}"))
}

/// Deletes `directory` if it exists, and creates it empty.
pub fn recreate_directory(directory: PathBuf) -> Result<PathBuf> {
    if directory.exists() {
        fs::remove_dir_all(&directory)?;
    }
    fs::create_dir_all(&directory)?;
    Ok(directory)
}
