//! Applies search-and-replace edits in memory, as the agent would apply them to the file.

use std::borrow::Cow;

use memchr::memmem;
use sayso_core::Replacement;

use super::error::PreviewError;

const MAX_RESULT_BYTES: usize = 16 << 20;

/// Applies each of `edits` to the result of the previous one.
pub(super) fn apply_replacements<'a>(
    text: &'a str,
    edits: &[Replacement],
) -> Result<Cow<'a, str>, PreviewError> {
    let mut text = Cow::Borrowed(text);
    for edit in edits {
        text = Cow::Owned(apply_replacement(&text, edit)?);
    }
    Ok(text)
}

fn apply_replacement(text: &str, edit: &Replacement) -> Result<String, PreviewError> {
    let Replacement {
        old_text, new_text, ..
    } = edit;
    if old_text.is_empty() {
        return if text.is_empty() {
            Ok(new_text.clone())
        } else {
            Err(PreviewError::NoMatch)
        };
    }
    let match_count = memmem::find_iter(text.as_bytes(), old_text).count();
    if match_count == 0 {
        return Err(PreviewError::NoMatch);
    }
    if match_count > 1 && !edit.replace_all {
        return Err(PreviewError::AmbiguousMatch { match_count });
    }
    if text.len() + match_count * new_text.len() > MAX_RESULT_BYTES {
        return Err(PreviewError::TooLarge);
    }
    // Deleting the text at the end of a line also deletes the line break.
    if new_text.is_empty() && !old_text.ends_with('\n') {
        let old_line = format!("{old_text}\n");
        if text.contains(&old_line) {
            return Ok(replace_all(text, &old_line, ""));
        }
    }
    Ok(replace_all(text, old_text, new_text))
}

/// Equivalent to `str::replace`, which is several times slower on a large file.
fn replace_all(text: &str, old_text: &str, new_text: &str) -> String {
    let mut result = String::with_capacity(text.len() + new_text.len());
    let mut copied_end = 0;
    for match_start in memmem::find_iter(text.as_bytes(), old_text) {
        result.push_str(&text[copied_end..match_start]);
        result.push_str(new_text);
        copied_end = match_start + old_text.len();
    }
    result + &text[copied_end..]
}
