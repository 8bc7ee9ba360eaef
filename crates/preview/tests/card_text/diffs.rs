use sayso_core::{CellChange, FileChange, FilePatch, Replacement, RequestKind};
use sayso_preview::{Block, Card, LineKind, SpanStyle, TextSpan};
use serde_json::json;

use crate::ProjectFixture;

fn format_span(span: &TextSpan) -> String {
    match span.style {
        SpanStyle::Changed | SpanStyle::ChangedInvisible => format!("[{}]", span.text),
        SpanStyle::Invisible => format!("<{}>", span.text),
        SpanStyle::ChangedSpace => span.text.replace(' ', "·"),
        SpanStyle::ChangedTab => span.text.replace('\t', "→"),
        SpanStyle::Plain
        | SpanStyle::Command
        | SpanStyle::String
        | SpanStyle::Operator
        | SpanStyle::Comment
        | SpanStyle::Danger => span.text.clone(),
    }
}

fn format_diff_lines(card: &Card) -> Vec<String> {
    let mut lines = Vec::new();
    for block in &card.blocks {
        let Block::Diff { lines: diff_lines } = block else {
            continue;
        };
        for line in diff_lines {
            let sign = match line.kind {
                LineKind::Same => ' ',
                LineKind::Added => '+',
                LineKind::Removed => '-',
                LineKind::Gap => '…',
            };
            lines.push(format!(
                "{sign}{}",
                line.spans.iter().map(format_span).collect::<String>()
            ));
        }
    }
    lines
}

fn build_edit(old_text: &str, new_text: &str) -> RequestKind {
    RequestKind::Edit {
        path: "file".into(),
        edits: vec![Replacement {
            old_text: old_text.into(),
            new_text: new_text.into(),
            replace_all: false,
        }],
    }
}

fn build_write(content: &str) -> RequestKind {
    RequestKind::Write {
        path: "file".into(),
        content: content.into(),
    }
}

fn build_patch(lines: Vec<String>) -> RequestKind {
    let change = FileChange::Update { moved_to: None };
    RequestKind::Patch {
        files: vec![FilePatch {
            path: "file".into(),
            change,
            lines,
        }],
    }
}

/// Asserts the diff lines of each kind of request that replaces `old_line` with `new_line`.
#[track_caller]
fn assert_diff_lines_for_each_tool(old_line: &str, new_line: &str, expected: [&str; 2]) {
    let old_text = format!("{old_line}\n");
    let new_text = format!("{new_line}\n");
    let project = ProjectFixture::with_file(&old_text);
    let notebook =
        ProjectFixture::with_file(&json!({"cells": [{"id": "a", "source": old_text}]}).to_string());
    let cell_edit = RequestKind::Notebook {
        path: "file".into(),
        cell_id: Some("a".into()),
        change: CellChange::Replace,
        source: new_text.clone(),
    };
    for (tool, card) in [
        ("edit", project.build_card(build_edit(&old_text, &new_text))),
        (
            "edit of a missing file",
            ProjectFixture::new().build_card(build_edit(&old_text, &new_text)),
        ),
        ("write", project.build_card(build_write(&new_text))),
        ("notebook", notebook.build_card(cell_edit)),
        (
            "patch",
            project.build_card(build_patch(vec![
                format!("-{old_line}"),
                format!("+{new_line}"),
            ])),
        ),
    ] {
        assert_eq!(format_diff_lines(&card), expected, "{tool}");
    }
}

#[test]
fn added_carriage_return_is_escaped() {
    assert_diff_lines_for_each_tool("b=2", "b=2\r", ["-b=2", "+b=2[U+000D]"]);
    assert_eq!(
        format_diff_lines(&ProjectFixture::new().build_card(build_write("a\r\n"))),
        ["+a<U+000D>"]
    );
}

#[test]
fn added_byte_order_mark_is_escaped() {
    assert_diff_lines_for_each_tool("a", "\u{feff}a", ["-a", "+[U+FEFF]a"]);
}

