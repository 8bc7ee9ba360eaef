//! Finds secrets by the name that they are assigned to, in shell, JSON, YAML, XML, SQL, source code or prose.

use std::ops::Range;

use super::{
    names::{Sensitivity, classify_name},
    separators::{Separator, read_separator},
    values::{has_mixed_run, is_alphabetic, is_secret_literal},
    word_set::WordSet,
    words::{Syntax, Word, find_runs, is_name_byte, read_word, skip_blanks, skip_bytes},
};

/// A value is classified by this many bytes, which bounds the cost of the values that turn out to be harmless.
const PROBE_LENGTH: usize = 256;

static AUTHORIZATION_SCHEMES: WordSet =
    WordSet::new("bearer basic token bot apikey api-key key digest oauth ssws");

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    for name in find_runs(text, is_name_byte) {
        // A trailing period ends a sentence.
        if text[name.clone()].ends_with('.')
            || secrets.last().is_some_and(|secret| name.start < secret.end)
        {
            continue;
        }
        let probe = &text[..text.ceil_char_boundary(name.end + PROBE_LENGTH)];
        if let Some(secret) = find_value(probe, &name) {
            let whole_secret = find_value(text, &name);
            secrets.push(whole_secret.unwrap_or(secret));
        }
    }
    secrets
}

/// Returns the secret that is assigned to `text[name_range]`, if there is one.
fn find_value(text: &str, name_range: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[name_range.clone()];
    if let Some(password) =
        find_sql_password(text, name_range).or_else(|| find_login_password(text, name_range))
    {
        return Some(password);
    }
    let sensitivity = classify_name(name)?;
    let (separator, start) = read_separator(text, name_range)?;
    let lowercase_name = name.to_ascii_lowercase();
    let word = if separator == Separator::Element {
        let end = skip_bytes(text, start, |byte| !matches!(byte, b'<' | b'\n'));
        if !text[end..].starts_with("</") {
            return None;
        }
        Word {
            content: start..end,
            end,
            is_quoted: true,
        }
    } else if lowercase_name.ends_with("cookie") && separator != Separator::Adjacency {
        return find_cookies(text, start);
    } else {
        read_value(text, start)?
    };
    if separator != Separator::Adjacency
        && (lowercase_name.ends_with("authorization") || word.is_quoted)
        && let Some(credentials) = find_credentials_after_scheme(text, &word)
    {
        return Some(credentials).filter(|range| is_secret_literal(text, range));
    }
    let value = &text[word.content.clone()];
    let is_secret = match (separator, sensitivity) {
        (_, Sensitivity::Ambiguous) => is_generated(value, 8),
        (Separator::Adjacency, Sensitivity::Token) => is_generated(value, 8),
        (Separator::Adjacency, Sensitivity::Password) => {
            lowercase_name != "pass" && is_generated(value, 6)
        }
        (Separator::Punctuation, _) if !word.is_quoted => {
            !is_prose_or_code(text, name_range, &word, sensitivity)
        }
        _ => word.is_quoted || !is_call_or_index(value),
    };
    if is_secret && is_secret_literal(text, &word.content) {
        Some(word.content)
    } else {
        None
    }
}

/// Reads the value at `start`, without the punctuation of the sentence or the structure around it.
fn read_value(text: &str, start: usize) -> Option<Word> {
    let syntax = match text.as_bytes()[start..] {
        [] | [b'{' | b'[' | b'(' | b'<', ..] => return None,
        // Markdown's inline code. After `=` a backtick is a command substitution.
        [b'`', ..] if text[..start].ends_with(' ') => {
            return Some(read_word(text, start + 1, Syntax::Unknown));
        }
        [b'$', ..] => Syntax::Shell,
        _ => Syntax::Unknown,
    };
    let mut word = read_word(text, start, syntax);
    if !word.is_quoted {
        word.content.end = start
            + text[word.content.clone()]
                .trim_end_matches([',', '.', ')', ']', '}'])
                .len();
    }
    Some(word)
}

/// Finds the string in `IDENTIFIED BY 'x'` and `PASSWORD 'x'`.
fn find_sql_password(text: &str, name_range: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[name_range.clone()];
    let is_password_keyword = name.eq_ignore_ascii_case("password");
    if !is_password_keyword && !name.eq_ignore_ascii_case("by") {
        return None;
    }
    let previous_word = text[..name_range.start]
        .strip_suffix(' ')?
        .rsplit(' ')
        .next()?
        .to_ascii_lowercase();
    let is_clause = if is_password_keyword {
        name == "PASSWORD" || matches!(previous_word.as_str(), "with" | "login" | "encrypted")
    } else {
        previous_word == "identified" || previous_word.ends_with("_password")
    };
    let start = skip_blanks(text, name_range.end);
    if !is_clause || start == name_range.end {
        return None;
    }
    let word = read_word(text, start, Syntax::Shell);
    if word.is_quoted && is_secret_literal(text, &word.content) {
        Some(word.content)
    } else {
        None
    }
}

