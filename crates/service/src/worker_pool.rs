//! Runs blocking calls off the event loop.
//!
//! A blocked system call cannot be cancelled, so its thread outlives the timeout. Each kind of work therefore has its
//! own pool, whose thread limit bounds the blocked threads and keeps them from starving other kinds.

use std::{sync::Arc, time::Duration};

use sayso_common::{format_duration, t};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    task::spawn_blocking,
};

/// Displayed as a localized message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorkerError {
    #[error("{}", t!("worker-timed-out", time = format_duration(*timeout)))]
    TimedOut { timeout: Duration },
    #[error("{}", t!("worker-panicked"))]
    Panicked,
}

/// Clones share the thread limit. Jobs start in FIFO order, so a pool with one thread runs them in sequence.
#[derive(Clone)]
pub struct WorkerPool {
    /// Names the kind of work in the log.
    name: &'static str,
    /// A job holds one permit of each semaphore until it returns. The first one is this pool's own.
    limits: Vec<Arc<Semaphore>>,
}

impl WorkerPool {
    pub fn new(name: &'static str, max_threads: usize) -> Self {
        Self {
            name,
            limits: vec![Arc::new(Semaphore::new(max_threads))],
        }
    }

    /// Returns a pool that can occupy at most `max_threads` of this pool's threads.
    pub fn create_subpool(&self, max_threads: usize) -> Self {
        let mut subpool = Self::new(self.name, max_threads);
        subpool.limits.extend_from_slice(&self.limits);
        subpool
    }

    /// Returns whether this pool has no clone, no subpool and no running job.
    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.limits[0]) == 1
    }

    /// Runs `job`, and waits for at most `timeout`, including the wait for a free thread. At the timeout, a job that
    /// has not started is dropped, and one that has started continues.
    pub async fn run_job<T: Send + 'static>(
        &self,
        timeout: Duration,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, WorkerError> {
        match tokio::time::timeout(timeout, self.run_without_timeout(job)).await {
            Ok(result) => result,
            Err(_) => {
                log::warn!("{} timed out after {timeout:?}", self.name);
                Err(WorkerError::TimedOut { timeout })
            }
        }
    }

    /// For a job that makes no blocking system call, or whose result nobody waits for.
    pub async fn run_without_timeout<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, WorkerError> {
        let permits = self.acquire_permits().await;
        let run_with_permits = move || {
            let _permits = permits;
            job()
        };
        spawn_blocking(run_with_permits)
            .await
            .map_err(|_| WorkerError::Panicked)
    }

    async fn acquire_permits(&self) -> Vec<OwnedSemaphorePermit> {
        let mut permits = Vec::with_capacity(self.limits.len());
        for limit in &self.limits {
            let permit = limit.clone().acquire_owned().await;
            permits.push(permit.expect("the semaphore is never closed"));
        }
        permits
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn blocked_job_occupies_only_its_subpool() {
        let pool = WorkerPool::new("test", 2);
        let subpool = pool.create_subpool(1);
        let (release_sender, release_receiver) = mpsc::channel::<()>();
        let timeout = Duration::from_millis(1);
        let timed_out = Err(WorkerError::TimedOut { timeout });
        let block = move || assert!(release_receiver.recv().is_err());
        assert_eq!(subpool.run_job(timeout, block).await, timed_out);
        assert_eq!(subpool.run_job(timeout, || ()).await, timed_out);
        assert!(!subpool.is_idle());
        assert_eq!(pool.run_without_timeout(|| 7).await, Ok(7));

        drop(release_sender);
        assert_eq!(subpool.run_without_timeout(|| 8).await, Ok(8));
        assert!(subpool.is_idle());
    }
}
