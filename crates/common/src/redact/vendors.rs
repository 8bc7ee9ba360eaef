//! Finds tokens by their vendor's format.
//!
//! `leakguard` supplies the most common formats: it has no dependencies and compiles nothing at start-up. The crates
//! with more formats, such as those that embed the gitleaks rules, compile from fifty to several hundred regular
//! expressions, so the remaining vendors are listed here by prefix.

use std::ops::Range;

use leakguard::{
    Detector,
    detectors::{
        AwsAccessKey, GitHubToken, GoogleApiKey, OpenAiKey, SlackToken, StripeKey, TelegramToken,
    },
};

use super::{
    values::{has_file_extension, has_mixed_run},
    words::{find_runs, is_name_byte},
};

/// The `Jwt` and `PrivateKey` detectors are omitted because they do not match a truncated secret.
const DETECTORS: [&dyn Detector; 7] = [
    &AwsAccessKey,
    &GitHubToken,
    &GoogleApiKey,
    &OpenAiKey,
    &SlackToken,
    &StripeKey,
    &TelegramToken,
];

/// Separated by whitespace. `eyJ` starts a JSON Web Token.
const TOKEN_PREFIXES: &str = "
    eyJ sk_ rk_ whsec_ xapp- xoxc- xoxd- xoxe- xoxe. ya29. GOCSPX- ABSK
    glpat- glptt- glrt- gldt- glcbt- gloas- ATATT ATBB bkua_ CCIPAT_ sqp_ squ_ sqa_
    npm_ pypi- rubygems_ dckr_pat_ dckr_oat_ AKCp cmVmdGtu
    hf_ gsk_ xai- pplx- r8_ nvapi- tvly- pcsk_ lsv2_ fw_ csk- fc-
    dop_v1_ doo_v1_ dor_v1_ dapi nfp_ fo1_ fm2_ rnd_ vcp_ HRKU- pul- tskey- sbp_ sb_secret_ napi_ npg_ AVNS_
    pscale_tkn_ pscale_pw_ hvs. hvb. dp.pt. dp.st. dp.sa. ops_ AGE-SECRET-KEY-
    SG. key- xkeysib- re_ shpat_ shpss_ shpca_ shppa_ sq0atp- sq0csp- EAAA
    lin_api_ ntn_ secret_ figd_ PMAK- NRAK- glsa_ glc_ sntrys_ sntryu_ phx_ pat-na1- pat-eu1-";

const MIN_BODY_LENGTH: usize = 12;

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut matches = Vec::new();
    for detector in DETECTORS {
        detector.detect(text, &mut matches);
    }
    let mut secrets: Vec<_> = matches.iter().map(|found| found.start..found.end).collect();
    for run in find_runs(text, is_name_byte) {
        let token = text[run.clone()].trim_end_matches('.');
        if has_token_prefix(token) {
            secrets.push(run.start..run.start + token.len());
        }
    }
    secrets
}

fn has_token_prefix(token: &str) -> bool {
    // The body must look generated: `npm_config_registry` and `hf_hub_download` are identifiers.
    if token.len() <= MIN_BODY_LENGTH
        || !has_mixed_run(token, MIN_BODY_LENGTH)
        || has_file_extension(token)
    {
        return false;
    }
    let mut bodies = TOKEN_PREFIXES
        .split_whitespace()
        .filter_map(|prefix| token.strip_prefix(prefix));
    bodies.any(|body| body.len() >= MIN_BODY_LENGTH)
}
