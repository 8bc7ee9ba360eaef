//! Accumulates the parts of a card. The renderers of the request kinds share these operations.

use std::{
    collections::BTreeSet,
    mem,
    path::{Path, PathBuf},
};

use sayso_common::{t, truncate_line};
use sayso_core::PathContext;

use crate::{
    card::{Block, Card, DiffLine},
    paths,
    risk::{Risk, path_rules},
    spans::{Highlight, SpanBuilder, escape_single_line},
};

/// A longer heading or detail line could push the request's text out of view.
pub(crate) const MAX_HEADING_LENGTH: usize = 200;
/// The longest value that is shown on the same line as its label.
const MAX_INLINE_VALUE_BYTES: usize = 40;

pub(crate) struct CardBuilder<'a> {
    pub card: Card,
    pub span_builder: SpanBuilder,
    pub risks: BTreeSet<Risk>,
    pub path_context: &'a PathContext,
    /// File lookups are disabled because an earlier build missed its deadline.
    pub has_timed_out: bool,
    /// The label and full text of each value that [`Self::abbreviate_text`] has truncated.
    abbreviated_values: Vec<(String, String)>,
}

impl<'a> CardBuilder<'a> {
    pub fn new(agent_name: &'static str, path_context: &'a PathContext) -> Self {
        Self {
            card: Card {
                agent: agent_name,
                ..Card::default()
            },
            span_builder: SpanBuilder::new(),
            risks: BTreeSet::new(),
            path_context,
            has_timed_out: false,
            abbreviated_values: Vec::new(),
        }
    }

    pub fn into_card(self) -> Card {
        Card {
            risk_flags: self.risks.into_iter().map(Risk::to_flag).collect(),
            omitted_character_count: self.span_builder.omitted_character_count,
            ..self.card
        }
    }

    pub fn add_detail(&mut self, text: String) {
        self.card.details.push(text);
    }

    pub fn add_warning(&mut self, text: String) {
        self.card.warnings.push(text);
    }

    pub fn add_write_risks(&mut self, path: &Path) {
        self.risks
            .extend(path_rules::get_write_risks(path, self.path_context));
    }

    /// Adds [`Risk::NetworkPath`] if `path` is a network path, and returns whether it is.
    pub fn flag_network_path(&mut self, path: &Path) -> bool {
        let is_network_path = paths::is_network_path(path, self.path_context);
        if is_network_path {
            self.risks.insert(Risk::NetworkPath);
        }
        is_network_path
    }

    /// Returns whether a lookup was skipped, in which case the card must not claim that a file exists or is new.
    pub fn has_skipped_lookup(&self) -> bool {
        self.path_context.is_remote || self.risks.contains(&Risk::NetworkPath)
    }

    /// Returns `text` as one line of at most [`MAX_HEADING_LENGTH`] characters. If that truncates it,
    /// [`Self::push_abbreviated_values`] later adds the full text under `label`.
    pub fn abbreviate_text(&mut self, label: String, text: &str) -> String {
        let line = truncate_heading(text);
        if line.ends_with('…') && text.len() > MAX_HEADING_LENGTH {
            self.abbreviated_values.push((label, text.to_owned()));
        }
        line
    }

    pub fn push_abbreviated_values(&mut self) {
        for (label, text) in mem::take(&mut self.abbreviated_values) {
            self.push_field_block(&label, &text);
        }
    }

    /// A `target` that is too long for the heading is repeated in full as a block.
    pub fn set_heading(&mut self, heading: String, target: &str) {
        self.card.heading = heading;
        if target.len() > MAX_HEADING_LENGTH {
            self.card.target = Some(truncate_heading(target));
            self.push_code_block(target, &[]);
        } else {
            self.card.target = Some(escape_single_line(target));
        }
    }

    /// Resolves `path`, sets the result as the heading's target, and returns it.
    pub fn set_path_heading(&mut self, heading: String, path: &str) -> PathBuf {
        let resolved_path = self.resolve_with_symlink_warning(path);
        self.set_heading(heading, &self.format_path(&resolved_path));
        resolved_path
    }

    /// Resolves `path`, and adds a warning if its last component is a symbolic link.
    pub fn resolve_with_symlink_warning(&mut self, path: &str) -> PathBuf {
        if self.is_symlink(Path::new(path)) {
            let link = self.abbreviate_text(t!("card-label-link"), path);
            self.add_warning(t!("card-symlink", link = link));
        }
        self.resolve_path(path)
    }

    fn is_symlink(&self, path: &Path) -> bool {
        !paths::is_network_path(path, self.path_context)
            && self.resolve_parent(path).is_some_and(|path| {
                paths::get_metadata(&path, self.path_context)
                    .is_ok_and(|metadata| metadata.is_symlink())
            })
    }

    pub fn resolve_path(&self, path: &str) -> PathBuf {
        paths::resolve_from_cwd(path, self.path_context)
    }

    /// Resolves `path` without following a link in its last component. Returns `None` if it has no file name.
    pub fn resolve_parent(&self, path: &Path) -> Option<PathBuf> {
        let file_name = path.file_name()?;
        Some(
            self.resolve_path(&path.parent()?.to_string_lossy())
                .join(file_name),
        )
    }

    /// Returns `path` relative to the project root if it is below that root, and unchanged otherwise.
    pub fn format_path(&self, path: &Path) -> String {
        if let Some(root) = self.path_context.project_roots.first()
            && let Ok(relative_path) = path.strip_prefix(root)
            && !relative_path.as_os_str().is_empty()
        {
            return relative_path.to_string_lossy().into_owned();
        }
        path.to_string_lossy().into_owned()
    }

    pub fn push_diff_block(&mut self, lines: Vec<DiffLine>) {
        if !lines.is_empty() {
            self.card.blocks.push(Block::Diff { lines });
        }
    }

    pub fn push_code_block(&mut self, text: &str, highlights: &[Highlight]) {
        self.card.blocks.push(Block::Code {
            label: Vec::new(),
            spans: self.span_builder.build_styled_spans(text, highlights),
        });
    }

    /// Adds `value` as a key-value block if it is one short line, and as a code block otherwise.
    pub fn push_field_block(&mut self, name: &str, value: &str) {
        let label = self.span_builder.build_plain_spans(name);
        let spans = self.span_builder.build_plain_spans(value);
        if label.is_empty() && spans.is_empty() {
            return;
        }
        if value.len() <= MAX_INLINE_VALUE_BYTES && !value.contains('\n') {
            self.card.blocks.push(Block::KeyValue { label, spans });
        } else {
            self.card.blocks.push(Block::Code { label, spans });
        }
    }

    /// Adds `value` as a key-value block, whatever its length.
    pub fn push_key_value_block(&mut self, name: &str, value: &str) {
        let label = self.span_builder.build_plain_spans(name);
        let spans = self.span_builder.build_plain_spans(value);
        if self.span_builder.reserve_line() {
            self.card.blocks.push(Block::KeyValue { label, spans });
        }
    }
}

fn truncate_heading(text: &str) -> String {
    escape_single_line(&truncate_line(text, MAX_HEADING_LENGTH))
}
