//! The database format, whose version is `PRAGMA user_version`.
//!
//! Version 1 has the table. Version 2 has the same table, with the text of each row masked by the current rules.

use rusqlite::{Connection, TransactionBehavior, params, types::ValueRef};

use super::entry::build_search_text;

/// Returns its argument with secrets masked.
pub type RedactFn = fn(&str) -> String;

pub const CURRENT_VERSION: u32 = 2;
/// The version of a file that has no table yet.
pub const EMPTY_VERSION: u32 = 0;
/// The first version whose rows need no masking when they are read.
pub const MASKED_VERSION: u32 = 2;

const SCHEMA: &str = "CREATE TABLE history (
        id INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        outcome TEXT NOT NULL,
        milliseconds INTEGER,
        words TEXT NOT NULL,
        folder TEXT NOT NULL,
        session TEXT NOT NULL,
        project TEXT NOT NULL,
        branch TEXT,
        tool TEXT,
        text TEXT NOT NULL
    ) STRICT;
    CREATE INDEX history_by_time ON history (time);
    CREATE INDEX history_waiting ON history (id) WHERE outcome = 'waiting';";

pub fn get_version(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Brings `database` to `CURRENT_VERSION` in one transaction. `secure_delete` must be on.
pub fn migrate_database(database: &mut Connection, redact: RedactFn) -> rusqlite::Result<()> {
    let version = get_version(database)?;
    if version >= CURRENT_VERSION {
        return Ok(());
    }
    if version != EMPTY_VERSION {
        // Removes unmasked text from free pages. VACUUM cannot be part of the transaction, so it runs first: after an
        // interruption it runs again. Its temporary copy of the rows must not reach the disk.
        database.execute_batch("PRAGMA temp_store = MEMORY; VACUUM")?;
    }
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have migrated the file before this one got the write lock.
    match get_version(&transaction)? {
        EMPTY_VERSION => transaction.execute_batch(SCHEMA)?,
        1..MASKED_VERSION => mask_rows(&transaction, redact)?,
        _ => return Ok(()),
    }
    transaction.pragma_update(None, "user_version", CURRENT_VERSION)?;
    transaction.commit()
}

/// Rewrites the whole table, because an update in place can leave old bytes in the unused part of a page.
fn mask_rows(database: &Connection, redact: RedactFn) -> rusqlite::Result<()> {
    database.execute_batch(
        "CREATE TEMP TABLE original (id INTEGER PRIMARY KEY, time, outcome, milliseconds, words, folder, session, project,
            branch, tool, text);
        INSERT INTO original SELECT * FROM history;
        DELETE FROM history;",
    )?;
    let mut insert = database.prepare(
        "INSERT INTO history SELECT id, time, outcome, milliseconds, ?2, folder, session, project, branch, tool, ?3
        FROM original WHERE id = ?1",
    )?;
    let mut select =
        database.prepare("SELECT id, project, branch, tool, text FROM original ORDER BY id")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let id: i64 = row.get("id")?;
        let project = decode_text(row.get_ref("project")?).unwrap_or_default();
        let branch = decode_text(row.get_ref("branch")?);
        let tool = decode_text(row.get_ref("tool")?);
        let text = redact(&decode_text(row.get_ref("text")?).unwrap_or_default());
        let search_text = build_search_text(&project, branch.as_deref(), tool.as_deref(), &text);
        insert.execute(params![id, search_text, text])?;
    }
    Ok(())
}

/// Decodes lossily, so that one row with invalid UTF-8 does not leave all the others unmasked.
fn decode_text(value: ValueRef<'_>) -> Option<String> {
    value
        .as_bytes()
        .ok()
        .map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}
