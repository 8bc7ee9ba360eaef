//! Finds, adds and removes Sayso's hook entries in the text of a settings file.
//!
//! The file has the shape `{"hooks": {EVENT: [GROUP, …]}}`, where a group is
//! `{"matcher": …, "hooks": [HANDLER, …]}`. An entry is a handler that runs the forwarder.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use jsonc_parser::ast::{Object, Value};
use sayso_agents::AgentAdapter;
use sayso_common::t;

use crate::{
    error::InstallError,
    json::{
        JsonContainer, SettingsParseError, Splice, apply_splices, format_inline, get_field,
        get_string_field, parse_strict_json,
    },
};

/// The original text of each container that was empty before Sayso added to it, by JSON pointer.
/// Removing its last entry restores that text, whereas a container that Sayso created is deleted.
pub type EmptyContainers = BTreeMap<String, String>;

const ROOT_POINTER: &str = "/";
const HOOKS_POINTER: &str = "/hooks";

/// The forwarder, as the entries in one settings file run it.
#[derive(Clone, Copy)]
pub struct Forwarder<'a> {
    path: &'a str,
    pub agent: &'a dyn AgentAdapter,
    settings_path: &'a Path,
}

impl<'a> Forwarder<'a> {
    /// Fails if `path` is not Unicode, because JSON cannot represent it.
    pub fn new(
        path: &'a Path,
        agent: &'a dyn AgentAdapter,
        settings_path: &'a Path,
    ) -> Result<Self, InstallError> {
        let Some(path) = path.to_str() else {
            return Err(InstallError::NonUnicodePath { path: path.into() });
        };
        Ok(Self {
            path,
            agent,
            settings_path,
        })
    }

    /// Returns each event's name with the group to append to its array.
    pub fn build_groups(self) -> Vec<(&'static str, serde_json::Value)> {
        self.agent.build_hook_groups(self.path, self.settings_path)
    }
}

/// One of Sayso's entries in a settings file.
pub struct HookEntry {
    pub event: String,
    /// The path of the forwarder that it runs.
    pub program: String,
    pub matches_all_tools: bool,
    /// It is in exec form in a project's settings file, which requires shell form.
    pub has_outdated_form: bool,
    /// Innermost first: the group's array, the event's array, `hooks`, the root.
    ancestors: [Ancestor; 4],
}

/// A container on the path from the root to an entry.
struct Ancestor {
    /// The key in [`EmptyContainers`]. It is empty for a group's array, which is never restored.
    pointer: String,
    container: JsonContainer,
    /// The index of the member that contains the entry.
    member_index: usize,
}

impl Ancestor {
    fn new(pointer: impl Into<String>, value: &Value<'_>, member_index: usize) -> Self {
        Self {
            pointer: pointer.into(),
            container: JsonContainer::from_value(value),
            member_index,
        }
    }
}

impl HookEntry {
    /// Returns the splice that removes the entry, and each ancestor that would become empty.
    fn build_removal_splice(&self, empty_containers: &EmptyContainers) -> Splice {
        for ancestor in &self.ancestors {
            let container = &ancestor.container;
            if container.get_member_count() > 1 {
                return container.remove_member(ancestor.member_index);
            }
            if let Some(original_text) = empty_containers.get(&ancestor.pointer) {
                return Splice::new(container.range.clone(), original_text);
            }
        }
        let [.., root] = &self.ancestors;
        Splice::new(root.container.range.clone(), "{}")
    }
}

/// Returns `text` with exactly one current entry for each of the agent's events. Adds each
/// container that was empty to `empty_containers`.
pub fn add_entries(
    text: &str,
    forwarder: Forwarder<'_>,
    empty_containers: &mut EmptyContainers,
) -> Result<String, SettingsParseError> {
    let groups = forwarder.build_groups();
    let mut has_created_hooks_object = false;
    apply_splices(text, |text, root| {
        let entries = find_entries(text, root, forwarder)?;
        let mut installed_events = BTreeSet::new();
        for entry in &entries {
            let is_current = entry.program == forwarder.path
                && entry.matches_all_tools
                && !entry.has_outdated_form
                && groups.iter().any(|(event, _)| *event == entry.event);
            if !is_current || installed_events.contains(entry.event.as_str()) {
                return Ok(Some(entry.build_removal_splice(empty_containers)));
            }
            installed_events.insert(entry.event.as_str());
        }

        let missing_group = groups
            .iter()
            .find(|(event, _)| !installed_events.contains(event));
        let Some((event, group)) = missing_group else {
            return Ok(None);
        };
        let (pointer, parent, member) = find_insertion_point(root, event, group);
        if pointer == ROOT_POINTER {
            has_created_hooks_object = true;
        }
        let container = JsonContainer::from_value(parent);
        let is_created = pointer == HOOKS_POINTER && has_created_hooks_object;
        if container.get_member_count() == 0 && !is_created {
            empty_containers.insert(pointer, text[container.range.clone()].to_owned());
        }
        Ok(Some(container.append_member(text, &member)))
    })
}

