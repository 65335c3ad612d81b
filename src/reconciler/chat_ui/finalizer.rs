//! The finalizer that keeps a ChatUI until its Deployment no longer mounts what is deleted with it.

use anyhow::Context as _;
use kube::{
    ResourceExt,
    api::{Patch, PatchParams},
};
use serde_json::json;

use super::deployment;
use crate::{
    api::ChatUi,
    reconciler::{kube::ownership::MANAGER, reconcile_context::ReconcileContext},
    runtime::stored::Stored,
};

const FINALIZER: &str = "core.navique.com/release-deployment";

/// Unwires every Deployment except the target, and keeps the finalizer while there is a target.
pub async fn sync_finalizer(
    ctx: &ReconcileContext<'_>,
    stored: &mut Stored<ChatUi>,
    target: Option<&str>,
) -> anyhow::Result<()> {
    let has_finalizer = stored.finalizers().iter().any(|finalizer| finalizer == FINALIZER);
    let may_have_moved = stored.status.observed_generation != stored.metadata.generation;
    if has_finalizer && (may_have_moved || target.is_none()) {
        deployment::unwire_all_except(ctx, target).await?;
    }
    if has_finalizer == target.is_some() {
        return Ok(());
    }
    let others = stored.finalizers().iter().map(String::as_str).filter(|name| *name != FINALIZER);
    let finalizers: Vec<_> = others.chain(target.map(|_| FINALIZER)).collect();
    let metadata = json!({"finalizers": finalizers, "resourceVersion": stored.resource_version()});
    let parameters = PatchParams { field_manager: Some(MANAGER.into()), ..PatchParams::default() };
    let patch = Patch::Merge(json!({"metadata": metadata}));
    *stored = match ctx.api().patch(&ctx.key().name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => return Ok(()),
        patched => patched.context("cannot change the finalizers")?,
    };
    Ok(())
}
