//! Reads hook definitions in the format that Claude Code and Codex share.

use std::{
    fs,
    path::{Path, PathBuf},
};

use sayso_ipc::OtherHook;
use serde_json::{Value, json};

const FORWARDER_NAME: &str = "sayso-hook";

/// One parsed settings, hooks or plugin file.
pub struct Document {
    /// The name by which the agent refers to the file.
    pub source: String,
    /// `Value::Null` if the file is absent or invalid.
    pub contents: Value,
}

pub struct HookEntry {
    pub group_index: usize,
    pub handler_index: usize,
    pub hook: OtherHook,
}

impl Document {
    /// Parses `path` as TOML or JSON, according to its extension.
    pub fn read_file(path: &Path) -> Self {
        // Opening a FIFO would block.
        let text = if path.is_file() {
            fs::read_to_string(path).unwrap_or_default()
        } else {
            String::new()
        };
        let text = text.trim_start_matches('\u{feff}');
        let contents = if path
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            toml::from_str(text).unwrap_or_default()
        } else {
            serde_json::from_str(text).unwrap_or_default()
        };
        Self {
            source: path.to_string_lossy().into_owned(),
            contents,
        }
    }

    /// Lists the hooks for `event`. Asynchronous ones are omitted, since the agent ignores their decisions.
    pub fn list_hooks(&self, event: &str) -> Vec<HookEntry> {
        let mut entries = Vec::new();
        for (group_index, group) in iterate_array(&self.contents["hooks"][event]).enumerate() {
            for (handler_index, handler) in iterate_array(&group["hooks"]).enumerate() {
                if handler["async"] == true {
                    continue;
                }
                let matcher = group["matcher"].as_str().map(String::from);
                let hook = OtherHook {
                    matcher,
                    command: get_command_line(handler),
                };
                entries.push(HookEntry {
                    group_index,
                    handler_index,
                    hook,
                });
            }
        }
        entries
    }
}

/// Reads the default hooks file of the plugin at `root`, and the hooks that its manifest names or embeds. Each
/// document's `source` is `plugin_id:relative/path`.
pub fn read_plugin_documents(plugin_id: &str, root: &Path) -> Vec<Document> {
    let mut declarations = vec![json!("hooks/hooks.json")];
    for manifest_path in [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"] {
        match &Document::read_file(&root.join(manifest_path)).contents["hooks"] {
            Value::Array(items) => declarations.extend_from_slice(items),
            item => declarations.push(item.clone()),
        }
    }
    let read_declaration = |declaration: Value| match declaration {
        Value::String(path) => Document {
            source: format!("{plugin_id}:{}", path.trim_start_matches("./")),
            contents: Document::read_file(&root.join(path)).contents,
        },
        contents if contents.get("hooks").is_some() => Document {
            source: plugin_id.into(),
            contents,
        },
        events => Document {
            source: plugin_id.into(),
            contents: json!({"hooks": events}),
        },
    };
    declarations.into_iter().map(read_declaration).collect()
}

/// Removes the entries that run the forwarder.
pub fn remove_own_hooks(mut hooks: Vec<OtherHook>) -> Vec<OtherHook> {
    // A sole entry is the one that started this process, even if it names only a wrapper script.
    if hooks.len() == 1 {
        return Vec::new();
    }
    hooks.retain(|hook| {
        !hook
            .command
            .as_ref()
            .is_some_and(|command| command.contains(FORWARDER_NAME))
    });
    hooks
}

/// Returns the sorted paths in `directory`, or none if it cannot be read.
pub fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(directory) else {
        return Vec::new();
    };
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn iterate_array(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn iterate_object(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn get_command_line(handler: &Value) -> Option<String> {
    let mut command = handler["command"].as_str();
    if cfg!(windows) {
        command = handler["commandWindows"]
            .as_str()
            .or(handler["command_windows"].as_str())
            .or(command);
    }
    let mut words = vec![command?];
    words.extend(iterate_array(&handler["args"]).filter_map(Value::as_str));
    Some(words.join(" "))
}
