//! Runs parsing and models off the async threads, a few jobs at a time.

use std::{num::NonZero, sync::Arc, thread::available_parallelism};

use tokio::{sync::Semaphore, task::spawn_blocking};

/// Each job may hold the tree of a large page, so this bounds memory on a node with many cores.
const MAX_JOBS: usize = 4;

pub struct Workers(Arc<Semaphore>);

/// A job panicked, in a parser most likely. Other calls are not affected.
#[derive(Debug, thiserror::Error)]
#[error("a worker crashed")]
pub struct Crashed;

impl Workers {
    pub fn new() -> Self {
        // Two even on one core, so that one slow page does not block every call.
        let jobs = available_parallelism().map_or(1, NonZero::get).clamp(2, MAX_JOBS);
        Self(Arc::new(Semaphore::new(jobs)))
    }

    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Crashed> {
        let permit = self.0.clone().acquire_owned().await.map_err(|_| Crashed)?;
        // Move the permit into the job, because the job keeps running after its caller times out.
        let job = move || {
            let _permit = permit;
            job()
        };
        spawn_blocking(job).await.map_err(|_| Crashed)
    }
}
