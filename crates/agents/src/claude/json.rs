//! Reads loosely typed JSON values.

use serde_json::Value;

pub fn parse_string(value: &Value) -> Option<String> {
    value.as_str().map(Into::into)
}

/// Returns `None` unless `value` is an array and `parse` accepts every item.
pub fn parse_array<T>(value: &Value, parse: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(parse).collect()
}
