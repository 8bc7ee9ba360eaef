//! Short, masked, single-line forms of text, for everything outside the card.

use unicode_segmentation::UnicodeSegmentation;

use crate::{is_invisible, redact_secrets};

/// How far into a text an excerpt looks, so that a huge one costs no more than a small one.
const MAX_SCAN_BYTES: usize = 8 << 10;

/// The most that is removed from a word that crosses `MAX_SCAN_BYTES`.
const MAX_PARTIAL_WORD_BYTES: usize = 256;

/// Returns at most `length` graphemes of `text`, on one line. Secrets are masked first, since half of one is no longer recognisable.
pub fn create_excerpt(text: &str, length: usize) -> String {
    // Joiners and variation selectors are part of how emoji and some scripts are spelled.
    let is_kept = |&character: &char| {
        character.is_whitespace()
            || !is_invisible(character)
            || matches!(character, '\u{200c}' | '\u{200d}' | '\u{fe0f}')
    };
    let visible_text: String = get_scan_prefix(text).chars().filter(is_kept).collect();
    let mut masked = redact_secrets(&visible_text);
    if text.len() >= MAX_SCAN_BYTES {
        replace_partial_word(&mut masked);
    }
    truncate_line(&masked, length)
}

/// Masks the first `MAX_SCAN_BYTES` of `text`, and drops a word that this limit cuts.
pub fn redact_prefix(text: &str) -> String {
    let mut masked = redact_secrets(get_scan_prefix(text));
    if text.len() >= MAX_SCAN_BYTES {
        replace_partial_word(&mut masked);
    }
    masked
}

/// Replaces the last word of `masked`, which [`get_scan_prefix`] has cut, with an ellipsis: the word can be the start of a
/// secret that is only recognisable whole.
fn replace_partial_word(masked: &mut String) {
    let partial_word = masked
        .bytes()
        .rev()
        .take(MAX_PARTIAL_WORD_BYTES)
        .take_while(u8::is_ascii_graphic);
    let kept_length = masked.len() - partial_word.count();
    masked.truncate(kept_length);
    masked.push('…');
}

/// Collapses white space, and cuts `text` after `length` graphemes. It does not mask.
pub fn truncate_line(text: &str, length: usize) -> String {
    let line = get_scan_prefix(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    match line.grapheme_indices(true).nth(length) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None if text.len() >= MAX_SCAN_BYTES && !line.ends_with('…') => format!("{line}…"),
        None => line,
    }
}

/// Returns the first `MAX_SCAN_BYTES` of `text`, extended to a character boundary.
pub fn get_scan_prefix(text: &str) -> &str {
    &text[..text.ceil_char_boundary(MAX_SCAN_BYTES)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncation_keeps_whole_graphemes() {
        let characters = ["한", "👨‍👩‍👧", "e\u{301}", "🇪🇸", "x"];
        for length in 0..characters.len() {
            assert_eq!(
                create_excerpt(&characters.concat(), length),
                characters[..length].concat() + "…"
            );
        }
    }

    #[test]
    fn secret_across_truncation_boundary_is_masked() {
        assert_eq!(
            create_excerpt(&format!("key ghp_{} and more", "a".repeat(36)), 12),
            "key ••• and…"
        );
    }
}
