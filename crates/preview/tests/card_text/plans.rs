use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use sayso_core::{PathContext, RequestKind};
use sayso_preview::{Block, MarkdownNode, SpanStyle};
use serde_json::json;

use crate::build_card;

/// `X` stands for a letter that occurs once in the plan.
#[rustfmt::skip]
const FRAGMENTS: [&str; 54] = [
    "X", "X", "X X", " ", "  ", "\t", "\n", "\n", "\n\n", "\r\n", "\r", "    ",
    "# ", "\n===\n", "\n---\n", "> ", "- ", "1. ", "\n  - ", "- [ ] ",
    "*", "**", "_", "~~", "`", "\n```", "\n```X\n", "\n~~~ X X\n", "\\", "\\\n", "&amp;",
    "|", " | ", "\\|", "\n| X | X |\n|---|:-:|\n", "\nX | X\n-|-\n", "| X | X | X |\n",
    "[", "]", "(", ")", "![X](X)", "[X](X \"X\")", "[X][r]", "\n[r]: X\n", "\n\n[r]: <X> 'X'\n", "\n\n[X]: X\n",
    "<", ">", "<!-- X -->", "\n<div>\n", "<a b=\"X\">", "<http://X>", "\u{202e}",
];

fn append_text(nodes: &[MarkdownNode], text: &mut String) {
    for node in nodes {
        match node {
            MarkdownNode::Text(spans) => {
                for span in spans {
                    if span.style == SpanStyle::Invisible {
                        let code_point = u32::from_str_radix(&span.text[2..], 16).unwrap();
                        text.push(char::from_u32(code_point).unwrap());
                    } else {
                        text.push_str(&span.text);
                    }
                }
            }
            MarkdownNode::Element {
                tag,
                start_number,
                children,
            } => {
                if let ("li", Some(number)) = (*tag, start_number) {
                    text.push_str(&format!("{number}. "));
                }
                append_text(children, text);
            }
        }
    }
}

fn render_text(markdown: &str) -> String {
    let card = build_card(
        RequestKind::Plan {
            markdown: markdown.into(),
            input: json!({}),
        },
        PathContext::default(),
    );
    let [Block::Markdown { nodes }] = &card.blocks[..] else {
        panic!("expected one Markdown block in {card:?}")
    };
    let mut text = String::new();
    append_text(nodes, &mut text);
    text
}

/// Removes the characters that formatting can replace.
fn remove_markup(text: &str) -> String {
    text.chars()
        .filter(|character| !" \t\r\n#=-+*_~`>|:.)\\".contains(*character))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn plan_shows_each_character_once_and_in_order(fragments in prop::collection::vec(select(&FRAGMENTS[..]), 1..24)) {
        let mut letters = '\u{4e00}'..;
        let template = fragments.concat();
        let markdown: String =
            template.chars().map(|character| if character == 'X' { letters.next().unwrap() } else { character }).collect();
        prop_assert_eq!(remove_markup(&render_text(&markdown)), remove_markup(&markdown), "{:?}", markdown);
    }
}

#[test]
fn excess_table_cells_stay_in_row() {
    let text = render_text(
        "| a | b |\n|---|---|\n| clean | `ls | xargs rm` then || stop |\n| c | d \\| e |\n",
    );
    assert_eq!(text, "abclean`ls | xargs rm` then || stop cd | e");
}

#[test]
fn markup_like_text_is_preserved() {
    for markdown in [
        r"C:\Users\.ssh and \\host\share",
        "pkg/__init__.py",
        "src/*/lib/*.js",
        "2*3*4",
        "a &amp;&amp; b &#x41;",
        "handlers[0](event)",
        "[text](http://example.com \"title\")",
        "<http://example.com>",
        "[unused]: <http://example.com> 'title'",
        "[same]: first\n[same]: second",
    ] {
        assert_eq!(render_text(markdown), markdown);
    }
}

#[test]
fn formatting_replaces_markup() {
    let markdown =
        "# A #\n\n> **b**, *c*.\n> ~~d~~\n\n- `e`\n  - f\n\n---\n\n```sh\ng\n```\n\nH\n===\n";
    assert_eq!(render_text(markdown), "Ab, c. defsh\ng\nH");
}

#[test]
fn list_items_keep_numbers() {
    assert_eq!(render_text("1. a\n7. b\n2024. c"), "1. a7. b2024.c");
}

#[test]
fn deep_nesting_keeps_text() {
    let markdown = format!("{}7. a [b](c)", "> - ".repeat(40));
    assert_eq!(remove_markup(&render_text(&markdown)), "7a[b](c");
}
