//! Reads a LibreChat Deployment, adds our fields to it, and removes them again.

use std::pin::pin;

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::{api::apps::v1::Deployment, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use kube::{
    api::{Patch, PatchParams},
    core::Status,
};
use serde_json::Value;

use super::owned::Blocked;
use crate::{
    reconciler::reconcile_context::ReconcileContext,
    render::deployment::{self, EnvSource, Refusal, Target},
    runtime::{stored, tolerant::Tolerant},
};

/// LibreChat's container, with the values of the variables that matter to us.
pub async fn target<'a>(
    ctx: &'a ReconcileContext<'_>,
    deployment: &'a Deployment,
    container: Option<&str>,
) -> anyhow::Result<Result<Target<'a>, Refusal>> {
    let mut target = match Target::new(&ctx.key().name, deployment, container) {
        Ok(target) => target,
        refused => return Ok(refused),
    };
    for (source, keys) in target.wanted_keys() {
        let (config_map, secret) = match &source {
            EnvSource::ConfigMap(name) => (ctx.config_map(&ctx.key().sibling(name)).await?, None),
            EnvSource::Secret(name) => (None, ctx.secret_data(&ctx.key().sibling(name)).await?),
        };
        for key in keys {
            let plain = config_map.as_ref().and_then(|it| it.data.as_ref()?.get(&key).cloned());
            let secret = secret.as_ref().and_then(|it| it.data.as_ref()?.get(&key));
            let value = plain.or(secret.map(|bytes| String::from_utf8_lossy(&bytes.0).into()));
            target.values.0.extend(value.map(|value| ((source.clone(), key), value)));
        }
    }
    Ok(Ok(target))
}

/// Finds them by our field manager, because the spec no longer names the previous Deployment.
pub async fn unwire_all_except(
    ctx: &ReconcileContext<'_>,
    kept: Option<&str>,
) -> anyhow::Result<()> {
    let mut listed = pin!(stored::list(ctx.api::<Tolerant<Deployment>>()));
    while let Some(Tolerant(found)) = listed.try_next().await.context("cannot list Deployments")? {
        if found.metadata.name.as_deref() != kept {
            unwire(ctx, &found.metadata).await?;
        }
    }
    Ok(())
}

pub async fn unwire(ctx: &ReconcileContext<'_>, metadata: &ObjectMeta) -> anyhow::Result<()> {
    if deployment::is_held_by(metadata, &ctx.key().name) {
        apply(ctx, metadata, &deployment::empty_manifest(metadata), "unwire").await?;
        tracing::info!(chat_ui = %ctx.key(), deployment = metadata.name, "unwired a Deployment");
    }
    Ok(())
}

/// Never forces a field of the owner's: taking one from Helm would break its next upgrade.
/// `verb` says what for, in a message. Returns whether the Deployment's spec has changed.
pub async fn apply(
    ctx: &ReconcileContext<'_>,
    metadata: &ObjectMeta,
    manifest: &Value,
    verb: &str,
) -> anyhow::Result<bool> {
    let (api, chat_ui) = (ctx.api::<Tolerant<Deployment>>(), &ctx.key().name);
    let name = metadata.name.as_deref().unwrap_or_default();
    // Must come first, or the apply would delete the variables that the owner has edited.
    if let Some(patch) = deployment::handover(metadata, chat_ui) {
        let patched = api.patch(name, &PatchParams::default(), &Patch::Merge(patch)).await;
        patched.with_context(|| format!("cannot give up variables of Deployment {name}"))?;
    }
    let (parameters, patch) =
        (PatchParams::apply(&deployment::field_manager(chat_ui)), Patch::Apply(manifest));
    let applied = match api.patch(name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if may_force(&status) => {
            api.patch(name, &parameters.force(), &patch).await
        }
        applied => applied,
    };
    match applied {
        Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 409 | 422) => {
            let reason = if status.code == 409 { "FieldConflict" } else { "WriteRefused" };
            let message = format!(
                "cannot {verb} Deployment {name}; have its owner give up or fix what this names: {}",
                status.message
            );
            Err(Blocked { reason, message }.into())
        }
        applied => applied
            .map(|Tolerant(now)| now.metadata.generation != metadata.generation)
            .with_context(|| format!("cannot {verb} Deployment {name}")),
    }
}

fn may_force(status: &Status) -> bool {
    let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
    status.code == 409
        && !causes.is_empty()
        && causes.iter().all(|cause| deployment::may_force(&cause.field))
}
