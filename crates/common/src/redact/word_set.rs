//! A set of keywords for use in a `static`.

use std::{collections::HashSet, sync::OnceLock};

pub struct WordSet {
    source: &'static str,
    index: OnceLock<HashSet<&'static str>>,
}

impl WordSet {
    /// `source` lists the words, separated by whitespace.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            index: OnceLock::new(),
        }
    }

    pub fn contains(&self, word: &str) -> bool {
        self.index
            .get_or_init(|| self.source.split_whitespace().collect())
            .contains(word)
    }
}
