//! The pinned clients, from npm. One that is installed on this machine is never used.

use std::{env, path::PathBuf};

use anyhow::Result;

use crate::{
    downloads::install_npm_package,
    process::{CommandExt, create_command},
};

/// Released versions of Claude Code, newest first. The last is the oldest that Sayso supports.
pub const CLAUDE_VERSIONS: [&str; 3] = ["2.1.358", "2.1.248", "2.1.158"];
const CODEX_VERSION: &str = "0.177.4";
const COPILOT_VERSION: &str = "1.0.102";
const AGENT_SDK_VERSION: &str = "0.3.358";

/// Returns the variables that give the tests the paths of Claude Code, the Agent SDK and Node.
pub fn install_claude(version: &str) -> Result<[(&'static str, PathBuf); 3]> {
    let client = format!("@anthropic-ai/claude-code-linux-{}", get_npm_architecture());
    Ok([
        (
            "SAYSO_TEST_CLIENT",
            install_npm_package(&client, version, "claude", false)?,
        ),
        (
            "SAYSO_TEST_SDK",
            install_npm_package(
                "@anthropic-ai/claude-agent-sdk",
                AGENT_SDK_VERSION,
                "sdk.mjs",
                false,
            )?,
        ),
        (
            "SAYSO_TEST_NODE",
            create_command("node")
                .args(["--print", "process.execPath"])
                .capture_stdout()
                .into(),
        ),
    ])
}

pub fn install_codex() -> Result<(&'static str, PathBuf)> {
    let program = format!(
        "../codex-linux-{}/vendor/{}-unknown-linux-musl/bin/codex",
        get_npm_architecture(),
        env::consts::ARCH
    );
    Ok((
        "SAYSO_TEST_CODEX",
        install_npm_package("@openai/codex", CODEX_VERSION, &program, true)?,
    ))
}

/// Returns the variable that tells the tests where Copilot CLI is.
pub fn install_copilot() -> Result<(&'static str, PathBuf)> {
    let package = format!("@github/copilot-linux-{}", get_npm_architecture());
    Ok((
        "SAYSO_TEST_COPILOT",
        install_npm_package(&package, COPILOT_VERSION, "copilot", false)?,
    ))
}

fn get_npm_architecture() -> &'static str {
    if env::consts::ARCH == "x86_64" {
        "x64"
    } else {
        "arm64"
    }
}
