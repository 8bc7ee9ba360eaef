//! Masks secrets in commands, prose and configuration text.
//!
//! Each detector returns the byte ranges of the secrets that it recognises, in time linear in the length of the text.
//! No detector compiles a pattern or has a deadline, so the result depends on the text alone.

mod arguments;
mod assignments;
mod commands;
mod names;
mod programs;
mod redirects;
mod separators;
mod shapes;
mod urls;
mod values;
mod vendors;
mod word_set;
mod words;

use std::ops::Range;

const MASK: &str = "•••";

/// A mask can change how the text after it is split into words, so detection repeats until it finds nothing.
const MAX_PASS_COUNT: usize = 6;

/// Replaces each secret in `text` with `•••`. Idempotent, and preserves every line break.
pub fn redact_secrets(text: &str) -> String {
    let mut masked = text.to_owned();
    for _ in 0..MAX_PASS_COUNT {
        let secrets = find_secrets(&masked);
        if secrets.is_empty() {
            return masked;
        }
        masked = mask_ranges(&masked, &secrets);
    }
    let whole_text = 0..masked.len();
    mask_ranges(&masked, &[whole_text])
}

/// Returns the ranges of all detectors, sorted by start. They can overlap.
fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = assignments::find_secrets(text);
    secrets.extend(arguments::find_secrets(text));
    secrets.extend(redirects::find_secrets(text));
    secrets.extend(urls::find_secrets(text));
    secrets.extend(vendors::find_secrets(text));
    secrets.extend(shapes::find_secrets(text));
    // This also excludes existing masks.
    secrets.retain(|range| text[range.clone()].contains(char::is_alphanumeric));
    secrets.sort_by_key(|range| range.start);
    secrets
}

fn mask_ranges(text: &str, sorted_ranges: &[Range<usize>]) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut offset = 0;
    for range in sorted_ranges {
        if range.start > offset || masked.is_empty() {
            masked.push_str(&text[offset..range.start]);
            masked.push_str(MASK);
            offset = range.start;
        }
        if range.end > offset {
            masked.extend(text[offset..range.end].matches(['\r', '\n']));
            offset = range.end;
        }
    }
    masked.push_str(&text[offset..]);
    masked
}
