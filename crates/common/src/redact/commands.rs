//! Finds the invocations of given programs anywhere in a text, including inside `bash -c '…'` or a sentence.

use super::words::{Word, find_runs, get_quote, is_name_byte, read_arguments};

/// A command ends at the latest at this many further occurrences of its program's name. Without a limit,
/// `curl curl curl …` would take quadratic time.
const MAX_NAME_REPETITIONS: usize = 4;

pub struct Command<'a> {
    pub program: &'a str,
    pub arguments: Vec<Word>,
}

pub fn find_commands(text: &str, is_program: fn(&str) -> bool) -> Vec<Command<'_>> {
    let mut occurrences = Vec::new();
    for range in find_runs(text, is_name_byte) {
        let program = text[range.clone()].trim_end_matches(".exe");
        let arguments_start = range.end + get_quote(text, range.end).map_or(0, <[u8]>::len);
        if text[arguments_start..].starts_with([' ', '\t', ',']) && is_program(program) {
            occurrences.push((program, arguments_start));
        }
    }
    occurrences.sort_unstable();
    let mut commands = Vec::new();
    for (index, &(program, start)) in occurrences.iter().enumerate() {
        let limit = match occurrences.get(index + MAX_NAME_REPETITIONS) {
            Some(&(later_program, later_start)) if later_program == program => later_start,
            _ => text.len(),
        };
        commands.push(Command {
            program,
            arguments: read_arguments(&text[..limit], start),
        });
    }
    commands
}
