//! The reasons why a change cannot be compared with the file on disk.

use sayso_common::t;

/// The message omits the path, which the card's heading shows.
#[derive(Debug, thiserror::Error)]
pub(super) enum PreviewError {
    #[error("{}", t!("file-missing"))]
    Missing,
    #[error("{}", t!("file-unreadable"))]
    Unreadable,
    #[error("{}", t!("file-remote"))]
    Remote,
    #[error("{}", t!("file-network"))]
    NetworkPath,
    #[error("{}", t!("file-special"))]
    NotRegularFile,
    #[error("{}", t!("file-too-large"))]
    TooLarge,
    #[error("{}", t!("file-binary"))]
    NotText,
    #[error("{}", t!("file-no-match"))]
    NoMatch,
    #[error("{}", t!("file-many-matches", count = *match_count))]
    AmbiguousMatch { match_count: usize },
    #[error("{}", t!("file-no-cell"))]
    CellNotFound,
}
