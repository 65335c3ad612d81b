//! One server's loop: wait, probe, and write the status if it has changed.

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use anyhow::Context as _;
use backon::{ExponentialBuilder, Retryable};
use kube::ResourceExt;
use tokio::{
    runtime::{Builder, Runtime},
    sync::Semaphore,
    time::{Instant, sleep},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{
    conditions::{self, News},
    job::{Job, Work},
    pace::Pace,
    slots::{Slot, Slots},
};
use crate::{
    api::NamespacedName,
    policy::tools::Detail,
    probe::{MAX_BYTES, Outcome, Prober, Reason, Target, Trust},
    reconciler::{
        context::Context,
        kube::{
            controller::{CALL_TIMEOUT, guarded},
            status,
        },
    },
};

/// A field manager of its own, so that a reconcile's write and ours leave each other's fields alone.
const MANAGER: &str = "mcp-gate-probes";

/// Most servers fit in this. The few that send more are probed again in a lane with fewer slots, so
/// that all probes together read at most 56 MiB at a time.
const USUAL_BYTES: usize = 128 << 10;
const USUAL_SLOTS: usize = 256;
const LARGE_SLOTS: usize = 4;

const WRITES_AT_ONCE: usize = 4;
const WRITE_BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_millis(50)).with_max_times(7);

/// Probes have a thread of their own, so that nothing that a server sends can delay a reconcile.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    // At the debug level, libraries would log what servers send.
    let silence = || std::mem::forget(tracing::dispatcher::set_default(&tracing::Dispatch::none()));
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(1).thread_name("probes").on_thread_start(silence).enable_all().build()
});

/// What the tasks of all servers share.
pub struct Shared {
    context: Arc<Context>,
    usual_lane: Slots,
    large_lane: Slots,
    writes: Semaphore,
}

impl Shared {
    pub fn new(context: Arc<Context>) -> Self {
        let (usual_lane, large_lane) = (Slots::new(USUAL_SLOTS), Slots::new(LARGE_SLOTS));
        Self { context, usual_lane, large_lane, writes: Semaphore::new(WRITES_AT_ONCE) }
    }
}

pub struct Task {
    pub key: NamespacedName,
    pub job: Arc<Job>,
    /// Ends the waiting and the probing, but not a write, whose Events would be lost.
    pub cancel: CancellationToken,
}

impl Task {
    pub async fn run(self, shared: Arc<Shared>, mut pace: Pace) {
        while self.cancel.run_until_cancelled(sleep(pace.delay)).await.is_some() {
            // Boxed, so that the thousands of tasks that sleep stay small.
            match Box::pin(self.round(&shared, &mut pace)).await {
                Ok(()) if matches!(self.job.work, Work::Probe(..)) => {}
                Ok(()) => return,
                Err(error) => {
                    let error = format!("{error:#}");
                    tracing::warn!(object = %self.key, error, "cannot record a probe; retrying");
                    pace.retry_soon();
                }
            }
        }
    }

    async fn round(&self, shared: &Shared, pace: &mut Pace) -> anyhow::Result<()> {
        match &self.job.work {
            Work::Off => self.publish(shared, &News::Off).await,
            Work::Wait(reason) => self.publish(shared, &News::Waiting(reason)).await,
            Work::Skip(why) => {
                self.publish(shared, &News::Probed(&Outcome::new(Reason::NotProbed, *why))).await
            }
            Work::Probe(target, trust) => {
                let probing = self.cancel.run_until_cancelled(self.probe(shared, target, trust));
                // The slot is held during the write, to limit the results that wait in memory.
                let Some((outcome, _slot)) = probing.await.transpose()? else { return Ok(()) };
                let is_reported = pace.record(outcome.reason.is_reachable() == Some(false));
                let news = if is_reported { News::Probed(&outcome) } else { News::Blip };
                self.publish(shared, &news).await
            }
        }
    }

    async fn probe(
        &self,
        shared: &Shared,
        target: &Target,
        trust: &Trust,
    ) -> anyhow::Result<(Outcome, Slot)> {
        let runtime = RUNTIME.as_ref().ok().context("cannot start the thread for probes")?;
        let attempt = async |lane: &Slots, max_bytes| {
            let (slot, started) = (lane.acquire(&self.key.namespace).await, Instant::now());
            let prober = Prober::new(shared.context.options.probe_guard.clone(), Detail::Digests);
            let (target, trust) = (target.clone(), trust.clone());
            let probe =
                runtime.spawn(async move { prober.probe(&target, &trust, max_bytes).await });
            // A panic's message could quote the server.
            let outcome = AbortOnDropHandle::new(probe).await.ok().context("the probe panicked")?;
            anyhow::Ok((outcome, slot, started.elapsed()))
        };
        let mut result = attempt(&shared.usual_lane, USUAL_BYTES).await?;
        if result.0.was_cut_off {
            drop(result);
            result = attempt(&shared.large_lane, MAX_BYTES).await?;
        }
        let (outcome, slot, took) = result;
        shared.context.metrics.count_probe(outcome.reason.as_str(), took);
        Ok((outcome, slot))
    }

    /// Tries again if the cache is behind, or somebody else writes first.
    async fn publish(&self, shared: &Shared, news: &News<'_>) -> anyhow::Result<()> {
        let attempt = || async {
            let _turn = shared.writes.acquire().await;
            guarded(CALL_TIMEOUT, self.write(&shared.context, news)).await
        };
        attempt.retry(WRITE_BACKOFF).sleep(sleep).await
    }

    async fn write(&self, context: &Context, news: &News<'_>) -> anyhow::Result<()> {
        let is_current =
            |uid, generation| (uid, generation) == (self.job.uid.clone(), self.job.generation);
        let stored = context.servers.get(&self.key).filter(|_| !self.cancel.is_cancelled());
        // Otherwise a reconcile is about to replace this task.
        let Some(stored) = stored.filter(|it| is_current(it.uid(), it.metadata.generation)) else {
            return Ok(());
        };
        let generation = self.job.generation;
        anyhow::ensure!(
            stored.status.observed_generation == generation,
            "the cache does not show the reconcile's status yet"
        );
        let old = conditions::own_part(&stored.status);
        let new = conditions::next(&old, &self.job, news);
        if new == old {
            return Ok(());
        }
        let api = context.api(Some(&self.key.namespace));
        if !status::apply(&api, &context.servers, &stored, MANAGER, &new).await? {
            return Ok(());
        }
        for event in conditions::events(&old, &new) {
            let (reason, note) = (event.reason.as_str(), event.message.as_str());
            tracing::info!(object = %self.key, reason, note, "a probe has found a change");
            status::record_event(&context.client, &*stored, event.type_, reason, note).await;
        }
        Ok(())
    }
}
