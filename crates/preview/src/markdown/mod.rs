//! Renders Markdown as a tree of plain elements. Raw HTML, links, images, escapes and entities are shown as written.
//!
//! The parser reports no event for some text, such as excess table cells and link reference definitions. The
//! renderer therefore tracks its offset in the source, and shows whatever lies between events and is not markup.

mod markup;

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use crate::{
    card::MarkdownNode,
    spans::{SpanBuilder, SpanStyle},
};
use markup::Markup;

/// Deeper elements keep their text and lose their tags.
const MAX_DEPTH: usize = 24;

struct OpenElement {
    tag: Option<&'static str>,
    /// The first number of an ordered list, or the number of one of its items.
    start_number: Option<u64>,
    children: Vec<MarkdownNode>,
    markup: Markup,
}

struct Renderer<'a> {
    source: &'a str,
    span_builder: &'a mut SpanBuilder,
    /// The source before this offset has been rendered.
    offset: usize,
    stack: Vec<OpenElement>,
    root_nodes: Vec<MarkdownNode>,
}

pub(crate) fn render_markdown(markdown: &str, span_builder: &mut SpanBuilder) -> Vec<MarkdownNode> {
    let parser = Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    );
    let mut renderer = Renderer {
        source: markdown,
        span_builder,
        offset: 0,
        stack: Vec::new(),
        root_nodes: Vec::new(),
    };
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(tag) => renderer.open_element(&tag, range),
            Event::End(_) => renderer.close_element(range.end),
            leaf => renderer.render_leaf(&leaf, range),
        }
    }
    renderer.render_skipped_text(markdown.len());
    renderer.root_nodes
}

impl Renderer<'_> {
    fn open_element(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.render_skipped_text(range.start);
        let is_within_limits = self.stack.len() < MAX_DEPTH && self.span_builder.reserve_line();
        let mut element = OpenElement {
            tag: None,
            start_number: None,
            children: Vec::new(),
            markup: Markup::None,
        };
        if is_within_limits {
            element.tag = Some(get_tag_name(tag));
            element.markup = Markup::from_tag(tag, self.source, range);
            match tag {
                Tag::List(start) => element.start_number = *start,
                Tag::Item
                    if let Some(marker) =
                        markup::parse_list_marker(&self.source[self.offset..]) =>
                {
                    element.start_number = marker.number;
                    self.offset += marker.length;
                }
                _ => {}
            }
        }
        self.stack.push(element);
    }

    fn close_element(&mut self, end: usize) {
        self.render_skipped_text(end);
        let Some(OpenElement {
            tag,
            start_number,
            children,
            ..
        }) = self.stack.pop()
        else {
            return;
        };
        match tag {
            Some(tag) => self.get_siblings().push(MarkdownNode::Element {
                tag,
                start_number,
                children,
            }),
            None => self.get_siblings().extend(children),
        }
    }

    fn render_leaf(&mut self, event: &Event<'_>, range: Range<usize>) {
        self.render_skipped_text(range.start);
        self.offset = self.offset.max(range.end);
        let source = &self.source[range];
        match event {
            Event::Code(code) => self.push_element("code", code, SpanStyle::Plain),
            Event::SoftBreak => self.push_text(" ", SpanStyle::Plain),
            Event::HardBreak if source.starts_with('\\') => {
                self.push_text("\\\n", SpanStyle::Plain)
            }
            Event::HardBreak => self.push_text("\n", SpanStyle::Plain),
            Event::Rule => {
                if self.span_builder.reserve_line() {
                    self.get_siblings().push(MarkdownNode::Element {
                        tag: "hr",
                        start_number: None,
                        children: Vec::new(),
                    });
                }
            }
            // The parser synthesises the indentation that remains of a tab.
            Event::Text(text) if source.is_empty() => self.push_text(text, SpanStyle::Plain),
            _ => self.push_text(source, SpanStyle::Plain),
        }
    }

    /// Renders the source from the current offset to `end`, without the markup of the innermost element.
    fn render_skipped_text(&mut self, end: usize) {
        if end <= self.offset {
            return;
        }
        let markup = self
            .stack
            .last()
            .map_or(Markup::Container, |element| element.markup);
        let text = markup.strip_from(self.source, self.offset..end);
        let follows_space = self.source[..self.offset].ends_with(' ');
        self.offset = end;
        if text.is_empty() {
            return;
        }
        match markup {
            _ if text == "\\" => self.push_text(&text, SpanStyle::Plain),
            Markup::Container => self.push_element("p", &text, SpanStyle::Comment),
            Markup::Fence(_) => self.push_text(&format!("{text}\n"), SpanStyle::Comment),
            Markup::Link => self.push_text(&text, SpanStyle::Comment),
            Markup::TableRow if follows_space => self.extend_last_cell(&format!(" {text}")),
            Markup::TableRow => self.extend_last_cell(&text),
            Markup::None | Markup::Delimiters(_) | Markup::TableCell => {
                self.push_text(&text, SpanStyle::Plain)
            }
        }
    }

    /// A `|` in a cell's text gives its row more cells than the table has columns.
    fn extend_last_cell(&mut self, text: &str) {
        let node = MarkdownNode::Text(self.span_builder.build_plain_spans(text));
        let siblings = self.get_siblings();
        match siblings.last_mut() {
            Some(MarkdownNode::Element { children, .. }) => children.push(node),
            _ => siblings.push(node),
        }
    }

    fn push_element(&mut self, tag: &'static str, text: &str, style: SpanStyle) {
        let mut spans = Vec::new();
        self.span_builder.append_text(&mut spans, text, style);
        if !spans.is_empty() {
            self.get_siblings().push(MarkdownNode::Element {
                tag,
                start_number: None,
                children: vec![MarkdownNode::Text(spans)],
            });
        }
    }

    /// Adjacent texts share a node, so that a word which the parser splits stays one span.
    fn push_text(&mut self, text: &str, style: SpanStyle) {
        let siblings = self
            .stack
            .last_mut()
            .map_or(&mut self.root_nodes, |element| &mut element.children);
        if let Some(MarkdownNode::Text(spans)) = siblings.last_mut() {
            return self.span_builder.append_text(spans, text, style);
        }
        let mut spans = Vec::new();
        self.span_builder.append_text(&mut spans, text, style);
        if !spans.is_empty() {
            siblings.push(MarkdownNode::Text(spans));
        }
    }

    fn get_siblings(&mut self) -> &mut Vec<MarkdownNode> {
        self.stack
            .last_mut()
            .map_or(&mut self.root_nodes, |element| &mut element.children)
    }
}

fn get_tag_name(tag: &Tag<'_>) -> &'static str {
    match tag {
        Tag::Paragraph => "p",
        Tag::Heading {
            level: HeadingLevel::H1,
            ..
        } => "h2",
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) | Tag::HtmlBlock => "pre",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        _ => "span",
    }
}
