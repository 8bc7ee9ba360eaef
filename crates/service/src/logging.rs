//! The app's log: one file of at most 1 MiB, and its predecessor.
//!
//! Only the `log` thread touches the file, so a blocked disk blocks no caller.

use std::{
    env,
    io::{self, Write},
    panic,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::Duration,
};

use anyhow::Result;
use flexi_logger::{
    Cleanup, Criterion, DeferredNow, FileSpec, LogSpecification, Logger, LoggerHandle, Naming,
};
use jiff::{Timestamp, tz::TimeZone};
use log::{Level, LevelFilter, Log, Metadata, Record};
use sayso_common::{AppDirectories, create_excerpt, files};

const LEVEL_VARIABLE: &str = "SAYSO_LOG";
const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_LINE_LENGTH: usize = 1000;
/// Lines are dropped while this many are queued.
const QUEUE_CAPACITY: usize = 1024;
const FLUSH_TIMEOUT: Duration = Duration::from_millis(500);

enum Job {
    Write(Timestamp, Level, String),
    /// The sender is dropped once all earlier lines are written.
    Flush(mpsc::Sender<()>),
}

struct QueueLogger {
    specification: LogSpecification,
    job_sender: SyncSender<Job>,
}

/// Installs the global logger and a panic hook that logs. Call `log::logger().flush()` before the process exits.
///
/// `SAYSO_LOG` sets the level of Sayso's own crates. The default is `info`.
pub fn start_logger(directories: &AppDirectories) -> Result<()> {
    let level = env::var(LEVEL_VARIABLE)
        .ok()
        .and_then(|name| name.parse().ok())
        .unwrap_or(LevelFilter::Info);
    let specification = LogSpecification::builder()
        .default(LevelFilter::Warn)
        .module("sayso", level)
        .build();
    let max_level = level.max(LevelFilter::Warn);
    let log_directory = directories.data.join("logs");
    let (job_sender, jobs) = mpsc::sync_channel(QUEUE_CAPACITY);
    thread::Builder::new()
        .name("log".into())
        .spawn(move || write_lines(log_directory, max_level, jobs))?;
    log::set_boxed_logger(Box::new(QueueLogger {
        specification,
        job_sender,
    }))?;
    log::set_max_level(max_level);

    let default_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic_info| {
        log::error!("{panic_info}");
        log::logger().flush();
        default_hook(panic_info);
    }));
    Ok(())
}

impl Log for QueueLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        self.specification
            .enabled(metadata.level(), metadata.target())
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let job = Job::Write(Timestamp::now(), record.level(), record.args().to_string());
            // A full queue cannot be reported anywhere.
            let _ = self.job_sender.try_send(job);
        }
    }

    fn flush(&self) {
        let (done_sender, done_receiver) = mpsc::channel();
        if self.job_sender.try_send(Job::Flush(done_sender)).is_ok() {
            let _ = done_receiver.recv_timeout(FLUSH_TIMEOUT);
        }
    }
}

fn write_lines(log_directory: PathBuf, max_level: LevelFilter, jobs: Receiver<Job>) {
    let (file_logger, _handle) = match open_file_logger(&log_directory, max_level) {
        Ok(opened) => opened,
        Err(error) => {
            // A full disk is no reason to stop serving requests.
            eprintln!("sayso-tray: {error:#}");
            return;
        }
    };
    for job in jobs {
        match job {
            Job::Write(timestamp, level, message) => {
                let time = timestamp.to_zoned_datetime(TimeZone::system());
                let time = time.strftime("%Y-%m-%dT%H:%M:%S%.3f%:z");
                let masked_message = create_excerpt(&message, MAX_LINE_LENGTH);
                file_logger.log(
                    &Record::builder()
                        .level(level)
                        .args(format_args!("{time} {level} {masked_message}"))
                        .build(),
                );
            }
            Job::Flush(_done_sender) => file_logger.flush(),
        }
    }
}

fn open_file_logger(
    log_directory: &Path,
    max_level: LevelFilter,
) -> Result<(Box<dyn Log>, LoggerHandle)> {
    files::create_private_directory(log_directory)?;
    let file = FileSpec::default()
        .directory(log_directory)
        .basename("sayso");
    let logger = Logger::with(max_level)
        .log_to_file(file)
        .append()
        .rotate(
            Criterion::Size(MAX_FILE_BYTES),
            Naming::Numbers,
            Cleanup::KeepLogFiles(1),
        )
        .cleanup_in_background_thread(false)
        .panic_if_error_channel_is_broken(false)
        .format(write_message);
    Ok(logger.build()?)
}

fn write_message(
    output: &mut dyn Write,
    _: &mut DeferredNow,
    record: &Record<'_>,
) -> io::Result<()> {
    output.write_fmt(*record.args())
}
