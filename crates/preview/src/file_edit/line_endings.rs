//! Detects and normalizes line endings and the byte order mark.

use std::borrow::Cow;

use memchr::{memchr_iter, memmem};

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy)]
pub(super) enum LineEndings {
    /// Also for a text with no line break.
    Lf,
    Crlf,
    Mixed,
}

pub(super) fn detect_line_endings(text: &str) -> LineEndings {
    let crlf_count = memmem::find_iter(text.as_bytes(), "\r\n").count();
    if crlf_count == 0 {
        LineEndings::Lf
    } else if crlf_count == memchr_iter(b'\n', text.as_bytes()).count() {
        LineEndings::Crlf
    } else {
        LineEndings::Mixed
    }
}

/// Returns `text` with LF line endings and without a byte order mark.
pub(super) fn normalize_text(text: &str) -> Cow<'_, str> {
    convert_to_lf(text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text))
}

pub(super) fn convert_to_lf(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}
