//! The Windows builds of the forwarder, the pipe and the settings editor, tested under wine.

use std::fs;

use anyhow::Result;

use crate::{
    process::{
        CommandExt, build_cargo_command, create_command, get_target_directory, recreate_directory,
    },
    system_packages,
};

/// Unlike the MSVC target, it links with no Microsoft SDK.
const TARGET_TRIPLE: &str = "x86_64-pc-windows-gnu";
const TEST_SELECTIONS: [&str; 2] = [
    "--package sayso --no-default-features --test forwarder",
    "--package sayso-install --package sayso-storage --tests",
];
const UNSUPPORTED_TEST: &str = "second_listener_is_refused";

pub fn run_tests() -> Result<()> {
    system_packages::install_dependencies(&[system_packages::WINE_DEPENDENCIES])?;
    create_command("rustup")
        .args(["target", "add", TARGET_TRIPLE])
        .run()?;
    let target_directory = get_target_directory().join("wine");
    let home = recreate_directory(get_target_directory().join("wine-home"))?;

    let home_variable = format!("HOME={}", home.display());
    let runner = [
        "env",
        "-i",
        "PATH=/usr/bin:/bin",
        "LANG=C.UTF-8",
        "WINEDEBUG=-all",
        &home_variable,
        "wine",
    ];
    create_command(runner[0])
        .args(&runner[1..])
        .args(["wineboot", "--init"])
        .run()?;

    // Wine 8 lacks the library from which the standard library takes its random numbers.
    let library = home.join(".wine/drive_c/windows/system32/bcryptprimitives.dll");
    let exports = home.join("exports.def");
    if !library.exists() {
        fs::write(
            &exports,
            "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n",
        )?;
        create_command("x86_64-w64-mingw32-gcc")
            .args(["-shared", "-o"])
            .args([&library, &exports])
            .run()?;
    }
    for selection in TEST_SELECTIONS {
        let mut tests = build_cargo_command(&format!(
            "test --target {TARGET_TRIPLE} {selection} --config"
        ));
        tests
            .arg(format!("target.{TARGET_TRIPLE}.runner = {runner:?}"))
            .env("CARGO_TARGET_DIR", &target_directory);
        tests.args(["--", "--skip", UNSUPPORTED_TEST]).run()?;
    }
    eprintln!(
        "Left out: {UNSUPPORTED_TEST}, because Wine 8 lets a second listener claim a pipe's first instance."
    );
    Ok(())
}
