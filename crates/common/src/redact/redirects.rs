//! Finds literals that are piped or redirected to a program or a file that takes a secret.

use std::ops::Range;

use super::{
    commands::find_commands,
    names::{Sensitivity, classify_name},
    values::is_secret_literal,
    words::{Syntax, Word, find_line_end, read_word, skip_blanks},
};

/// How many bytes of the receiving command are searched for a marker.
const MAX_RECEIVER_LENGTH: usize = 256;

/// Parts of a command that reads a secret from its standard input.
const RECEIVER_MARKERS: [&str; 16] = [
    "password-stdin",
    "token-stdin",
    "--with-token",
    "--with-api-key",
    "--passphrase-fd",
    "sudo -S",
    "sudo -kS",
    "chpasswd",
    "passwd ",
    "cryptsetup ",
    "kinit ",
    "secret set ",
    "secret put ",
    "secret create ",
    "--data-file=-",
    "vercel env add ",
];

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = find_printed_literals(text);
    secrets.extend(find_inline_inputs(text));
    secrets.retain(|range| is_secret_literal(text, range));
    secrets
}

/// Finds the operands in `echo x | receiver` and `echo x > token`.
fn find_printed_literals(text: &str) -> Vec<Range<usize>> {
    let mut literals = Vec::new();
    for command in find_commands(text, |name| matches!(name, "echo" | "printf")) {
        let Some((last_argument, other_arguments)) = command.arguments.split_last() else {
            continue;
        };
        let printed_arguments = if is_secret_file_redirect(text, last_argument) {
            other_arguments
        } else if is_secret_pipe(&text[last_argument.end..]) {
            command.arguments.as_slice()
        } else {
            continue;
        };
        let ranges = printed_arguments.iter().map(|word| word.content.clone());
        literals.extend(
            ranges.filter(|range| !matches!(&text[range.clone()], "-n" | "-e" | "-ne" | "-en")),
        );
    }
    literals
}

/// Whether `word` is the target of `>` and has a name such as `.vault-token` or `password.txt`.
fn is_secret_file_redirect(text: &str, word: &Word) -> bool {
    let is_redirect = text[..word.content.start]
        .trim_end_matches([' ', '"', '\''])
        .ends_with('>');
    let file_name = text[word.content.clone()]
        .rsplit('/')
        .next()
        .unwrap_or_default();
    let sensitivity = classify_name(file_name.trim_end_matches(".txt"));
    is_redirect
        && matches!(
            sensitivity,
            Some(Sensitivity::Token | Sensitivity::Password)
        )
}

/// Whether `rest`, the text after a command, starts with a pipe to a program that reads a secret.
fn is_secret_pipe(rest: &str) -> bool {
    let rest = &rest[..rest.ceil_char_boundary(MAX_RECEIVER_LENGTH)];
    let Some(pipeline) = rest.trim_start_matches([' ', '\\', '\n']).strip_prefix('|') else {
        return false;
    };
    let receiver = pipeline
        .split([';', '&', '|', ')'])
        .next()
        .unwrap_or_default();
    // Encoding a literal is how a Basic header or a Kubernetes secret is prepared.
    is_secret_receiver(receiver)
        || matches!(receiver.trim(), "base64" | "base64 -w0" | "base64 -w 0")
}

/// Finds the word in `receiver <<< x`, and the first line of a here-document.
fn find_inline_inputs(text: &str) -> Vec<Range<usize>> {
    let mut inputs: Vec<Range<usize>> = Vec::new();
    for (offset, operator) in text.match_indices("<<") {
        if inputs.last().is_some_and(|input| offset < input.end) {
            continue;
        }
        let before =
            &text[text.floor_char_boundary(offset.saturating_sub(MAX_RECEIVER_LENGTH))..offset];
        if !before
            .rsplit([';', '&', '|', '\n'])
            .next()
            .is_some_and(is_secret_receiver)
        {
            continue;
        }
        let operator_end = offset + operator.len();
        if text[operator_end..].starts_with('<') {
            inputs
                .push(read_word(text, skip_blanks(text, operator_end + 1), Syntax::Shell).content);
        } else {
            let body_start =
                text.len() - text[find_line_end(text, operator_end)..].trim_start().len();
            inputs.push(body_start..find_line_end(text, body_start));
        }
    }
    inputs
}

fn is_secret_receiver(command: &str) -> bool {
    RECEIVER_MARKERS
        .iter()
        .any(|marker| command.contains(marker))
        && !command.contains("/etc/passwd")
}
