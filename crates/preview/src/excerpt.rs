//! Excerpts of Markdown, and the display name of a project.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use sayso_common::{create_excerpt, redact_prefix};
use sayso_core::split_host;

const MAX_PROJECT_NAME_LENGTH: usize = 60;

/// Whether an excerpt keeps code blocks, which can contain a file's contents.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CodeBlockMode {
    Include,
    Omit,
}

/// Returns at most `max_length` characters of `markdown`, without markup and with secrets masked.
pub(crate) fn create_markdown_excerpt(
    markdown: &str,
    max_length: usize,
    code_block_mode: CodeBlockMode,
) -> String {
    let masked_markdown = redact_prefix(markdown);
    let mut plain_text = String::new();
    let mut events = Parser::new(&masked_markdown);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::CodeBlock(_)) if code_block_mode == CodeBlockMode::Omit => {
                events.find(|event| *event == Event::End(TagEnd::CodeBlock));
                plain_text.push_str("… ");
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                plain_text.push_str(&text)
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(Tag::Item) => plain_text.push_str(" • "),
            Event::End(_) | Event::SoftBreak | Event::HardBreak => plain_text.push(' '),
            _ => {}
        }
    }
    create_excerpt(&plain_text, max_length)
}

/// Returns the last component of `stored_project`, which is `/path` or `@host:/path`. A host name comes first, so
/// that truncation cannot hide it.
pub fn format_project_name(stored_project: &str) -> String {
    let (host, directory) = split_host(stored_project);
    let last_component = directory
        .rsplit(['/', '\\'])
        .find(|component| !component.is_empty());
    let name = create_excerpt(last_component.unwrap_or(directory), MAX_PROJECT_NAME_LENGTH);
    match host {
        Some(host) => format!("{host} › {name}"),
        None => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_excerpt_strips_markup_and_control_characters() {
        assert_eq!(
            create_markdown_excerpt(
                "# Done\n\nAll `48` pass.\n\n- one\n- **two**\x1b",
                80,
                CodeBlockMode::Include
            ),
            "Done All 48 pass. • one • two"
        );
        assert_eq!(
            create_markdown_excerpt("**Password**: hunter2", 80, CodeBlockMode::Include),
            "Password: •••"
        );
    }
}