/// Finds the second string in `login("user", "x")` and `auth=("user", "x")`.
fn find_login_password(text: &str, name_range: &Range<usize>) -> Option<Range<usize>> {
    let name = &text[name_range.clone()];
    let is_login = ["login", "auth", "BasicAuth"]
        .iter()
        .any(|suffix| name.ends_with(suffix));
    let parenthesis = name_range.end + usize::from(text[name_range.end..].starts_with('='));
    if !is_login || !text[parenthesis..].starts_with('(') {
        return None;
    }
    let user = read_word(text, parenthesis + 1, Syntax::Shell);
    if !user.is_quoted || !text[user.end..].starts_with(',') {
        return None;
    }
    let password = read_word(text, skip_blanks(text, user.end + 1), Syntax::Shell);
    if password.is_quoted && is_secret_literal(text, &password.content) {
        Some(password.content)
    } else {
        None
    }
}

/// Finds the `name=value` list of a `Cookie` header or option.
fn find_cookies(text: &str, start: usize) -> Option<Range<usize>> {
    let word = read_word(text, start, Syntax::Unknown);
    let mut cookies = word.content;
    let (_, first_value) = text[cookies.clone()].split_once('=')?;
    let first_value_range = cookies.end - first_value.len()..cookies.end;
    if !word.is_quoted {
        cookies.end = skip_bytes(text, start, |byte| !b"\"'`\\\r\n".contains(&byte));
    }
    if is_secret_literal(text, &first_value_range) {
        Some(cookies)
    } else {
        None
    }
}

/// Finds the credentials in `Bearer x`, where `word` is either the scheme or a string that holds both.
fn find_credentials_after_scheme(text: &str, word: &Word) -> Option<Range<usize>> {
    let scheme_end = skip_bytes(text, word.content.start, is_name_byte);
    let scheme = &text[word.content.start..scheme_end];
    let start = skip_blanks(text, scheme_end);
    if start == scheme_end {
        return None;
    }
    let is_known_scheme = AUTHORIZATION_SCHEMES.contains(&scheme.to_ascii_lowercase());
    if word.is_quoted {
        return if is_known_scheme {
            Some(start..word.content.end)
        } else {
            None
        };
    }
    let credentials = read_value(text, start).map_or(start..start, |word| word.content);
    if is_known_scheme
        || (!has_mixed_run(scheme, 8) && has_mixed_run(&text[credentials.clone()], 8))
    {
        Some(credentials)
    } else {
        None
    }
}

fn is_generated(value: &str, min_run_length: usize) -> bool {
    has_mixed_run(value, min_run_length)
        && !value.contains(' ')
        && !value.contains("://")
        && !is_call_or_index(value)
}

/// Whether the unquoted `word` after `name:` or `name =` is an expression or continues a sentence.
fn is_prose_or_code(
    text: &str,
    name_range: &Range<usize>,
    word: &Word,
    sensitivity: Sensitivity,
) -> bool {
    let name = &text[name_range.clone()];
    let value = &text[word.content.clone()];
    let is_member_access = value.contains('.') && value.split(['.', '_']).all(is_alphabetic);
    let is_field_initializer = name
        .rsplit_once('.')
        .is_some_and(|(_, field)| field == value);
    // Test runners print `PASS: name`.
    if name == "PASS" || is_field_initializer || is_member_access || is_call_or_index(value) {
        return true;
    }
    let is_english_name = is_alphabetic(name) && !name[1..].contains(char::is_uppercase);
    let is_script_name = text[..word.content.start].ends_with(':');
    let is_mid_sentence = text[word.end..].starts_with(' ');
    sensitivity == Sensitivity::Token
        && is_english_name
        && is_alphabetic(value)
        && (is_mid_sentence || is_script_name)
}

fn is_call_or_index(value: &str) -> bool {
    value
        .split_once(['(', '[', '<'])
        .is_some_and(|(callee, _)| {
            callee.len() > 2
                && callee
                    .bytes()
                    .all(|byte| byte.is_ascii_alphabetic() || b"_.:".contains(&byte))
        })
}
