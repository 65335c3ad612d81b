//! Writes a status if it differs, and records an Event for each condition that has changed.

use anyhow::Context as _;
use jiff::Timestamp;
use k8s_openapi::{
    api::events::v1::Event,
    apimachinery::pkg::apis::meta::v1::{Condition, MicroTime, ObjectMeta, Time},
};
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{Patch, PatchParams, PostParams},
    core::object::{HasSpec, HasStatus},
};
use serde::Serialize;
use serde_json::json;

use super::{
    informer::{Cached, Informer},
    ownership::MANAGER,
};
use crate::{
    api::{ChatUiStatus, DesiredCondition, EventKind, McpServerStatus, PlatformConfigStatus},
    runtime::stored::Stored,
};

/// The API server's limit on an Event's text.
const NOTE_BYTES: usize = 1024;
const MESSAGE_BYTES: usize = 4096;

impl DesiredCondition {
    pub fn to_condition(
        &self,
        type_: &str,
        old: Option<&Condition>,
        generation: Option<i64>,
    ) -> Condition {
        let status = match (self.is_known, self.is_met) {
            (false, _) => "Unknown",
            (true, true) => "True",
            (true, false) => "False",
        };
        let since = old.filter(|old| old.status == status).map(|old| &old.last_transition_time);
        Condition {
            type_: type_.into(),
            status: status.into(),
            reason: self.reason.clone(),
            message: truncate(&self.message, MESSAGE_BYTES).into(),
            last_transition_time: since.cloned().unwrap_or(Time(Timestamp::now())),
            observed_generation: generation,
        }
    }
}

impl From<&Condition> for DesiredCondition {
    fn from(stored: &Condition) -> Self {
        let (is_met, is_known) = (stored.status == "True", stored.status != "Unknown");
        Self { is_met, is_known, ..Self::met(&stored.reason, &stored.message).without_event() }
    }
}

pub trait Status: Clone + PartialEq + Serialize {
    fn conditions(&mut self) -> &mut Vec<Condition>;

    /// Clears the fields that another field manager writes.
    fn clear_foreign_fields(&mut self) {}
}

impl Status for McpServerStatus {
    fn clear_foreign_fields(&mut self) {
        self.probe = None;
    }

    fn conditions(&mut self) -> &mut Vec<Condition> {
        &mut self.conditions
    }
}

impl Status for ChatUiStatus {
    fn conditions(&mut self) -> &mut Vec<Condition> {
        &mut self.conditions
    }
}

impl Status for PlatformConfigStatus {
    fn conditions(&mut self) -> &mut Vec<Condition> {
        &mut self.conditions
    }
}

/// `new` is the desired status without its conditions.
pub async fn write<K>(
    api: Api<Stored<K>>,
    informer: &Informer<Stored<K>>,
    object: &Stored<K>,
    mut new: K::Status,
    conditions: &[(&str, DesiredCondition)],
) -> anyhow::Result<()>
where
    K: HasSpec + HasStatus<Status: Status>,
    Stored<K>: Cached,
{
    // Conditions of other types belong to another controller, and are left out of the comparison.
    let mut old = object.status.clone();
    old.clear_foreign_fields();
    let stored = std::mem::take(old.conditions());
    let mut transitions = Vec::new();
    for (type_, desired) in conditions {
        let before = stored.iter().find(|condition| condition.type_ == *type_);
        old.conditions().extend(before.cloned());
        if !desired.applies {
            continue;
        }
        let after = desired.to_condition(type_, before, object.metadata.generation);
        if before.is_none_or(|old| (&old.status, &old.reason) != (&after.status, &after.reason)) {
            transitions.push(desired);
        }
        new.conditions().push(after);
    }
    if old == new {
        informer.requeue_if_stale(object);
        return Ok(());
    }

    if !apply(&api, informer, object, MANAGER, &new).await? {
        return Ok(());
    }
    let client = api.into_client();
    for desired in transitions {
        if let Some(kind) = desired.event {
            record_event(&client, object, kind, &desired.reason, &desired.message).await;
        }
    }
    Ok(())
}

