//! Serving certificates with no other software.
//!
//! The replicas share one CA in a Secret and keep it in the webhook configurations' `caBundle`.
//! Each issues its own serving certificate, whose key never leaves the process. `ca`, `bundle` and
//! `rotation` decide; `store` and this loop read and write.

mod bundle;
mod ca;
mod rotation;
mod store;
#[cfg(test)]
mod tests;

use std::{pin::pin, sync::Arc, time::Duration};

use anyhow::Context;
use backon::BackoffBuilder;
use futures::StreamExt;
use jiff::{SignedDuration, Timestamp};
use kube::Client;
use tokio::time::{sleep, timeout};

use self::{
    rotation::Rotation,
    store::{Configuration, Store},
};
use super::certificate::ServingCertificate;
use crate::runtime::{is_conflict, watch::BACKOFF};

/// The client has no read timeout of its own.
const RECONCILE_TIMEOUT: Duration = Duration::from_secs(30);
/// Catches up after a watch has silently lost its connection, or the wall clock has jumped.
const RESYNC_INTERVAL: Duration = Duration::from_secs(60);
/// Limits our write rate if another controller keeps overwriting the bundle.
const MIN_INTERVAL: Duration = Duration::from_millis(100);

/// Runs for the life of the process, and installs each certificate once the API servers trust it.
pub async fn run(client: Client, leaf_lifetime: SignedDuration, serving: Arc<ServingCertificate>) {
    let store = Store::new(client);
    let (mut rotation, mut delays) = (Rotation::new(leaf_lifetime), BACKOFF.build());
    let mut changes = pin!(store.changes().ready_chunks(16));
    loop {
        let outcome = timeout(RECONCILE_TIMEOUT, reconcile(&store, &mut rotation, &serving)).await;
        let wait = match outcome.context("the API server does not answer").flatten() {
            Ok(next) => {
                delays = BACKOFF.build();
                next.duration_since(Timestamp::now()).try_into().unwrap_or_default()
            }
            Err(error) if is_conflict(&error) => Duration::ZERO,
            Err(error) => {
                tracing::warn!(error = format!("{error:#}"), "cannot maintain the certificates");
                delays.next().unwrap_or_default()
            }
        };
        sleep(MIN_INTERVAL).await;
        tokio::select! {
            _ = changes.next() => {}
            () = sleep(wait.min(RESYNC_INTERVAL)) => {}
        }
    }
}

/// Returns when to reconcile again.
async fn reconcile(
    store: &Store,
    rotation: &mut Rotation,
    serving: &ServingCertificate,
) -> anyhow::Result<Timestamp> {
    // Read the CA last. Otherwise a bundle could hold a newer CA, which we would remove as unknown.
    let configurations = store.configurations().await?;
    let ca = store.ca(Timestamp::now()).await?;

    let now = Timestamp::now();
    rotation.observe(&ca, configurations.iter().flat_map(Configuration::bundles), now);
    if let Some(leaf) = rotation.renew(&ca, now)? {
        serving.install(leaf.pem.certificate.as_bytes(), leaf.pem.key.as_bytes())?;
    }
    for configuration in &configurations {
        configuration.update(|bundle| rotation.repair(bundle, &ca, now)).await?;
    }
    Ok(rotation.next_pass(&ca, now))
}
