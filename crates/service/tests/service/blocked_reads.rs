//! A read that blocks affects only itself. A write lease blocks `open()` as an unresponsive mount would.

use std::{
    fs::{self, File},
    os::fd::AsRawFd,
    path::Path,
    process,
};

use sayso_ipc::Host;
use sayso_service::{
    Command, CommandError, ConfigChange, Decision, DecisionError, Expiry, HistoryQuery,
    RequestDisplayMode, WorkerError,
};
use serde_json::json;

use crate::fixture::{
    Forwarder, ServiceFixture, get_directories, get_log_path, get_project_directory, get_rejection,
    run_isolated, wait_until,
};

const TIMEOUT_WARNING: &str = "did not respond in time";

/// Released when dropped.
struct WriteLease(File);

#[expect(unsafe_code, reason = "only libc has an interface to leases")]
impl WriteLease {
    fn acquire(path: &Path) -> Self {
        let file = File::options().read(true).write(true).open(path).unwrap();
        // SAFETY: ignoring a signal installs no handler. By default, the SIGIO of a lease break ends the process.
        unsafe { libc::signal(libc::SIGIO, libc::SIG_IGN) };
        wait_until("the file's other descriptors to close", || {
            // SAFETY: `file` is open, and the command takes an integer.
            unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETLEASE, libc::F_WRLCK) == 0 }
        });
        Self(file)
    }

    fn create(path: &Path, contents: &str) -> Self {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        Self::acquire(path)
    }

    fn is_blocking_reader(&self) -> bool {
        // SAFETY: the file is open, and the command takes no argument.
        unsafe { libc::fcntl(self.0.as_raw_fd(), libc::F_GETLEASE) != libc::F_WRLCK }
    }
}

fn request_edit(session_key: &str, path: &Path) -> Forwarder {
    let input = json!({"file_path": path, "old_string": "before", "new_string": "after"});
    Forwarder::request_permission(session_key, "Edit", input)
}

fn assert_request_can_be_allowed(fixture: &ServiceFixture) {
    let forwarder = Forwarder::request_command("other", "make");
    let card = fixture.wait_for_card("make");
    assert_eq!(card.card.warnings, Vec::<String>::new());
    fixture.answer_card(card.id, Decision::Allow).unwrap();
    assert_eq!(forwarder.wait_for_behavior().unwrap(), "allow");
}

#[test]
fn blocked_card_shows_request_text_and_warning() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let path = get_project_directory().join("leased.txt");
        let _lease = WriteLease::create(&path, "context\nbefore\n");
        let forwarder = request_edit("one", &path);
        let card = fixture.wait_for_card(TIMEOUT_WARNING);
        let card_json = json!(card).to_string();
        assert!(
            card_json.contains("leased.txt") && card_json.contains("after"),
            "{card_json}"
        );
        fixture.answer_card(card.id, Decision::Allow).unwrap();
        assert_eq!(forwarder.wait_for_behavior().unwrap(), "allow");
        assert_request_can_be_allowed(&fixture);
    });
}

#[test]
fn blocked_rebuild_does_not_allow_card_with_file_content() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        let path = get_project_directory().join("leased.txt");
        fs::write(&path, "surroundings\nbefore\n").unwrap();
        let _forwarder = request_edit("one", &path);
        let request_id = fixture.wait_for_card("surroundings").id;
        let _lease = WriteLease::acquire(&path);
        let result = fixture.answer_card(request_id, Decision::Allow);
        assert_eq!(get_rejection(result), DecisionError::Outdated);
        assert_eq!(fixture.wait_for_card(TIMEOUT_WARNING).revision, 1);
        assert_eq!(fixture.count_pending_requests(), 1);
    });
}

#[test]
fn blocked_app_files_delay_no_request() {
    run_isolated(|| {
        let directories = get_directories();
        let socket_path = sayso_ipc::get_socket_path().unwrap();
        Host::new("box").save(&socket_path).unwrap();
        let session_file = format!(".claude/sessions/{}.json", process::id());
        let paths = [
            directories.get_config_path(),
            directories.home.join(".claude/settings.json"),
            directories.home.join(session_file),
            directories.home.join(".config/autostart/Sayso.desktop"),
            directories.data.join("icon.png"),
            socket_path.with_extension("hosts").join("box+.json"),
            get_log_path(),
        ];
        let leases = paths.each_ref().map(|path| WriteLease::create(path, ""));
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        Forwarder::finish_turn("one", "All tests pass.");
        for (path, lease) in paths.iter().zip(&leases) {
            wait_until(&format!("a read of {}", path.display()), || {
                lease.is_blocking_reader()
            });
        }
        wait_until("the notification", || {
            let notifications = fixture.desktop.list_notifications();
            notifications
                .iter()
                .any(|notification| notification.content.body == "All tests pass.")
        });
        fixture.execute_command(Command::Reload).unwrap();
        assert_request_can_be_allowed(&fixture);
        fixture.execute_command(Command::Quit).unwrap();
    });
}

#[test]
fn blocked_config_fails_only_config_commands() {
    run_isolated(|| {
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        fixture.get_status();
        let config_path = get_directories().get_config_path();
        let lease = WriteLease::create(&config_path, "sound = false\n");
        let expiry = Some(Expiry::Never);
        let result = fixture.execute_command(Command::ChangeConfig(ConfigChange::Pause { expiry }));
        assert!(
            matches!(
                result,
                Err(CommandError::Worker(WorkerError::TimedOut { .. }))
            ),
            "{result:?}"
        );
        let search = Command::SearchHistory {
            query: HistoryQuery::default(),
            max_age_days: 1,
        };
        fixture.execute_command(search).unwrap();
        assert_request_can_be_allowed(&fixture);

        drop(lease);
        wait_until("the late change", || fixture.get_status()["paused"] == true);
    });
}

#[test]
fn blocked_history_delays_no_request() {
    run_isolated(|| {
        let lease = WriteLease::create(&get_directories().data.join("history.sqlite3"), "");
        let fixture = ServiceFixture::start(RequestDisplayMode::Popup);
        Forwarder::finish_turn("one", "All tests pass.");
        wait_until("a write to the history", || lease.is_blocking_reader());
        assert_request_can_be_allowed(&fixture);
        fixture.execute_command(Command::Quit).unwrap();
    });
}
