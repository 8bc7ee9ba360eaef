//! Finds secrets by their position among a program's arguments.

use std::ops::Range;

use super::{
    commands::find_commands,
    programs::{Position, get_rules},
    values::{is_alphabetic, is_secret_literal},
    words::{Syntax, Word, read_word},
};

/// Short options without a value that commonly precede another in a cluster, as in `curl -sSu`.
const CLUSTER_FLAGS: &str = "sSLfkivqrnBc";

/// Options of `find`, which follow a path such as `/var/lib/mysql` and resemble `-pPASSWORD`.
const FIND_OPTIONS: [&str; 6] = ["-print", "-print0", "-printf", "-path", "-perm", "-prune"];

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for command in find_commands(text, |name| !get_rules(name).is_empty()) {
        for rule in get_rules(command.program) {
            if let Some(arguments) = skip_subcommand(text, &command.arguments, rule.subcommand) {
                secrets.extend(find_at_position(text, arguments, rule.position));
            }
        }
    }
    secrets
        .retain(|range| is_secret_literal(text, range) && !is_port_mapping(&text[range.clone()]));
    secrets
}

/// Returns the arguments after `subcommand`, or `None` if `arguments` do not contain it.
fn skip_subcommand<'a>(
    text: &str,
    mut arguments: &'a [Word],
    subcommand: &str,
) -> Option<&'a [Word]> {
    for expected in subcommand.split_whitespace() {
        let index = arguments
            .iter()
            .position(|word| is_same_argument(&text[word.content.clone()], expected))?;
        arguments = &arguments[index + 1..];
    }
    Some(arguments)
}

/// Whether `argument` is `expected`, or a cluster that contains the short option `expected`.
fn is_same_argument(argument: &str, expected: &str) -> bool {
    match (argument.strip_prefix('-'), expected.strip_prefix('-')) {
        (Some(cluster), Some(letter)) if letter.len() == 1 => {
            !cluster.starts_with('-') && cluster.contains(letter)
        }
        _ => argument == expected,
    }
}

fn find_at_position(text: &str, arguments: &[Word], position: Position) -> Vec<Range<usize>> {
    let is_operand = |word: &&Word| !is_option(&text[word.content.clone()]);
    let mut operands = arguments
        .iter()
        .filter(is_operand)
        .map(|word| word.content.clone());
    match position {
        Position::OptionValue(options) => find_option_values(text, arguments, options),
        Position::LeadingOptionValue(options) => {
            let option_count = arguments
                .iter()
                .take_while(|word| !is_operand(word))
                .count();
            find_option_values(
                text,
                &arguments[..arguments.len().min(option_count + 1)],
                options,
            )
        }
        Position::AttachedValue(option) => arguments
            .iter()
            .filter(|word| !FIND_OPTIONS.contains(&&text[word.content.clone()]))
            .filter_map(|word| find_attached_value(text, word, option))
            .collect(),
        Position::OptionSuffix(options, delimiter) => find_option_values(text, arguments, options)
            .into_iter()
            .filter_map(|value| find_suffix(text, value, delimiter))
            .collect(),
        Position::Operand(index) => operands.nth(index).into_iter().collect(),
        Position::LastOperand(min_count) => {
            operands.skip(min_count - 1).last().into_iter().collect()
        }
        Position::OracleLogin => {
            let Some(mut password) = operands
                .next()
                .and_then(|login| find_suffix(text, login, '/'))
            else {
                return Vec::new();
            };
            if let Some(length) = text[password.clone()].rfind('@') {
                password.end = password.start + length;
            }
            vec![password]
        }
    }
}

/// Whether `argument` is a Unix option, or a Windows one such as `/add`.
fn is_option(argument: &str) -> bool {
    argument.starts_with('-') || argument.strip_prefix('/').is_some_and(is_alphabetic)
}

fn find_option_values(text: &str, arguments: &[Word], options: &str) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    for (index, word) in arguments.iter().enumerate() {
        for option in options.split(' ') {
            if is_option_without_value(&text[word.content.clone()], option) {
                let next = arguments.get(index + 1);
                let value = next
                    .filter(|next| next.is_quoted || !text[next.content.clone()].starts_with('-'));
                values.extend(value.map(|value| value.content.clone()));
            } else {
                values.extend(find_attached_value(text, word, option));
            }
        }
    }
    values
}

/// Whether `argument` is `option`, or a cluster of flags that ends with it.
fn is_option_without_value(argument: &str, option: &str) -> bool {
    if option.len() > 2 {
        return argument == option;
    }
    let flags = argument
        .strip_prefix('-')
        .and_then(|cluster| cluster.strip_suffix(&option[1..]));
    flags.is_some_and(|flags| flags.chars().all(|flag| CLUSTER_FLAGS.contains(flag)))
}

/// Finds the value in `-pVALUE`, `-p=VALUE` or `--option=VALUE`.
fn find_attached_value(text: &str, word: &Word, option: &str) -> Option<Range<usize>> {
    let suffix = text[word.content.clone()].strip_prefix(option)?;
    let value = match suffix.strip_prefix('=') {
        Some(value) => value,
        None if option.len() == 2 || option.ends_with(':') => suffix,
        None => return None,
    };
    Some(strip_quotes(
        text,
        word.content.end - value.len()..word.content.end,
    ))
}

fn find_suffix(text: &str, range: Range<usize>, delimiter: char) -> Option<Range<usize>> {
    let index = text[range.clone()].find(delimiter)?;
    let suffix_start = range.start + index + 1;
    // Some APIs take the key as the user name, with an empty password.
    if suffix_start == range.end {
        return Some(range.start..range.start + index);
    }
    Some(strip_quotes(text, suffix_start..range.end))
}

fn strip_quotes(text: &str, range: Range<usize>) -> Range<usize> {
    let word = read_word(&text[..range.end], range.start, Syntax::Shell);
    if word.is_quoted && word.end == range.end {
        word.content
    } else {
        range
    }
}

/// In `docker run --name mongo -p 27017:27017` the program's name is only a container's name.
fn is_port_mapping(value: &str) -> bool {
    value.contains(':')
        && value
            .bytes()
            .all(|byte| byte.is_ascii_digit() || matches!(byte, b':' | b'.'))
}
