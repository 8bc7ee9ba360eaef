//! Finds secrets that have no name or known prefix: private key blocks and long random strings.

use std::ops::Range;

use super::{
    values::has_file_extension,
    word_set::WordSet,
    words::{find_runs, is_name_byte, skip_bytes},
};

const MIN_RANDOM_LENGTH: usize = 24;

/// What precedes the first `_` or `-` in a random identifier or digest that is not secret.
static IDENTIFIER_PREFIXES: WordSet = WordSet::new(
    "sha1 sha256 sha384 sha512 toolu srvtoolu msg req call ses session resp run thread chatcmpl file user org
     cus sub price prod pi ch evt acct dpl prj team pk",
);

/// What precedes a digest, a public key or embedded data.
const PUBLIC_CONTEXTS: [&str; 7] = [
    "SHA256:",
    "sha256:",
    "h1:",
    "base64,",
    "ssh-rsa ",
    "ssh-ed25519 ",
    "nistp256 ",
];

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = find_private_keys(text);
    for run in find_runs(text, |byte| {
        byte.is_ascii_alphanumeric() || b"+/_-".contains(&byte)
    }) {
        if run.len() >= MIN_RANDOM_LENGTH && is_random(&text[run.clone()]) && !is_public(text, &run)
        {
            secrets.push(run.start..skip_bytes(text, run.end, |byte| byte == b'='));
        }
    }
    secrets
}

/// Finds PEM and OpenPGP private keys. A block without an end marker extends to the end of the text.
fn find_private_keys(text: &str) -> Vec<Range<usize>> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    for (start, marker) in text.match_indices("-----BEGIN ") {
        let label_end = skip_label(text, start + marker.len());
        if blocks.last().is_some_and(|block| start < block.end)
            || !text[start..label_end].contains("PRIVATE KEY")
        {
            continue;
        }
        let end = match text[label_end..].find("-----END ") {
            Some(index) => skip_bytes(
                text,
                skip_label(text, label_end + index + "-----".len()),
                |byte| byte == b'-',
            ),
            None => text.len(),
        };
        blocks.push(start..end);
    }
    blocks
}

fn skip_label(text: &str, start: usize) -> usize {
    skip_bytes(text, start, |byte| {
        byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b' '
    })
}

/// Whether `run` has the statistics of random Base64. Hexadecimal hashes and UUIDs have only one letter case, and
/// identifiers consist mostly of words.
fn is_random(run: &str) -> bool {
    let uppercase_count = run.bytes().filter(u8::is_ascii_uppercase).count();
    let lowercase_count = run.bytes().filter(u8::is_ascii_lowercase).count();
    let symbol_count = run
        .bytes()
        .filter(|byte| !byte.is_ascii_alphanumeric())
        .count();
    let words = run
        .split(|character: char| !character.is_ascii_lowercase())
        .filter(|word| word.len() >= 3);
    let word_byte_count: usize = words.map(str::len).sum();
    let case_run_count = run
        .as_bytes()
        .chunk_by(|left, right| left.is_ascii_uppercase() == right.is_ascii_uppercase())
        .count();
    let is_hexadecimal = run
        .trim_start_matches("0x")
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit());
    let to_percent = |count: usize| count * 100 / run.len();
    // Random Base64 averages 41 % of each case, 3 % symbols, 15 % in words and a case change every other byte.
    to_percent(uppercase_count) >= 15
        && to_percent(lowercase_count) >= 15
        && to_percent(symbol_count) <= 13
        && to_percent(word_byte_count) <= 42
        && to_percent(case_run_count) >= 25
        && !is_hexadecimal
        && !starts_with_camel_case_word(run)
}

/// Recognises identifiers that consist mostly of acronyms, such as `convertUTF8ToUTF16LEWithBOM`.
fn starts_with_camel_case_word(run: &str) -> bool {
    let word_length = skip_bytes(run, 0, |byte| byte.is_ascii_lowercase());
    word_length >= 6
        && run
            .as_bytes()
            .get(word_length)
            .is_some_and(u8::is_ascii_uppercase)
}

/// Whether the random `text[run]` is a digest, an identifier, or part of a path or a branch name.
fn is_public(text: &str, run: &Range<usize>) -> bool {
    let before = &text[..run.start];
    let value = &text[run.clone()];
    let is_word =
        |part: &&str| part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let word_count = value.split(['/', '-']).filter(is_word).count();
    let is_path = value.contains('/') && (word_count > 0 || before.ends_with(['.', '~', ':']));
    let suffix_end = skip_bytes(
        &text[..text.ceil_char_boundary(run.end + 16)],
        run.end,
        is_name_byte,
    );
    is_path
        || word_count > 1
        || has_file_extension(&text[run.end..suffix_end])
        || PUBLIC_CONTEXTS
            .iter()
            .any(|context| before.ends_with(context))
        || value
            .split_once(['_', '-'])
            .is_some_and(|(prefix, _)| IDENTIFIER_PREFIXES.contains(prefix))
}
