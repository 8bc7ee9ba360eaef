//! A panic on a thread that the app needs ends the process.

use std::{env, process::Command, thread};

const CHILD_VARIABLE: &str = "SAYSO_TEST_PANIC";

/// Runs itself in a child process, which is the one that exits.
#[test]
fn panic_exits_process() {
    if env::var_os(CHILD_VARIABLE).is_some() {
        sayso_service::spawn_essential_thread("service", || panic!("planted")).unwrap();
        thread::park_timeout(std::time::Duration::from_secs(30));
    } else {
        let output = Command::new(env::current_exe().unwrap())
            .env(CHILD_VARIABLE, "1")
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(70));
    }
}