#[test]
fn changed_whitespace_is_highlighted() {
    assert_diff_lines_for_each_tool(
        "\tmake all",
        "    make all",
        ["-→make all", "+····make all"],
    );
    assert_diff_lines_for_each_tool("a \\", "a \\  ", ["-a \\", "+a \\··"]);
    assert_diff_lines_for_each_tool("a b", "a\tb", ["-a·b", "+a→b"]);
    assert_diff_lines_for_each_tool("", " ", ["-", "+·"]);
}

#[test]
fn changed_whitespace_is_highlighted_next_to_inserted_line() {
    let card = ProjectFixture::with_file("\tmake\n").build_card(build_write("# note\n  make\n"));
    assert_eq!(format_diff_lines(&card), ["-→make", "+# note", "+··make"]);
}

#[test]
fn single_characters_are_highlighted_in_long_line() {
    for padding in [", ab ".repeat(700), "f".repeat(3500)] {
        let build_line = |digit: &str| format!("{padding}{digit}{padding}{digit}");
        let removed = format!("-{}", build_line("[0]"));
        let added = format!("+{}", build_line("[1]"));
        assert_diff_lines_for_each_tool(&build_line("0"), &build_line("1"), [&removed, &added]);
    }
}

#[test]
fn changed_final_line_break_is_reported() {
    let expected = ["-a", "+a  (no line break at the end)"];
    let project = ProjectFixture::with_file("a\n");
    for card in [
        project.build_card(build_write("a")),
        project.build_card(build_edit("a\n", "a")),
    ] {
        assert_eq!(format_diff_lines(&card), expected);
        assert_eq!(card.details, ["1 line changed", "Only whitespace differs"]);
    }
    let card =
        ProjectFixture::with_file("a").build_card(build_patch(vec!["-a".into(), "+a".into()]));
    assert_eq!(
        format_diff_lines(&card),
        ["-a", "+a", "…(adds a line break at the end of the file)"]
    );
}

#[test]
fn crlf_file_edit_hides_carriage_returns() {
    let project = ProjectFixture::with_file("a = 1\r\nb = 2\r\n");
    for kind in [
        build_edit("2\n", "3\n"),
        build_edit("2\n", "3\r\n"),
        build_write("a = 1\r\nb = 3\r\n"),
    ] {
        let card = project.build_card(kind);
        assert_eq!(format_diff_lines(&card), [" a = 1", "-b = [2]", "+b = [3]"]);
        assert!(!card.warnings.concat().contains("CRLF"), "{card:?}");
    }
}

#[test]
fn line_ending_conversion_is_reported_with_other_changes() {
    let card =
        ProjectFixture::with_file("a = 1\r\nb = 2\r\n").build_card(build_write("a = 1\nb = 3\n"));
    assert_eq!(format_diff_lines(&card), [" a = 1", "-b = [2]", "+b = [3]"]);
    assert_eq!(card.warnings[1], "Every line end changes from CRLF to LF.");
}

#[test]
fn mixed_line_endings_are_shown() {
    let project = ProjectFixture::with_file("a\r\nb\n");
    let card = project.build_card(build_write("a\nb\r\n"));
    assert_eq!(
        format_diff_lines(&card),
        ["-a[U+000D]", "-b", "+a", "+b[U+000D]"]
    );
    assert!(project.build_card(build_edit("a", "c")).warnings[0].contains("mixes LF and CRLF"));
}

#[test]
fn missing_byte_order_mark_is_reported() {
    let card = ProjectFixture::with_file("\u{feff}a\n").build_card(build_write("a\n"));
    assert!(card.warnings[1].contains("byte order mark"), "{card:?}");
}

#[test]
fn no_op_edit_shows_replacement_text() {
    let card = ProjectFixture::with_file("a\r\n").build_card(build_edit("a\n", "a\r\n"));
    assert_eq!(card.details, ["No line changes"]);
    assert_eq!(format_diff_lines(&card), ["-a", "+a[U+000D]"]);
}
