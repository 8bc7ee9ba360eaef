use std::{process::Command, time::Duration};

use sayso_common::CommandRunner;

/// Queries `ps`, which can read the parent of a root process such as the `login` between a
/// terminal and its shell.
pub fn find_privileged_parent_id(process_id: u32) -> Option<u32> {
    let mut command = Command::new("/bin/ps");
    command.args(["-o", "ppid=", "-p", &process_id.to_string()]);
    let output = CommandRunner::new(Duration::from_secs(1))
        .run(&mut command)
        .ok()?;
    output.parse().ok().filter(|&parent_id| parent_id > 1)
}
