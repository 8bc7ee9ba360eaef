//! Reads the example files. Secrets are generated at run time, so that no file contains a token for scanners to report.

use std::{fs, path::Path};

use proptest::{
    prelude::Rng,
    test_runner::{RngAlgorithm, TestRng},
};

const DEFAULT_SECRET: &str = "Zq7fake4Test";

pub struct Example {
    pub text: String,
    pub expected: String,
}

pub fn load_examples(file_name: &str) -> Vec<Example> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/secrets")
        .join(file_name);
    let content = fs::read_to_string(path).unwrap();
    let lines = content
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("# "));
    lines
        .map(|line| parse_example(&line.replace('⏎', "\n")))
        .collect()
}

fn parse_example(line: &str) -> Example {
    let mut parts = line.split('«');
    let mut text = parts.next().unwrap().to_owned();
    let mut expected = text.clone();
    for part in parts {
        let (template, suffix) = part.split_once('»').unwrap();
        text.push_str(&expand_template(template));
        text.push_str(suffix);
        expected.push_str("•••");
        expected.push_str(suffix);
    }
    Example { text, expected }
}

fn expand_template(template: &str) -> String {
    if template.is_empty() {
        return DEFAULT_SECRET.to_owned();
    }
    let mut generator = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut parts = template.split('{');
    let mut secret = parts.next().unwrap().to_owned();
    for part in parts {
        let (field, suffix) = part.split_once('}').unwrap();
        let (alphabet_name, length) = field.split_once(':').unwrap();
        let alphabet = get_alphabet(alphabet_name);
        for _ in 0..length.parse::<usize>().unwrap() {
            secret.push(char::from(
                alphabet[generator.next_u32() as usize % alphabet.len()],
            ));
        }
        secret.push_str(suffix);
    }
    secret
}

fn get_alphabet(name: &str) -> &'static [u8] {
    match name {
        "b62" => b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
        "hex" => b"0123456789abcdef",
        "upper" => b"234567ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "digits" => b"0123456789",
        _ => panic!("unknown alphabet `{name}`"),
    }
}
