//! Renders a patch, which has its own context lines and can change several files.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use sayso_common::t;
use sayso_core::{FileChange, FilePatch, PathContext};

use crate::{
    builder::CardBuilder,
    card::{DiffLine, LineKind},
    diff, paths,
    risk::Risk,
    spans::{SpanStyle, escape_single_line},
};

struct PatchTarget {
    display_path: String,
    /// False also if the path was not looked up.
    exists: bool,
}

pub(crate) fn render_patch(builder: &mut CardBuilder<'_>, files: &[FilePatch]) {
    builder.card.heading = t!("card-patch", count = files.len());
    for file in files {
        render_file_header(builder, file);
        render_file_lines(builder, file);
    }
}

fn render_file_header(builder: &mut CardBuilder<'_>, file: &FilePatch) {
    let destination_path = match &file.change {
        FileChange::Update { moved_to } => moved_to.as_deref(),
        FileChange::Add | FileChange::Delete => None,
    };
    // Deleting or moving a symbolic link does not affect its target.
    let follows_symlink = file.change != FileChange::Delete && destination_path.is_none();
    let target = resolve_patch_target(builder, &file.path, follows_symlink);
    let action = match file.change {
        FileChange::Add if target.exists => t!("card-overwrite"),
        FileChange::Add if builder.has_skipped_lookup() => t!("card-write"),
        FileChange::Add => t!("card-create"),
        FileChange::Delete => t!("card-delete"),
        FileChange::Update { .. } => t!("card-edit"),
    };
    builder.push_key_value_block(&action, &target.display_path);
    if let Some(path) = destination_path {
        let destination = resolve_patch_target(builder, path, true);
        let action = if destination.exists {
            t!("card-move-overwrite")
        } else {
            t!("card-move")
        };
        builder.push_key_value_block(&action, &destination.display_path);
    }
}

fn render_file_lines(builder: &mut CardBuilder<'_>, file: &FilePatch) {
    let parsed_lines: Vec<_> = file
        .lines
        .iter()
        .skip_while(|line| *line == "@@")
        .map(|line| parse_patch_line(line))
        .collect();
    let mut lines = diff::build_patch_lines(&parsed_lines, &mut builder.span_builder);
    // An update ends the file with a line break, although no line of the patch says so.
    if matches!(file.change, FileChange::Update { .. })
        && lacks_final_line_break(builder, &file.path)
    {
        let mut spans = Vec::new();
        builder.span_builder.append_text(
            &mut spans,
            &t!("card-adds-line-break"),
            SpanStyle::Comment,
        );
        lines.push(DiffLine {
            kind: LineKind::Gap,
            line_number: None,
            spans,
        });
    }
    builder.push_diff_block(lines);
}

fn lacks_final_line_break(builder: &CardBuilder<'_>, path: &str) -> bool {
    if lacks_base_directory(path, builder.path_context) {
        return false;
    }
    let resolved_path = builder.resolve_path(&anchor_path(path).to_string_lossy());
    read_last_byte(&resolved_path, builder.path_context).is_ok_and(|byte| byte != b'\n')
}

/// Resolves `path` and adds the risks of writing it. `follows_symlink` applies to its last component.
fn resolve_patch_target(
    builder: &mut CardBuilder<'_>,
    path: &str,
    follows_symlink: bool,
) -> PatchTarget {
    let unresolved_target = PatchTarget {
        display_path: escape_single_line(path),
        exists: false,
    };
    if builder.flag_network_path(Path::new(path)) {
        builder.add_write_risks(Path::new(path));
        return unresolved_target;
    }
    if lacks_base_directory(path, builder.path_context) {
        let is_first_occurrence = builder.risks.insert(Risk::NotAnalyzed);
        if is_first_occurrence {
            builder.add_warning(t!("card-no-directory"));
        }
        return unresolved_target;
    }
    let anchored_path = anchor_path(path);
    let resolved_path =
        if !follows_symlink && let Some(path) = builder.resolve_parent(&anchored_path) {
            path
        } else {
            builder.resolve_with_symlink_warning(&anchored_path.to_string_lossy())
        };
    builder.add_write_risks(&resolved_path);
    PatchTarget {
        display_path: escape_single_line(&builder.format_path(&resolved_path)),
        exists: paths::get_metadata(&resolved_path, builder.path_context).is_ok(),
    }
}

/// Returns whether `path` is relative and the request has no working directory.
fn lacks_base_directory(path: &str, context: &PathContext) -> bool {
    context.cwd.is_empty() && !Path::new(path).has_root()
}

/// Prefixes a relative `path` with `./`, because no shell expands a `~` in a patch.
fn anchor_path(path: &str) -> PathBuf {
    Path::new(".").join(path)
}

fn read_last_byte(path: &Path, context: &PathContext) -> io::Result<u8> {
    // Opening a FIFO would block.
    if !paths::get_metadata(path, context)?.is_file() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let mut file = File::open(path)?;
    let mut buffer = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut buffer)?;
    Ok(buffer[0])
}

fn parse_patch_line(line: &str) -> (LineKind, &str) {
    match line.split_at_checked(1) {
        Some(("+", text)) => (LineKind::Added, text),
        Some(("-", text)) => (LineKind::Removed, text),
        Some((" ", text)) => (LineKind::Same, text),
        None => (LineKind::Same, line),
        Some(_) => {
            let hunk_header = line.strip_prefix("@@").unwrap_or(line);
            (LineKind::Gap, hunk_header.trim_start_matches(' '))
        }
    }
}
