//! Tests that are `#[ignore]`d because not every machine or client can run them. They run here where they can.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::{agent_binaries, process::CommandExt, test_command::build_offline_command};

pub struct ConditionalTest {
    /// The full name in the `desktop` test target.
    pub name: &'static str,
    requirement: Requirement,
}

enum Requirement {
    Root,
    MountNamespace,
    NewestClient,
}

pub const DEFAULT_SUITE: [ConditionalTest; 3] = [
    ConditionalTest {
        name: "linux::faults::full_disk_blocks_no_approval_and_history_recovers",
        requirement: Requirement::MountNamespace,
    },
    ConditionalTest {
        name: "linux::forwarder::both_peers_reject_other_user",
        requirement: Requirement::Root,
    },
    ConditionalTest {
        name: "linux::real_client::sessions::background_session_shows_attach_command",
        requirement: Requirement::NewestClient,
    },
];

pub const REMOTE_SUITE: [ConditionalTest; 1] = [ConditionalTest {
    name: "linux::remote::doctor_reports_container_uid_mismatch",
    requirement: Requirement::Root,
}];

impl Requirement {
    /// Returns why the requirement is not met, or `None` if it is.
    fn find_skip_reason(&self, client_version: &str) -> Option<String> {
        if self.is_met(client_version) {
            return None;
        }
        Some(match self {
            Self::Root => "only root can run a program as another user".into(),
            Self::MountNamespace => "this system allows no mount namespace".into(),
            Self::NewestClient => {
                format!(
                    "Claude Code {client_version} cannot run a background session against the mock API"
                )
            }
        })
    }

    /// Probes in the namespaces that the tests run in.
    fn is_met(&self, client_version: &str) -> bool {
        match self {
            Self::Root => build_offline_command().args(["id", "-u"]).capture_stdout() == "0",
            Self::MountNamespace => build_offline_command()
                .args([
                    "unshare",
                    "--map-current-user",
                    "--keep-caps",
                    "--mount",
                    "true",
                ])
                .probe_success(),
            Self::NewestClient => client_version == agent_binaries::CLAUDE_VERSIONS[0],
        }
    }
}

/// Runs each test of `suite` whose name contains `filter` and whose requirement is met, and prints why any other match
/// is left out. `build_command` returns a command that runs the `desktop` test target, and ends in `--`.
pub fn run_suite(
    suite: &[ConditionalTest],
    filter: &str,
    client_version: &str,
    build_command: impl Fn() -> Result<Command>,
) -> Result<()> {
    let mut names = Vec::new();
    for test in suite.iter().filter(|test| test.name.contains(filter)) {
        match test.requirement.find_skip_reason(client_version) {
            Some(reason) => eprintln!("Left out: {}, because {reason}.", test.name),
            None => names.push(test.name),
        }
    }
    if names.is_empty() {
        return Ok(());
    }
    // The harness reports success for a name that matches no test.
    let listing = build_command()?
        .args(["--ignored", "--list"])
        .capture_stdout();
    for name in &names {
        let is_listed = listing
            .lines()
            .any(|line| line.strip_suffix(": test") == Some(name));
        ensure!(
            is_listed,
            "no ignored test is named {name}; update crates/xtask/src/conditional.rs"
        );
    }
    build_command()?
        .args(["--ignored", "--exact"])
        .args(names)
        .run()
}
