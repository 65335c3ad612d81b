//! Adds our fields to a LibreChat Deployment, and removes them again.

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::{api::apps::v1::Deployment, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use kube::{
    api::{Patch, PatchParams},
    core::Status,
};
use serde_json::Value;
use tokio::time::Instant;

use super::debounce::RolloutDebounce;
use crate::{
    api::DeploymentRef,
    reconciler::{
        controller::MAX_BACKOFF, reconcile_context::ReconcileContext, status::DesiredCondition,
    },
    render::deployment::{self, EnvSource, EnvSources, Output, Plan, Refusal, Target},
    runtime::{stored, tolerant::Tolerant},
    text::quoted,
};

/// Returns the condition DeploymentWired.
pub async fn wire(
    ctx: &ReconcileContext<'_>,
    reference: &DeploymentRef,
    output: &Output<'_>,
    debounce: &mut Option<RolloutDebounce>,
) -> anyhow::Result<DesiredCondition> {
    let previous = debounce.take();
    let (key, name) = (ctx.key(), quoted(&reference.name));
    let Some(deployment) = ctx.deployment(&ctx.key().sibling(&reference.name)).await? else {
        let message = format!("there is no Deployment {name}; create it, or change deploymentRef");
        return Ok(DesiredCondition::unmet("DeploymentNotFound", message));
    };
    let plan = match plan(ctx, &deployment, reference, output).await? {
        Ok(plan) => plan,
        Err(refusal) => {
            // A mistyped name must not take a running chat's config away.
            if !matches!(refusal, Refusal::ContainerNotFound(_)) {
                unwire(ctx, &deployment.metadata).await?;
            }
            return Ok(DesiredCondition::unmet(refusal.reason(), refusal.to_string()));
        }
    };
    if !plan.is_current {
        let now = Instant::now();
        // Kept until the apply succeeds, so that a refused change does not wait a second time.
        let wait =
            debounce.insert(RolloutDebounce::update(previous, &plan.manifest, now)).ends_at() - now;
        if !wait.is_zero() {
            ctx.requeue_after(wait);
            let message = "the pods restart in a few seconds, unless more changes follow";
            return Ok(DesiredCondition::unmet("RolloutPending", message).without_event());
        }
        hand_over(ctx, &reference.name, &deployment.metadata).await?;
        match apply(ctx, &reference.name, &plan.manifest).await {
            Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 409 | 422) => {
                ctx.requeue_after(MAX_BACKOFF);
                let reason = if status.code == 409 { "FieldConflict" } else { "WriteRefused" };
                let remedy = "have the Deployment's owner give up or fix what this names";
                return Ok(DesiredCondition::unmet(
                    reason,
                    format!("{remedy}: {}", status.message),
                ));
            }
            applied => applied.context("cannot wire the Deployment")?,
        }
        *debounce = None;
        tracing::info!(chat_ui = %key, deployment = reference.name, "rolling out a new config");
    }
    Ok(if plan.disagreements.is_empty() {
        DesiredCondition::met("Wired", format!("Deployment {name} uses the rendered config"))
    } else {
        DesiredCondition::met("EnvironmentDisagrees", plan.disagreements.join(". ")).with_warning()
    })
}

async fn plan(
    ctx: &ReconcileContext<'_>,
    deployment: &Deployment,
    reference: &DeploymentRef,
    output: &Output<'_>,
) -> anyhow::Result<Result<Plan, Refusal>> {
    let target = match Target::new(&ctx.key().name, deployment, reference.container.as_deref()) {
        Ok(target) => target,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let mut sources = EnvSources::default();
    for source in target.sources() {
        let data = match &source {
            EnvSource::ConfigMap(name) => {
                ctx.config_map(&ctx.key().sibling(name)).await?.and_then(|found| found.data)
            }
            EnvSource::Secret(name) => {
                ctx.secret(&ctx.key().sibling(name)).await?.and_then(|found| {
                    let entries = found.data?.into_iter();
                    Some(entries.map(|(k, v)| (k, String::from_utf8_lossy(&v.0).into())).collect())
                })
            }
        };
        sources.0.insert(source, data.unwrap_or_default());
    }
    Ok(target.plan(output, &sources))
}

/// The owner can revoke consent at any time, even while no config can be rendered.
pub async fn unwire_if_consent_revoked(
    ctx: &ReconcileContext<'_>,
    reference: &DeploymentRef,
) -> anyhow::Result<()> {
    match ctx.deployment(&ctx.key().sibling(&reference.name)).await? {
        Some(found) if !deployment::has_consented(&found, &ctx.key().name) => {
            unwire(ctx, &found.metadata).await
        }
        _ => Ok(()),
    }
}

/// Finds them by our field manager, because the spec no longer names the previous Deployment.
pub async fn unwire_all_except(
    ctx: &ReconcileContext<'_>,
    kept: Option<&str>,
) -> anyhow::Result<()> {
    let mut listed = std::pin::pin!(stored::list(ctx.api::<Tolerant<Deployment>>()));
    while let Some(Tolerant(deployment)) =
        listed.try_next().await.context("cannot list Deployments")?
    {
        if deployment.metadata.name.as_deref() != kept {
            unwire(ctx, &deployment.metadata).await?;
        }
    }
    Ok(())
}

async fn unwire(ctx: &ReconcileContext<'_>, held: &ObjectMeta) -> anyhow::Result<()> {
    if let Some(name) = held.name.as_ref().filter(|_| deployment::is_held_by(held, &ctx.key().name))
    {
        hand_over(ctx, name, held).await?;
        let unwired = apply(ctx, name, &deployment::empty_manifest(held)).await;
        unwired.with_context(|| format!("cannot unwire Deployment {name}"))?;
        tracing::info!(chat_ui = %ctx.key(), deployment = name, "unwired a Deployment");
    }
    Ok(())
}

/// Must run before an apply, which would otherwise delete the variables that the owner has edited.
async fn hand_over(
    ctx: &ReconcileContext<'_>,
    name: &str,
    held: &ObjectMeta,
) -> anyhow::Result<()> {
    if let Some(patch) = deployment::handover(held, &ctx.key().name) {
        let (api, patch) = (ctx.api::<Tolerant<Deployment>>(), Patch::Merge(patch));
        let patched = api.patch(name, &PatchParams::default(), &patch).await;
        patched.with_context(|| format!("cannot give up variables of Deployment {name}"))?;
    }
    Ok(())
}

/// Never forces a field of the owner's: taking one from Helm would break its next upgrade.
async fn apply(ctx: &ReconcileContext<'_>, name: &str, manifest: &Value) -> kube::Result<()> {
    let parameters = PatchParams::apply(&deployment::field_manager(&ctx.key().name));
    let (api, patch) = (ctx.api::<Tolerant<Deployment>>(), Patch::Apply(manifest));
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
