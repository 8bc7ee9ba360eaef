//! The host's installers, and an archive of the two programs that a server needs.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    build::{self, PROGRAMS, get_program_path},
    downloads,
    process::{
        CommandExt, create_command, get_rustc_property, get_target_directory, get_workspace_root,
        recreate_directory,
    },
};

const TAURI_CLI_VERSION: &str = "2.13.1";
const VERSION_CONFIG_JSON: &str = concat!(r#"{"version": ""#, env!("CARGO_PKG_VERSION"), r#""}"#);
const COMPLETION_SHELLS: [&str; 3] = ["bash", "zsh", "fish"];

/// Returns the directory that has one subdirectory for each of `kinds`.
pub fn build_bundles(dist: &Path, kinds: &[&str]) -> Result<PathBuf> {
    // The bundler takes the programs from a target directory, and writes into them.
    let staging_directory = recreate_directory(get_target_directory().join("package"))?;
    let programs = recreate_directory(staging_directory.join("release"))?;
    for name in PROGRAMS {
        fs::copy(
            get_program_path(dist, name),
            get_program_path(&programs, name),
        )?;
    }
    let completions = recreate_directory(get_workspace_root().join("target").join("completions"))?;
    for shell in COMPLETION_SHELLS {
        let mut sayso = create_command(get_program_path(dist, "sayso"));
        fs::write(
            completions.join(shell),
            sayso
                .args(["completions", shell])
                .env("LANGUAGE", "en")
                .capture_stdout()
                + "\n",
        )?;
    }
    create_command("node")
        .arg(downloads::install_npm_package(
            "@tauri-apps/cli",
            TAURI_CLI_VERSION,
            "tauri.js",
            true,
        )?)
        .args([
            "bundle",
            "--ci",
            "--config",
            VERSION_CONFIG_JSON,
            "--bundles",
            &kinds.join(","),
        ])
        .current_dir(get_workspace_root().join("src-tauri/bundle"))
        .env("CARGO_TARGET_DIR", &staging_directory)
        .run()?;
    Ok(programs.join("bundle"))
}

/// Returns the directory that holds the packages.
pub fn build_packages(appimage: bool) -> Result<PathBuf> {
    let dist = build::build_dist()?;
    let output_directory =
        recreate_directory(get_workspace_root().join("target").join("packages"))?;
    let kinds: &[&str] = match env::consts::OS {
        "macos" => &["dmg"],
        "windows" => &["nsis"],
        _ if appimage => &["deb", "rpm", "appimage"],
        _ => &["deb", "rpm"],
    };
    let bundles = build_bundles(&dist, kinds)?;
    for kind in kinds {
        copy_packages(&bundles.join(kind), &output_directory)?;
    }

    let archive = output_directory.join(format!(
        "sayso-{}-{}.tar.gz",
        env!("CARGO_PKG_VERSION"),
        get_rustc_property("host")?
    ));
    let server_programs = ["sayso", "sayso-hook"].map(|name| get_program_path(Path::new(""), name));
    let mut tar = create_command("tar");
    tar.arg("-czf")
        .arg(archive)
        .arg("-C")
        .arg(&dist)
        .args(server_programs)
        .arg("-C")
        .arg(get_workspace_root())
        .args(["LICENSE-MIT", "LICENSE-APACHE"]);
    tar.run()?;
    eprintln!("The packages are in {}", output_directory.display());
    Ok(output_directory)
}

fn copy_packages(directory: &Path, output_directory: &Path) -> Result<()> {
    for entry in fs::read_dir(directory)
        .with_context(|| format!("the bundler made no {}", directory.display()))?
    {
        let entry = entry?;
        let path = entry.path();
        let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
        if ["deb", "rpm", "AppImage", "dmg", "exe"].contains(&extension) {
            fs::copy(&path, output_directory.join(entry.file_name()))?;
        }
    }
    Ok(())
}
