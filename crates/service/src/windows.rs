/// Does nothing: the limit on handles is high enough.
pub fn raise_descriptor_limit() {}

/// Resolves at Ctrl+C.
pub async fn wait_for_termination() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
