//! Runs D-Bus calls with a deadline.
//!
//! zbus applies its `method_timeout` only to `Connection::call_method`: not to connecting, to
//! `Proxy::call_with_flags`, or to the connections that other libraries open.

use std::time::Duration;

use zruntime::SharedRuntime;

/// Long enough for the bus to start a service on demand.
pub const SERVICE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("no D-Bus reply within {0:?}")]
pub struct TimeoutError(Duration);

/// Blocks until `call` completes, or cancels it after `timeout`. The timer runs on zbus's own
/// runtime, so it adds no thread and no later wake-up.
pub fn call_with_timeout<T, E: Into<anyhow::Error>>(
    timeout: Duration,
    call: impl Future<Output = Result<T, E>>,
) -> anyhow::Result<T> {
    zbus::block_on(async {
        let runtime = SharedRuntime::current()?;
        match runtime.timeout(timeout, call).await {
            Ok(result) => result.map_err(Into::into),
            Err(_) => Err(TimeoutError(timeout).into()),
        }
    })
}