/// Returns the pointer and the node of the innermost existing container on the path to `event`'s
/// array, and the member to append to it. A missing `hooks` object is added empty first.
fn find_insertion_point<'a, 'b>(
    root: &'a Value<'b>,
    event: &str,
    group: &serde_json::Value,
) -> (String, &'a Value<'b>, String) {
    let Some(hooks) = get_field(root, "hooks") else {
        return (ROOT_POINTER.into(), root, r#""hooks": {}"#.into());
    };
    let group = format_inline(group);
    match get_field(hooks, event) {
        Some(event_array) => (format_event_pointer(event), event_array, group),
        None => (
            HOOKS_POINTER.into(),
            hooks,
            format!("\"{event}\": [{group}]"),
        ),
    }
}

/// Returns `text` without any of Sayso's entries.
pub fn remove_entries(
    text: &str,
    forwarder: Forwarder<'_>,
    empty_containers: &EmptyContainers,
) -> Result<String, SettingsParseError> {
    apply_splices(text, |text, root| {
        let last_entry = find_entries(text, root, forwarder)?.pop();
        Ok(last_entry.map(|entry| entry.build_removal_splice(empty_containers)))
    })
}

/// Returns Sayso's entries in `text`, which must not start with a byte order mark.
pub fn list_entries(
    text: &str,
    forwarder: Forwarder<'_>,
) -> Result<Vec<HookEntry>, SettingsParseError> {
    find_entries(text, &parse_strict_json(text)?, forwarder)
}

fn find_entries(
    text: &str,
    root: &Value<'_>,
    forwarder: Forwarder<'_>,
) -> Result<Vec<HookEntry>, SettingsParseError> {
    let root_fields = &require_object(text, root, || t!("install-not-object"))?.properties;
    let hooks_index = root_fields
        .iter()
        .position(|field| field.name.as_str() == "hooks");
    let Some(hooks_index) = hooks_index else {
        return Ok(Vec::new());
    };
    let hooks = &root_fields[hooks_index].value;
    let event_fields = &require_object(text, hooks, || t!("install-hooks-not-object"))?.properties;
    let is_project_file = forwarder
        .agent
        .is_project_hooks_file(forwarder.settings_path);
    let mut entries = Vec::new();
    for (event_index, event_field) in event_fields.iter().enumerate() {
        let event = event_field.name.as_str();
        let event_array = &event_field.value;
        let Some(groups) = event_array.as_array() else {
            let cause = t!("install-event-not-array", event = event);
            return Err(SettingsParseError::from_node(text, event_array, cause));
        };
        for (group_index, group) in groups.elements.iter().enumerate() {
            let Some(handler_array @ Value::Array(handlers)) = get_field(group, "hooks") else {
                continue;
            };
            let matcher = get_string_field(group, "matcher");
            for (handler_index, handler) in handlers.elements.iter().enumerate() {
                let Some(program) = get_forwarder_program(handler, forwarder) else {
                    continue;
                };
                let is_exec_form = get_string_field(handler, "command") == Some(program.as_str());
                entries.push(HookEntry {
                    event: event.into(),
                    program,
                    matches_all_tools: matches!(matcher, None | Some("" | "*")),
                    has_outdated_form: is_project_file && is_exec_form,
                    ancestors: [
                        Ancestor::new("", handler_array, handler_index),
                        Ancestor::new(format_event_pointer(event), event_array, group_index),
                        Ancestor::new(HOOKS_POINTER, hooks, event_index),
                        Ancestor::new(ROOT_POINTER, root, hooks_index),
                    ],
                });
            }
        }
    }
    Ok(entries)
}

/// Returns the path of the forwarder that `handler` runs, or `None` if it is not Sayso's entry.
/// A shell command that merely ends in the forwarder's name is the user's own hook.
fn get_forwarder_program(handler: &Value<'_>, forwarder: Forwarder<'_>) -> Option<String> {
    let command = get_string_field(handler, "command")?;
    let is_exec_form = command == forwarder.path || get_field(handler, "args").is_some();
    let program = forwarder
        .agent
        .parse_forwarder_path(command, is_exec_form)?;
    let file_name = program.rsplit(['/', '\\']).next()?;
    if matches!(file_name, "sayso-hook" | "sayso-hook.exe") || program == forwarder.path {
        return Some(program);
    }
    None
}

/// Returns `value` as an object. Fails if it is not one, or if a key that Sayso edits appears
/// twice: the agent would use only the last, so neither is safe to edit.
fn require_object<'a, 'b>(
    text: &str,
    value: &'a Value<'b>,
    describe_wrong_type: fn() -> String,
) -> Result<&'a Object<'b>, SettingsParseError> {
    let object = value
        .as_object()
        .ok_or_else(|| SettingsParseError::from_node(text, value, describe_wrong_type()))?;
    let mut seen_keys = BTreeSet::new();
    for field in &object.properties {
        let key = field.name.as_str();
        if is_edited_key(key) && !seen_keys.insert(key) {
            let cause = t!("install-duplicate-key", key = key);
            return Err(SettingsParseError::from_node(text, field, cause));
        }
    }
    Ok(object)
}

/// Returns whether `key` is `hooks` or an event name, which starts with an uppercase letter.
fn is_edited_key(key: &str) -> bool {
    key == "hooks" || key.starts_with(|character: char| character.is_ascii_uppercase())
}

fn format_event_pointer(event: &str) -> String {
    format!("{HOOKS_POINTER}/{event}")
}
