//! Masking the rows of a version 1 file.

use std::{
    env, fs,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    process::{Command, Stdio},
    sync::atomic::{AtomicUsize, Ordering},
};

use rusqlite::Connection;
use sayso_common::AppDirectories;
use sayso_storage::history::{HistoryEntry, HistoryQuery, HistoryStore, RedactFn};
use tempfile::TempDir;

const SECRET: &str = "hunter2secret";
/// Enough rows to overflow SQLite's page cache, so that an unfinished transaction has changed the file.
const LARGE_ROW_COUNT: usize = 8000;
/// Set for the child process that is killed. Its value is the data directory.
const CHILD_VARIABLE: &str = "SAYSO_TEST_MIGRATION_DIRECTORY";
const READY_MARKER: &str = "migration paused";

fn mask_secret(text: &str) -> String {
    text.replace(SECRET, "•••")
}

fn open_history(directory: &Path, redact: RedactFn) -> HistoryStore {
    HistoryStore::new(
        &AppDirectories {
            home: directory.into(),
            config: directory.into(),
            data: directory.into(),
        },
        redact,
    )
}

/// Creates the two rows of the fixture, `row_count` rows with a secret, and free pages that hold the secret too.
fn create_version_1_file(row_count: usize) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let database = Connection::open(directory.path().join("history.sqlite3")).unwrap();
    database
        .execute_batch(include_str!("version-1.sql"))
        .unwrap();
    let last_id = row_count + 2;
    let text = format!("login {SECRET} {}", "x".repeat(300));
    let statements = format!(
        "WITH RECURSIVE ids(id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM ids WHERE id < {last_id} + 100)
        INSERT INTO history
        SELECT id, 1799000000, 'allowed', id, 'shop bash {text}', '/shop', 'one', 'shop', NULL, 'Bash', '{text}' FROM ids;
        DELETE FROM history WHERE id > {last_id};"
    );
    database.execute_batch(&statements).unwrap();
    directory
}

fn search_rows(history: &HistoryStore, words: &str) -> Vec<HistoryEntry> {
    history
        .search_entries(
            &HistoryQuery {
                text: words.into(),
                limit: u32::MAX,
                ..HistoryQuery::default()
            },
            u32::MAX,
        )
        .unwrap()
}

fn contains_secret(directory: &Path) -> bool {
    let mut entries = fs::read_dir(directory).unwrap();
    entries.any(|entry| {
        String::from_utf8_lossy(&fs::read(entry.unwrap().path()).unwrap()).contains(SECRET)
    })
}

#[test]
fn read_masks_rows_without_changing_file() {
    let directory = create_version_1_file(50);
    let path = directory.path().join("history.sqlite3");
    let bytes = fs::read(&path).unwrap();
    let history = open_history(directory.path(), mask_secret);
    let rows = search_rows(&history, "login");
    assert_eq!(rows.len(), 50);
    assert!(rows.iter().all(|row| row.text.starts_with("login ••• x")));
    assert_eq!(search_rows(&history, SECRET), []);
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn write_masks_stored_rows_and_keeps_other_columns() {
    let directory = create_version_1_file(50);
    let history = open_history(directory.path(), mask_secret);
    let expected = search_rows(&history, "");
    history.write_changes(&[], None).unwrap();
    assert!(!contains_secret(directory.path()));
    assert_eq!(search_rows(&history, ""), expected);
    assert_eq!(search_rows(&history, "LOGIN shop bash").len(), 50);
    assert_eq!(search_rows(&history, "main CAFÉ").len(), 1);
}

#[test]
fn unreadable_row_does_not_prevent_masking() {
    let directory = create_version_1_file(5);
    let database = Connection::open(directory.path().join("history.sqlite3")).unwrap();
    let update =
        "UPDATE history SET outcome = 'postponed', text = text || CAST(x'ff' AS TEXT) WHERE id = 3";
    database.execute_batch(update).unwrap();
    open_history(directory.path(), mask_secret)
        .write_changes(&[], None)
        .unwrap();
    assert!(!contains_secret(directory.path()));
    let outcome: String = database
        .query_row("SELECT outcome FROM history WHERE id = 3", [], |row| {
            row.get(0)
        })
        .unwrap();
    assert_eq!(outcome, "postponed");
}

/// Masks like `mask_secret`, but blocks at one of the last rows until the process is killed.
fn mask_then_block(text: &str) -> String {
    static CALL_COUNT: AtomicUsize = AtomicUsize::new(0);
    if CALL_COUNT.fetch_add(1, Ordering::Relaxed) == LARGE_ROW_COUNT - 1 {
        println!("{READY_MARKER}");
        io::stdin().read_exact(&mut [0]).unwrap();
    }
    mask_secret(text)
}

#[test]
fn kill_during_migration_loses_no_row() {
    if let Some(directory) = env::var_os(CHILD_VARIABLE) {
        open_history(directory.as_ref(), mask_then_block)
            .write_changes(&[], None)
            .unwrap();
        panic!("the migration did not block");
    }
    let directory = create_version_1_file(LARGE_ROW_COUNT);
    let unmasked_history = open_history(directory.path(), str::to_owned);
    let original_rows = search_rows(&unmasked_history, "");

    let mut child = Command::new(env::current_exe().unwrap())
        .args([
            "--exact",
            "kill_during_migration_loses_no_row",
            "--nocapture",
        ])
        .env(CHILD_VARIABLE, directory.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let is_blocked = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .any(|line| line.unwrap().contains(READY_MARKER));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_blocked);
    let bytes = fs::read(directory.path().join("history.sqlite3")).unwrap();
    assert!(
        String::from_utf8_lossy(&bytes).contains("•••"),
        "the transaction had not written to the file"
    );

    assert!(search_rows(&unmasked_history, "") == original_rows);
    open_history(directory.path(), mask_secret)
        .write_changes(&[], None)
        .unwrap();
    assert!(!contains_secret(directory.path()));
    assert_eq!(
        search_rows(&unmasked_history, "").len(),
        original_rows.len()
    );
}
