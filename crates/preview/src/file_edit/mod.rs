//! Renders an edit, a write or a notebook edit as a diff against the file on disk.

mod error;
mod line_endings;
mod reader;
mod replacement;

use std::borrow::Cow;

use sayso_common::t;
use sayso_core::{CellChange, Replacement};

use self::{
    error::PreviewError,
    line_endings::{
        BYTE_ORDER_MARK, LineEndings, convert_to_lf, detect_line_endings, normalize_text,
    },
    reader::{find_cell_source, read_text_file},
    replacement::apply_replacements,
};
use crate::{builder::CardBuilder, card::LineKind, diff};

pub(crate) fn render_edit(builder: &mut CardBuilder<'_>, path: &str, edits: &[Replacement]) {
    let file_text = match load_target_file(builder, t!("card-edit"), path) {
        Ok(text) => Some(text),
        // An edit with an empty old text creates the file.
        Err(PreviewError::Missing) => None,
        Err(error) => return render_fallback_diff(builder, &error, edits),
    };
    let is_missing = file_text.is_none();
    let file_text = file_text.unwrap_or_default();
    // The agent matches against the file without its byte order mark and with LF line endings.
    let old_text = normalize_text(&file_text);
    let mut new_text = match apply_replacements(&old_text, edits) {
        Ok(text) => text,
        Err(_) if is_missing => {
            return render_fallback_diff(builder, &PreviewError::Missing, edits);
        }
        Err(error) => return render_fallback_diff(builder, &error, edits),
    };
    match detect_line_endings(&file_text) {
        // The agent writes a carriage return in the new text unchanged.
        LineEndings::Lf => {}
        // The agent restores CRLF on every line, whichever line endings the new text has.
        LineEndings::Crlf => new_text = Cow::Owned(new_text.replace("\r\n", "\n")),
        LineEndings::Mixed => builder.add_warning(t!("card-mixed-line-endings")),
    }
    if is_missing {
        builder.card.heading = t!("card-create");
    }
    render_diff(builder, &old_text, &new_text);
    if old_text == new_text {
        render_replacements(builder, edits);
    }
}

pub(crate) fn render_write(builder: &mut CardBuilder<'_>, path: &str, content: &str) {
    match load_target_file(builder, t!("card-overwrite"), path) {
        Ok(old_text) => {
            builder.add_warning(t!("card-replaces", count = old_text.lines().count()));
            render_overwrite_diff(builder, &old_text, content);
        }
        Err(PreviewError::Missing) => {
            builder.card.heading = t!("card-create");
            render_diff(builder, "", content);
        }
        Err(error) => {
            if builder.has_skipped_lookup() {
                builder.card.heading = t!("card-write");
            }
            render_fallback_diff(builder, &error, &[create_insertion(content)]);
        }
    }
}

pub(crate) fn render_notebook_edit(
    builder: &mut CardBuilder<'_>,
    path: &str,
    cell_id: Option<&str>,
    change: CellChange,
    source: &str,
) {
    let notebook = load_target_file(builder, t!("card-edit"), path);
    let cell_name = builder.abbreviate_text(t!("card-label-cell"), cell_id.unwrap_or_default());
    builder.add_detail(match change {
        CellChange::Replace => t!("card-cell-replace", cell = cell_name),
        CellChange::Insert if cell_id.is_none() => t!("card-cell-first"),
        CellChange::Insert => t!("card-cell-insert", cell = cell_name),
        CellChange::Delete => t!("card-cell-delete", cell = cell_name),
    });
    let old_source = match notebook {
        Ok(_) if change == CellChange::Insert => Ok(String::new()),
        Ok(notebook) => {
            find_cell_source(&normalize_text(&notebook), cell_id).ok_or(PreviewError::CellNotFound)
        }
        Err(error) => Err(error),
    };
    let new_source = if change == CellChange::Delete {
        ""
    } else {
        source
    };
    match old_source {
        Ok(old_source) => render_diff(builder, &old_source, new_source),
        Err(error) => render_fallback_diff(builder, &error, &[create_insertion(new_source)]),
    }
    if change == CellChange::Delete && !source.is_empty() {
        builder.push_field_block(&t!("card-label-unused-source"), source);
    }
}

