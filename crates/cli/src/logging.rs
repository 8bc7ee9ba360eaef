//! The log on stderr that `SAYSO_LOG=debug` enables.

use std::env;

use log::{LevelFilter, Log, Metadata, Record};
use sayso_common::create_excerpt;

use crate::output::print_stderr;

/// The maximum number of characters of one message.
const MAX_MESSAGE_LENGTH: usize = 1000;

struct StderrLogger;

/// Installs the logger if `SAYSO_LOG` is `debug`. Otherwise log macros evaluate no arguments.
pub fn start_logger() {
    let is_requested = env::var_os("SAYSO_LOG").is_some_and(|level| level == "debug");
    if is_requested && log::set_logger(&StderrLogger).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

impl Log for StderrLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("sayso")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            // An excerpt is a single line with secrets masked.
            let message = create_excerpt(&record.args().to_string(), MAX_MESSAGE_LENGTH);
            print_stderr(format_args!("sayso: {} {message}", record.level()));
        }
    }

    fn flush(&self) {}
}
