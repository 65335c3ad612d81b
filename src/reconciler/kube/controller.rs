//! Runs a reconciler on a kube-runtime `Controller`, with a timeout, back-off and metrics.

use std::{collections::HashMap, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::{Context as _, anyhow};
use backon::{BackoffBuilder, ExponentialBuilder};
use futures::{FutureExt, StreamExt};
use kube::{
    Resource,
    runtime::controller::{Action, Config, Error},
};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::informer::{Cached, Informer};
use crate::{api::NamespacedName, reconciler::metrics::Metrics, runtime::is_conflict};

const CONCURRENCY: u16 = 8;
/// kube's client would wait forever on a connection that has died.
pub const RECONCILE_TIMEOUT: Duration = Duration::from_secs(120);
/// For work that is only a few requests.
pub const CALL_TIMEOUT: Duration = Duration::from_secs(10);
pub const MAX_BACKOFF: Duration = Duration::from_secs(30);
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_max_delay(MAX_BACKOFF)
    .with_max_times(16);
/// With the back-off, this many failures in a row take about six seconds.
const STALLED_AFTER: u32 = 7;

pub trait Reconciler: Send + Sync + 'static {
    type Object: Cached;
    /// The value of the metrics' label `controller`.
    const NAME: &'static str;
    /// How long to wait for more changes before reconciling.
    const DEBOUNCE: Duration = Duration::ZERO;

    fn informer(&self) -> &Informer<Self::Object>;

    fn reconcile(
        &self,
        object: &Self::Object,
    ) -> impl Future<Output = anyhow::Result<Action>> + Send;

    /// Says in the object's status that its reconciles keep failing.
    fn report_stalled(
        &self,
        _object: &Self::Object,
        _error: &str,
    ) -> impl Future<Output = anyhow::Result<()>> + Send {
        async { Ok(()) }
    }

    /// Drops what is kept in memory for an object that has been deleted.
    fn forget(&self, _key: &NamespacedName) {}
}

/// Runs until it is dropped, which also cancels the reconciles in progress.
pub async fn run<R: Reconciler>(metrics: &Arc<Metrics>, reconciler: R) {
    let config = Config::default().concurrency(CONCURRENCY).debounce(R::DEBOUNCE);
    let controller = reconciler.informer().controller().with_config(config);
    let metrics = metrics.clone();
    let worker = Arc::new(Worker { reconciler, metrics, failures: Mutex::default() });
    let mut results = controller.run(reconcile, error_policy, worker.clone()).boxed();
    while let Some(result) = results.next().await {
        if let Err(Error::ObjectNotFound(deleted)) = result {
            let namespace = deleted.namespace.unwrap_or_default();
            let key = NamespacedName { namespace, name: deleted.name };
            worker.failures.lock().remove(&key);
            worker.reconciler.forget(&key);
        }
    }
}

struct Worker<R> {
    reconciler: R,
    metrics: Arc<Metrics>,
    /// For each object, a generation and how many reconciles of it have failed in a row.
    failures: Mutex<HashMap<NamespacedName, (Option<i64>, u32)>>,
}

impl<R> Worker<R> {
    /// An edit starts a new count, or the conflicts of several quick edits would look like a stall.
    fn count_failure(&self, key: NamespacedName, generation: Option<i64>) -> u32 {
        let mut failures = self.failures.lock();
        let earlier = failures.get(&key).filter(|(failed, _)| *failed == generation);
        let count = earlier.map_or(1, |(_, count)| count + 1);
        failures.insert(key, (generation, count));
        count
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the reconcile has failed {in_a_row} times in a row")]
struct Failed {
    in_a_row: u32,
}

async fn reconcile<R: Reconciler>(
    object: Arc<R::Object>,
    worker: Arc<Worker<R>>,
) -> Result<Action, Failed> {
    let (key, started) = (NamespacedName::of(&*object), Instant::now());
    let result = guarded(RECONCILE_TIMEOUT, worker.reconciler.reconcile(&object)).await;
    let is_conflict = result.as_ref().is_err_and(is_conflict);
    worker.metrics.count_reconcile(R::NAME, result.is_ok() || is_conflict, started.elapsed());
    let error = match result {
        Ok(action) => {
            worker.failures.lock().remove(&key);
            return Ok(action);
        }
        Err(error) => format!("{error:#}"),
    };
    if is_conflict {
        tracing::debug!(controller = R::NAME, object = %key, "the object has changed; retrying");
    } else {
        tracing::warn!(controller = R::NAME, object = %key, error, "reconcile failed; retrying");
    }
    let in_a_row = worker.count_failure(key, object.meta().generation);
    if in_a_row >= STALLED_AFTER
        && let Err(error) =
            guarded(CALL_TIMEOUT, worker.reconciler.report_stalled(&object, &error)).await
    {
        tracing::warn!(error = format!("{error:#}"), "cannot report the failure in the status");
    }
    Err(Failed { in_a_row })
}

fn error_policy<R: Reconciler>(_: Arc<R::Object>, failed: &Failed, _: Arc<Worker<R>>) -> Action {
    Action::requeue(BACKOFF.build().nth(failed.in_a_row as usize - 1).unwrap_or(MAX_BACKOFF))
}

/// Turns a hang or a panic into an error, so that one object cannot stop the others.
pub async fn guarded<T>(
    limit: Duration,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    match AssertUnwindSafe(timeout(limit, work)).catch_unwind().await {
        Ok(timed) => timed.context("the API server did not answer in time").flatten(),
        Err(_) => Err(anyhow!("the reconciler panicked")),
    }
}
