//! JavaScript strings can hold half of a surrogate pair, which Rust's cannot.

/// Rewrites each lone `\uD800`–`\uDFFF` escape as U+FFFD, which is also what a command or a file would receive.
pub fn replace_lone_surrogates(mut json: Vec<u8>) -> Vec<u8> {
    let mut index = 0;
    while let Some(offset) = json
        .get(index..)
        .and_then(|rest| memchr::memchr(b'\\', rest))
    {
        index += offset;
        index += match (
            parse_code_unit(&json, index),
            parse_code_unit(&json, index + 6),
        ) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => 12,
            (Some(0xd800..0xe000), _) => {
                json[index..index + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
    }
    json
}

fn parse_code_unit(json: &[u8], index: usize) -> Option<u16> {
    let digits = json.get(index..index + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let json = br#""\ud83d \ud83d\ude00 \\ud83d \uDE00\ud83d""#.to_vec();
        let text: String = serde_json::from_slice(&super::replace_lone_surrogates(json)).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \\ud83d \u{fffd}\u{fffd}");
    }
}
