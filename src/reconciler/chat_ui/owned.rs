//! Writes the ConfigMaps and Secrets that a ChatUI owns, and never anybody else's.

use anyhow::Context as _;
use k8s_openapi::{NamespaceResourceScope, apimachinery::pkg::apis::meta::v1::OwnerReference};
use kube::{Resource, ResourceExt, api::PostParams};
use serde::Serialize;

use crate::{
    api::DesiredCondition,
    reconciler::{
        kube::{
            controller::MAX_BACKOFF,
            informer::Cached,
            ownership::{MANAGED_BY, MANAGER},
        },
        reconcile_context::ReconcileContext,
    },
    runtime::tolerant::{self, Tolerant},
};

/// A failure that only a person can fix. It goes into a condition, and is no error of ours.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Blocked {
    pub reason: &'static str,
    pub message: String,
}

/// Turns a [`Blocked`] error into its condition, and passes on any other.
pub fn blocked_condition(
    ctx: &ReconcileContext,
    result: anyhow::Result<()>,
) -> anyhow::Result<Option<DesiredCondition>> {
    let Err(error) = result else { return Ok(None) };
    let Blocked { reason, message } = error.downcast()?;
    // No watch tells us when a quota or an admission policy has changed.
    ctx.requeue_after(MAX_BACKOFF);
    Ok(Some(DesiredCondition::unmet(reason, message)))
}

pub trait Ownable:
    Cached + Resource<Scope = NamespaceResourceScope> + Default + PartialEq + Serialize
{
}

impl<K> Ownable for K where
    K: Cached + Resource<Scope = NamespaceResourceScope> + Default + PartialEq + Serialize
{
}

pub struct Owner<'a> {
    pub ctx: &'a ReconcileContext<'a>,
    reference: OwnerReference,
}

impl<'a> Owner<'a> {
    pub fn new(ctx: &'a ReconcileContext<'a>, object: &impl Resource<DynamicType = ()>) -> Self {
        Self { ctx, reference: object.controller_owner_ref(&()).unwrap_or_default() }
    }

    /// The owner is matched by name, since a recreated ChatUI has a new uid. A restore drops owner
    /// references altogether, so an object with none is ours if it has our label.
    pub fn owns(&self, object: &impl Resource) -> bool {
        let owners = object.owner_references();
        owners.iter().any(|owner| self.is(owner))
            || (owners.is_empty()
                && object.labels().get(MANAGED_BY).is_some_and(|it| it == MANAGER))
    }

    pub fn ensure_owns<K: Ownable>(&self, object: Option<&K>) -> Result<(), Blocked> {
        let Some(foreign) = object.filter(|object| !self.owns(*object)) else { return Ok(()) };
        let message = format!(
            "{} {} exists and is not this ChatUI's; delete it, or rename the ChatUI",
            K::kind(&()),
            foreign.name_any()
        );
        Err(Blocked { reason: "NameConflict", message })
    }

    /// Creates the object or updates `old`, as `edit` says, and returns it as stored. Other people's
    /// labels and annotations stay.
    ///
    /// It does not use apply, because a create or an update fails if somebody else's object has
    /// taken the name since we read it.
    pub async fn write<K: Ownable>(
        &self,
        name: &str,
        old: Option<&K>,
        edit: impl FnOnce(&mut K),
    ) -> anyhow::Result<K> {
        self.ensure_owns(old)?;
        let mut new = old.cloned().unwrap_or_default();
        edit(&mut new);
        new.meta_mut().name = Some(name.into());
        new.labels_mut().insert(MANAGED_BY.into(), MANAGER.into());
        let owners = new.owner_references_mut();
        match owners.iter_mut().find(|owner| self.is(owner)) {
            Some(owner) => owner.clone_from(&self.reference),
            None => owners.push(self.reference.clone()),
        }

        let parameters = PostParams { field_manager: Some(MANAGER.into()), dry_run: false };
        let api = self.ctx.api::<Tolerant<K>>();
        let written = match old {
            Some(old) if *old == new => return Ok(new),
            Some(_) => api.replace(name, &parameters, &Tolerant(new)).await,
            None => api.create(&parameters, &Tolerant(new)).await,
        };
        let what = format!("cannot write {} {name}", K::kind(&()));
        match written {
            Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 422) => {
                let message = format!("{what}: {}", status.message);
                Err(Blocked { reason: "WriteRefused", message }.into())
            }
            written => written.map(|stored| stored.0).context(what),
        }
    }

    /// For an immutable object.
    pub async fn create_or_adopt<K: Ownable>(
        &self,
        name: &str,
        old: Option<&K>,
        new: impl FnOnce() -> anyhow::Result<K>,
    ) -> anyhow::Result<()> {
        let new = old.is_none().then(new).transpose()?;
        self.write(name, old, |object| new.into_iter().for_each(|new| *object = new))
            .await
            .map(drop)
    }

    pub async fn delete<K: Ownable>(&self, object: Option<K>) -> anyhow::Result<()> {
        let Some(name) = object.filter(|object| self.owns(object)).map(|it| it.name_any()) else {
            return Ok(());
        };
        let deleted = tolerant::delete(&self.ctx.api::<K>(), &name).await;
        deleted.with_context(|| format!("cannot delete {} {name}", K::kind(&())))
    }

    fn is(&self, owner: &OwnerReference) -> bool {
        (&owner.kind, &owner.name) == (&self.reference.kind, &self.reference.name)
    }
}
