//! Distinguishes the characters that an element's formatting replaces from those that must be shown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Tag};

const BLANKS: [char; 3] = [' ', '\t', '\r'];
/// Indentation and block quote markers.
const LINE_PREFIX: [char; 4] = [' ', '\t', '\r', '>'];
/// A longer number would not fit in the margin of a list.
const MAX_NUMBER_DIGITS: usize = 3;

/// The markup that an element has between its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Markup {
    None,
    /// The document, a block quote, a list or a list item.
    Container,
    Delimiters(&'static str),
    Fence(char),
    Link,
    TableRow,
    TableCell,
}

impl Markup {
    /// `range` is that of the whole element in `source`.
    pub fn from_tag(tag: &Tag<'_>, source: &str, range: Range<usize>) -> Self {
        match tag {
            Tag::BlockQuote(_) | Tag::List(_) | Tag::Item => Self::Container,
            Tag::Heading { .. } => Self::Delimiters("#=-"),
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                Self::Fence(if source[range].trim_start().starts_with('~') {
                    '~'
                } else {
                    '`'
                })
            }
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough
                if !is_part_of_word(source, &range) =>
            {
                Self::Delimiters("*_~")
            }
            Tag::Link { .. } | Tag::Image { .. } => Self::Link,
            Tag::Table(_) => Self::Delimiters("|-:"),
            Tag::TableHead | Tag::TableRow => Self::TableRow,
            Tag::TableCell => Self::TableCell,
            _ => Self::None,
        }
    }

    /// Returns the text of `range` in `source` without this markup, line prefixes and blank lines.
    pub fn strip_from(self, source: &str, range: Range<usize>) -> String {
        let precedes_pipe = source[range.end..].starts_with('|');
        let mut lines = Vec::new();
        for (index, line) in source[range].split('\n').enumerate() {
            // The `>` that closes an autolink is no block quote marker.
            let line = if self == Self::Link && index == 0 {
                line
            } else {
                line.trim_start_matches(LINE_PREFIX)
            };
            let line = line.trim_end_matches(BLANKS);
            let line = match self {
                Self::Delimiters(delimiters) => line.trim_matches(|character| {
                    delimiters.contains(character) || BLANKS.contains(&character)
                }),
                Self::Fence(character) => line
                    .trim_start_matches(character)
                    .trim_start_matches(BLANKS),
                Self::TableRow if !line.ends_with("\\|") => line.strip_suffix('|').unwrap_or(line),
                Self::TableCell if precedes_pipe => line.strip_suffix('\\').unwrap_or(line),
                Self::None | Self::Container | Self::Link | Self::TableRow | Self::TableCell => {
                    line
                }
            };
            if !line.is_empty() {
                lines.push(line);
            }
        }
        lines.join("\n")
    }
}

/// Returns whether the emphasis at `range` is more likely a name or a glob, as in `__init__` or `src/*/lib/*.js`.
fn is_part_of_word(source: &str, range: &Range<usize>) -> bool {
    source[range.clone()].starts_with("__")
        || continues_word(source[..range.start].chars().rev())
        || continues_word(source[range.end..].chars())
}

/// The second character counts too, so that `.js` continues a word and a full stop does not.
fn continues_word(adjacent_characters: impl Iterator<Item = char>) -> bool {
    adjacent_characters
        .take(2)
        .take_while(|character| character.is_ascii_graphic() && *character != '|')
        .any(|character| character.is_ascii_alphanumeric() || character == '/')
}

pub(super) struct ListMarker {
    /// In bytes, with the indentation before it.
    pub length: usize,
    pub number: Option<u64>,
}

/// Parses the marker at the start of `item`. Returns `None` if the list's own marker could not show it.
pub(super) fn parse_list_marker(item: &str) -> Option<ListMarker> {
    let marker =
        item.trim_start_matches(|character| character == '\n' || LINE_PREFIX.contains(&character));
    let after_digits = marker.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = &marker[..marker.len() - after_digits.len()];
    let rest = after_digits.strip_prefix(['-', '+', '*', '.', ')'])?;
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0');
    if digits.len() > MAX_NUMBER_DIGITS || has_leading_zero {
        return None;
    }
    Some(ListMarker {
        length: item.len() - rest.len(),
        number: digits.parse().ok(),
    })
}