/// Turns one condition false because reconciles keep failing, and leaves the rest of the status. The
/// next reconcile that succeeds takes the condition back.
pub async fn write_failure<K>(
    api: Api<Stored<K>>,
    informer: &Informer<Stored<K>>,
    object: &Stored<K>,
    type_: &str,
    error: &str,
) -> anyhow::Result<()>
where
    K: HasSpec + HasStatus<Status: Status>,
    Stored<K>: Cached,
{
    const REASON: &str = "ReconcileFailed";
    let message = format!("the rest of this status may be out of date; retrying after: {error}");
    let mut status = object.status.clone();
    let old = status.conditions().iter().find(|condition| condition.type_ == type_);
    let new = DesiredCondition::unmet(REASON, &message).to_condition(
        type_,
        old,
        object.metadata.generation,
    );
    if old == Some(&new) {
        return Ok(());
    }
    let manager = format!("{MANAGER}-failure");
    let is_written = apply(&api, informer, object, &manager, json!({"conditions": [new]})).await?;
    if is_written && old.is_none_or(|old| old.reason != REASON) {
        record_event(&api.into_client(), object, EventKind::Warning, REASON, &message).await;
    }
    Ok(())
}

/// Writes the fields that `manager` owns, without requeueing the object. Returns false if the object
/// is gone.
pub async fn apply<K: Cached>(
    api: &Api<K>,
    informer: &Informer<K>,
    object: &K,
    manager: &str,
    status: impl Serialize,
) -> anyhow::Result<bool> {
    let name = object.name_any();
    let patch = Patch::Apply(json!({
        "apiVersion": K::api_version(&()),
        "kind": K::kind(&()),
        // Fails if our copy is stale, so that no transition gets two Events.
        "metadata": {"name": name, "resourceVersion": object.resource_version()},
        "status": status,
    }));
    informer.expect_status_write(object);
    let written = api.patch_status(&name, &PatchParams::apply(manager).force(), &patch).await;
    if !written.as_ref().is_ok_and(|now| now.resource_version() != object.resource_version()) {
        informer.requeue_if_stale(object);
    }
    match written {
        Err(kube::Error::Api(status)) if status.is_not_found() => Ok(false),
        written => written.map(|_| true).context("cannot write the status"),
    }
}

pub async fn record_event(
    client: &Client,
    object: &impl Resource<DynamicType = ()>,
    kind: EventKind,
    reason: &str,
    message: &str,
) {
    let (reference, now) = (object.object_ref(&()), Timestamp::now());
    // kube's recorder does not shorten the name, so an object with a long one would get no Event.
    let prefix = truncate(reference.name.as_deref().unwrap_or_default(), 200);
    let name = format!("{}.{:x}", prefix.trim_end_matches(['.', '-']), now.as_nanosecond());
    let event = Event {
        metadata: ObjectMeta { name: Some(name), ..ObjectMeta::default() },
        type_: Some(if kind == EventKind::Warning { "Warning" } else { "Normal" }.into()),
        reason: Some(reason.into()),
        note: Some(truncate(message, NOTE_BYTES).into()),
        action: Some("Reconcile".into()),
        event_time: Some(MicroTime(now)),
        regarding: Some(reference.clone()),
        reporting_controller: Some(MANAGER.into()),
        reporting_instance: Some(MANAGER.into()),
        ..Event::default()
    };
    let api = Api::namespaced(client.clone(), reference.namespace.as_deref().unwrap_or("default"));
    if let Err(error) = api.create(&PostParams::default(), &event).await
        && !is_namespace_terminating(&error)
    {
        let (namespace, name) = (reference.namespace, reference.name);
        tracing::warn!(namespace, name, %error, "cannot record an Event");
    }
}

fn is_namespace_terminating(error: &kube::Error) -> bool {
    let kube::Error::Api(status) = error else { return false };
    status.details.iter().flat_map(|it| &it.causes).any(|it| it.reason == "NamespaceTerminating")
}

fn truncate(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
