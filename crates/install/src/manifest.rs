//! `connected.json`: the connected settings files, and what is needed to restore each one.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use sayso_agents::{AgentAdapter, find_adapter};
use sayso_common::{AppDirectories, create_excerpt, files, t};
use serde::{Deserialize, Serialize};

use crate::{
    error::{InstallError, MAX_CAUSE_LENGTH},
    hooks::EmptyContainers,
    json::strip_bom,
    notifiers::RemovedHook,
    problem::InstallProblem,
};

const FORMAT_VERSION: u64 = 1;

/// The original state of one settings file, as far as its current text does not show it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InstallRecord {
    /// `None` means the default agent.
    #[serde(rename = "agent")]
    pub agent_id: Option<String>,
    /// Sayso created the file.
    #[serde(rename = "created")]
    pub is_file_created: bool,
    /// The original text, if it was only whitespace.
    #[serde(rename = "blank")]
    pub original_whitespace: Option<String>,
    #[serde(rename = "empties")]
    pub empty_containers: EmptyContainers,
    #[serde(rename = "taken")]
    pub removed_hooks: Vec<RemovedHook>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct InstallManifest {
    /// Keyed by the path of the settings file.
    records: BTreeMap<String, InstallRecord>,
}

/// The contents of `connected.json`. A file without `version` holds only the map in `files`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct VersionedManifest {
    version: u64,
    files: BTreeMap<String, InstallRecord>,
}

/// The part of `connected.json` that every version shares.
#[derive(Deserialize)]
struct ManifestHeader {
    version: Option<u64>,
}

impl InstallManifest {
    /// Reads `connected.json`. Only a missing file counts as empty: any other failure is an error,
    /// so that no caller overwrites the record of the user's replaced notifiers.
    pub fn load(directories: &AppDirectories) -> Result<Self, InstallProblem> {
        let path = get_manifest_path(directories);
        let path_text = path.to_string_lossy();
        let describe_invalid = |reason: &dyn Display| InstallProblem {
            cause: t!(
                "manifest-invalid",
                path = &*path_text,
                reason = create_excerpt(&reason.to_string(), MAX_CAUSE_LENGTH)
            ),
            fix: t!(
                "fix-manifest-invalid",
                backups = get_backup_directory(directories).display().to_string()
            ),
        };
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
                return Ok(Self::default());
            }
            Err(error) => {
                return Err(InstallProblem {
                    cause: t!(
                        "manifest-unreadable",
                        path = &*path_text,
                        reason = error.to_string()
                    ),
                    fix: t!("fix-manifest-unreadable"),
                });
            }
        };
        let text = str::from_utf8(&bytes).map_err(|error| describe_invalid(&error))?;
        let text = strip_bom(text);
        let header: ManifestHeader =
            serde_json::from_str(text).map_err(|error| describe_invalid(&error))?;
        let parse_result = match header.version {
            None => serde_json::from_str(text),
            Some(FORMAT_VERSION) => {
                serde_json::from_str::<VersionedManifest>(text).map(|manifest| manifest.files)
            }
            Some(version) => {
                return Err(InstallProblem {
                    cause: t!(
                        "manifest-unsupported-version",
                        path = &*path_text,
                        version = version.to_string(),
                        supported = FORMAT_VERSION.to_string()
                    ),
                    fix: t!("fix-manifest-version"),
                });
            }
        };
        let records = parse_result.map_err(|error| describe_invalid(&error))?;
        Ok(Self { records })
    }

    pub fn save(&self, directories: &AppDirectories) -> Result<(), InstallError> {
        let manifest = VersionedManifest {
            version: FORMAT_VERSION,
            files: self.records.clone(),
        };
        let path = get_manifest_path(directories);
        log::debug!("writing the manifest {}", path.display());
        files::write_private(&path, &serde_json::to_vec_pretty(&manifest)?)?;
        Ok(())
    }

    /// Returns each recorded settings file with its agent. Files of unknown agents are skipped.
    pub fn list_files(&self) -> impl Iterator<Item = (PathBuf, &'static dyn AgentAdapter)> {
        self.records.iter().filter_map(|(path, record)| {
            let agent = find_adapter(record.agent_id.as_deref()).ok()?;
            Some((path.into(), agent))
        })
    }

    /// Returns the record of `settings_path`, which can be stored under a symlink to the same file.
    pub fn find_record(&self, settings_path: &Path) -> Option<&InstallRecord> {
        self.records
            .iter()
            .find(|(path, _)| files::is_same_file(Path::new(path), settings_path))
            .map(|(_, record)| record)
    }

    /// Replaces the record of `settings_path`, or removes it if `record` is `None`.
    pub fn set_record(&mut self, settings_path: &Path, record: Option<InstallRecord>) {
        self.records
            .retain(|path, _| !files::is_same_file(Path::new(path), settings_path));
        if let Some(record) = record {
            self.records
                .insert(settings_path.to_string_lossy().into(), record);
        }
    }
}

/// Returns the directory that holds a copy of each settings file from before each change.
pub fn get_backup_directory(directories: &AppDirectories) -> PathBuf {
    directories.data.join("backups")
}

fn get_manifest_path(directories: &AppDirectories) -> PathBuf {
    directories.data.join("connected.json")
}
