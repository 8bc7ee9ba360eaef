//! Finds what differs within a removed line and the added line that replaces it.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

use crate::spans::{Highlight, SpanStyle};

/// A longer word, such as encoded data, is compared by grapheme.
const MAX_WORD_BYTES: usize = 80;
/// With more tokens between the first and the last difference, all of them are marked.
const MAX_TOKEN_COUNT: usize = 20_000;
const BLANKS: [char; 2] = [' ', '\t'];

/// A line's index in its group of changed lines, and its text.
type IndexedLine<'a> = (usize, &'a str);

/// Pairs lines that are equal but for whitespace, and the lines between those by position.
pub(super) fn pair_lines<'a>(
    removed: &[IndexedLine<'a>],
    added: &[IndexedLine<'a>],
) -> Vec<(IndexedLine<'a>, IndexedLine<'a>)> {
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let remove_whitespace =
        |(_, text): &IndexedLine<'_>| text.split_whitespace().collect::<String>();
    let old_keys: Vec<_> = removed.iter().map(remove_whitespace).collect();
    let new_keys: Vec<_> = added.iter().map(remove_whitespace).collect();
    capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys)
        .iter()
        .flat_map(|operation| operation.old_range().zip(operation.new_range()))
        .map(|(old_index, new_index)| (removed[old_index], added[new_index]))
        .collect()
}

/// Returns the ranges of `old_line` and of `new_line` that the other does not have.
pub(super) fn find_changed_ranges(old_line: &str, new_line: &str) -> [Vec<Highlight>; 2] {
    let old_tokens = split_tokens(old_line);
    let new_tokens = split_tokens(new_line);
    let prefix_count = old_tokens
        .iter()
        .zip(&new_tokens)
        .take_while(|(old, new)| old == new)
        .count();
    let reversed_pairs = old_tokens[prefix_count..]
        .iter()
        .rev()
        .zip(new_tokens[prefix_count..].iter().rev());
    let suffix_count = reversed_pairs.take_while(|(old, new)| old == new).count();
    let old_middle = prefix_count..old_tokens.len() - suffix_count;
    let new_middle = prefix_count..new_tokens.len() - suffix_count;

    let mut old_changes = Vec::new();
    let mut new_changes = Vec::new();
    if old_middle.len() + new_middle.len() > MAX_TOKEN_COUNT {
        old_changes.push(old_middle);
        new_changes.push(new_middle);
    } else {
        for operation in capture_diff_slices(Algorithm::Myers, &old_tokens, &new_tokens) {
            if operation.tag() != DiffTag::Equal {
                old_changes.push(operation.old_range());
                new_changes.push(operation.new_range());
            }
        }
    }
    [
        build_highlights(old_line, &old_tokens, &old_changes),
        build_highlights(new_line, &new_tokens, &new_changes),
    ]
}

fn split_tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for word in line.split_word_bounds() {
        if word.len() > MAX_WORD_BYTES {
            tokens.extend(word.graphemes(true));
        } else {
            tokens.push(word);
        }
    }
    tokens
}

/// `changes` are ranges of `tokens`. A line that is mostly changed gets no highlights, because they would cover it.
fn build_highlights(line: &str, tokens: &[&str], changes: &[Range<usize>]) -> Vec<Highlight> {
    let content_start = line.len() - line.trim_start().len();
    let content = content_start..line.trim_end().len();
    let mut offsets = vec![0];
    let mut offset = 0;
    for token in tokens {
        offset += token.len();
        offsets.push(offset);
    }

    let mut highlights = Vec::new();
    let mut unchanged_bytes: usize = tokens.iter().map(|token| token.trim().len()).sum();
    for change in changes {
        let is_blank_change = line[offsets[change.start]..offsets[change.end]]
            .trim_matches(BLANKS)
            .is_empty();
        for index in change.clone() {
            let token = tokens[index];
            let is_spaces = token.bytes().all(|byte| byte == b' ');
            let style = if token == "\t" {
                SpanStyle::ChangedTab
            } else if is_spaces && (is_blank_change || !content.contains(&offsets[index])) {
                SpanStyle::ChangedSpace
            } else {
                SpanStyle::Changed
            };
            unchanged_bytes -= token.trim().len();
            highlights.push((offsets[index]..offsets[index + 1], style));
        }
    }
    let has_changed_words = highlights
        .iter()
        .any(|(range, _)| !line[range.clone()].trim().is_empty());
    if has_changed_words && unchanged_bytes * 4 < content.len() {
        highlights.clear();
    }
    highlights
}
