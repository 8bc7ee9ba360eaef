//! Computes the text of a settings file after installing or uninstalling. `None` means no file.

use std::mem;

use crate::{
    hooks::{self, Forwarder},
    json::{SettingsParseError, filter_non_blank},
    manifest::InstallRecord,
    notifiers,
};

/// The text that is edited in place of a missing or blank settings file.
const EMPTY_SETTINGS: &str = "{}\n";

/// Returns `original_text` with Sayso's entries, and stores in `record` how to undo the change.
pub fn install_hooks(
    original_text: Option<&str>,
    forwarder: Forwarder<'_>,
    should_replace_notifiers: bool,
    record: &mut InstallRecord,
) -> Result<String, SettingsParseError> {
    let non_blank_text = filter_non_blank(original_text);
    let text = non_blank_text.unwrap_or(EMPTY_SETTINGS);
    let has_entries = hooks::remove_entries(text, forwarder, &record.empty_containers)? != text;
    if !has_entries {
        // This is the state that uninstalling restores, plus any notifiers removed earlier.
        *record = InstallRecord {
            is_file_created: original_text.is_none(),
            removed_hooks: mem::take(&mut record.removed_hooks),
            ..InstallRecord::default()
        };
        if non_blank_text.is_none() {
            record.original_whitespace = original_text.map(Into::into);
        }
    }
    let updated_text = hooks::add_entries(text, forwarder, &mut record.empty_containers)?;
    if should_replace_notifiers {
        return notifiers::remove_notifiers(
            &updated_text,
            forwarder.agent,
            &mut record.removed_hooks,
        );
    }
    Ok(updated_text)
}

/// Returns `original_text` without Sayso's entries, and with the notifiers in `record` restored.
pub fn uninstall_hooks(
    original_text: Option<&str>,
    forwarder: Forwarder<'_>,
    record: &InstallRecord,
) -> Result<Option<String>, SettingsParseError> {
    let Some(text) = filter_non_blank(original_text) else {
        return Ok(original_text.map(Into::into));
    };
    let mut updated_text = text.to_owned();
    let mut empty_containers = record.empty_containers.clone();
    if !record.removed_hooks.is_empty() {
        // Adding Sayso's entries first ensures that the array of each notifier's event exists.
        updated_text = hooks::add_entries(&updated_text, forwarder, &mut empty_containers)?;
        updated_text =
            notifiers::restore_notifiers(&updated_text, forwarder.agent, &record.removed_hooks)?;
    }
    updated_text = hooks::remove_entries(&updated_text, forwarder, &empty_containers)?;
    if updated_text == EMPTY_SETTINGS {
        if record.is_file_created && updated_text != text {
            return Ok(None);
        }
        if let Some(whitespace) = &record.original_whitespace {
            return Ok(Some(whitespace.clone()));
        }
    }
    Ok(Some(updated_text))
}
