//! Finds secrets in the user information of a URL, and in the path of a webhook URL.

use std::ops::Range;

use super::{
    values::{has_mixed_run, is_secret_literal},
    words::{is_name_byte, skip_bytes},
};

const MAX_URL_LENGTH: usize = 1024;

/// The path after each of these authorises whoever knows it.
const WEBHOOK_PREFIXES: [&str; 9] = [
    "hooks.slack.com/services/",
    "hooks.slack.com/workflows/",
    "hooks.slack.com/triggers/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "webhook.office.com/webhookb2/",
    "hooks.zapier.com/hooks/catch/",
    "api.telegram.org/bot",
    "hc-ping.com/",
];

pub fn find_secrets(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for (offset, separator) in text.match_indices("://") {
        let start = offset + separator.len();
        let limit = text.ceil_char_boundary(start + MAX_URL_LENGTH);
        let end = skip_bytes(&text[..limit], start, |byte| {
            !byte.is_ascii_whitespace() && !b"\"'`".contains(&byte)
        });
        secrets.extend(find_userinfo_secret(text, start..end));
    }
    // The MySQL driver for Go uses `user:password@tcp(host)`, which has no scheme.
    for (offset, _) in text.match_indices("@tcp(") {
        let userinfo = text[..offset]
            .rsplit([' ', '\n', '"', '\'', '=', '('])
            .next()
            .unwrap_or_default();
        secrets.extend(
            userinfo
                .split_once(':')
                .map(|(_, password)| offset - password.len()..offset),
        );
    }
    for prefix in WEBHOOK_PREFIXES {
        let mut end = 0;
        for (offset, _) in text.match_indices(prefix) {
            if offset >= end {
                let start = offset + prefix.len();
                end = skip_bytes(text, start, |byte| {
                    is_name_byte(byte) || b"/:@".contains(&byte)
                });
                secrets.push(start..end);
            }
        }
    }
    secrets.retain(|range| is_secret_literal(text, range));
    secrets
}

/// `range` is the URL after its scheme. Passwords are often not percent-encoded, so they can contain `/` and `@`.
fn find_userinfo_secret(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let url = &text[range.clone()];
    let first_at = url.find('@')?;
    let authority_end = url[first_at..]
        .find(['/', '?', ','])
        .map_or(url.len(), |index| first_at + index);
    let (userinfo, host) = url[..authority_end].rsplit_once('@')?;
    let (user, password) = userinfo.split_once(':').unwrap_or((userinfo, ""));
    let follows_port = password
        .split_once(['/', '?'])
        .is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    if user.contains(['/', '[']) || follows_port || host.starts_with("sha256:") {
        return None;
    }
    let userinfo_end = range.start + userinfo.len();
    if has_mixed_run(user, 16) {
        Some(range.start..userinfo_end)
    } else {
        Some(userinfo_end - password.len()..userinfo_end)
    }
}
