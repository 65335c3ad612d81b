//! Reads, creates and deletes the immutable ConfigMap and Secret of each revision.

use std::{
    collections::{BTreeMap, BTreeSet},
    pin::pin,
};

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::api::{
    apps::v1::ReplicaSet,
    core::v1::{ConfigMap, Secret},
};

use super::{
    draft::Wanted,
    owned::{Ownable, Owner},
    state,
};
use crate::{
    reconciler::{kube::controller::MAX_BACKOFF, reconcile_context::ReconcileContext},
    render::deployment::{config_map_name, mounted_config_map},
    rollout::{ChatUiState, Revision, object_name},
    runtime::{
        stored,
        tolerant::{self, Tolerant},
    },
};

/// The revisions that one reconcile has looked at. Each is read once.
pub struct Revisions<'a> {
    owner: &'a Owner<'a>,
    objects: BTreeMap<String, (Option<ConfigMap>, Option<Secret>)>,
    whole: BTreeMap<String, Revision>,
}

impl<'a> Revisions<'a> {
    pub fn new(owner: &'a Owner<'a>) -> Self {
        Self { owner, objects: BTreeMap::new(), whole: BTreeMap::new() }
    }

    /// A revision that [`Self::load`] has found, or that [`Self::store`] was given.
    pub fn get(&self, id: Option<&str>) -> Option<&Revision> {
        self.whole.get(id?)
    }

    /// Returns whether the revision exists whole. After a restore, this also adopts its objects.
    pub async fn load(&mut self, id: &str) -> anyhow::Result<bool> {
        if !self.objects.contains_key(id) {
            let (owner, name) = (self.owner, self.name(id));
            let mut objects = read(owner.ctx, &name).await?;
            if let (Some(config_map), Some(secret)) = &objects
                && owner.owns(config_map)
                && owner.owns(secret)
            {
                self.whole.extend(Revision::read(config_map, secret).map(|it| (id.into(), it)));
                let config_map = owner.write(&name, Some(config_map), |_| {}).await?;
                objects = (Some(config_map), Some(owner.write(&name, Some(secret), |_| {}).await?));
            }
            self.objects.insert(id.into(), objects);
        }
        Ok(self.whole.contains_key(id))
    }

    /// Creates those of the revision's objects that do not exist.
    pub async fn store(
        &mut self,
        mut revision: Revision,
        wanted: &Wanted<'_>,
        state: &mut ChatUiState,
    ) -> anyhow::Result<()> {
        let (owner, id) = (self.owner, revision.id().to_owned());
        // Saved first, so that no object is left behind that the state does not list.
        if state.rollout.stored.insert(id.clone()) {
            state::save(owner, state).await?;
        }
        self.load(&id).await?;
        if let Some(stored) = self.whole.get_mut(&id) {
            stored.record.settings = revision.record.settings;
            return Ok(());
        }
        wanted.add_inputs(owner.ctx, &mut revision).await?;
        let (name, (config_map, secret)) = (self.name(&id), revision.to_objects());
        let (old_config_map, old_secret) = &self.objects[&id];
        create_unless_present(owner, &name, old_secret.as_ref(), secret).await?;
        create_unless_present(owner, &name, old_config_map.as_ref(), config_map).await?;
        self.whole.insert(id, revision);
        Ok(())
    }

    fn name(&self, id: &str) -> String {
        object_name(&self.owner.ctx.key().name, id)
    }
}

async fn read(
    ctx: &ReconcileContext<'_>,
    name: &str,
) -> anyhow::Result<(Option<ConfigMap>, Option<Secret>)> {
    let key = ctx.key().sibling(name);
    tokio::try_join!(ctx.config_map(&key), ctx.secret(&key))
}

async fn create_unless_present<K: Ownable>(
    owner: &Owner<'_>,
    name: &str,
    old: Option<&K>,
    new: K,
) -> anyhow::Result<()> {
    let fill = |object: &mut K| {
        if old.is_none() {
            *object = new;
        }
    };
    owner.write(name, old, fill).await.map(drop)
}

/// Deletes the revisions that no pod can need, other than the good one, and notes when the last pod
/// that release 0.1.0 wired is gone. `in_template` is the ConfigMap that the Deployment names.
pub async fn collect_garbage(
    owner: &Owner<'_>,
    state: &mut ChatUiState,
    in_template: Option<&str>,
) -> anyhow::Result<()> {
    let (ctx, chat_ui) = (owner.ctx, &owner.ctx.key().name);
    let (mutable, rollout) = (config_map_name(chat_ui), &state.rollout);
    let kept = [rollout.current(), rollout.good.as_deref()];
    let old = rollout.stored.iter().filter(|id| !kept.contains(&Some(id)));
    let old: Vec<_> = old.map(|id| (id.clone(), object_name(chat_ui, id))).collect();
    if in_template == Some(&mutable) {
        state.has_unrevisioned_pods = true;
    }
    let is_leaving_mutable = state.has_unrevisioned_pods && in_template != Some(&mutable);
    if old.is_empty() && !is_leaving_mutable {
        return Ok(());
    }

    // We do not watch ReplicaSets, and their Deployment may no longer be ours to watch.
    ctx.requeue_after(MAX_BACKOFF);
    let mut mounted = mounted_config_maps(ctx).await?;
    mounted.extend(in_template.map(str::to_owned));
    state.has_unrevisioned_pods &= mounted.contains(&mutable);
    let mut outcome = Ok(());
    for (id, name) in old.iter().filter(|(_, name)| !mounted.contains(name)) {
        match delete_revision(owner, name).await {
            Ok(()) => drop(state.rollout.stored.remove(id)),
            failed => outcome = failed,
        }
    }
    outcome
}

async fn delete_revision(owner: &Owner<'_>, name: &str) -> anyhow::Result<()> {
    let (config_map, secret) = read(owner.ctx, name).await?;
    delete(owner, name, secret).await?;
    delete(owner, name, config_map).await
}

/// What our volume names in each ReplicaSet of the namespace that has a pod or wants one.
async fn mounted_config_maps(ctx: &ReconcileContext<'_>) -> anyhow::Result<BTreeSet<String>> {
    let (mut listed, mut mounted) =
        (pin!(stored::list(ctx.api::<Tolerant<ReplicaSet>>())), BTreeSet::new());
    while let Some(Tolerant(set)) = listed.try_next().await.context("cannot list ReplicaSets")? {
        let spec = set.spec.unwrap_or_default();
        if spec.replicas != Some(0) || set.status.is_some_and(|status| status.replicas > 0) {
            mounted.extend(spec.template.as_ref().and_then(mounted_config_map).map(str::to_owned));
        }
    }
    Ok(mounted)
}

async fn delete<K: Ownable>(
    owner: &Owner<'_>,
    name: &str,
    object: Option<K>,
) -> anyhow::Result<()> {
    if object.is_some_and(|object| owner.owns(&object)) {
        let deleted = tolerant::delete(&owner.ctx.api::<K>(), name).await;
        deleted.with_context(|| format!("cannot delete {} {name}", K::kind(&())))?;
    }
    Ok(())
}
