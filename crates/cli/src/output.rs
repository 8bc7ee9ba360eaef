//! Styled output. Styles are stripped if the stream is not a terminal or `NO_COLOR` is set.

use std::{fmt::Display, io::Write};

use clap::builder::styling::{AnsiColor, Style};

pub const SUCCESS_STYLE: Style = AnsiColor::Green.on_default();
pub const WARNING_STYLE: Style = AnsiColor::Yellow.on_default();
pub const ERROR_STYLE: Style = AnsiColor::Red.on_default();

pub fn apply_style(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints `line` to stdout. Write errors are ignored, so that a closed pipe (`sayso … | head`)
/// neither panics nor interrupts a change.
pub fn print_stdout(line: impl Display) {
    let _ = anstream::stdout().write_all(format!("{line}\n").as_bytes());
}

/// Prints a warning or an error to stderr. Write errors are ignored.
pub fn print_stderr(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}
