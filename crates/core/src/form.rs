//! The fields of an MCP server's form, and their validation.

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FormField {
    pub name: String,
    pub title: String,
    pub description: Option<String>,
    pub is_required: bool,
    pub kind: FieldKind,
    /// Bounds on a number, on a text's length, or on the number of selected options.
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub default: FieldValue,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum FieldKind {
    Text,
    Email,
    Uri,
    Date,
    DateTime,
    Number,
    Integer,
    Boolean,
    /// Each option is a value and its label.
    Choice {
        options: Vec<(String, String)>,
        is_multi_select: bool,
    },
}

/// The user's input for a field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum FieldValue {
    Boolean(bool),
    Text(String),
    Selection(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum FieldValidationError {
    #[error("the field is required")]
    Missing,
    #[error("the value does not match the field's kind")]
    Malformed,
    #[error("the value, its length or its item count is below the minimum of {0}")]
    BelowMin(f64),
    #[error("the value, its length or its item count is above the maximum of {0}")]
    AboveMax(f64),
}

impl FormField {
    /// Validates `input`, and returns the JSON value to send, or `None` for an empty optional field.
    pub fn parse_value(&self, input: &FieldValue) -> Result<Option<Value>, FieldValidationError> {
        let parsed = match input {
            FieldValue::Text(text) if text.is_empty() => return self.validate_empty(),
            FieldValue::Selection(values) if values.is_empty() => return self.validate_empty(),
            FieldValue::Boolean(value) if self.kind == FieldKind::Boolean => {
                return Ok(Some(Value::Bool(*value)));
            }
            FieldValue::Boolean(_) => None,
            FieldValue::Text(text) => self.kind.parse_text(text),
            FieldValue::Selection(values) => self.kind.parse_selection(values),
        };
        let (value, size) = parsed.ok_or(FieldValidationError::Malformed)?;
        if let Some(min) = self.min
            && size < min
        {
            return Err(FieldValidationError::BelowMin(min));
        }
        if let Some(max) = self.max
            && size > max
        {
            return Err(FieldValidationError::AboveMax(max));
        }
        Ok(Some(value))
    }

    fn validate_empty(&self) -> Result<Option<Value>, FieldValidationError> {
        if self.is_required {
            Err(FieldValidationError::Missing)
        } else {
            Ok(None)
        }
    }
}

impl FieldKind {
    /// Returns the JSON value of the non-empty `values` and their count.
    fn parse_selection(&self, values: &[String]) -> Option<(Value, f64)> {
        let Self::Choice {
            options,
            is_multi_select,
        } = self
        else {
            return None;
        };
        let is_option = |value: &String| options.iter().any(|(option, _)| option == value);
        if !values.iter().all(is_option) {
            return None;
        }
        let value = match values {
            _ if *is_multi_select => Value::from(values),
            [value] => Value::from(value.as_str()),
            _ => return None,
        };
        Some((value, values.len() as f64))
    }

    /// Returns the JSON value of `text` and the size that the bounds apply to: a number's value or a text's length.
    fn parse_text(&self, text: &str) -> Option<(Value, f64)> {
        let has_whitespace = text.contains(char::is_whitespace);
        let is_valid = match self {
            Self::Number | Self::Integer => {
                let number = self.parse_number(text.trim())?;
                let size = number.as_f64()?;
                return Some((Value::Number(number), size));
            }
            Self::Text => true,
            Self::Email => {
                !has_whitespace
                    && text.split_once('@').is_some_and(|(name, host)| {
                        !name.is_empty() && !host.contains('@') && url::Host::parse(host).is_ok()
                    })
            }
            Self::Uri => !has_whitespace && url::Url::parse(text).is_ok(),
            // jiff accepts more ISO 8601 forms than the one that JSON Schema allows.
            Self::Date => text
                .parse::<jiff::civil::Date>()
                .is_ok_and(|date| date.to_string() == text),
            // The colon at byte 16 requires the seconds, which jiff treats as optional.
            Self::DateTime => {
                !has_whitespace
                    && text.get(16..17) == Some(":")
                    && text.parse::<jiff::Timestamp>().is_ok()
            }
            Self::Boolean | Self::Choice { .. } => false,
        };
        if !is_valid {
            return None;
        }
        Some((Value::from(text), text.chars().count() as f64))
    }

    fn parse_number(&self, text: &str) -> Option<Number> {
        match text.parse::<i64>() {
            Ok(integer) => Some(integer.into()),
            Err(_) if *self == Self::Integer => None,
            Err(_) => Number::from_f64(text.parse().ok()?),
        }
    }
}
