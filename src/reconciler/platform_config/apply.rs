//! Makes the catalog's stored objects match their manifests.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Context as _;
use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service},
    networking::v1::NetworkPolicy,
};
use kube::{
    Api, ResourceExt,
    api::{ApiResource, DynamicObject, ListParams, Patch, PatchParams},
};
use serde_json::{Value, json};

use crate::{
    catalog::{Entry, LABEL, NAMESPACE},
    reconciler::{context::Context, kube::ownership::MANAGER},
    render::contains,
    runtime::tolerant::{self, Tolerant},
};

/// In deletion order: Deployments first, so no pod runs without its NetworkPolicy.
pub fn kinds() -> [ApiResource; 5] {
    [
        ApiResource::erase::<Deployment>(&()),
        ApiResource::erase::<Service>(&()),
        ApiResource::erase::<ConfigMap>(&()),
        ApiResource::erase::<Secret>(&()),
        ApiResource::erase::<NetworkPolicy>(&()),
    ]
}

/// The stored objects of a catalog entry, by kind and name.
pub type Objects = BTreeMap<(String, String), DynamicObject>;

fn api(context: &Context, kind: &ApiResource) -> Api<Tolerant<DynamicObject>> {
    Api::namespaced_with(context.client.clone(), NAMESPACE, kind)
}

pub async fn list(context: &Context, entry: &Entry) -> anyhow::Result<Objects> {
    let selector = ListParams::default().labels(&format!("{LABEL}={}", entry.key));
    let mut objects = Objects::new();
    for kind in kinds() {
        for Tolerant(object) in api(context, &kind).list(&selector).await? {
            objects.insert((kind.kind.clone(), object.name_any()), object);
        }
    }
    Ok(objects)
}

/// Applies the manifests that differ, and deletes the objects that have none.
pub async fn apply(context: &Context, manifests: &[Value], stored: &Objects) -> anyhow::Result<()> {
    let kinds = kinds();
    for manifest in manifests {
        let id = identity(manifest);
        if stored.get(&id).is_none_or(|object| has_drifted(object, manifest)) {
            let kind = kinds.iter().find(|kind| kind.kind == id.0).context("unknown kind")?;
            repair(api(context, kind), &id.1, manifest).await?;
        }
    }
    let wanted: BTreeSet<_> = manifests.iter().map(identity).collect();
    for kind in &kinds {
        for (_, name) in stored.keys().filter(|id| id.0 == kind.kind && !wanted.contains(*id)) {
            tolerant::delete(&api(context, kind), name).await?;
        }
    }
    Ok(())
}

async fn repair(
    api: Api<Tolerant<DynamicObject>>,
    name: &str,
    manifest: &Value,
) -> anyhow::Result<()> {
    let parameters = PatchParams::apply(MANAGER);
    let Tolerant(applied) =
        api.patch(name, &parameters.clone().force(), &Patch::Apply(manifest)).await?;
    // Applying restores our fields, but removes none that somebody else has added.
    if has_additions(&applied) {
        let mut spec = manifest["spec"].clone();
        if let Some(annotations) = applied.data.pointer("/spec/template/metadata/annotations") {
            spec["template"]["metadata"]["annotations"] = annotations.clone();
        }
        let replace = json!([{"op": "replace", "path": "/spec", "value": spec}]);
        api.patch(name, &parameters, &Patch::<()>::Json(serde_json::from_value(replace)?)).await?;
    }
    Ok(())
}

/// Whether another manager has fields in the spec. Pod annotations do not count, so that
/// `kubectl rollout restart` works.
fn has_additions(object: &DynamicObject) -> bool {
    let only_annotations = |spec: &Value| {
        let annotations = &spec["f:template"]["f:metadata"]["f:annotations"];
        *spec == json!({"f:template": {"f:metadata": {"f:annotations": annotations}}})
    };
    let others = object.managed_fields().iter().filter(|f| f.manager.as_deref() != Some(MANAGER));
    let mut specs = others.filter_map(|entry| entry.fields_v1.as_ref()?.0.get("f:spec"));
    specs.any(|spec| !only_annotations(spec))
}

pub fn identity(manifest: &Value) -> (String, String) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    (text(&manifest["kind"]), text(&manifest["metadata"]["name"]))
}

fn has_drifted(object: &DynamicObject, manifest: &Value) -> bool {
    // The items of a list have no apiVersion or kind.
    let mut stored = json!(object);
    for key in ["apiVersion", "kind"] {
        stored[key] = manifest[key].clone();
    }
    !contains(&stored, manifest) || has_additions(object)
}
