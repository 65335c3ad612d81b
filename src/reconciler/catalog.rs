//! Keeps one release of each bundled server for as long as accepted MCPServers refer to it.
//!
//! The count is derived in every pass and stored nowhere, so a crash cannot leave it wrong.

use std::{
    collections::{BTreeMap, BTreeSet},
    future::ready,
    time::Duration,
};

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service},
    networking::v1::NetworkPolicy,
};
use kube::{
    Api, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, ListParams, Patch, PatchParams},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{MANAGER, cluster, context::Context, standing::Standing};
use crate::{
    api::{CatalogStatus, McpServer},
    catalog::{self, Entry, LABEL, NAMESPACE, Release},
    render::contains,
    render::digest::hex_digest,
    runtime::random_hex,
    runtime::stored::{self, Stored},
};

/// The digest of the manifest that was applied, which shows when a field has been dropped from it.
const REVISION: &str = "core.navique.com/revision";

/// The kinds of a release, in the order of removal: pods go before their fences.
pub fn kinds() -> [ApiResource; 5] {
    [
        ApiResource::erase::<Deployment>(&()),
        ApiResource::erase::<Service>(&()),
        ApiResource::erase::<ConfigMap>(&()),
        ApiResource::erase::<Secret>(&()),
        ApiResource::erase::<NetworkPolicy>(&()),
    ]
}

