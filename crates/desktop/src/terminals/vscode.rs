//! VS Code and its forks. A window can be selected by its directory, but no API exposes its panels.

use std::{path::Path, process::Command};

use anyhow::{Result, bail};
use sayso_common::CommandRunner;

use super::{
    app::{TerminalApp, WindowSelector},
    location::TerminalLocation,
};

pub const TERMINAL_APP: TerminalApp = TerminalApp {
    process_names: &[
        "code",
        "code-insiders",
        "code - insiders",
        "code-oss",
        "codium",
        "vscodium",
        "cursor",
        "windsurf",
    ],
    is_pane_focused: |_, _| bail!("the editor does not report its focused panel"),
    select_pane,
};

fn select_pane(location: &TerminalLocation, runner: &mut CommandRunner) -> Result<WindowSelector> {
    let directory = &location.working_directory;
    // On macOS, opening a directory raises the window that has it open.
    if let Some(bundle_path) = find_app_bundle(location)
        && directory.starts_with('/')
    {
        runner.run(
            Command::new("/usr/bin/open")
                .arg("-a")
                .arg(bundle_path)
                .arg(directory),
        )?;
    }
    match Path::new(directory).file_name() {
        Some(name) => Ok(WindowSelector::Title(name.to_string_lossy().into())),
        None => Ok(WindowSelector::None),
    }
}

fn find_app_bundle(location: &TerminalLocation) -> Option<&Path> {
    let executable_path = location.get_executable_path().ok()?;
    executable_path
        .ancestors()
        .find(|path| path.extension().is_some_and(|extension| extension == "app"))
}
