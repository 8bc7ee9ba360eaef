//! Computes the diff of two texts: the changed lines, their context, and the changed words within them.

mod inline;

use std::time::{Duration, Instant};

use memchr::{memchr_iter, memrchr_iter};
use sayso_common::t;
use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices_deadline, group_diff_ops};

use crate::{
    card::{DiffLine, LineKind},
    spans::{Highlight, LINE_COST_BYTES, SpanBuilder, SpanStyle},
};

const CONTEXT_LINE_COUNT: usize = 3;
/// The granularity of the search for the common prefix and suffix of two texts.
const COMPARISON_CHUNK_BYTES: usize = 256;
/// Up to this many lines in both texts there is no timeout, so the diff is deterministic.
const MAX_UNTIMED_LINE_COUNT: usize = 100_000;
/// After this the diff is correct but not minimal. Only a diff that is too long for a card takes this long.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

impl From<ChangeTag> for LineKind {
    fn from(tag: ChangeTag) -> Self {
        match tag {
            ChangeTag::Equal => Self::Same,
            ChangeTag::Insert => Self::Added,
            ChangeTag::Delete => Self::Removed,
        }
    }
}

#[derive(Clone, Copy)]
struct SourceLine<'a> {
    kind: LineKind,
    line_number: Option<usize>,
    /// Without the line feed. A carriage return is kept, and shown escaped.
    text: &'a str,
    /// The line ends its text without a line feed, unlike the last line of the other text.
    is_missing_line_break: bool,
}

impl<'a> SourceLine<'a> {
    fn new(kind: LineKind, line_number: Option<usize>, source: &'a str, other_text: &str) -> Self {
        let text = source.strip_suffix('\n');
        let is_missing_line_break = text.is_none() && other_text.ends_with('\n');
        Self {
            kind,
            line_number,
            text: text.unwrap_or(source),
            is_missing_line_break,
        }
    }
}

pub(crate) fn compute_diff_lines(
    old_text: &str,
    new_text: &str,
    span_builder: &mut SpanBuilder,
) -> Vec<DiffLine> {
    let TrimmedTexts {
        skipped_line_count,
        old_text,
        new_text,
    } = trim_common_lines(old_text, new_text);
    let old_lines: Vec<_> = old_text.split_inclusive('\n').collect();
    let new_lines: Vec<_> = new_text.split_inclusive('\n').collect();
    let deadline = if old_lines.len() + new_lines.len() > MAX_UNTIMED_LINE_COUNT {
        Some(Instant::now() + DIFF_TIMEOUT)
    } else {
        None
    };
    let operations =
        capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, deadline);
    let get_old_line = |index: usize| {
        SourceLine::new(
            LineKind::Removed,
            Some(skipped_line_count + index + 1),
            old_lines[index],
            new_text,
        )
    };
    let get_new_line = |kind, index: usize| {
        SourceLine::new(
            kind,
            Some(skipped_line_count + index + 1),
            new_lines[index],
            old_text,
        )
    };
    let mut diff_lines = Vec::new();
    for hunk in group_diff_ops(operations, CONTEXT_LINE_COUNT) {
        if !diff_lines.is_empty() && !span_builder.is_exhausted() {
            diff_lines.push(DiffLine {
                kind: LineKind::Gap,
                line_number: None,
                spans: Vec::new(),
            });
        }
        for operation in hunk {
            if operation.tag() == DiffTag::Equal {
                push_diff_lines(
                    &mut diff_lines,
                    operation
                        .new_range()
                        .map(|index| get_new_line(LineKind::Same, index)),
                    span_builder,
                );
            } else {
                let removed_lines = operation.old_range().map(get_old_line);
                let added_lines = operation
                    .new_range()
                    .map(|index| get_new_line(LineKind::Added, index));
                push_diff_lines(
                    &mut diff_lines,
                    removed_lines.chain(added_lines),
                    span_builder,
                );
            }
        }
    }
    diff_lines
}

/// Returns whether `old_text` and `new_text` are equal once spaces, tabs and line ends are removed.
pub(crate) fn is_equal_ignoring_whitespace(old_text: &str, new_text: &str) -> bool {
    let texts = trim_common_lines(old_text, new_text);
    let is_visible = |byte: &u8| !byte.is_ascii_whitespace();
    let old_bytes = texts.old_text.bytes().filter(is_visible);
    let new_bytes = texts.new_text.bytes().filter(is_visible);
    old_bytes.eq(new_bytes)
}

/// Two texts without their common leading and trailing lines, except for the context lines.
struct TrimmedTexts<'a> {
    skipped_line_count: usize,
    old_text: &'a str,
    new_text: &'a str,
}

