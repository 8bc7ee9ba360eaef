//! Secrets are masked, and the text around them stays readable.

mod corpus;

use corpus::load_examples;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use sayso_common::{create_excerpt, redact_secrets};

const FRAGMENTS: &str = "password|API_TOKEN|key|--token|Authorization|Bearer|Cookie|value|PASSWORD|mysql|curl|echo|\
    docker login|sqlplus|--password-stdin|-p|-u|=|:|: | | | |\n|\r|\"|'|\\|`|$|$(|${|)|}|,|;|&|<|>|<<|</|://|@|/|\
    @tcp(|Zq7fake4Test|word|é|한|•••|…|-----BEGIN PRIVATE KEY|-----END ";

fn assert_examples(file_name: &str, min_count: usize) {
    let examples = load_examples(file_name);
    let mut failures = Vec::new();
    for example in &examples {
        let actual = redact_secrets(&example.text);
        if actual != example.expected {
            failures.push(format!(
                "expected {:?}\n  actual {actual:?}",
                example.expected
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} of {} differ:\n{}",
        failures.len(),
        examples.len(),
        failures.join("\n")
    );
    assert!(
        examples.len() >= min_count,
        "{file_name} has only {} examples",
        examples.len()
    );
}

#[test]
fn masks_only_secrets() {
    assert_examples("masked.txt", 150);
}

#[test]
fn keeps_harmless_text() {
    assert_examples("readable.txt", 100);
}

#[test]
fn masks_before_truncating() {
    for example in load_examples("masked.txt") {
        let expected_line = example
            .expected
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        for length in (0..expected_line.len()).step_by(3) {
            let actual = create_excerpt(&example.text, length);
            assert!(
                expected_line.starts_with(actual.trim_end_matches('…')),
                "{actual:?} from {expected_line:?}"
            );
        }
    }
}

#[test]
fn drops_partial_secret_at_end_of_scanned_prefix() {
    // The password is recognised by the `@` after it, which some of these lengths put beyond the first 8 KiB.
    for padding_length in 8150..8200 {
        let text = format!(
            "psql{}postgres://app:Zq7fake4Test@db/shop",
            " ".repeat(padding_length)
        );
        let actual = create_excerpt(&text, 160);
        assert!(
            actual.starts_with("psql") && !actual.contains("Zq"),
            "{actual:?}"
        );
    }
}

#[test]
fn marks_truncation_when_mask_shortens_text() {
    let text = format!("API_TOKEN={} make", "a".repeat(9000));
    assert_eq!(create_excerpt(&text, 160), "API_TOKEN=•••…");
}

#[test]
fn masks_secret_split_by_invisible_character() {
    assert_eq!(
        create_excerpt("PASS\u{200b}WORD=abc make", 160),
        "PASSWORD=••• make"
    );
}

fn generate_text() -> impl Strategy<Value = String> {
    let mut fragments: Vec<_> = FRAGMENTS.split('|').collect();
    fragments.push("|");
    prop::collection::vec(select(fragments), 0..24).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn is_idempotent(text in generate_text()) {
        let masked = redact_secrets(&text);
        prop_assert_eq!(redact_secrets(&masked), masked);
    }

    #[test]
    fn preserves_line_breaks(text in generate_text()) {
        prop_assert_eq!(redact_secrets(&text).matches('\n').count(), text.matches('\n').count());
    }
}
