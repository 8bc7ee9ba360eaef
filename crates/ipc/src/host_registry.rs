//! The registered remote machines and containers. Each has its own socket in its own directory, so that either the
//! socket or the directory can be shared with it.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{self, Path, PathBuf},
    process,
};

use serde::{Deserialize, Serialize};

use crate::{
    error::IpcError,
    imp,
    paths::{MAX_SOCKET_PATH_BYTES, hash_path},
};

const MAX_NAME_LENGTH: usize = 80;
/// A longer name would leave too little of a socket's path for the home directory.
const MAX_DIRECTORY_NAME_LENGTH: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Host {
    name: String,
    /// Sorted from newest to oldest. Some may have ended.
    #[serde(rename = "links")]
    pub ssh_connections: Vec<SshConnection>,
}

/// A `sayso ssh` process. The host's sessions may run in its terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SshConnection {
    #[serde(rename = "process")]
    pub process_id: u32,
    pub variables: BTreeMap<String, String>,
}

impl Host {
    /// Converts `name` to lower case, and replaces each character that could be special in a path or on a card with `-`.
    pub fn new(name: &str) -> Self {
        let normalize = |character: char| {
            if character.is_ascii_alphanumeric() || "._@".contains(character) {
                character.to_ascii_lowercase()
            } else {
                '-'
            }
        };
        Self {
            name: name
                .trim_start_matches('.')
                .chars()
                .take(MAX_NAME_LENGTH)
                .map(normalize)
                .collect(),
            ssh_connections: Vec::new(),
        }
    }

    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// Returns the hosts of the app that listens on `app_socket_path`, sorted by name.
    pub fn load_all(app_socket_path: &Path) -> Vec<Self> {
        let files = fs::read_dir(get_hosts_directory(app_socket_path))
            .into_iter()
            .flatten()
            .flatten()
            .map(|file| file.path());
        let read_record = |path: PathBuf| {
            let record: Self = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            let mut host = Self::new(&record.name);
            if host.get_record_path(app_socket_path) != path {
                return None;
            }
            host.ssh_connections = record.ssh_connections;
            Some(host)
        };
        let mut hosts: Vec<_> = files.filter_map(read_record).collect();
        hosts.sort_by(|left, right| left.name.cmp(&right.name));
        hosts
    }

    pub fn get_directory(&self, app_socket_path: &Path) -> PathBuf {
        let hosts_directory = get_hosts_directory(app_socket_path);
        if self.name.len() <= MAX_DIRECTORY_NAME_LENGTH {
            return hosts_directory.join(&self.name);
        }
        let suffix = format!("-{}", hash_path(self.name.as_ref()));
        let prefix = &self.name[..MAX_DIRECTORY_NAME_LENGTH - suffix.len()];
        hosts_directory.join(format!("{prefix}{suffix}"))
    }

    pub fn get_socket_path(&self, app_socket_path: &Path) -> PathBuf {
        self.get_directory(app_socket_path).join("hook.sock")
    }

    /// Writes the host's record and creates its directory.
    /// The app listens there from its next start or [`crate::ControlCommand::Reload`].
    pub fn save(&self, app_socket_path: &Path) -> io::Result<()> {
        if self.name.is_empty()
            || self.get_socket_path(app_socket_path).as_os_str().len() > MAX_SOCKET_PATH_BYTES
        {
            return Err(IpcError::InvalidHostName {
                name: self.name.clone(),
            }
            .into());
        }
        self.create_directory(app_socket_path)?;
        let temporary_path = self
            .get_directory(app_socket_path)
            .with_file_name(format!(".{}", process::id()));
        fs::write(&temporary_path, serde_json::to_vec(self)?)?;
        fs::rename(temporary_path, self.get_record_path(app_socket_path))
    }

    /// Creates the owner-only directory of this host's socket, if it is missing.
    pub fn create_directory(&self, app_socket_path: &Path) -> io::Result<()> {
        let host_directory = self.get_directory(app_socket_path);
        let directories: Vec<_> = host_directory.ancestors().take(3).collect();
        for directory in directories.into_iter().rev() {
            imp::create_private_directory(directory)?;
        }
        Ok(())
    }

    /// Returns whether the directory of the host records exists.
    pub fn has_registry(app_socket_path: &Path) -> bool {
        get_hosts_directory(app_socket_path).exists()
    }

    pub fn remove(&self, app_socket_path: &Path) -> io::Result<()> {
        fs::remove_file(self.get_record_path(app_socket_path))?;
        fs::remove_dir_all(self.get_directory(app_socket_path))
    }

    /// A name cannot contain `+`, so this path cannot be another host's directory.
    fn get_record_path(&self, app_socket_path: &Path) -> PathBuf {
        let mut path = self.get_directory(app_socket_path).into_os_string();
        path.push("+.json");
        path.into()
    }
}

fn get_hosts_directory(app_socket_path: &Path) -> PathBuf {
    path::absolute(app_socket_path)
        .unwrap_or_else(|_| app_socket_path.into())
        .with_extension("hosts")
}