/// Sets the heading and the risks for `path`, and returns the file's text.
fn load_target_file(
    builder: &mut CardBuilder<'_>,
    heading: String,
    path: &str,
) -> Result<String, PreviewError> {
    let resolved_path = builder.set_path_heading(heading, path);
    builder.add_write_risks(&resolved_path);
    read_text_file(&resolved_path, builder.path_context)
}

/// The agent writes the line endings of `new_text` unchanged, whichever the file had.
fn render_overwrite_diff(builder: &mut CardBuilder<'_>, mut old_text: &str, mut new_text: &str) {
    if let Some(stripped_text) = old_text.strip_prefix(BYTE_ORDER_MARK) {
        old_text = stripped_text;
        match new_text.strip_prefix(BYTE_ORDER_MARK) {
            Some(stripped_text) => new_text = stripped_text,
            // Whether the file keeps its byte order mark depends on the agent's version.
            None => builder.add_warning(t!("card-no-byte-order-mark")),
        }
    }
    if !old_text.contains('\n') || !new_text.contains('\n') {
        return render_diff(builder, old_text, new_text);
    }
    match (detect_line_endings(old_text), detect_line_endings(new_text)) {
        (LineEndings::Mixed, _) | (_, LineEndings::Mixed) => {
            return render_diff(builder, old_text, new_text);
        }
        (LineEndings::Lf, LineEndings::Crlf) => {
            builder.add_warning(t!("card-line-endings", old = "LF", new = "CRLF"))
        }
        (LineEndings::Crlf, LineEndings::Lf) => {
            builder.add_warning(t!("card-line-endings", old = "CRLF", new = "LF"))
        }
        (LineEndings::Lf, LineEndings::Lf) | (LineEndings::Crlf, LineEndings::Crlf) => {}
    }
    // A carriage return on every line would obscure other changes, so they are shown only if nothing else differs.
    let old_lf_text = convert_to_lf(old_text);
    let new_lf_text = convert_to_lf(new_text);
    if old_lf_text == new_lf_text {
        render_diff(builder, old_text, new_text);
    } else {
        render_diff(builder, &old_lf_text, &new_lf_text);
    }
}

fn render_diff(builder: &mut CardBuilder<'_>, old_text: &str, new_text: &str) {
    let lines = diff::compute_diff_lines(old_text, new_text, &mut builder.span_builder);
    // The counts of a truncated diff would be too low.
    if builder.span_builder.omitted_character_count == 0 {
        let count_lines = |kind| lines.iter().filter(|line| line.kind == kind).count();
        builder.add_detail(format_line_counts(
            count_lines(LineKind::Added),
            count_lines(LineKind::Removed),
        ));
    }
    if !lines.is_empty() && diff::is_equal_ignoring_whitespace(old_text, new_text) {
        builder.add_detail(t!("card-only-whitespace"));
    }
    builder.push_diff_block(lines);
}

fn format_line_counts(added_count: usize, removed_count: usize) -> String {
    match (added_count, removed_count) {
        (0, 0) => t!("card-no-change"),
        (_, 0) => t!("card-lines-added", count = added_count),
        (0, _) => t!("card-lines-removed", count = removed_count),
        _ if added_count == removed_count => t!("card-lines-changed", count = added_count),
        _ => t!(
            "card-lines-added-removed",
            added = added_count,
            removed = removed_count
        ),
    }
}

/// Shows `edits` as the request states them, with `error` as the reason why there is no diff against the file.
fn render_fallback_diff(
    builder: &mut CardBuilder<'_>,
    error: &PreviewError,
    edits: &[Replacement],
) {
    // After a timeout the card has one warning for all of its files.
    if !builder.has_timed_out {
        builder.add_warning(t!("card-preview-unavailable", reason = error.to_string()));
    }
    render_replacements(builder, edits);
}

/// The lines have no numbers, because their position in the file is unknown.
fn render_replacements(builder: &mut CardBuilder<'_>, edits: &[Replacement]) {
    if edits.iter().any(|edit| edit.replace_all) {
        builder.add_detail(t!("card-replace-all"));
    }
    for edit in edits {
        let lines = diff::build_replacement_lines(
            &edit.old_text,
            &edit.new_text,
            &mut builder.span_builder,
        );
        builder.push_diff_block(lines);
    }
}

fn create_insertion(new_text: &str) -> Replacement {
    Replacement {
        old_text: String::new(),
        new_text: new_text.into(),
        replace_all: false,
    }
}
