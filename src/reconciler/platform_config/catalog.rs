//! Runs each bundled server for as long as accepted MCPServers refer to it.
//!
//! The references are counted in every reconcile and never stored, so a crash cannot leave the count
//! wrong.

use std::{
    collections::{BTreeMap, BTreeSet},
    future::ready,
    sync::Arc,
    time::Duration,
};

use anyhow::Context as _;
use futures::TryStreamExt;
use k8s_openapi::api::core::v1::Secret;
use kube::ResourceExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    apply::{Objects, apply, identity, list},
    state::StateStore,
};
use crate::{
    api::{CatalogStatus, McpServer},
    catalog::{self, Entry, NAMESPACE, Release},
    reconciler::{context::Context, effective_config::EffectiveConfig},
    render::contains,
    runtime::{
        random_hex,
        stored::{self, Stored},
        tolerant::Tolerant,
    },
    text::digest::hex_digest,
};

/// The digest of the applied manifest. It shows when a field has been removed from the manifest.
const REVISION: &str = "core.navique.com/revision";

/// When each entry lost its last reference. A restart starts the wait again, which is safe.
pub type UnusedSince = Mutex<BTreeMap<&'static str, Instant>>;

pub struct Catalog<'a> {
    pub context: &'a Context,
    pub state: &'a StateStore,
    pub unused_since: &'a UnusedSince,
}

impl Catalog<'_> {
    /// Returns the entry's status, even after a failure, and when to reconcile it again.
    pub async fn reconcile(
        &self,
        entry: &'static Entry,
    ) -> (CatalogStatus, anyhow::Result<Option<Duration>>) {
        let config = self.context.effective_config();
        let servers = self.context.servers.list(|server| refers_to(entry, server, &config));
        let references = servers.len().try_into().unwrap_or(i64::MAX);
        let mut status = CatalogStatus { key: entry.key.into(), references, ready: false };
        let work = async {
            let stored = list(self.context, entry).await?;
            status.ready = is_available(&stored);
            let namespaces = self.clients(&servers, &stored);
            if namespaces.is_empty() {
                return self.remove_after_linger(entry, &stored).await;
            }
            self.unused_since.lock().remove(entry.key);
            let manifests = self.manifests(entry, namespaces).await?;
            apply(self.context, &manifests, &stored).await?;
            status.ready &= manifests.iter().all(|it| stored.contains_key(&identity(it)));
            if status.ready {
                self.state.set_available(self.context, entry.key, true).await?;
            }
            Ok(None)
        };
        let outcome = work.await.with_context(|| format!("cannot deploy or remove {}", entry.key));
        (status, outcome)
    }

    /// The namespaces that may connect: the servers' own, and those of the ChatUIs that they are
    /// attached to.
    fn clients(&self, servers: &[Arc<Stored<McpServer>>], stored: &Objects) -> BTreeSet<String> {
        // A namespace that we could not list may have servers, so it keeps the access that it has.
        let admitted =
            stored.values().flat_map(|object| catalog::admitted_namespaces(&object.data));
        let mut clients: BTreeSet<_> = admitted.filter(|it| !self.context.has_synced(it)).collect();
        for server in servers {
            let namespace = server.namespace().unwrap_or_default();
            let chat_uis = server.spec.iter().flat_map(|spec| &spec.chat_ui_refs);
            let attached =
                chat_uis.filter(|it| self.context.grant(&it.key(), &namespace).is_some());
            clients.extend(attached.map(|chat_ui| chat_ui.namespace.clone()));
            clients.insert(namespace);
        }
        clients
    }

    /// Returns how much of the linger time is left.
    async fn remove_after_linger(
        &self,
        entry: &'static Entry,
        stored: &Objects,
    ) -> anyhow::Result<Option<Duration>> {
        if stored.is_empty() {
            self.unused_since.lock().remove(entry.key);
            self.state.set_available(self.context, entry.key, false).await?;
            return Ok(None);
        }
        let since = *self.unused_since.lock().entry(entry.key).or_insert_with(Instant::now);
        let left = self.context.options.catalog_linger.saturating_sub(since.elapsed());
        if left > Duration::ZERO {
            // Close the NetworkPolicy, but do not recreate what an interrupted removal has deleted.
            let mut manifests = self.manifests(entry, BTreeSet::new()).await?;
            manifests.retain(|manifest| stored.contains_key(&identity(manifest)));
            apply(self.context, &manifests, stored).await?;
            return Ok(Some(left));
        }
        // If it is referred to, our watch is behind, and requeues us when it has caught up.
        if !self.is_referred_to_now(entry).await? {
            self.state.set_available(self.context, entry.key, false).await?;
            apply(self.context, &[], stored).await?;
            tracing::info!(key = entry.key, "removed an unused bundled server");
        }
        Ok(None)
    }

    /// Asks the API server, because a deletion must not rely on a cache.
    async fn is_referred_to_now(&self, entry: &Entry) -> anyhow::Result<bool> {
        let config = self.context.effective_config();
        // A namespace that we cannot list, and that had no access, does not keep the server running.
        let scopes = &self.context.options.scopes;
        for scope in scopes {
            if scope.as_ref().is_some_and(|namespace| !self.context.has_synced(namespace)) {
                continue;
            }
            let servers = stored::list(self.context.api(scope.as_deref()));
            let found = servers.try_any(|server| ready(refers_to(entry, &server, &config))).await;
            if found.context("cannot list MCPServers")? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn manifests(
        &self,
        entry: &Entry,
        namespaces: BTreeSet<String>,
    ) -> anyhow::Result<Vec<Value>> {
        // Read by name, so that the generated value is kept even if the Secret loses its label.
        let secrets = self.context.api::<Tolerant<Secret>>(Some(NAMESPACE));
        let stored = secrets.get_opt(&catalog::secret_name(entry)).await?;
        let secret = stored.and_then(|stored| stored.0.data?.remove(catalog::SECRET_KEY));
        let secret = secret.and_then(|bytes| String::from_utf8(bytes.0).ok());
        // A PlatformConfig that is deleted and recreated must not resize the pods twice.
        let config = self.context.effective_config();
        let release = Release {
            footprint: config.retained.as_ref().unwrap_or(&config.current).settings.footprint,
            sources: self.context.options.catalog.clone(),
            namespaces,
            secret: secret.filter(|secret| !secret.is_empty()).map_or_else(random_hex, Ok)?,
        };
        let mut manifests = catalog::objects(entry, &release);
        for manifest in &mut manifests {
            let digest = hex_digest([&*manifest.to_string()]);
            manifest["metadata"]["annotations"][REVISION] = json!(digest);
        }
        Ok(manifests)
    }
}

fn refers_to(entry: &Entry, server: &Stored<McpServer>, config: &EffectiveConfig) -> bool {
    server.spec.as_ref().is_ok_and(|spec| spec.catalog.as_deref() == Some(entry.key))
        && config.platform().resolve(server).is_ok()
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
