//! Threads that the app cannot work without.

use std::{
    io,
    panic::{self, AssertUnwindSafe},
    process, thread,
};

/// `EX_SOFTWARE` from `sysexits.h`.
const PANIC_EXIT_CODE: i32 = 70;

/// Runs `body` on a thread called `name`, and exits the process if it panics.
///
/// Exiting closes the socket, so every waiting request abstains and the app can be started again.
pub fn spawn_essential_thread(
    name: &'static str,
    body: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let run_body = move || {
        if panic::catch_unwind(AssertUnwindSafe(body)).is_err() {
            exit_after_panic(name);
        }
    };
    thread::Builder::new().name(name.into()).spawn(run_body)?;
    Ok(())
}

pub(crate) fn exit_after_panic(component_name: &str) -> ! {
    log::error!("exiting: {component_name:?} panicked");
    log::logger().flush();
    process::exit(PANIC_EXIT_CODE);
}
