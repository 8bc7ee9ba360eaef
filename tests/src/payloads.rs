//! Loads the hook payloads that were captured from released clients.

use std::{fs, path::PathBuf};

use serde_json::Value;

fn get_payload_directory() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("payloads")
}

/// Loads `payloads/{name}.json`.
pub fn load_payload(name: &str) -> Value {
    serde_json::from_slice(&fs::read(get_payload_directory().join(format!("{name}.json"))).unwrap())
        .unwrap()
}

/// Loads the payload `name` with its top-level `fields` replaced.
pub fn load_payload_with(name: &str, fields: &Value) -> Value {
    let mut payload = load_payload(name);
    payload
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    payload
}

/// Returns the sorted names of Claude Code's payloads.
pub fn list_payload_names() -> Vec<String> {
    let paths = fs::read_dir(get_payload_directory())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut names: Vec<_> = paths
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect();
    names.retain(|name| !name.starts_with("codex."));
    names.sort();
    names
}

/// Returns whether the forwarder waits for a decision on the payload `name`.
pub fn is_blocking_payload(name: &str) -> bool {
    name.contains("PermissionRequest") || name == "Elicitation"
}
