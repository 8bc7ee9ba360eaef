//! Yes-or-no prompts.

use std::io::{self, Write};

use sayso_common::t;

/// Writes `question` to `output`, reads one line from stdin, and returns whether it means yes.
/// End of input means no.
pub fn prompt_confirmation(mut output: impl Write, question: &str) -> io::Result<bool> {
    write!(output, "{question} ")?;
    output.flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let answer = answer.trim().to_lowercase();
    Ok(t!("cli-yes").split(' ').any(|word| word == answer))
}
