//! The paths of built executables, as Cargo reports them. The layout of the build directory is not stable.

use std::{
    collections::BTreeMap,
    io::BufReader,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Message;

/// The executables of one `cargo build`, by target name. Test harnesses are left out.
pub struct Executables(BTreeMap<String, PathBuf>);

impl Executables {
    /// Runs `cargo_build`, a `cargo build` command, and collects the executables that it reports.
    pub fn from_cargo_build(mut cargo_build: Command) -> Result<Self> {
        let command_line = crate::process::format_command_line(&cargo_build);
        eprintln!("$ {command_line}");
        cargo_build
            .arg("--message-format=json-render-diagnostics")
            .stdout(Stdio::piped());
        let mut child = cargo_build
            .spawn()
            .with_context(|| format!("cannot start `{command_line}`"))?;
        let stdout = child.stdout.take().context("cargo has no stdout pipe")?;

        let mut paths = BTreeMap::new();
        for message in Message::parse_stream(BufReader::new(stdout)) {
            if let Message::CompilerArtifact(artifact) = message?
                && !artifact.profile.test
                && let Some(path) = artifact.executable
            {
                paths.insert(artifact.target.name, path.into());
            }
        }
        let status = child.wait()?;
        ensure!(status.success(), "`{command_line}` failed ({status})");
        Ok(Self(paths))
    }

    pub fn get_path(&self, name: &str) -> Result<&Path> {
        let path = self
            .0
            .get(name)
            .with_context(|| format!("cargo built no executable named {name:?}"))?;
        Ok(path)
    }

    pub fn get_directory(&self, name: &str) -> Result<&Path> {
        self.get_path(name)?
            .parent()
            .with_context(|| format!("the executable {name:?} has no parent directory"))
    }
}
