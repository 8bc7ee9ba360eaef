//! An error-tolerant lexer for shell words that can start at any offset.
//!
//! The Bash grammar needs a whole script. Masking also receives truncated commands, and commands inside prose, JSON
//! or another command's string, where one unmatched quote makes the grammar misread everything after it.

use std::{iter, ops::Range};

/// How many bytes the lexer looks ahead to classify a quote or an operator.
const MAX_LOOKAHEAD: usize = 128;

pub struct Word {
    /// Excludes the quotes if the word is a single quoted string.
    pub content: Range<usize>,
    /// The offset after the word, including its closing quote.
    pub end: usize,
    pub is_quoted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// Every unquoted shell operator ends the word.
    Shell,
    /// The language is unknown, so an operator between other characters can be part of a password.
    Unknown,
}

/// Returns the maximal runs of bytes that satisfy `is_member`, which must accept only ASCII.
pub fn find_runs(text: &str, is_member: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut offset = 0;
    iter::from_fn(move || {
        let start = skip_bytes(text, offset, |byte| !is_member(byte));
        offset = skip_bytes(text, start, is_member);
        if start < offset {
            Some(start..offset)
        } else {
            None
        }
    })
}

/// Returns the offset of the first byte at or after `start` that does not satisfy `predicate`.
pub fn skip_bytes(text: &str, start: usize, predicate: impl Fn(u8) -> bool) -> usize {
    start
        + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| predicate(**byte))
            .count()
}

pub fn skip_blanks(text: &str, start: usize) -> usize {
    skip_bytes(text, start, |byte| matches!(byte, b' ' | b'\t'))
}

pub fn find_line_end(text: &str, start: usize) -> usize {
    skip_bytes(text, start, |byte| !matches!(byte, b'\r' | b'\n'))
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// Returns the quote at `offset`, including the backslashes that escape it inside an enclosing string.
pub fn get_quote(text: &str, offset: usize) -> Option<&[u8]> {
    let rest = &text.as_bytes()[offset..];
    let backslash_count = rest
        .iter()
        .take(7)
        .take_while(|byte| **byte == b'\\')
        .count();
    match rest.get(backslash_count) {
        Some(b'"' | b'\'') => Some(&rest[..=backslash_count]),
        _ => None,
    }
}

/// Reads the word at `start`. The word is empty if a delimiter is at `start`.
pub fn read_word(text: &str, start: usize, syntax: Syntax) -> Word {
    let bytes = text.as_bytes();
    let mut offset = start;
    let mut first_string = None;
    while offset < bytes.len() {
        if let Some(quote) = get_quote(text, offset) {
            if !is_opening_quote(&bytes[start..offset], quote, &bytes[offset + quote.len()..]) {
                break;
            }
            let string = read_string(text, offset + quote.len(), quote);
            let is_first = offset == start;
            offset = string.end;
            if is_first {
                first_string = Some(string);
            }
            if bytes
                .get(offset)
                .is_some_and(|byte| b",]})/".contains(byte))
            {
                break;
            }
        } else if bytes[offset..].starts_with(b"$(") {
            offset = skip_bytes(text, offset, |byte| !matches!(byte, b')' | b'\n'));
            offset += usize::from(bytes.get(offset) == Some(&b')'));
        } else if bytes[offset] == b'\\'
            && bytes
                .get(offset + 1)
                .is_some_and(|byte| b" ;&|<>()".contains(byte))
        {
            offset += 2;
        } else if is_delimiter(&bytes[offset..], syntax) {
            break;
        } else {
            offset += 1;
        }
    }
    match first_string {
        Some(string) if string.end == offset => string,
        _ => Word {
            content: start..offset,
            end: offset,
            is_quoted: false,
        },
    }
}

/// Reads the arguments from `start` to the end of the command. Also accepts a list of strings such as `"-p", "x"`.
pub fn read_arguments(text: &str, start: usize) -> Vec<Word> {
    let bytes = text.as_bytes();
    let mut arguments = Vec::new();
    let mut offset = start;
    loop {
        match &bytes[offset..] {
            [b',', ..] | [b'\\', b' ' | b'\r' | b'\n', ..] => {
                offset = skip_bytes(text, offset + 1, |byte| byte.is_ascii_whitespace());
            }
            [b' ' | b'\t' | b'<' | b'>', ..] => offset += 1,
            _ => {
                let word = read_word(text, offset, Syntax::Shell);
                if word.end == offset {
                    return arguments;
                }
                offset = word.end;
                arguments.push(word);
            }
        }
    }
}

/// Distinguishes a quote that opens a string from one that closes a string around the whole command.
fn is_opening_quote(word_prefix: &[u8], quote: &[u8], rest: &[u8]) -> bool {
    match rest.first() {
        None => false,
        Some(byte) if byte.is_ascii_whitespace() => false,
        Some(byte) if b",;)]}|&>\"'`".contains(byte) => {
            let can_start_value = matches!(word_prefix, [] | [b'-', _] | [.., b'=' | b':']);
            let mut lookahead = rest
                .iter()
                .take(MAX_LOOKAHEAD)
                .take_while(|byte| !byte.is_ascii_whitespace());
            can_start_value && lookahead.any(|byte| Some(byte) == quote.last())
        }
        Some(_) => true,
    }
}

/// Reads a string whose content begins at `start`. An unterminated string ends with its line.
fn read_string(text: &str, start: usize, quote: &[u8]) -> Word {
    const ESCAPED_APOSTROPHE: &[u8] = br"'\''";
    let bytes = text.as_bytes();
    let mut offset = start;
    while offset < bytes.len() {
        if bytes[offset..].starts_with(ESCAPED_APOSTROPHE) {
            offset += ESCAPED_APOSTROPHE.len();
        } else if bytes[offset..].starts_with(quote) {
            return Word {
                content: start..offset,
                end: offset + quote.len(),
                is_quoted: true,
            };
        } else if bytes[offset] == b'\\' && quote != b"'" {
            offset += 2;
        } else {
            offset += 1;
        }
    }
    let end = find_line_end(text, start);
    Word {
        content: start..end,
        end,
        is_quoted: true,
    }
}

fn is_delimiter(rest: &[u8], syntax: Syntax) -> bool {
    match rest {
        [byte, ..] if byte.is_ascii_whitespace() => true,
        [b'`', ..]
        | [b'\\', b'\r' | b'\n', ..]
        | [b'<', b'/', ..]
        | [b'&', b'&', ..]
        | [b',', b'"', ..] => true,
        [b';' | b'&' | b'|' | b'<' | b'>' | b')', following @ ..] => {
            syntax == Syntax::Shell || is_start_of_next_field(following)
        }
        _ => false,
    }
}

/// Whether the text after an operator is empty or the next `name=` of a query or a connection string.
fn is_start_of_next_field(following: &[u8]) -> bool {
    let name_length = following
        .iter()
        .take(MAX_LOOKAHEAD)
        .take_while(|byte| is_name_byte(**byte))
        .count();
    match following.get(name_length) {
        Some(b'=') => true,
        None | Some(b' ' | b'\r' | b'\n' | b'"' | b'\'' | b';' | b'|') => name_length == 0,
        Some(_) => false,
    }
}
