//! The three programs as shipped.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::{
    artifacts::Executables,
    process::{build_cargo_command, get_rustc_property, get_workspace_root},
    system_packages,
};

pub const PROGRAMS: [&str; 3] = ["sayso-tray", "sayso", "sayso-hook"];

pub fn build_dist() -> Result<PathBuf> {
    system_packages::install_dependencies(&[system_packages::BUILD_DEPENDENCIES])?;
    let release = Executables::from_cargo_build(build_cargo_command(
        "build --release --package sayso --bin sayso-tray",
    ))?;

    // Naming the target keeps these flags away from build scripts and macros, which cannot be static.
    let host = get_rustc_property("host")?;
    let mut small_build = build_cargo_command(
        "build --profile small --package sayso --no-default-features --bins --target",
    );
    if cfg!(target_os = "linux") {
        small_build.env("RUSTFLAGS", "-C target-feature=+crt-static");
    }
    small_build.arg(&host);
    let small = Executables::from_cargo_build(small_build)?;

    let dist = get_workspace_root().join("target").join("dist");
    fs::create_dir_all(&dist)?;
    for (executables, name) in [&release, &small, &small].into_iter().zip(PROGRAMS) {
        let destination = get_program_path(&dist, name);
        // A running program cannot be overwritten, but it can be unlinked.
        let _ = fs::remove_file(&destination);
        fs::copy(executables.get_path(name)?, &destination)
            .with_context(|| format!("cannot write {}", destination.display()))?;
    }
    eprintln!("The programs are in {}", dist.display());
    Ok(dist)
}

pub fn get_program_path(directory: &Path, name: &str) -> PathBuf {
    directory
        .join(name)
        .with_extension(env::consts::EXE_EXTENSION)
}
