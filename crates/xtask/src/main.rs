//! `cargo xtask`: runs, tests, builds and measures Sayso. Each task first installs what it needs.

mod agent_binaries;
mod artifacts;
mod build;
mod conditional;
mod downloads;
mod fuzz;
mod installed;
mod lint;
mod package;
mod process;
mod system_packages;
mod test;
mod test_command;
mod tools;
mod wine;

use anyhow::Result;
use artifacts::Executables;
use clap::Parser;
use process::{CommandExt, build_cargo_command};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the programs as shipped and start the app
    Run {
        /// Passed to sayso-tray
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Lint everything and run the tests
    Test {
        /// Also run the slow suites: wayland::, remote::, codex::, copilot::, stress, wine, shipped and installed
        #[arg(long)]
        full: bool,
        /// Run only the tests whose names contain this, and no lints
        filter: Option<String>,
    },
    /// Put the three programs, as shipped, in target/dist
    Build,
    /// Put this system's installers, and an archive for servers, in target/packages
    Package {
        /// Also make an AppImage, for which the bundler downloads its tools
        #[arg(long)]
        appimage: bool,
    },
    /// Search for input that breaks a parser
    Fuzz {
        #[arg(default_value_t = 10)]
        minutes: u32,
    },
    /// Time the shipped programs beside their baselines
    Bench {
        /// Run only the parts whose names contain this
        filter: Option<String>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Run { args } => {
            let dist = build::build_dist()?;
            if cfg!(target_os = "macos") {
                // Only a signed bundle has notifications under its own name.
                let app = package::build_bundles(&dist, &["app"])?.join("macos/Sayso.app");
                return process::create_command("open")
                    .arg("-W")
                    .arg(app)
                    .arg("--args")
                    .args(args)
                    .run();
            }
            process::create_command(build::get_program_path(&dist, "sayso-tray"))
                .args(args)
                .run()
        }
        Task::Test { full, filter } => test::run_tests(full, filter.as_deref()),
        Task::Build => build::build_dist().map(drop),
        Task::Package { appimage } => package::build_packages(appimage).map(drop),
        Task::Fuzz { minutes } => fuzz::run(minutes),
        Task::Bench { filter } => {
            anyhow::ensure!(cfg!(target_os = "linux"), "the benchmark needs Linux");
            system_packages::install_dependencies(&[
                system_packages::BUILD_DEPENDENCIES,
                system_packages::DESKTOP_DEPENDENCIES,
                system_packages::SSH_DEPENDENCIES,
                system_packages::BASELINE_DEPENDENCIES,
            ])?;
            let dist = build::build_dist()?;
            let executables = Executables::from_cargo_build(build_cargo_command(
                "build --release --package sayso-tests --bin bench",
            ))?;
            test_command::build_offline_command()
                .arg(executables.get_path("bench")?)
                .args(filter)
                .envs(agent_binaries::install_claude(
                    agent_binaries::CLAUDE_VERSIONS[0],
                )?)
                .env("SAYSO_TEST_PROGRAMS", dist)
                .run()
        }
    }
}
