//! Evaluates a hook's `matcher` as the agents do.

use regex::bytes::RegexBuilder;
use sayso_core::{RequestContent, RequestKind};

/// Returns whether a hook with `matcher` runs for `request`.
pub fn matches_request(matcher: &str, request: &RequestContent) -> bool {
    if let RequestKind::Form { server, .. } = &request.kind {
        return matches_any_name(matcher, &[server]);
    }
    matches_any_name(matcher, &[&request.tool_name])
}

/// A pattern that does not compile here is assumed to match, since the agent may use another regex dialect.
pub fn matches_any_name(matcher: &str, names: &[&str]) -> bool {
    if matcher.is_empty() || matcher == "*" {
        return true;
    }
    let is_name_list = matcher
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_|".contains(&byte));
    if is_name_list {
        return matcher.split('|').any(|name| names.contains(&name));
    }
    match RegexBuilder::new(matcher).unicode(false).build() {
        Ok(pattern) => names.iter().any(|name| pattern.is_match(name.as_bytes())),
        Err(_) => true,
    }
}
