//! Reads, creates and deletes the immutable objects of each revision.

use std::{collections::BTreeSet, pin::pin};

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::api::{apps::v1::ReplicaSet, core::v1::Secret};
use kube::{ResourceExt, api::ListParams};

use super::owned::Owner;
use crate::{
    reconciler::{
        kube::ownership::{MANAGED_BY, MANAGER},
        reconcile_context::ReconcileContext,
    },
    render::deployment::mounted_config_map,
    rollout::{Revision, RevisionObjects, id_in_name, object_name, parts_name},
    runtime::{
        stored,
        tolerant::{MetadataOnly, Tolerant},
    },
};

/// Only those that are the ChatUI's. Somebody else's object of such a name fails the create.
pub async fn read(owner: &Owner<'_>, id: &str) -> anyhow::Result<RevisionObjects> {
    let (ctx, chat_ui) = (owner.ctx, &owner.ctx.key().name);
    let (name, parts) = (object_name(chat_ui, id), parts_name(chat_ui, id));
    let (files, variables, parts) =
        tokio::try_join!(ctx.own_config_map(&name), ctx.own_secret(&name), ctx.own_secret(&parts))?;
    Ok(RevisionObjects {
        files: files.filter(|it| owner.owns(it)),
        variables: variables.filter(|it| owner.owns(it)),
        parts: parts.filter(|it| owner.owns(it)),
    })
}

/// Creates the objects that are missing. After a restore, it adopts the others.
pub async fn store(
    owner: &Owner<'_>,
    id: &str,
    revision: &Revision,
    stored: &RevisionObjects,
) -> anyhow::Result<()> {
    let chat_ui = &owner.ctx.key().name;
    let name = object_name(chat_ui, id);
    // First, because the garbage collection finds a revision by this one.
    owner.create_or_adopt(&name, stored.variables.as_ref(), || Ok(revision.variables())).await?;
    owner
        .create_or_adopt(&parts_name(chat_ui, id), stored.parts.as_ref(), || Ok(revision.parts()?))
        .await?;
    owner.create_or_adopt(&name, stored.files.as_ref(), || Ok(revision.files())).await
}

/// Deletes the revisions that no pod can need, other than those in `kept`. Returns how many of
/// those are left for later.
pub async fn collect_garbage(owner: &Owner<'_>, kept: &BTreeSet<String>) -> anyhow::Result<usize> {
    let (ctx, chat_ui) = (owner.ctx, &owner.ctx.key().name);
    let ours = ListParams::default().labels(&format!("{MANAGED_BY}={MANAGER}"));
    let names =
        stored::list_with(ctx.api::<MetadataOnly<Secret>>(), ours).map_ok(|it| it.name_any());
    let names: Vec<_> = names.try_collect().await.context("cannot list revisions")?;
    let old = names.iter().filter_map(|name| Some((name, id_in_name(chat_ui, name)?.to_owned())));
    let old = Vec::from_iter(old.filter(|(_, id)| !kept.contains(id)));
    if old.is_empty() {
        return Ok(0);
    }
    let mounted = mounted_config_maps(ctx).await?;
    let (left, unused): (Vec<_>, Vec<_>) =
        old.into_iter().partition(|(name, _)| mounted.contains(*name));
    for (_, id) in unused {
        let RevisionObjects { files, variables, parts } = read(owner, &id).await?;
        owner.delete(files).await?;
        owner.delete(parts).await?;
        owner.delete(variables).await?;
    }
    Ok(left.len())
}

/// What our volume names in each ReplicaSet of the namespace that has a pod or wants one.
async fn mounted_config_maps(ctx: &ReconcileContext<'_>) -> anyhow::Result<BTreeSet<String>> {
    let (mut listed, mut mounted) =
        (pin!(stored::list(ctx.api::<Tolerant<ReplicaSet>>())), BTreeSet::new());
    while let Some(Tolerant(set)) = listed.try_next().await.context("cannot list ReplicaSets")? {
        let spec = set.spec.unwrap_or_default();
        if spec.replicas != Some(0) || set.status.is_some_and(|status| status.replicas > 0) {
            let pod = spec.template.and_then(|template| template.spec);
            mounted.extend(pod.as_ref().and_then(mounted_config_map).map(str::to_owned));
        }
    }
    Ok(mounted)
}
