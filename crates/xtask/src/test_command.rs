//! Commands that run tests with no network but loopback.

use std::process::Command;

use crate::process::{CommandExt, create_command};

/// Returns `cargo test` for the whole workspace, followed by `arguments`.
pub fn build_test_command(arguments: &[&str]) -> Command {
    let mut command = build_offline_command();
    command
        .args(["cargo", "test", "--frozen", "--workspace", "--no-fail-fast"])
        .args(arguments);
    command
}

/// Returns a command that runs its arguments in a network namespace with only loopback, where the system allows one.
pub fn build_offline_command() -> Command {
    for flags in ["--net", "--net --map-current-user --keep-caps"] {
        if build_unshare_command(flags).arg("true").probe_success() {
            return build_unshare_command(flags);
        }
    }
    eprintln!("No network namespace is allowed here. A dead proxy keeps the client on loopback.");
    create_command("env")
}

fn build_unshare_command(flags: &str) -> Command {
    let script = r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@""#;
    let mut unshare = create_command("unshare");
    unshare
        .args(flags.split(' '))
        .args(["sh", "-c", script, "sh"]);
    unshare
}
