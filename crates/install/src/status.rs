//! The install status of all agents' settings files. Nothing here writes a file.

use std::path::{Path, PathBuf};

use sayso_agents::{ADAPTERS, AgentAdapter, SettingsDocument, get_default_adapter};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    blockers::describe_blocker,
    manifest::InstallManifest,
    problem::InstallProblem,
    settings_file::{ConnectionState, SettingsFile},
    target::InstallTarget,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct InstallStatus {
    /// The target's settings file is first.
    pub files: Vec<SettingsFile>,
    /// Why the agents in use do not run Sayso's hooks.
    pub blockers: Vec<InstallProblem>,
    pub connection_state: ConnectionState,
    /// Why `connected.json` cannot be used. `files` then lacks the files that only it names.
    #[serde(skip)]
    pub manifest_problem: Option<InstallProblem>,
}

impl InstallStatus {
    /// Reads the settings files of every agent. `extra_paths` are further files of the default
    /// agent that apply, such as a project's, in ascending order of precedence.
    pub fn from_target(target: &InstallTarget, extra_paths: &[PathBuf]) -> Self {
        let mut status = Self::default();
        let mut manifest = InstallManifest::default();
        match InstallManifest::load(&target.directories) {
            Ok(loaded_manifest) => manifest = loaded_manifest,
            Err(problem) => status.manifest_problem = Some(problem),
        }
        status.files = load_settings_files(target, extra_paths, &manifest);
        for agent in status.get_active_agents() {
            status.blockers.extend(status.find_blockers(agent));
        }
        status.connection_state = status.compute_connection_state();
        status
    }

    /// Returns the agents that have a connected or broken file, or else the target's agent.
    pub fn get_active_agents(&self) -> Vec<&'static dyn AgentAdapter> {
        let mut agents = ADAPTERS.to_vec();
        agents.retain(|&agent| self.list_agent_files(agent).any(SettingsFile::is_installed));
        if agents.is_empty()
            && let Some(target_file) = self.files.first()
        {
            agents.push(target_file.agent);
        }
        agents
    }

    /// Returns what keeps `agent` from running Sayso's hooks, whether or not it is connected.
    pub fn find_blockers(&self, agent: &dyn AgentAdapter) -> Vec<InstallProblem> {
        let documents: Vec<_> = self
            .list_agent_files(agent)
            .map(|file| SettingsDocument {
                path: Path::new(&file.path),
                contents: &file.contents,
                is_managed: file.is_managed,
                is_applicable: file.is_applicable,
                is_connected: file.is_connected(),
            })
            .collect();
        let mut problems = Vec::new();
        for blocker in agent.find_disabling_settings(&documents) {
            // Such a blocker carries the path of its own file.
            problems.push(describe_blocker(&blocker, agent, ""));
        }
        for file in self.list_agent_files(agent) {
            if let Some(problem) = &file.blocker {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// Returns an install command for a file that is already connected, so that running it
    /// connects nothing new. Falls back to the command for `target`.
    pub fn get_repair_command(&self, target: &InstallTarget) -> String {
        let installed_file = self
            .files
            .iter()
            .find(|file| file.is_installed() && !file.is_managed);
        match installed_file {
            Some(file) => target.format_install_command(file.agent, file.path.as_ref()),
            None => target.format_install_command(target.agent, &target.settings_path),
        }
    }

    /// Returns the paths to watch for changes of this status.
    pub fn list_source_files(&self) -> impl Iterator<Item = PathBuf> {
        let mut paths = Vec::new();
        for file in &self.files {
            let path = PathBuf::from(&file.path);
            for name in file.agent.get_settings_layout().related_file_names {
                paths.push(path.with_file_name(name));
            }
            paths.push(path);
        }
        paths.into_iter()
    }

    pub fn is_connected(&self, settings_path: &Path) -> bool {
        self.files
            .iter()
            .any(|file| file.is_connected() && file.is_same_file(settings_path))
    }

    /// Returns whether a file other than `settings_path` has Sayso's entries, or had them and
    /// cannot be parsed now.
    pub(crate) fn has_other_installed_file(&self, settings_path: &Path) -> bool {
        self.files.iter().any(|file| {
            let is_unparsable = file.is_installed() && file.contents.is_null();
            (file.forwarder_path.is_some() || is_unparsable) && !file.is_same_file(settings_path)
        })
    }

    pub(crate) fn list_agent_files(
        &self,
        agent: &dyn AgentAdapter,
    ) -> impl Iterator<Item = &SettingsFile> {
        let agent_id = agent.get_id();
        self.files
            .iter()
            .filter(move |file| file.agent.get_id() == agent_id)
    }

    fn compute_connection_state(&self) -> ConnectionState {
        let has_state = |state| self.files.iter().any(|file| file.connection_state == state);
        if has_state(ConnectionState::Broken) {
            ConnectionState::Broken
        } else if !has_state(ConnectionState::Connected) {
            ConnectionState::Unconnected
        } else if self.blockers.is_empty() {
            ConnectionState::Connected
        } else {
            ConnectionState::Broken
        }
    }
}

/// Loads each known settings file once. Applicable files of one agent are in ascending order of
/// precedence.
fn load_settings_files(
    target: &InstallTarget,
    extra_paths: &[PathBuf],
    manifest: &InstallManifest,
) -> Vec<SettingsFile> {
    let home = &target.directories.home;
    let mut managed_files = Vec::new();
    for &agent in ADAPTERS {
        for path in target.list_managed_files(agent) {
            managed_files.push((path, agent));
        }
    }

    let mut files = Vec::<SettingsFile>::new();
    let mut add_file = |path: &Path, agent: &'static dyn AgentAdapter, is_applicable: bool| {
        if files.iter().any(|file| file.is_same_file(path)) {
            return;
        }
        let is_in_manifest = manifest.find_record(path).is_some();
        let mut file = SettingsFile::load(target, agent, path, is_in_manifest);
        file.is_managed = managed_files
            .iter()
            .any(|(managed_path, _)| managed_path == path);
        file.is_applicable = is_applicable;
        files.push(file);
    };
    // A missing directory means an unused agent, or a deleted project or profile. It is no fault.
    let has_directory = |path: &Path| path.parent().is_some_and(Path::is_dir);

    add_file(&target.settings_path, target.agent, true);
    for path in extra_paths {
        if path.is_file() {
            add_file(path, get_default_adapter(), true);
        }
    }
    for (path, agent) in &managed_files {
        if path.is_file() {
            add_file(path, *agent, true);
        }
    }
    for &agent in ADAPTERS {
        let path = agent.get_user_hooks_file(home);
        if has_directory(&path) {
            // For its own agent, the target's file takes the place of the user's.
            add_file(&path, agent, agent.get_id() != target.agent.get_id());
        }
    }
    for (path, agent) in manifest.list_files() {
        if has_directory(&path) {
            add_file(&path, agent, false);
        }
    }
    for &agent in ADAPTERS {
        for path in agent.list_profile_files(home) {
            add_file(&path, agent, false);
        }
    }
    files
}
