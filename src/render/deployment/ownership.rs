//! Reads a Deployment's `managedFields` to tell our fields from its owner's.

use std::collections::BTreeSet;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ManagedFieldsEntry, ObjectMeta};
use serde_json::{Value, json};

use crate::text::digest::hex_digest;

const CONTAINERS: &str = "/f:spec/f:template/f:spec/f:containers";

const MANAGER_PREFIX: &str = "mcp-gate/";

/// One for each ChatUI, so that one can leave a Deployment while another is wired into it.
pub fn field_manager(chat_ui: &str) -> String {
    const MAX_LENGTH: usize = 128;
    let manager = format!("{MANAGER_PREFIX}{chat_ui}");
    match manager.len() <= MAX_LENGTH {
        true => manager,
        false => format!("{MANAGER_PREFIX}{}", hex_digest([chat_ui])),
    }
}

fn is_a_chat_uis(entry: &ManagedFieldsEntry) -> bool {
    entry.manager.as_ref().is_some_and(|manager| manager.starts_with(MANAGER_PREFIX))
}

pub fn is_held_by(deployment: &ObjectMeta, chat_ui: &str) -> bool {
    let manager = Some(field_manager(chat_ui));
    deployment.managed_fields.iter().flatten().any(|entry| entry.manager == manager)
}

/// A merge patch to send before an apply, if one is needed.
///
/// It takes over the fields of an earlier ChatUI, so that the apply replaces them in one step. And
/// it gives up the variables which we added and the owner has since edited: the edit took only the
/// value from us, so an apply that left the variable out would delete it whole.
pub fn handover(deployment: &ObjectMeta, chat_ui: &str) -> Option<Value> {
    let (manager, mut entries) = (Some(field_manager(chat_ui)), deployment.managed_fields.clone()?);
    if !is_held_by(deployment, chat_ui) {
        entries.iter_mut().find(|entry| is_a_chat_uis(entry))?.manager.clone_from(&manager);
    }
    let ours = entries.iter_mut().find(|entry| entry.manager == manager)?;
    let containers = ours.fields_v1.as_mut()?.0.pointer_mut(CONTAINERS)?.as_object_mut()?;
    for env in containers.values_mut().filter_map(|it| it.get_mut("f:env")?.as_object_mut()) {
        env.retain(|_, claim| includes_value(claim));
    }
    let metadata =
        json!({"resourceVersion": deployment.resource_version, "managedFields": entries});
    (Some(entries) != deployment.managed_fields).then(|| json!({"metadata": metadata}))
}

/// The variables of one container whose values we hold, and those that others have a part in.
#[derive(Default)]
pub struct EnvOwnership {
    ours: BTreeSet<String>,
    theirs: BTreeSet<String>,
}

impl EnvOwnership {
    pub fn new(deployment: &ObjectMeta, container: &str) -> Self {
        let mut ownership = Self::default();
        for entry in deployment.managed_fields.iter().flatten() {
            let containers = entry.fields_v1.as_ref().and_then(|it| it.0.pointer(CONTAINERS));
            let env = containers.and_then(|all| all[item_key(container)]["f:env"].as_object());
            for (variable, claim) in env.into_iter().flatten() {
                if !is_a_chat_uis(entry) {
                    ownership.theirs.insert(variable.clone());
                } else if includes_value(claim) {
                    ownership.ours.insert(variable.clone());
                }
            }
        }
        ownership
    }

    pub fn is_owners(&self, variable: &str) -> bool {
        let key = item_key(variable);
        !self.ours.contains(&key) || self.theirs.contains(&key)
    }

    pub fn ours_are<'a>(&self, variables: impl Iterator<Item = &'a str>) -> bool {
        variables.map(item_key).collect::<BTreeSet<_>>() == self.ours
    }
}

fn includes_value(claim: &Value) -> bool {
    ["f:value", "f:valueFrom"].iter().any(|field| claim.get(field).is_some())
}

/// How `managedFields` names an item of a list that is keyed by name.
fn item_key(name: &str) -> String {
    format!("k:{}", json!({"name": name}))
}
