//! Classifies a value in a position where a secret could be.

use std::ops::Range;

use super::word_set::WordSet;

/// Literals, type names, and the words that follow a name such as `password` in a sentence.
static KEYWORDS: WordSet = WordSet::new(
    "true false yes no on off 0 1 null nil none undefined required optional missing invalid expired redacted unset
     string str &str int bool boolean number any await new include omit same-origin write read
     a an the it its is are was to and or of in for from with when if not that this now flag option",
);
static FILE_EXTENSIONS: WordSet = WordSet::new(
    "pem key crt pub p8 p12 pfx jks gpg asc json yaml yml toml txt env ini conf cfg xml csv log md html css sql sh
     rs py js jsx mjs ts tsx go rb java kt swift c h cpp cs php svelte vue png jpg svg pdf zip gz",
);

/// Prefixes of expressions that fetch a secret from elsewhere.
const INDIRECTION_PREFIXES: &str = "$( ${{ {{ #{ <% %s $env: env: file: fd: id= op:// arn: process.env import.meta. os.env var. secrets.";

/// Whether `text[range]` is a literal that could be a secret, as opposed to a reference, a path or a keyword.
pub fn is_secret_literal(text: &str, range: &Range<usize>) -> bool {
    let value = &text[range.clone()];
    // Single quotes disable expansion, so `'$ecret'` is a literal. `'$TOKEN'` is meant for an inner shell.
    let is_unexpanded = text[..range.start].ends_with('\'') && value.contains(char::is_lowercase);
    let is_harmless = !value.contains(char::is_alphanumeric)
        || KEYWORDS.contains(&value.trim_end_matches('…').to_ascii_lowercase())
        || INDIRECTION_PREFIXES
            .split(' ')
            .any(|prefix| value.starts_with(prefix))
        || is_placeholder(value)
        || is_path(value)
        || (!is_unexpanded && has_only_variables(value));
    !is_harmless
}

/// Whether `value` has an alphanumeric run of at least `min_length` bytes with both a letter and a digit.
pub fn has_mixed_run(value: &str, min_length: usize) -> bool {
    value
        .split(|character: char| !character.is_ascii_alphanumeric())
        .any(|run| {
            run.len() >= min_length
                && run.bytes().any(|byte| byte.is_ascii_digit())
                && run.bytes().any(|byte| byte.is_ascii_alphabetic())
        })
}

pub fn has_file_extension(value: &str) -> bool {
    value
        .rsplit_once('.')
        .is_some_and(|(_, extension)| FILE_EXTENSIONS.contains(extension))
}

pub fn is_alphabetic(value: &str) -> bool {
    !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn is_placeholder(value: &str) -> bool {
    match value.as_bytes() {
        [b'<', name @ .., b'>'] | [b'%', name @ .., b'%'] | [b'{', name @ .., b'}'] => name
            .iter()
            .all(|byte| byte.is_ascii_alphabetic() || b"_- ".contains(byte)),
        _ => false,
    }
}

fn is_path(value: &str) -> bool {
    let value = value.strip_prefix('@').unwrap_or(value);
    if has_file_extension(value) && !value.contains([' ', '=', '?']) {
        return true;
    }
    if ["./", "../", "~/", ".\\", "C:\\", "/Users/", "$HOME/"]
        .iter()
        .any(|prefix| value.starts_with(prefix))
    {
        return true;
    }
    // A Base64 secret can start with a slash too, but not with a lowercase directory name.
    match value
        .strip_prefix('/')
        .and_then(|rest| rest.split_once('/'))
    {
        Some((directory, _)) => {
            directory.len() > 2 && directory.bytes().all(|byte| byte.is_ascii_lowercase())
        }
        None => false,
    }
}

/// Whether `value` consists of variable references and punctuation, as in `$USER:${PASSWORD}`.
fn has_only_variables(value: &str) -> bool {
    let mut parts = value.split('$');
    if parts
        .next()
        .is_some_and(|prefix| prefix.contains(char::is_alphanumeric))
    {
        return false;
    }
    parts.all(|part| {
        let literal = if let Some(expansion) = part.strip_prefix('{') {
            expansion.split_once('}').map_or("", |(_, literal)| literal)
        } else if part.starts_with(|character: char| character.is_ascii_digit()) {
            &part[1..]
        } else {
            part.trim_start_matches(|character: char| {
                character.is_ascii_alphanumeric() || character == '_'
            })
        };
        !literal
            .trim_end_matches("\\n")
            .contains(char::is_alphanumeric)
    })
}