/// Since when each release has been unused. A restart begins the wait again, which is safe.
#[derive(Default)]
pub struct Lingering(Mutex<BTreeMap<&'static str, Instant>>);

/// A release's stored objects, by kind and name.
type Objects = BTreeMap<(String, String), DynamicObject>;

/// The status is given even if the work failed.
pub async fn reconcile(
    context: &Context,
    entry: &'static Entry,
) -> (CatalogStatus, anyhow::Result<()>) {
    let standing = context.standing();
    let referrers = context.servers.select(None, |key, server| {
        refers_to(entry, server, &standing).then(|| key.namespace.clone())
    });
    let references = referrers.len().try_into().unwrap_or(i64::MAX);
    let mut status = CatalogStatus { key: entry.key.into(), references, ready: false };
    let work = async {
        let stored = list(context, entry).await?;
        status.ready = is_available(&stored);
        if referrers.is_empty() {
            return retire(context, entry, &stored).await;
        }
        context.cluster.lingering.0.lock().remove(entry.key);
        let manifests = manifests(context, entry, referrers.into_iter().collect()).await?;
        deploy(context, &manifests, &stored).await?;
        let is_whole = manifests.iter().all(|manifest| stored.contains_key(&identity(manifest)));
        status.ready &= is_whole;
        if status.ready {
            cluster::set_available(context, entry.key, true).await?;
        }
        Ok(())
    };
    let outcome = work.await.with_context(|| format!("cannot deploy or remove {}", entry.key));
    (status, outcome)
}

fn refers_to(entry: &Entry, server: &Stored<McpServer>, standing: &Standing) -> bool {
    server.spec.as_ref().is_ok_and(|spec| spec.catalog.as_deref() == Some(entry.key))
        && standing.judge(server).accepted.is_ok()
}

async fn retire(context: &Context, entry: &'static Entry, stored: &Objects) -> anyhow::Result<()> {
    let lingering = &context.cluster.lingering.0;
    if stored.is_empty() {
        lingering.lock().remove(entry.key);
        return cluster::set_available(context, entry.key, false).await;
    }
    let unused_for = lingering.lock().entry(entry.key).or_insert_with(Instant::now).elapsed();
    let left = context.options.catalog_linger.saturating_sub(unused_for);
    if left > Duration::ZERO {
        context.cluster.wake_after(left);
        // Closes the NetworkPolicy, and brings back nothing that a broken-off removal has deleted.
        let mut manifests = manifests(context, entry, BTreeSet::new()).await?;
        manifests.retain(|manifest| stored.contains_key(&identity(manifest)));
        return deploy(context, &manifests, stored).await;
    }
    if is_referred_to_now(context, entry).await? {
        // The watch is behind, and wakes us when it has caught up.
        return Ok(());
    }
    cluster::set_available(context, entry.key, false).await?;
    deploy(context, &[], stored).await?;
    tracing::info!(key = entry.key, "removed an unused release");
    Ok(())
}

/// Asks the API server itself, since a removal must not rest on a cache.
async fn is_referred_to_now(context: &Context, entry: &Entry) -> anyhow::Result<bool> {
    let standing = context.standing();
    for scope in &context.options.scopes {
        let servers = stored::list(context.api(scope.as_deref()));
        let found = servers.try_any(|server| ready(refers_to(entry, &server, &standing))).await;
        if found.context("cannot list MCPServers")? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn api(context: &Context, kind: &ApiResource) -> Api<DynamicObject> {
    Api::namespaced_with(context.client.clone(), NAMESPACE, kind)
}

async fn list(context: &Context, entry: &Entry) -> anyhow::Result<Objects> {
    let selector = ListParams::default().labels(&format!("{LABEL}={}", entry.key));
    let mut objects = Objects::new();
    for kind in kinds() {
        for object in api(context, &kind).list(&selector).await? {
            objects.insert((kind.kind.clone(), object.name_any()), object);
        }
    }
    Ok(objects)
}

async fn manifests(
    context: &Context,
    entry: &Entry,
    namespaces: BTreeSet<String>,
) -> anyhow::Result<Vec<Value>> {
    // By name, so that the value outlives the loss of its label.
    let stored =
        context.api::<Secret>(Some(NAMESPACE)).get_opt(&catalog::secret_name(entry)).await?;
    let secret = stored.and_then(|stored| stored.data?.remove(catalog::SECRET_KEY));
    let secret = secret.and_then(|bytes| String::from_utf8(bytes.0).ok()).filter(|s| !s.is_empty());
    // A PlatformConfig that is deleted and recreated must not resize the release twice.
    let standing = context.standing();
    let release = Release {
        footprint: standing.retained.as_ref().unwrap_or(&standing.current).settings.footprint,
        sources: context.options.sources.clone(),
        namespaces,
        secret: secret.map_or_else(random_hex, Ok)?,
    };
    let mut manifests = catalog::objects(entry, &release);
    for manifest in &mut manifests {
        manifest["metadata"]["annotations"][REVISION] = json!(hex_digest([&*manifest.to_string()]));
    }
    Ok(manifests)
}

/// Applies the manifests that differ, and deletes the objects that have none.
async fn deploy(context: &Context, manifests: &[Value], stored: &Objects) -> anyhow::Result<()> {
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
            match api(context, kind).delete(name, &DeleteParams::background()).await {
                Err(kube::Error::Api(status)) if status.is_not_found() => {}
                deleted => drop(deleted?),
            }
        }
    }
    Ok(())
}

async fn repair(api: Api<DynamicObject>, name: &str, manifest: &Value) -> anyhow::Result<()> {
    let parameters = PatchParams::apply(MANAGER);
    let applied = api.patch(name, &parameters.clone().force(), &Patch::Apply(manifest)).await?;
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

fn identity(manifest: &Value) -> (String, String) {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    (text(&manifest["kind"]), text(&manifest["metadata"]["name"]))
}

fn has_drifted(object: &DynamicObject, manifest: &Value) -> bool {
    // A list's items do not say what they are.
    let mut stored = json!(object);
    for key in ["apiVersion", "kind"] {
        stored[key] = manifest[key].clone();
    }
    !contains(&stored, manifest) || has_additions(object)
}

fn is_available(stored: &Objects) -> bool {
    let deployments = stored.iter().filter(|((kind, _), _)| kind == "Deployment");
    let mut statuses = deployments.map(|(_, object)| &object.data["status"]).peekable();
    let is_up = |status: &Value| {
        let available = json!({"conditions": [{"type": "Available", "status": "True"}]});
        status["availableReplicas"].as_i64() > Some(0) || contains(status, &available)
    };
    statuses.peek().is_some() && statuses.all(is_up)
}
