//! Prepares questions and form fields for display, and localizes their validation errors.

use sayso_common::t;
use sayso_core::{FieldKind, FieldValidationError, FieldValue, FormField, Question};

use crate::spans::{SpanBuilder, escape_single_line};

/// The longest default value that a text field shows without scrolling.
const MAX_FIELD_CHARACTERS: usize = 50;

/// Returns `questions` with invisible characters escaped.
pub(crate) fn sanitize_questions(
    questions: &[Question],
    span_builder: &mut SpanBuilder,
) -> Vec<Question> {
    let mut questions = questions.to_vec();
    for question in &mut questions {
        span_builder.escape_in_place(&mut question.text);
        for choice in &mut question.choices {
            span_builder.escape_in_place(&mut choice.label);
            if let Some(description) = &mut choice.description {
                span_builder.escape_in_place(description);
            }
            if let Some(preview) = &mut choice.preview {
                span_builder.escape_in_place(preview);
            }
        }
    }
    questions
}

/// Returns `fields` with invisible characters escaped in their labels. Names and values are unchanged, because they
/// are sent back to the server.
pub(crate) fn sanitize_fields(
    fields: &[FormField],
    span_builder: &mut SpanBuilder,
) -> Vec<FormField> {
    let mut fields = fields.to_vec();
    for field in &mut fields {
        describe_hidden_default(field);
        span_builder.escape_in_place(&mut field.title);
        if let Some(description) = &mut field.description {
            span_builder.escape_in_place(description);
        }
        if let FieldKind::Choice { options, .. } = &mut field.kind {
            for (_, label) in options {
                span_builder.escape_in_place(label);
            }
        }
    }
    fields
}

/// Repeats a default value in the description if a single-line text field would hide part of it.
fn describe_hidden_default(field: &mut FormField) {
    let FieldValue::Text(default) = &field.default else {
        return;
    };
    let value = escape_single_line(default);
    if value == *default && default.chars().count() <= MAX_FIELD_CHARACTERS {
        return;
    }
    let note = t!("card-default-value", value = value);
    field.description = Some(match &field.description {
        Some(description) => format!("{description} {note}"),
        None => note,
    });
}

/// Returns the localized validation error, or `None` if `value` is valid for `field`.
pub fn get_validation_message(field: &FormField, value: &FieldValue) -> Option<String> {
    let kind = match field.kind {
        FieldKind::Text => "text",
        FieldKind::Email => "email",
        FieldKind::Uri => "uri",
        FieldKind::Date => "date",
        FieldKind::DateTime => "time",
        FieldKind::Number => "number",
        FieldKind::Integer => "integer",
        FieldKind::Boolean | FieldKind::Choice { .. } => "choice",
    };
    Some(match field.parse_value(value).err()? {
        FieldValidationError::Missing => t!("form-missing"),
        FieldValidationError::Malformed => t!("form-malformed", kind = kind),
        FieldValidationError::BelowMin(bound) => {
            t!("form-below-minimum", kind = kind, bound = bound)
        }
        FieldValidationError::AboveMax(bound) => {
            t!("form-above-maximum", kind = kind, bound = bound)
        }
    })
}
