//! What the other crates share: messages, masking, directories, files and subprocesses.

mod directories;
pub mod escape;
pub mod files;
mod i18n;
mod redact;
mod subprocess;
mod truncate;
mod unicode;

pub use directories::{
    AppDirectories, NoHomeError, get_app_program_path, get_sibling_program_path, is_in_appimage,
};
pub use escape::escape_markup;
pub use i18n::{
    CATALOGUES, FluentArgs, format_duration, format_message, get_language, select_system_language,
};
pub use redact::redact_secrets;
pub use subprocess::{CommandError, CommandRunner};
pub use truncate::{create_excerpt, get_scan_prefix, redact_prefix, truncate_line};
pub use unicode::is_invisible;
