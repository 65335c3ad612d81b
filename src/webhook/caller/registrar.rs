//! Makes the writes that `registration` asks for. Every replica runs this, and one wins each race.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use k8s_openapi::api::{admissionregistration::v1::ValidatingWebhookConfiguration, core::v1::Pod};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{ListParams, Patch, PatchParams},
};
use tokio::{
    sync::watch::Receiver,
    time::{Instant, sleep, timeout},
};

use super::registration::{Conditions, FIELD_MANAGER, PRIVATE_CONFIGURATION, Registration, Write};
use crate::{
    api::OPERATOR_NAMESPACE,
    runtime::{
        random_hex,
        tolerant::{MetadataOnly, Tolerant},
    },
};

/// When a call fails, the API server shows its URL to the user. So a path is replaced this often,
/// and whenever a replica starts, which ends most outages.
const PATH_LIFETIME: Duration = Duration::from_secs(600);
/// Pods are not watched, so this is also how often they are listed until the handover.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// The client has no read timeout of its own.
const RECONCILE_TIMEOUT: Duration = Duration::from_secs(30);
/// Limits our write rate if another controller keeps undoing our writes.
const MIN_INTERVAL: Duration = Duration::from_millis(100);

const WEBHOOK_PODS: &str = "app.kubernetes.io/name=mcp-gate,app.kubernetes.io/component=webhook";

pub async fn run(client: Client, mut latest: Receiver<Arc<Registration>>) {
    let mut path = latest.borrow().secret_path().map(String::from);
    let (mut due_at, mut reported) = (Instant::now(), None);
    loop {
        let registration = latest.borrow_and_update().clone();
        if registration.secret_path() != path.as_deref() {
            path = registration.secret_path().map(String::from);
            due_at = Instant::now() + PATH_LIFETIME;
        }
        let outcome =
            timeout(RECONCILE_TIMEOUT, reconcile(&client, &registration, due_at <= Instant::now()));
        let outcome = outcome.await.context("the API server does not answer").flatten();
        let error = outcome.err().map(|error| format!("{error:#}"));
        if error.is_some() && error != reported {
            tracing::warn!(error, "cannot maintain the secret path");
        }
        reported = error;
        sleep(MIN_INTERVAL).await;
        drop(timeout(POLL_INTERVAL, latest.changed()).await);
    }
}

async fn reconcile(
    client: &Client,
    registration: &Registration,
    is_path_due: bool,
) -> anyhow::Result<()> {
    let is_waiting = registration.private.is_some() && !registration.is_private_on();
    let are_replicas_current = !is_waiting || have_one_template(client).await?;
    let secrets = &[random_hex()?, random_hex()?];
    let write = registration.next_write(Conditions { are_replicas_current, is_path_due, secrets });
    let Some(Write { configuration, patch, purpose }) = write else {
        ensure!(are_replicas_current, "waiting for the webhook's older pods to end");
        ensure!(
            registration.public.is_none() || registration.is_private_on(),
            "every caller is trusted until {PRIVATE_CONFIGURATION} exists and has a caBundle"
        );
        return Ok(());
    };
    let api = Api::<Tolerant<ValidatingWebhookConfiguration>>::all(client.clone());
    let params = PatchParams::apply(FIELD_MANAGER);
    match api.patch(configuration, &params, &Patch::Strategic(patch)).await {
        Ok(_) => tracing::info!(configuration, purpose, "updated a webhook configuration"),
        // Somebody else wrote first, and the watch will show what.
        Err(kube::Error::Api(status)) if status.is_conflict() => {}
        Err(error) => return Err(error).context(format!("cannot write {configuration}")),
    }
    Ok(())
}

/// Whether all pods that may still serve come from one pod template, which then is this replica's.
async fn have_one_template(client: &Client) -> anyhow::Result<bool> {
    let api = Api::<MetadataOnly<Pod>>::namespaced(client.clone(), OPERATOR_NAMESPACE);
    let unfinished = ListParams::default()
        .labels(WEBHOOK_PODS)
        .fields("status.phase!=Succeeded,status.phase!=Failed");
    let pods = api.list(&unfinished).await.context("cannot list the webhook's pods")?;
    // This time is the end of the grace period. A pod on a lost node stays listed long after it.
    let is_gone = |pod: &MetadataOnly<Pod>| {
        pod.meta().deletion_timestamp.as_ref().is_some_and(|end| end.0 < Timestamp::now())
    };
    let serving = pods.iter().filter(|pod| !is_gone(pod));
    Ok(BTreeSet::from_iter(serving.map(|pod| pod.labels().get("pod-template-hash"))).len() <= 1)
}
