use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

/// macOS rejects a higher limit.
const FILE_DESCRIPTOR_LIMIT: u64 = 10_240;

/// The default limit, 256 on macOS, is too low for a full request queue.
pub fn raise_descriptor_limit() {
    let mut limit = getrlimit(Resource::Nofile);
    let target = limit.maximum.unwrap_or(u64::MAX).min(FILE_DESCRIPTOR_LIMIT);
    limit.current = limit.current.map(|current| current.max(target));
    if let Err(error) = setrlimit(Resource::Nofile, limit) {
        log::info!("cannot raise the file descriptor limit to {target}: {error}");
    }
}

/// Resolves at SIGTERM or SIGINT.
pub async fn wait_for_termination() {
    let Ok(mut terminate) = signal(SignalKind::terminate()) else {
        return std::future::pending().await;
    };
    tokio::select! {
        _ = terminate.recv() => {}
        Ok(()) = tokio::signal::ctrl_c() => {}
    }
}
