//! Applies our fields to a LibreChat Deployment, one rollout for a burst of changes, and takes them
//! off again.

use std::{collections::HashMap, time::Duration};

use anyhow::Context as _;
use k8s_openapi::{api::apps::v1::Deployment, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use kube::{
    api::{ListParams, Patch, PatchParams},
    core::Status,
};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;

use super::{cache::Key, context::Pass, queue::LONGEST_RETRY, status::State};
use crate::{
    api::DeploymentRef,
    render::deployment::{self, EnvSource, EnvSources, Output, Plan, Refusal, Target},
    text::quoted,
};

const QUIET: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(8);

/// A change that waits for more to follow.
pub struct Burst {
    manifest: Value,
    began: Instant,
    last_changed: Instant,
}

impl Burst {
    fn continued(earlier: Option<Self>, manifest: &Value, now: Instant) -> Self {
        match earlier {
            Some(burst) if burst.manifest == *manifest => burst,
            earlier => {
                let began = earlier.map_or(now, |burst| burst.began);
                Self { manifest: manifest.clone(), began, last_changed: now }
            }
        }
    }

    fn ends_at(&self) -> Instant {
        (self.last_changed + QUIET).min(self.began + LONGEST_WAIT)
    }
}

/// A pass takes its ChatUI's burst, and puts it back only if that goes on.
#[derive(Default)]
pub struct Bursts(Mutex<HashMap<Key, Burst>>);

impl Bursts {
    pub fn take(&self, key: &Key) -> Option<Burst> {
        self.0.lock().remove(key)
    }
}

/// Gives the condition DeploymentWired.
pub async fn wire(
    pass: &Pass<'_>,
    reference: &DeploymentRef,
    output: &Output<'_>,
    burst: Option<Burst>,
) -> anyhow::Result<State> {
    let (key, name) = (pass.key(), quoted(&reference.name));
    let Some(deployment) = pass.deployment(&reference.name).await? else {
        let message = format!("there is no Deployment {name}; create it, or change deploymentRef");
        return Ok(State::fails("DeploymentNotFound", message));
    };
    let plan = match plan(pass, &deployment, reference, output).await? {
        Ok(plan) => plan,
        Err(refusal) => {
            // A mistyped name must not take a running chat's config away.
            if !matches!(refusal, Refusal::ContainerNotFound(_)) {
                release(pass, &deployment.metadata).await?;
            }
            return Ok(State::fails(refusal.reason(), refusal.to_string()));
        }
    };
    if !plan.is_current {
        let now = Instant::now();
        let burst = Burst::continued(burst, &plan.manifest, now);
        let (wait, queue) = (burst.ends_at() - now, &pass.context.chat_ui_queue);
        // Kept past its end too, so that a refused change is not announced as a new one.
        pass.context.bursts.0.lock().insert(key.clone(), burst);
        if !wait.is_zero() {
            queue.add_after(key.clone(), wait);
            let message = "the pods restart in a few seconds, unless more changes follow";
            return Ok(State::fails("RolloutPending", message).without_event());
        }
        hand_over(pass, &reference.name, &deployment.metadata).await?;
        match apply(pass, &reference.name, &plan.manifest).await {
            Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 409 | 422) => {
                queue.add_after(key.clone(), LONGEST_RETRY);
                let reason = if status.code == 409 { "FieldConflict" } else { "WriteRefused" };
                let remedy = "have the Deployment's owner give up or mend what this names";
                return Ok(State::fails(reason, format!("{remedy}: {}", status.message)));
            }
            applied => applied.context("cannot wire the Deployment")?,
        }
        pass.context.bursts.take(key);
        tracing::info!(chat_ui = %key, deployment = reference.name, "rolling out a new config");
    }
    Ok(if plan.disagreements.is_empty() {
        State::holds("Wired", format!("Deployment {name} uses the rendered config"))
    } else {
        State::holds("EnvironmentDisagrees", plan.disagreements.join(". ")).with_warning()
    })
}

