//! The log that `SAYSO_LOG=debug` enables.
//!
//! It is a file, because an agent parses stdout and may show stderr to the user or the model. Of the payload, it
//! contains only the session id and the event name.

use std::{
    env, fmt,
    fs::{self, DirBuilder, File},
    io::{self, Cursor, Write},
    path::PathBuf,
    process,
    sync::OnceLock,
    time::SystemTime,
};

use sayso_agents::EventHeader;

pub const TIMEOUT_MESSAGE: &str = "abstained: timed out waiting for stdin, a file or the app";

const FILE_NAME: &str = "hook.log";
/// A larger file replaces the previous backup.
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_LINE_BYTES: usize = 1024;
const MAX_FIELD_LENGTH: usize = 64;

static LOG_FILE: OnceLock<File> = OnceLock::new();
static EVENT_LABEL: OnceLock<String> = OnceLock::new();

/// Opens the log if it is enabled. A failure leaves it disabled, since the forwarder has nowhere to report one.
pub fn initialize() {
    if env::var_os("SAYSO_LOG").is_some_and(|level| level == "debug")
        && let Ok(file) = open_file()
    {
        let _ = LOG_FILE.set(file);
    }
}

/// Adds the session id and the event name to all later lines.
pub fn set_event(header: &EventHeader) {
    if LOG_FILE.get().is_some() {
        let session_id: String = header.session_id.chars().take(MAX_FIELD_LENGTH).collect();
        let event_name: String = header.event_name.chars().take(MAX_FIELD_LENGTH).collect();
        let _ = EVENT_LABEL.set(format!("session={session_id:?} event={event_name:?} "));
    }
}

/// Appends one line with a single write. It takes no lock and does not allocate, so a signal handler can call it.
pub fn write_line(message: impl fmt::Display) {
    let Some(mut file) = LOG_FILE.get() else {
        return;
    };
    let unix_time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let label = EVENT_LABEL.get().map_or("", String::as_str);
    let mut line = [b'\n'; MAX_LINE_BYTES];
    let mut cursor = Cursor::new(&mut line[..MAX_LINE_BYTES - 1]);
    // A longer message is truncated.
    let _ = write!(
        cursor,
        "{}.{:03} pid={} {label}{message}",
        unix_time.as_secs(),
        unix_time.subsec_millis(),
        process::id()
    );
    let length = cursor.position() as usize;
    let _ = file.write_all(&line[..=length]);
}

/// Logs `reason` and exits with status 0.
pub fn exit_abstaining(reason: impl fmt::Display) -> ! {
    write_line(format_args!("abstained: {reason}"));
    process::exit(0)
}

fn open_file() -> io::Result<File> {
    let directory = get_data_directory()
        .ok_or(io::ErrorKind::NotFound)?
        .join("logs");
    let mut directory_builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut directory_builder, 0o700);
    directory_builder.recursive(true).create(&directory)?;
    let path = directory.join(FILE_NAME);
    if fs::metadata(&path).is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        // A concurrent forwarder may have renamed it first.
        let _ = fs::rename(&path, path.with_added_extension("old"));
    }
    File::options().create(true).append(true).open(path)
}

/// Returns the app's data directory. The `directories` crate needs NSS, which a statically linked program cannot use.
fn get_data_directory() -> Option<PathBuf> {
    if cfg!(windows) {
        return Some(PathBuf::from(env::var_os("LOCALAPPDATA")?).join(r"sayso\data"));
    }
    if cfg!(target_os = "macos") {
        return Some(sayso_ipc::get_home_directory()?.join("Library/Application Support/sayso"));
    }
    match env::var_os("XDG_DATA_HOME").map(PathBuf::from) {
        Some(directory) if directory.is_absolute() => Some(directory.join("sayso")),
        _ => Some(sayso_ipc::get_home_directory()?.join(".local/share/sayso")),
    }
}
