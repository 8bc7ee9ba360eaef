//! Identifiers of requests, history records, notifications, projects and sessions.
//!
//! Config keys, the history and the CLI's JSON spell a remote project or session as `@host:value`, and a local one as
//! `value`. This module calls that the *stored* spelling.

use std::{borrow::Cow, fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

macro_rules! define_numeric_id {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u64);

        impl $name {
            /// Increments this counter and returns its new value. The first id is 1.
            pub fn allocate_next(&mut self) -> Self {
                self.0 += 1;
                *self
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

define_numeric_id! {
    /// Identifies one forwarder connection and the request on it. Serialized as a number.
    #[derive(Serialize, Deserialize)]
    RequestId
}

define_numeric_id! {
    /// Identifies a history record within one run of the app.
    RecordId
}

define_numeric_id! {
    /// Distinguishes a notification from earlier ones with the same key.
    NotificationId
}

/// A project's directory on one host.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectId {
    /// `None` for the local machine.
    pub host: Option<Arc<str>>,
    /// A path in the syntax of the host's operating system.
    pub directory: String,
}

impl ProjectId {
    pub fn new_local(directory: impl Into<String>) -> Self {
        Self {
            host: None,
            directory: directory.into(),
        }
    }

    /// Parses the stored spelling.
    pub fn from_stored(stored: &str) -> Self {
        let (host, directory) = split_host(stored);
        Self {
            host: host.map(Arc::from),
            directory: directory.into(),
        }
    }

    /// Returns the stored spelling.
    pub fn to_stored(&self) -> Cow<'_, str> {
        join_host(self.host.as_deref(), &self.directory)
    }
}

/// One agent process. A process id alone is ambiguous, because each PID namespace has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProcessInstance {
    pub pid: u32,
    /// Identifies the PID namespace in which `pid` is valid.
    pub namespace: u64,
}

/// One session in one agent process. Two processes that resume the same session share only `key`.
///
/// It is serialized as an opaque, unique string for the UI. Other output uses [`Self::to_stored`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId {
    /// `None` for the local machine.
    pub host: Option<Arc<str>>,
    /// The agent's id, as `--agent` takes it.
    pub agent: Arc<str>,
    /// `None` if the agent's process is unknown.
    pub process: Option<ProcessInstance>,
    /// The agent's own identifier of the session.
    pub key: Arc<str>,
}

impl SessionId {
    /// Returns the id of a session on the local machine whose process is unknown.
    pub fn new_local(agent: &str, key: &str) -> Self {
        Self {
            host: None,
            agent: agent.into(),
            process: None,
            key: key.into(),
        }
    }

    /// Returns the stored spelling, which omits `agent` and `process` and therefore is not unique.
    pub fn to_stored(&self) -> Cow<'_, str> {
        join_host(self.host.as_deref(), &self.key)
    }
}

/// The form for logs. The agent chooses `key`, so it is truncated and escaped.
impl fmt::Display for SessionId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_KEY_BYTES: usize = 64;
        let key = &self.key[..self.key.floor_char_boundary(MAX_KEY_BYTES)];
        if let Some(host) = &self.host {
            write!(formatter, "@{host}:")?;
        }
        write!(formatter, "{}/{}", self.agent, key.escape_debug())?;
        if let Some(ProcessInstance { pid, namespace }) = self.process {
            write!(formatter, " (pid {pid}, namespace {namespace})")?;
        }
        Ok(())
    }
}

impl Serialize for SessionId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = (&self.host, &self.agent, self.process, &self.key);
        let json = serde_json::to_string(&fields).map_err(ser::Error::custom)?;
        serializer.serialize_str(&json)
    }
}

impl<'de> Deserialize<'de> for SessionId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = String::deserialize(deserializer)?;
        let (host, agent, process, key) = serde_json::from_str(&json).map_err(de::Error::custom)?;
        Ok(Self {
            host,
            agent,
            process,
            key,
        })
    }
}

/// Returns the stored spelling of `value` on the remote `host`, whose name contains no colon.
pub fn qualify_with_host(host: &str, value: &str) -> String {
    format!("@{host}:{value}")
}

fn join_host<'a>(host: Option<&str>, value: &'a str) -> Cow<'a, str> {
    match host {
        Some(host) => qualify_with_host(host, value).into(),
        None => value.into(),
    }
}

/// Splits a stored spelling into its host (`None` for the local machine) and its value.
pub fn split_host(stored: &str) -> (Option<&str>, &str) {
    match stored
        .strip_prefix('@')
        .and_then(|rest| rest.split_once(':'))
    {
        Some((host, value)) => (Some(host), value),
        None => (None, stored),
    }
}

/// Returns whether `left` and `right` name the same directory. Trailing slashes are ignored. For Windows paths, so are
/// letter case, the kind of separator and the extended-length prefix.
pub fn is_same_directory(left: &str, right: &str) -> bool {
    left.trim_end_matches('/') == right.trim_end_matches('/')
        || normalize_windows_path(left)
            .is_some_and(|left| Some(left) == normalize_windows_path(right))
}

/// Returns `None` if `path` is not an absolute Windows path.
fn normalize_windows_path(path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if !has_drive && !path.starts_with(r"\\") {
        return None;
    }
    let path = path
        .replace('/', r"\")
        .to_lowercase()
        .replacen(r"\\?\unc\", r"\\", 1);
    Some(
        path.trim_start_matches(r"\\?\")
            .trim_end_matches('\\')
            .into(),
    )
}

#[test]
fn directory_comparison_follows_platform_rules() {
    for spelling in [r"c:\dev\CAFÉ", "C:/Dev/Café/", r"\\?\C:\Dev\Café\"] {
        assert!(is_same_directory(r"C:\Dev\Café", spelling), "{spelling}");
    }
    assert!(
        is_same_directory(r"\\Server\Share\shop", r"\\?\UNC\server\share\Shop")
            && is_same_directory("/dev/shop", "/dev/shop/")
    );
    assert!(
        !is_same_directory(r"C:\shop", r"D:\shop")
            && !is_same_directory("/dev/shop", "/dev/Shop")
            && !is_same_directory("/a/b", r"/a\b")
    );
}
