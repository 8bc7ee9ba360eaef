//! Why a connection ended early.

use std::{io, time::Duration};

use sayso_agents::UnknownAgentError;
use serde_json::error::Category;

use crate::worker_pool::WorkerError;

/// The messages go to the log, so they contain nothing from a payload.
#[derive(Debug, thiserror::Error)]
pub enum ConnectionError {
    #[error("the client sent no complete line within {timeout:?}")]
    ReadTimedOut { timeout: Duration },
    #[error("unexpected JSON ({category:?}) at byte {offset}")]
    InvalidJson { category: Category, offset: usize },
    #[error(transparent)]
    UnknownAgent(#[from] UnknownAgentError),
    #[error("the payload is larger than 64 MiB")]
    PayloadTooLarge,
    #[error("the payload is nested deeper than 128 levels")]
    PayloadTooDeep,
    #[error("{field} has {length} bytes (expected at most {max_length})")]
    NameTooLong {
        field: &'static str,
        length: usize,
        max_length: usize,
    },
    #[error("the remote forwarder acknowledged none of the last {missed_count} heartbeats")]
    HeartbeatsMissed { missed_count: u32 },
    #[error("the client disconnected")]
    Disconnected,
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error(transparent)]
    Io(io::Error),
}

/// Discards the message of `error`, which can quote the invalid value.
impl From<&serde_json::Error> for ConnectionError {
    fn from(error: &serde_json::Error) -> Self {
        Self::InvalidJson {
            category: error.classify(),
            offset: error.column(),
        }
    }
}

impl From<io::Error> for ConnectionError {
    fn from(error: io::Error) -> Self {
        let json_error = error
            .get_ref()
            .and_then(|inner| inner.downcast_ref::<serde_json::Error>());
        if let Some(json_error) = json_error {
            return json_error.into();
        }
        match error.kind() {
            io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset => Self::Disconnected,
            _ => Self::Io(error),
        }
    }
}