fn trim_common_lines<'a>(old_text: &'a str, new_text: &'a str) -> TrimmedTexts<'a> {
    let old_bytes = old_text.as_bytes();
    let new_bytes = new_text.as_bytes();
    let prefix_length = count_equal_bytes(
        old_bytes.as_chunks().0.iter(),
        new_bytes.as_chunks().0.iter(),
    );
    let suffix_length = count_equal_bytes(
        old_bytes[prefix_length..].as_rchunks().1.iter().rev(),
        new_bytes[prefix_length..].as_rchunks().1.iter().rev(),
    );
    let start = memrchr_iter(b'\n', &old_bytes[..prefix_length])
        .nth(CONTEXT_LINE_COUNT)
        .map_or(0, |index| index + 1);
    let trailing_length = memchr_iter(b'\n', &old_bytes[old_bytes.len() - suffix_length..])
        .nth(CONTEXT_LINE_COUNT)
        .map_or(0, |index| suffix_length - index - 1);
    TrimmedTexts {
        skipped_line_count: memchr_iter(b'\n', &old_bytes[..start]).count(),
        old_text: &old_text[start..old_text.len() - trailing_length],
        new_text: &new_text[start..new_text.len() - trailing_length],
    }
}

/// Returns the total length of the chunks before the first pair that differs.
fn count_equal_bytes<'a>(
    old_chunks: impl Iterator<Item = &'a [u8; COMPARISON_CHUNK_BYTES]>,
    new_chunks: impl Iterator<Item = &'a [u8; COMPARISON_CHUNK_BYTES]>,
) -> usize {
    let chunk_count = old_chunks
        .zip(new_chunks)
        .take_while(|(old_chunk, new_chunk)| old_chunk == new_chunk)
        .count();
    chunk_count * COMPARISON_CHUNK_BYTES
}

/// Returns all of `old_text` as removed and all of `new_text` as added, without line numbers.
pub(crate) fn build_replacement_lines(
    old_text: &str,
    new_text: &str,
    span_builder: &mut SpanBuilder,
) -> Vec<DiffLine> {
    let removed_lines = old_text
        .split_inclusive('\n')
        .map(|line| SourceLine::new(LineKind::Removed, None, line, new_text));
    let added_lines = new_text
        .split_inclusive('\n')
        .map(|line| SourceLine::new(LineKind::Added, None, line, old_text));
    let mut diff_lines = Vec::new();
    push_diff_lines(
        &mut diff_lines,
        removed_lines.chain(added_lines),
        span_builder,
    );
    diff_lines
}

/// Returns one diff line, without a line number, for each of `lines`.
pub(crate) fn build_patch_lines(
    lines: &[(LineKind, &str)],
    span_builder: &mut SpanBuilder,
) -> Vec<DiffLine> {
    let is_change = |kind| matches!(kind, LineKind::Added | LineKind::Removed);
    let mut diff_lines = Vec::new();
    for group in lines.chunk_by(|first, second| is_change(first.0) == is_change(second.0)) {
        let group = group.iter().map(|&(kind, text)| SourceLine {
            kind,
            line_number: None,
            text,
            is_missing_line_break: false,
        });
        push_diff_lines(&mut diff_lines, group, span_builder);
    }
    diff_lines
}

/// Appends the adjacent `lines` to `diff_lines`, and highlights where the removed and the added ones differ.
fn push_diff_lines<'a>(
    diff_lines: &mut Vec<DiffLine>,
    lines: impl Iterator<Item = SourceLine<'a>> + Clone,
    span_builder: &mut SpanBuilder,
) {
    let mut highlights =
        find_highlights(lines.clone(), span_builder.get_remaining_bytes()).into_iter();
    for line in lines {
        let fits = span_builder.reserve_line();
        let mut spans =
            span_builder.build_styled_spans(line.text, &highlights.next().unwrap_or_default());
        if line.is_missing_line_break {
            span_builder.append_text(
                &mut spans,
                &format!("  {}", t!("card-no-line-break")),
                SpanStyle::Comment,
            );
        }
        if fits {
            diff_lines.push(DiffLine {
                kind: line.kind,
                line_number: line.line_number,
                spans,
            });
        }
    }
}

/// Returns the highlights of each of the first `lines` that fit in `remaining_bytes`.
fn find_highlights<'a>(
    lines: impl Iterator<Item = SourceLine<'a>>,
    remaining_bytes: usize,
) -> Vec<Vec<Highlight>> {
    let mut highlights = Vec::new();
    let mut removed_lines = Vec::new();
    let mut added_lines = Vec::new();
    let mut total_bytes = 0;
    for (index, line) in lines.enumerate() {
        total_bytes += line.text.len() + LINE_COST_BYTES;
        if total_bytes > remaining_bytes {
            break;
        }
        highlights.push(Vec::new());
        match line.kind {
            LineKind::Removed => removed_lines.push((index, line.text)),
            LineKind::Added => added_lines.push((index, line.text)),
            LineKind::Same | LineKind::Gap => {}
        }
    }
    for ((old_index, old_text), (new_index, new_text)) in
        inline::pair_lines(&removed_lines, &added_lines)
    {
        let [old_highlights, new_highlights] = inline::find_changed_ranges(old_text, new_text);
        highlights[old_index] = old_highlights;
        highlights[new_index] = new_highlights;
    }
    highlights
}
