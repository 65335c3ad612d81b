//! Reads request bodies in bounded time and, all together, in bounded memory.
//!
//! Memory is reserved as bytes arrive, so a large Content-Length alone reserves nothing, and a caller
//! that stalls times out. A review of ordinary size needs no reservation, and so never waits.

use std::time::Duration;

use axum::body::{Body, HttpBody};
use futures::TryStreamExt;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout, timeout_at},
};

/// The API server takes 3 MiB, but a review holds the old object too, and spells `<` in six bytes.
pub const MAX_BYTES: usize = 24 << 20;
/// Memory is reserved in steps of this size. The first step needs no reservation.
const STEP_BYTES: usize = 256 << 10;
const STEP_TIMEOUT: Duration = Duration::from_secs(3);
const POOL_BYTES: usize = 8 << 20;
/// glibc returns a block this large to the kernel when it is freed. Unwritten pages cost nothing.
const OVERDRAFT_CAPACITY: usize = 32 << 20;
/// The API server has given up by then: the webhook configurations say `timeoutSeconds: 10`.
const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BodyError {
    #[error("the body is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the body arrived too slowly")]
    TooSlow,
    #[error("the body was cut off")]
    Interrupted,
}

pub struct BodyReader {
    /// One permit for each step.
    pool: Semaphore,
    /// Lets one body at a time finish when the pool is empty. Otherwise several large ones could each
    /// hold a part of it and wait for the rest.
    overdraft: Semaphore,
}

/// A body, and the memory reserved for it.
pub struct Buffered<'a> {
    pub bytes: Vec<u8>,
    _permits: Vec<SemaphorePermit<'a>>,
}

impl BodyReader {
    pub fn new() -> Self {
        Self { pool: Semaphore::new(POOL_BYTES / STEP_BYTES), overdraft: Semaphore::new(1) }
    }

    pub async fn read(&self, body: Body) -> Result<Buffered<'_>, BodyError> {
        if body.size_hint().lower() > MAX_BYTES as u64 {
            return Err(BodyError::TooLarge);
        }
        timeout(TIMEOUT, self.collect(body)).await.unwrap_or(Err(BodyError::TooSlow))
    }

    async fn collect(&self, body: Body) -> Result<Buffered<'_>, BodyError> {
        let announced = body.size_hint().lower() as usize;
        let mut chunks = body.into_data_stream();
        let mut bytes = Vec::with_capacity(announced.min(STEP_BYTES));
        let (mut permits, mut overdraft) = (Vec::new(), None);
        let (mut step_end, mut deadline) = (STEP_BYTES, Instant::now() + STEP_TIMEOUT);
        loop {
            let chunk = timeout_at(deadline, chunks.try_next()).await;
            let chunk = chunk.map_err(|_| BodyError::TooSlow)?;
            let Some(chunk) = chunk.map_err(|_| BodyError::Interrupted)? else {
                permits.extend(overdraft);
                return Ok(Buffered { bytes, _permits: permits });
            };
            let length = bytes.len() + chunk.len();
            if length > MAX_BYTES {
                return Err(BodyError::TooLarge);
            }
            while step_end < length {
                if overdraft.is_none() {
                    tokio::select! {
                        biased;
                        permit = self.pool.acquire() => permits.extend(permit),
                        permit = self.overdraft.acquire() => {
                            overdraft = permit.ok();
                            bytes.reserve_exact(OVERDRAFT_CAPACITY);
                        }
                    }
                }
                (step_end, deadline) = (step_end + STEP_BYTES, Instant::now() + STEP_TIMEOUT);
            }
            bytes.extend_from_slice(&chunk);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use futures::{FutureExt, StreamExt, future::join_all, stream};

    use super::*;

    const CHUNK: &[u8] = &[b' '; 64 << 10];

    /// A body that does not announce its length, and lets other readers run between its chunks.
    fn streamed(length: usize) -> Body {
        Body::from_stream(stream::repeat(CHUNK).take(length / CHUNK.len()).then(
            |chunk| async move {
                tokio::task::yield_now().await;
                Ok::<_, Infallible>(chunk)
            },
        ))
    }

    #[tokio::test]
    async fn refuses_an_unannounced_body_at_the_limit() {
        let error = BodyReader::new().read(streamed(usize::MAX)).await.err();
        assert_eq!(error, Some(BodyError::TooLarge));
    }

    #[tokio::test]
    async fn a_stalled_body_gives_its_memory_to_a_waiting_one() {
        let reader = BodyReader::new();
        let stalled = streamed(2 * POOL_BYTES).into_data_stream().chain(stream::pending());
        let waiting = async {
            while reader.overdraft.available_permits() > 0 {
                tokio::task::yield_now().await;
            }
            reader.collect(streamed(POOL_BYTES)).await.unwrap().bytes.len()
        };
        let (stalled, length) = tokio::join!(reader.collect(Body::from_stream(stalled)), waiting);
        assert_eq!((stalled.err(), length), (Some(BodyError::TooSlow), POOL_BYTES));
    }

    #[tokio::test]
    async fn finishes_largest_bodies_that_arrive_together() {
        let reader = BodyReader::new();
        let read = || async { reader.collect(streamed(MAX_BYTES)).await.unwrap().bytes.len() };
        assert_eq!(join_all([read(), read(), read()]).await, [MAX_BYTES; 3]);
    }

    #[tokio::test]
    async fn with_all_memory_taken_a_large_body_waits_and_an_ordinary_one_does_not() {
        let reader = BodyReader::new();
        let hog = reader.collect(streamed(MAX_BYTES)).await.unwrap();
        let is_read_at_once =
            |length| reader.collect(vec![b' '; length].into()).now_or_never().is_some();
        tokio::task::yield_now().await;
        assert!(is_read_at_once(STEP_BYTES));
        assert!(!is_read_at_once(STEP_BYTES + 1));
        drop(hog);
        assert!(is_read_at_once(STEP_BYTES + 1));
    }
}
