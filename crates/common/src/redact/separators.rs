//! Recognises the syntax between a name and its value.

use std::ops::Range;

use super::words::{get_quote, skip_blanks, skip_bytes};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    /// `name=value`, `--name value`, `set name value`, and other syntax that can only be an assignment.
    Assignment,
    /// `name: value` or `name = value`, which also occur in prose and in source code.
    Punctuation,
    /// `name value` or `name is value`, which are usually not assignments.
    Adjacency,
    /// `<name>value</name>`.
    Element,
}

/// Commands and options whose next two arguments are a name and its value.
const SETTERS: [&str; 8] = [
    "set", "setx", "setenv", "ENV", "-x", "-gx", "-Ux", "--global",
];

/// Returns the separator after `text[name]` and the offset of the value.
pub fn read_separator(text: &str, name: &Range<usize>) -> Option<(Separator, usize)> {
    let before = &text[..name.start];
    let name_end = skip_value_label(text, name.end).unwrap_or(name.end);
    let quote_length = get_quote(text, name_end).map_or(0, <[u8]>::len);
    let markup_end = skip_bytes(text, name_end + quote_length, |byte| {
        matches!(byte, b']' | b'*' | b'`')
    });
    let offset = skip_blanks(text, markup_end);
    let is_spaced = offset > markup_end;
    let is_option = text[name.clone()].starts_with('-') || text[..name_end].ends_with("-value");
    match &text.as_bytes()[offset..] {
        [b'=', b'=', ..] | [b':', b':', ..] => None,
        [b':', b'-' | b'=', ..] if before.ends_with("${") => {
            Some((Separator::Assignment, offset + 2))
        }
        [b'=', b'>', ..] | [b':' | b'?', b'=', ..] => {
            Some((Separator::Punctuation, skip_blanks(text, offset + 2)))
        }
        [b'=', ..] if is_spaced => Some((Separator::Punctuation, skip_blanks(text, offset + 1))),
        [b'=', ..] => Some((Separator::Assignment, offset + 1)),
        // A variable reference, or the user name in a URL.
        _ if before.ends_with('$') || before.ends_with("${") || before.ends_with("://") => None,
        [b':', ..] => Some((
            Separator::Punctuation,
            skip_type_annotation(text, skip_blanks(text, offset + 1)),
        )),
        [b'>', ..] if before.ends_with('<') => Some((Separator::Element, offset + 1)),
        [b',', ..] if quote_length > 0 => {
            let start = skip_bytes(text, offset + 1, |byte| byte.is_ascii_whitespace());
            if get_quote(text, start).is_none() || text[start..].starts_with("\"-") {
                None
            } else if is_option || is_call_argument(before) {
                Some((Separator::Assignment, start))
            } else {
                Some((Separator::Adjacency, start))
            }
        }
        // The next cell of a Markdown table.
        [b'|', ..] if before.trim_end_matches('`').ends_with("| ") => {
            Some((Separator::Adjacency, skip_blanks(text, offset + 1)))
        }
        [b'-', ..] => None,
        _ if !is_spaced => None,
        _ if is_option || follows_setter(text, name) => {
            Some((Separator::Assignment, skip_continuation(text, offset)))
        }
        _ => Some((Separator::Adjacency, skip_copula(text, offset))),
    }
}

/// Whether `before` ends with the start of a call's first string, as in `define('TOKEN', 'x')`.
fn is_call_argument(before: &str) -> bool {
    let callee = before
        .strip_suffix(['"', '\''])
        .and_then(|before| before.strip_suffix('('));
    callee.is_some_and(|callee| callee.ends_with(char::is_alphabetic))
}

fn follows_setter(text: &str, name: &Range<usize>) -> bool {
    // In "set password policy" the name is an English word.
    let is_compound = text[name.clone()].contains(['_', '.', '-']);
    let previous_word = text[..name.start]
        .strip_suffix(' ')
        .and_then(|before| before.rsplit(' ').next());
    let is_npm_scope = text[..name.start].ends_with("/:");
    is_compound && (is_npm_scope || previous_word.is_some_and(|word| SETTERS.contains(&word)))
}

/// Returns the offset after the label `value` in `name: TOKEN, value: x` or `--name TOKEN --value x`.
fn skip_value_label(text: &str, name_end: usize) -> Option<usize> {
    let start = skip_bytes(text, name_end, |byte| {
        byte.is_ascii_whitespace() || b"\"'\\,-".contains(&byte)
    });
    let end = skip_bytes(text, start, |byte| byte.is_ascii_alphabetic());
    if matches!(&text[start..end], "value" | "Value" | "ParameterValue") {
        Some(end)
    } else {
        None
    }
}

/// Returns the offset of the initialiser if `start` is at a type, as in `TOKEN: &str = "x"`.
fn skip_type_annotation(text: &str, start: usize) -> usize {
    let type_end = skip_bytes(text, start, |byte| {
        byte.is_ascii_alphabetic() || byte == b'&'
    });
    if text[type_end..].starts_with(" = ") {
        type_end + " = ".len()
    } else {
        start
    }
}

fn skip_continuation(text: &str, start: usize) -> usize {
    match text.as_bytes()[start..] {
        [b'\\', b' ' | b'\r' | b'\n', ..] => {
            skip_bytes(text, start + 1, |byte| byte.is_ascii_whitespace())
        }
        _ => start,
    }
}

fn skip_copula(text: &str, start: usize) -> usize {
    let copulas = ["is now ", "is set to ", "is: ", "is ", "was ", "to "];
    start
        + copulas
            .iter()
            .find(|copula| text[start..].starts_with(**copula))
            .map_or(0, |copula| copula.len())
}
