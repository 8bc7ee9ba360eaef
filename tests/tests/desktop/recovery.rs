//! The app recovers when its sockets, or directories that it watches, are deleted.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use rustix::process::Signal;
use sayso_tests::harness::{Desktop, Home, Process, wait_until};
use serde_json::json;

fn is_locked(desktop: &Desktop) -> bool {
    File::open(desktop.get_socket_path().with_added_extension("lock"))
        .is_ok_and(|lock| lock.try_lock_shared().is_err())
}

#[test]
fn deleted_sockets_lock_and_directories_are_recreated() {
    let desktop = Desktop::start_without_panel();
    let mut app = desktop.start_app();
    let host_directory = PathBuf::from(desktop.run_sayso(&["host", "add", "box"]).trim_end());
    let host_socket = host_directory.join("hook.sock");
    let _request = desktop.request_permission("make");
    wait_until("the request", || desktop.count_pending_requests() == 1);
    let deleted_paths = [
        desktop.get_socket_path(),
        desktop.get_socket_path().with_added_extension("lock"),
        host_socket.clone(),
        host_directory.clone(),
        host_directory.parent().unwrap().into(),
        desktop.get_socket_path().parent().unwrap().into(),
        desktop.path.join(".local/state"),
        desktop.get_socket_path(),
    ];
    for (index, path) in deleted_paths.iter().enumerate() {
        // While it is stopped, the app cannot recreate a file during the deletion.
        app.send_signal(Signal::STOP);
        if path.is_dir() {
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
        app.send_signal(Signal::CONT);
        wait_until(&format!("recovery of {}", path.display()), || {
            path.exists()
                && host_socket.exists()
                && desktop.count_pending_requests() == 1
                && is_locked(&desktop)
        });
        let session = json!({"session_id": format!("remote-{index}")});
        desktop
            .send_event_with_command(
                desktop
                    .build_forwarder_command()
                    .env("SAYSO_SOCKET", &host_socket),
                "SessionStart.startup",
                &session,
            )
            .wait_for_output();
        wait_until("the host's session", || {
            desktop
                .get_status()
                .to_string()
                .contains(&format!("@box:remote-{index}"))
        });
    }
    assert!(app.is_running());
}

#[test]
fn deleted_lock_does_not_allow_second_instance() {
    let desktop = Desktop::start_without_panel();
    let app = desktop.start_app();
    app.send_signal(Signal::STOP);
    fs::remove_file(desktop.get_socket_path().with_added_extension("lock")).unwrap();
    Process::spawn(
        desktop
            .build_command(Home::get_program_path("sayso-tray"))
            .arg("--background"),
    )
    .wait_for_output();
    app.send_signal(Signal::CONT);
    wait_until("the lock", || is_locked(&desktop));
    assert_eq!(desktop.get_status()["running"], true);
}

#[test]
fn replaced_app_quits_and_leaves_new_socket() {
    let desktop = Desktop::start_without_panel();
    let mut old_app = desktop.start_app();
    old_app.send_signal(Signal::STOP);
    fs::remove_dir_all(desktop.get_socket_path().parent().unwrap()).unwrap();
    let _new_app = desktop.start_app();
    old_app.send_signal(Signal::CONT);
    wait_until("the old app to quit", || !old_app.is_running());
    assert_eq!(desktop.get_status()["running"], true);
}

#[test]
fn edits_apply_after_config_directory_is_recreated() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let directory = desktop.path.join(".config/sayso");
    // An open handle, like a shell's working directory, delays the kernel's report of the deletion.
    let _handle = File::open(&directory).unwrap();
    let removals: [&dyn Fn(); 3] = [
        &|| fs::remove_dir_all(&directory).unwrap(),
        &|| fs::rename(&directory, desktop.path.join("backup")).unwrap(),
        &|| fs::remove_dir_all(directory.parent().unwrap()).unwrap(),
    ];
    for remove_directory in removals {
        remove_directory();
        for is_paused in [true, false] {
            desktop.write_config(&format!("pause = {is_paused}\n"));
            wait_until("the edit", || desktop.get_status()["paused"] == is_paused);
        }
    }
}

#[test]
fn agent_status_is_read_after_its_directory_is_recreated() {
    let desktop = Desktop::start_without_panel();
    let _app = desktop.start_app();
    let agent = desktop.spawn_program("tail", &["-f", "/dev/null"]);
    let agent_pid = agent.0.id().to_string();
    let directory = desktop.path.join(".claude/sessions");
    fs::create_dir_all(&directory).unwrap();
    desktop
        .send_event_with_command(
            desktop
                .build_forwarder_command()
                .env("CLAUDE_PID", &agent_pid),
            "SessionStart.startup",
            &json!({}),
        )
        .wait_for_output();
    for title in ["first", "second", "third"] {
        fs::create_dir_all(&directory).unwrap();
        let status = json!({"status": "idle", "name": title});
        fs::write(
            directory.join(format!("{agent_pid}.json")),
            status.to_string(),
        )
        .unwrap();
        wait_until(title, || {
            desktop.get_status()["sessions"][0]["title"] == title
        });
        fs::remove_dir_all(&directory).unwrap();
    }
}