async fn plan(
    pass: &Pass<'_>,
    deployment: &Deployment,
    reference: &DeploymentRef,
    output: &Output<'_>,
) -> anyhow::Result<Result<Plan, Refusal>> {
    let target = match Target::new(&pass.key().name, deployment, reference.container.as_deref()) {
        Ok(target) => target,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let mut sources = EnvSources::default();
    for source in target.sources() {
        let data = match &source {
            EnvSource::ConfigMap(name) => pass.config_map(name).await?.and_then(|found| found.data),
            EnvSource::Secret(name) => pass.secret(name).await?.and_then(|found| {
                let entries = found.data?.into_iter();
                Some(entries.map(|(k, v)| (k, String::from_utf8_lossy(&v.0).into())).collect())
            }),
        };
        sources.0.insert(source, data.unwrap_or_default());
    }
    Ok(target.plan(output, &sources))
}

/// For a pass that has nothing to wire: the owner can withdraw consent at any time.
pub async fn heed_consent(pass: &Pass<'_>, reference: &DeploymentRef) -> anyhow::Result<()> {
    match pass.deployment(&reference.name).await? {
        Some(found) if !deployment::has_consented(&found, &pass.key().name) => {
            release(pass, &found.metadata).await
        }
        _ => Ok(()),
    }
}

/// Lists afresh, since the watch may not yet have shown a Deployment that we have just wired.
pub async fn release_all_but(pass: &Pass<'_>, kept: Option<&str>) -> anyhow::Result<()> {
    let listed = pass.api::<Deployment>().list_metadata(&ListParams::default()).await;
    for deployment in listed.context("cannot list Deployments")? {
        if deployment.metadata.name.as_deref() != kept {
            release(pass, &deployment.metadata).await?;
        }
    }
    Ok(())
}

async fn release(pass: &Pass<'_>, held: &ObjectMeta) -> anyhow::Result<()> {
    if let Some(name) =
        held.name.as_ref().filter(|_| deployment::is_held_by(held, &pass.key().name))
    {
        hand_over(pass, name, held).await?;
        let released = apply(pass, name, &deployment::empty_manifest(held)).await;
        released.with_context(|| format!("cannot release Deployment {name}"))?;
        tracing::info!(chat_ui = %pass.key(), deployment = name, "released a Deployment");
    }
    Ok(())
}

/// Must precede an apply, which would delete the variables that the owner has edited.
async fn hand_over(pass: &Pass<'_>, name: &str, held: &ObjectMeta) -> anyhow::Result<()> {
    if let Some(patch) = deployment::handover(held, &pass.key().name) {
        let (api, patch) = (pass.api::<Deployment>(), Patch::Merge(patch));
        let patched = api.patch(name, &PatchParams::default(), &patch).await;
        patched.with_context(|| format!("cannot give up variables of Deployment {name}"))?;
    }
    Ok(())
}

/// Never forces a field of the owner's: taking one from Helm would break its next upgrade.
async fn apply(pass: &Pass<'_>, name: &str, manifest: &Value) -> kube::Result<()> {
    let parameters = PatchParams::apply(&deployment::field_manager(&pass.key().name));
    let (api, patch) = (pass.api::<Deployment>(), Patch::Apply(manifest));
    match api.patch(name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if is_conflict_on_our_fields(&status) => {
            api.patch(name, &parameters.force(), &patch).await.map(drop)
        }
        applied => applied.map(drop),
    }
}

fn is_conflict_on_our_fields(status: &Status) -> bool {
    let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
    status.code == 409
        && !causes.is_empty()
        && causes.iter().all(|cause| deployment::is_our_field(&cause.field))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// When a burst ends, in ms, given the times at which a pass sees each manifest.
    fn end_of(passes: impl IntoIterator<Item = (u64, u64)>) -> u128 {
        let start = Instant::now();
        let burst = passes.into_iter().fold(None, |burst, (ms, manifest)| {
            Some(Burst::continued(burst, &json!(manifest), start + Duration::from_millis(ms)))
        });
        (burst.unwrap().ends_at() - start).as_millis()
    }

    #[test]
    fn a_burst_ends_after_two_quiet_seconds() {
        assert_eq!(end_of([(0, 1), (1500, 2), (3000, 2)]), 3500);
    }

    #[test]
    fn a_burst_that_never_pauses_ends_after_eight_seconds() {
        assert_eq!(end_of((0..8).map(|second| (second * 1000, second))), 8000);
    }
}
