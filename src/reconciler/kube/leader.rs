//! Leader election on a Lease, with client-go's algorithm. One replica works, and the others wait.
//!
//! kube has no leader election. kubert adds it, but decides that a Lease has run out by comparing
//! another node's timestamp with its own clock. We count only our own monotonic clock, so that a
//! skewed or paused leader cannot write after another has taken over.

use std::{env, sync::Arc, time::Duration};

use anyhow::Context as _;
use http::{Method, Request};
use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{
    Api, Client, Config,
    api::PostParams,
    client::{Body, ClientBuilder, retry::RetryPolicy},
};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tower::{filter::FilterLayer, retry::RetryLayer};

use crate::{
    api::OPERATOR_NAMESPACE,
    runtime::{random_hex, tolerant::Tolerant},
};

const LEASE: &str = "mcp-reconciler";
/// Longer than a watch lasts, so only a dead connection is silent for this long.
const READ_TIMEOUT: Duration = Duration::from_secs(310);

pub struct Election {
    config: Config,
    leases: Api<Tolerant<Lease>>,
    identity: String,
    duration: Duration,
    /// The Lease as last read, and since when it has been unchanged. Only our own clock counts,
    /// because the nodes' clocks may differ.
    observed: Option<(LeaseSpec, Instant)>,
}

/// One period in which this replica leads.
pub struct Leadership {
    /// When we must stop writing. Each renewal extends it.
    deadline: Arc<Mutex<Instant>>,
}

impl Election {
    pub fn new(mut config: Config, duration: Duration) -> anyhow::Result<Self> {
        (config.default_retry, config.read_timeout) = (false, Some(READ_TIMEOUT));
        let host = env::var("HOSTNAME").unwrap_or_else(|_| LEASE.into());
        Ok(Self {
            leases: Api::namespaced(Client::try_from(config.clone())?, OPERATOR_NAMESPACE),
            config,
            identity: format!("{host}_{}", &random_hex()?[..8]),
            duration,
            observed: None,
        })
    }

    /// Returns once we lead. `on_standby` is called while another replica does.
    pub async fn acquire(&mut self, on_standby: impl Fn()) -> Leadership {
        loop {
            match self.try_acquire_or_renew().await {
                Ok(Some(deadline)) => {
                    tracing::info!(identity = self.identity, "leading");
                    return Leadership { deadline: Arc::new(Mutex::new(deadline)) };
                }
                Ok(None) => on_standby(),
                Err(error) => {
                    tracing::warn!(error = format!("{error:#}"), "cannot get the Lease; retrying");
                }
            }
            sleep(self.period().min(Duration::from_secs(1))).await;
        }
    }

    /// Renews the Lease, and returns once we can no longer be sure that we lead.
    pub async fn renew(&mut self, leadership: &Leadership) {
        loop {
            sleep(self.period()).await;
            let deadline = *leadership.deadline.lock();
            match timeout_at(deadline, self.try_acquire_or_renew()).await {
                Ok(Ok(Some(extended))) if Instant::now() < deadline => {
                    *leadership.deadline.lock() = extended;
                }
                Ok(Err(error)) => {
                    tracing::warn!(
                        error = format!("{error:#}"),
                        "cannot renew the Lease; retrying"
                    );
                }
                _ => break,
            }
        }
        *leadership.deadline.lock() = Instant::now();
        tracing::warn!("the Lease is lost; standing by");
    }

    /// A client that sends no write after the deadline. Retries are checked too.
    pub fn client(&self, leadership: &Leadership) -> kube::Result<Client> {
        let deadline = leadership.deadline.clone();
        let guard = FilterLayer::new(move |request: Request<Body>| {
            let is_allowed = request.method() == Method::GET || Instant::now() < *deadline.lock();
            is_allowed.then_some(request).ok_or("this replica's Lease has run out")
        });
        let builder = ClientBuilder::try_from(self.config.clone())?.with_layer(&guard);
        // Only a finished client can be cloned, which retrying needs.
        let guarded = builder.build();
        let send = tower::service_fn(move |request| {
            let guarded = guarded.clone();
            async move { guarded.send(request).await.map_err(tower::BoxError::from) }
        });
        let retrying = RetryLayer::new(RetryPolicy::default());
        Ok(ClientBuilder::new(send, OPERATOR_NAMESPACE).with_layer(&retrying).build())
    }

    /// Gives up the Lease if we hold it, so that the next leader need not wait.
    pub async fn release(self) {
        let release = async {
            let Tolerant(mut lease) = self.leases.get(LEASE).await?;
            if lease.spec.as_ref().is_some_and(|spec| self.is_holder(spec)) {
                let lease_transitions = lease.spec.and_then(|spec| spec.lease_transitions);
                lease.spec = Some(LeaseSpec { lease_transitions, ..LeaseSpec::default() });
                self.leases.replace(LEASE, &PostParams::default(), &Tolerant(lease)).await?;
            }
            anyhow::Ok(())
        };
        if let Err(error) = timeout(self.period(), release).await.context("no answer").flatten() {
            tracing::warn!(error = format!("{error:#}"), "cannot release the Lease");
        }
    }

    fn period(&self) -> Duration {
        self.duration / 5
    }

    fn is_holder(&self, lease: &LeaseSpec) -> bool {
        lease.holder_identity.as_ref() == Some(&self.identity)
    }

    /// Returns the deadline for our writes, or `None` if another replica holds the Lease.
    async fn try_acquire_or_renew(&mut self) -> anyhow::Result<Option<Instant>> {
        // The last period is left for writes that are already on their way.
        let deadline = Instant::now() + self.duration - self.period();
        let written = timeout(2 * self.period(), self.write_lease()).await;
        Ok(written.context("the API server did not answer in time")??.then_some(deadline))
    }

    async fn write_lease(&mut self) -> kube::Result<bool> {
        let stored = self.leases.get_opt(LEASE).await?;
        let Tolerant(mut lease) = stored.clone().unwrap_or_default();
        let spec = lease.spec.get_or_insert_default();
        let now = Some(MicroTime(Timestamp::now()));
        if !self.is_holder(spec) {
            if !self.is_free(spec) {
                return Ok(false);
            }
            spec.holder_identity = Some(self.identity.clone());
            spec.acquire_time.clone_from(&now);
            spec.lease_transitions = Some(spec.lease_transitions.unwrap_or(0).saturating_add(1));
        }
        spec.renew_time = now;
        spec.lease_duration_seconds = self.duration.as_secs().try_into().ok();
        lease.metadata.name = Some(LEASE.into());
        // Both fail if another replica has written since our read.
        match stored {
            Some(_) => self.leases.replace(LEASE, &PostParams::default(), &Tolerant(lease)).await?,
            None => self.leases.create(&PostParams::default(), &Tolerant(lease)).await?,
        };
        Ok(true)
    }

    fn is_free(&mut self, lease: &LeaseSpec) -> bool {
        self.observed.take_if(|(observed, _)| observed != lease);
        let (_, since) = self.observed.get_or_insert_with(|| (lease.clone(), Instant::now()));
        let seconds = lease.lease_duration_seconds.unwrap_or(0).unsigned_abs();
        lease.holder_identity.as_ref().is_none_or(String::is_empty)
            || since.elapsed() >= Duration::from_secs(seconds.into())
    }
}
