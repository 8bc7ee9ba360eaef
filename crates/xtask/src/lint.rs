//! Formatting, lints, documentation and the dependency policy. Clippy also checks the macOS and Windows code.

use anyhow::Result;

use crate::{
    process::{
        CommandExt, build_cargo_command, build_npm_command, create_command, get_target_directory,
        get_workspace_root,
    },
    tools::{self, CROSS_TARGETS},
};

pub fn run_lints() -> Result<()> {
    create_command("cargo")
        .args(["fmt", "--all", "--check"])
        .run()?;
    build_npm_command("run lint").run()?;
    build_npm_command("run check").run()?;
    build_cargo_command("clippy --workspace --all-targets -- -D warnings").run()?;
    build_cargo_command("doc --workspace --no-deps --document-private-items")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    // Advisories need a download and change without a commit, so a workflow of their own checks them.
    create_command(tools::install_cargo_deny()?)
        .args(["--locked", "check", "bans", "licenses", "sources"])
        .run()?;
    if cfg!(target_os = "linux") {
        build_cargo_command(
            "clippy --workspace --features sayso-tests/fuzz --bin fuzz -- -D warnings",
        )
        .run()?;
        run_cross_clippy()?;
    }
    Ok(())
}

fn run_cross_clippy() -> Result<()> {
    let fallback_toolchain = tools::install_cross_toolchain()?;
    // Nothing is linked, so the C sources of SQLite and tree-sitter need no real compiler.
    let compiler_stub = get_workspace_root().join("crates/xtask/no-cc");
    for triple in CROSS_TARGETS {
        let mut clippy = build_cargo_command(&format!(
            "clippy --workspace --all-targets --target {triple}"
        ));
        if let Some(toolchain) = &fallback_toolchain {
            toolchain.configure_cargo(&mut clippy)?;
        }
        clippy.args(["--", "-D", "warnings"]);
        for tool in ["CC", "AR"] {
            clippy.env(
                format!("{tool}_{}", triple.replace('-', "_")),
                &compiler_stub,
            );
        }
        // This makes the Objective-C crates skip their C compiler.
        clippy.env("DOCS_RS", "1");
        clippy.env("CARGO_TARGET_DIR", get_target_directory().join("cross"));
        clippy.run()?;
    }
    Ok(())
}
