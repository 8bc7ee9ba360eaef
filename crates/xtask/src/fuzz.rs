//! Coverage-guided fuzzing of the parsers.

use std::fs;

use anyhow::Result;

use crate::{
    artifacts::Executables,
    process::{
        CommandExt, build_cargo_command, create_command, get_rustc_property, get_target_directory,
    },
};

/// What cargo-fuzz would pass, less the sanitizers that need a nightly compiler.
const COVERAGE_RUSTFLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cdebug-assertions -Coverflow-checks -Clto=off -Cstrip=none";

pub fn run(minutes: u32) -> Result<()> {
    let host = get_rustc_property("host")?;
    let directory = get_target_directory().join("fuzz");
    let mut build = build_cargo_command(
        "build --release --package sayso-tests --features fuzz --bin fuzz --target",
    );
    build
        .arg(&host)
        .env("RUSTFLAGS", COVERAGE_RUSTFLAGS)
        .env("CARGO_TARGET_DIR", &directory);
    let executables = Executables::from_cargo_build(build)?;
    fs::create_dir_all(directory.join("corpus"))?;
    create_command(executables.get_path("fuzz")?)
        .current_dir(&directory)
        .args([
            &format!("-max_total_time={}", minutes * 60),
            "-max_len=2048",
            "-timeout=10",
            "corpus",
        ])
        .run()
}
