//! Reads a LibreChat Deployment's pods, adds our fields to it, and lets go of it again.

use std::{pin::pin, sync::Arc};

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::{
    NamespaceResourceScope, api::apps::v1::Deployment,
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kube::{
    Resource, ResourceExt,
    api::{ListParams, Patch, PatchParams},
    core::{Selector, Status},
};
use serde_json::Value;

use super::owned::{Blocked, Owner};
use crate::{
    api::{CA_BUNDLE_KEY, ChatUiSpec, parse_selector},
    chat::{self, Objects},
    reconciler::{kube::informer::Cached, reconcile_context::ReconcileContext},
    render::{
        BasePart, Config,
        deployment::{self, CONSENT, PodConfig, Target, ca_setting, files, kept_base_name},
    },
    rollout::Workload,
    runtime::{stored, tolerant::Tolerant},
};

/// The Deployment that the spec names. Call [`chat::target`] first, which reads it.
pub fn named(ctx: &ReconcileContext, spec: &ChatUiSpec) -> Option<Arc<Deployment>> {
    ctx.deployment(&ctx.key().sibling(&spec.deployment_ref()?.name)).found()
}

/// Its container, even without consent. Use it only to clean up after ourselves.
pub fn former_target(ctx: &ReconcileContext, spec: &ChatUiSpec) -> Option<Target> {
    Target::new(named(ctx, spec)?, spec.deployment_ref()?.container.as_deref()).ok()
}

/// The cluster's pods are never cached. These are listed when they are needed.
pub async fn workload(ctx: &ReconcileContext<'_>, target: &Target) -> anyhow::Result<Workload> {
    let selector = target.deployment.spec.as_ref().and_then(|spec| parse_selector(&spec.selector));
    let Some(selector) = &selector else { return Ok(Workload::default()) };
    let (sets, pods) = tokio::try_join!(list(ctx, selector), list(ctx, selector))?;
    Ok(Workload { sets, pods })
}

async fn list<K>(ctx: &ReconcileContext<'_>, selector: &Selector) -> anyhow::Result<Vec<K>>
where
    K: Cached + Resource<Scope = NamespaceResourceScope>,
{
    let listed =
        stored::list_with(ctx.api::<Tolerant<K>>(), ListParams::default().labels_from(selector));
    listed
        .map_ok(|it| it.0)
        .try_collect()
        .await
        .with_context(|| format!("cannot list {}", K::plural(&())))
}

/// Keeps the last good base in a ConfigMap of the Deployment's, which outlives the ChatUI. It is
/// written ahead of time, since a prune may delete everything else before we let go.
pub async fn keep_base(
    ctx: &ReconcileContext<'_>,
    target: &Target,
    base: &BasePart,
) -> anyhow::Result<()> {
    let (owner, name) = (Owner::new(ctx, &*target.deployment), kept_base_name(target.name()));
    let stored = ctx.own_config_map(&name).await?;
    if !base.base.is_users || target.has_own_config() {
        return owner.delete(stored).await;
    }
    let base = BasePart { allowlist: Default::default(), ..base.clone() };
    let config = Config { base, has_members: true, servers: Default::default() };
    let data = files(&config.file(), config.base.base.ca_bundle.as_deref());
    owner.write(&name, stored.as_ref(), |config_map| config_map.data = Some(data)).await.map(drop)
}

/// Finds them by our field manager, because the spec no longer names the previous Deployment.
pub async fn release_all_except(
    ctx: &ReconcileContext<'_>,
    kept: Option<&str>,
) -> anyhow::Result<()> {
    let mut listed = pin!(stored::list(ctx.api::<Tolerant<Deployment>>()));
    while let Some(Tolerant(found)) = listed.try_next().await.context("cannot list Deployments")? {
        if found.metadata.name.as_deref() != kept {
            release(ctx, found.into()).await?;
        }
    }
    Ok(())
}

/// Returns the container to its own config, or else to the base that was kept for it. With no
/// config at all, LibreChat would open its registration to everybody.
pub async fn release(ctx: &ReconcileContext<'_>, found: Arc<Deployment>) -> anyhow::Result<()> {
    let (key, metadata) = (ctx.key(), &found.metadata);
    if !deployment::is_held_by(metadata, &key.name) {
        return Ok(());
    }
    let successor = found.annotations().get(CONSENT).filter(|name| **name != key.name);
    let is_taken = successor.is_some_and(|name| deployment::is_held_by(metadata, name));
    let kept = ctx.own_config_map(&kept_base_name(&found.name_any())).await?;
    let kept = kept.filter(|kept| !is_taken && Owner::new(ctx, &*found).owns(kept));
    let target = ctx.read(|reader| chat::container(key, found.clone(), None, reader)).await?;
    let fields = kept.zip(target.ok().filter(|it| !it.has_own_config())).map(|(kept, target)| {
        let has_ca_bundle = kept.data.as_ref().is_some_and(|data| data.contains_key(CA_BUNDLE_KEY));
        let settings = has_ca_bundle.then(ca_setting).into_iter().collect();
        target.fields(&PodConfig { object_name: kept.name_any(), settings, ..PodConfig::default() })
    });
    if !fields.as_ref().is_some_and(|fields| fields.are_applied) {
        let keeps_base = fields.is_some();
        let manifest =
            fields.map_or_else(|| deployment::empty_manifest(metadata), |it| it.manifest);
        apply(ctx, metadata, &manifest, "unwire").await?;
        tracing::info!(chat_ui = %key, deployment = metadata.name, keeps_base, "unwired a Deployment");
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
    if let Some(patch) = deployment::handover(metadata, chat_ui) {
        let patched = api.patch(name, &PatchParams::default(), &Patch::Merge(patch)).await;
        patched
            .with_context(|| format!("cannot change the field managers of Deployment {name}"))?;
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
