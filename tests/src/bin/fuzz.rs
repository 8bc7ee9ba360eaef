//! The libFuzzer entry point. Run it with `cargo xtask fuzz`.
#![no_main]

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus_directory = std::env::args().next_back().expect("the last argument must be the corpus directory");
        for (index, sample) in sayso_tests::fuzz::build_seed_corpus().into_iter().enumerate() {
            std::fs::write(format!("{corpus_directory}/sample-{index}"), sample).expect("the corpus directory must be writable");
        }
    },
    |bytes: &[u8]| sayso_tests::fuzz::check_invariants(bytes)
);
