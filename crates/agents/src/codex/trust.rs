//! Checks whether Codex will run Sayso's entries. Sayso only reads the user's trust, and never grants it.

use std::{fs, path::Path};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use toml_edit::{DocumentMut, Item};

use super::{
    registration::{HOOK_FORMAT, parse_forwarder_path},
    settings::CONFIG_FILE_NAME,
};
use crate::{hook_files::iterate_array, hook_format::HookEvent, settings::HookBlocker};

const REQUIREMENTS_PATH: &str = "/etc/codex/requirements.toml";
const MANAGED_ONLY_KEY: &str = "allow_managed_hooks_only";

pub fn find_hook_blocker(file: &Path, contents: &Value) -> Option<HookBlocker> {
    if fs::read(file).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes())) {
        return Some(HookBlocker::ByteOrderMark);
    }
    if let Some(key) = contents
        .as_object()?
        .keys()
        .find(|key| !matches!(key.as_str(), "hooks" | "description"))
    {
        return Some(HookBlocker::UnknownKey(key.clone()));
    }
    let user_config_path = file.with_file_name(CONFIG_FILE_NAME);
    let user_config = read_toml(&user_config_path);
    let managed_config = read_toml(REQUIREMENTS_PATH.as_ref());
    let build_blocker = |file: &Path, key| HookBlocker::DisabledBySetting {
        file: file.into(),
        key,
        is_managed: file != user_config_path,
    };
    if get_bool(Some(&managed_config), MANAGED_ONLY_KEY) == Some(true) {
        return Some(build_blocker(REQUIREMENTS_PATH.as_ref(), MANAGED_ONLY_KEY));
    }
    if let Some(key) = find_disabling_key(&user_config) {
        return Some(build_blocker(&user_config_path, key));
    }
    if let Some(key) = find_disabling_key(&managed_config) {
        return Some(build_blocker(REQUIREMENTS_PATH.as_ref(), key));
    }
    for event in HOOK_FORMAT.events {
        if !is_trusted(file, event, &contents["hooks"][event.name], &user_config) {
            return Some(HookBlocker::Untrusted);
        }
    }
    None
}

/// Returns the key in `config` that disables all hooks. `codex_hooks` is an alias, which `hooks` overrides.
fn find_disabling_key(config: &Item) -> Option<&'static str> {
    let features = config.get("features");
    match (
        get_bool(features, "hooks"),
        get_bool(features, "codex_hooks"),
    ) {
        (Some(false), _) => Some("features.hooks"),
        (None, Some(false)) => Some("features.codex_hooks"),
        _ => None,
    }
}

/// Codex records trust under a key made of an entry's file, event and indices, with a hash of the entry.
fn is_trusted(file: &Path, event: &HookEvent, groups: &Value, config: &Item) -> bool {
    let event_name = to_snake_case(event.name);
    for (group_index, group) in iterate_array(groups).enumerate() {
        for (handler_index, handler) in iterate_array(&group["hooks"]).enumerate() {
            let command = handler["command"].as_str().unwrap_or_default();
            if parse_forwarder_path(command).is_none() {
                continue;
            }
            let timeout_seconds = handler["timeout"]
                .as_u64()
                .unwrap_or(event.timeout_seconds.into());
            let hash = compute_entry_hash(&event_name, command, timeout_seconds);
            let key_suffix = format!(":{event_name}:{group_index}:{handler_index}");
            if has_trust_record(config, file, &key_suffix, &hash) {
                return true;
            }
        }
    }
    false
}

fn compute_entry_hash(event_name: &str, command: &str, timeout_seconds: u64) -> String {
    // The keys must be in alphabetical order.
    let entry = json!({"event_name": event_name, "hooks": [{"async": false, "command": command, "timeout": timeout_seconds, "type": "command"}]});
    let digest: String = Sha256::digest(entry.to_string())
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("sha256:{digest}")
}

/// Returns whether `config` has an enabled record with `hash`, whose key is a path of `file` and then `key_suffix`.
fn has_trust_record(config: &Item, file: &Path, key_suffix: &str, hash: &str) -> bool {
    let Some(records) = config
        .get("hooks")
        .and_then(|hooks| hooks.get("state")?.as_table_like())
    else {
        return false;
    };
    records.iter().any(|(key, record)| {
        let Some(recorded_path) = key.strip_suffix(key_suffix) else {
            return false;
        };
        fs::canonicalize(recorded_path).ok() == fs::canonicalize(file).ok()
            && record.get("trusted_hash").and_then(Item::as_str) == Some(hash)
            && get_bool(Some(record), "enabled") != Some(false)
    })
}

fn to_snake_case(name: &str) -> String {
    let mut snake_case = String::new();
    for character in name.chars() {
        if character.is_ascii_uppercase() && !snake_case.is_empty() {
            snake_case.push('_');
        }
        snake_case.push(character.to_ascii_lowercase());
    }
    snake_case
}

fn read_toml(file: &Path) -> Item {
    let document = fs::read_to_string(file)
        .ok()
        .and_then(|text| text.parse::<DocumentMut>().ok());
    document.map(DocumentMut::into_item).unwrap_or_default()
}

fn get_bool(table: Option<&Item>, key: &str) -> Option<bool> {
    table?.get(key)?.as_bool()
}
