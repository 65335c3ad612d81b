//! How one reconcile reads other objects, in any namespace.
//!
//! Each read is recorded as a dependency, so the object is requeued when what it read changes.

use std::{sync::Arc, time::Duration};

use anyhow::Context as _;
use k8s_openapi::{
    ByteString, NamespaceResourceScope,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret},
    },
};
use kube::{Api, Resource, ResourceExt, runtime::controller::Action};
use parking_lot::Mutex;

use super::{
    context::Context,
    effective_config::EffectiveConfig,
    kube::{
        dependencies::{Dependency, Dependent},
        informer::Cached,
        object_cache::{Cacheable, ObjectCache},
    },
};
use crate::{
    api::{McpServer, NamespacedName},
    catalog,
    policy::{self, Reason, Resolved, Secrets, Unwired, attachment::KnownNamespace},
    render::Wired,
    runtime::{stored::Stored, tolerant::Tolerant},
};

pub struct ReconcileContext<'a> {
    pub context: &'a Context,
    /// Fixed for this reconcile. A change to it requeues everything.
    pub config: Arc<EffectiveConfig>,
    dependent: Dependent,
    requeue_after: Mutex<Option<Duration>>,
}

impl<'a> ReconcileContext<'a> {
    pub fn new(context: &'a Context, dependent: Dependent) -> Self {
        context.dependencies.lock().forget(&dependent);
        Self {
            context,
            config: context.effective_config(),
            dependent,
            requeue_after: Mutex::default(),
        }
    }

    /// The object that is being reconciled.
    pub fn key(&self) -> &NamespacedName {
        let (Dependent::Server(key) | Dependent::ChatUi(key)) = &self.dependent;
        key
    }

    /// For that object's namespace.
    pub fn api<K>(&self) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        self.context.api(Some(&self.key().namespace))
    }

    /// Asks for another reconcile even if nothing changes. The shortest delay wins.
    pub fn requeue_after(&self, delay: Duration) {
        let mut shortest = self.requeue_after.lock();
        *shortest = Some(shortest.map_or(delay, |other| other.min(delay)));
    }

    pub fn into_action(self) -> Action {
        self.requeue_after.into_inner().map_or(Action::await_change(), Action::requeue)
    }

    pub fn depend_on(&self, dependency: Dependency) {
        self.context.dependencies.lock().record(&self.dependent, dependency);
    }

    pub fn server(&self, key: &NamespacedName) -> Option<Arc<Stored<McpServer>>> {
        self.depend_on(Dependency::Server(key.clone()));
        self.context.servers.get(key)
    }

    pub fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        self.depend_on(Dependency::Namespace(name.into()));
        self.context.namespace(name)
    }

    /// Its data only, from the cache.
    pub async fn secret_data(&self, key: &NamespacedName) -> anyhow::Result<Option<Arc<Secret>>> {
        self.get_cached(&self.context.secrets, Dependency::Secret, key).await
    }

    /// The host that a Service of type ExternalName stands for.
    pub async fn external_name(&self, key: &NamespacedName) -> anyhow::Result<Option<String>> {
        let service = self.get_cached(&self.context.services, Dependency::Service, key).await?;
        Ok(service.and_then(|service| service.spec.as_ref()?.external_name.clone()))
    }

    /// The whole object, from the API server.
    pub async fn secret(&self, key: &NamespacedName) -> anyhow::Result<Option<Secret>> {
        self.get(Dependency::Secret, key).await
    }

    pub async fn config_map(&self, key: &NamespacedName) -> anyhow::Result<Option<ConfigMap>> {
        self.get(Dependency::ConfigMap, key).await
    }

    pub async fn deployment(&self, key: &NamespacedName) -> anyhow::Result<Option<Deployment>> {
        self.get(Dependency::Deployment, key).await
    }

    async fn get_cached<K: Cacheable>(
        &self,
        cache: &ObjectCache<K>,
        dependency: fn(NamespacedName) -> Dependency,
        key: &NamespacedName,
    ) -> anyhow::Result<Option<Arc<K>>> {
        if !key.could_exist() {
            return Ok(None);
        }
        self.depend_on(dependency(key.clone()));
        let found = cache.get(&self.context.client, key).await;
        found.with_context(|| format!("cannot read {} {key}", K::kind(&())))
    }

    async fn get<K: Cached + Resource<Scope = NamespaceResourceScope>>(
        &self,
        dependency: fn(NamespacedName) -> Dependency,
        key: &NamespacedName,
    ) -> anyhow::Result<Option<K>> {
        if !key.could_exist() {
            return Ok(None);
        }
        self.depend_on(dependency(key.clone()));
        let found = self.context.api(Some(&key.namespace)).get_opt(&key.name).await;
        let found = found.with_context(|| format!("cannot read {} {key}", K::kind(&())))?;
        Ok(found.map(|Tolerant(object)| object))
    }

    /// Adds what an accepted server needs before it can be wired: its Secrets and its catalog entry.
    pub async fn load_credentials(
        &self,
        stored: &Stored<McpServer>,
        server: Resolved,
    ) -> anyhow::Result<Result<Wired, Unwired>> {
        let loaded = self.load_credentials_for_probe(stored, server).await?;
        Ok(loaded.and_then(|wired| unless_tools_changed(stored, wired)))
    }

    /// The same, but also for a server that is unwired for its tools, which must still be probed.
    pub async fn load_credentials_for_probe(
        &self,
        stored: &Stored<McpServer>,
        server: Resolved,
    ) -> anyhow::Result<Result<Wired, Unwired>> {
        if let Some(entry) = server.catalog {
            self.depend_on(Dependency::CatalogEntry(entry.key));
            if !self.context.available_catalog.read().contains(entry.key) {
                let message = format!(
                    "the bundled server is starting; see `kubectl get pods -n {}`",
                    catalog::NAMESPACE
                );
                return Ok(Err(Unwired::new(Reason::CatalogDeploying, message)));
            }
        }
        let namespace = stored.namespace().unwrap_or_default();
        let secrets = self.secrets_of(stored).await?;
        let wire = |facts| Wired::new(server.clone(), &secrets, facts);
        Ok(wire(self.config.facts(&namespace)).or_else(|unwired| {
            self.config.retained_facts(stored).and_then(|facts| wire(facts).ok()).ok_or(unwired)
        }))
    }

    /// Those of a server's Secrets that exist, with only the keys that it uses.
    pub async fn secrets_of(&self, stored: &Stored<McpServer>) -> anyhow::Result<Secrets> {
        let (server, mut secrets) = (NamespacedName::of(stored), Secrets::new());
        for used in stored.spec.as_ref().map(policy::secret_uses).unwrap_or_default() {
            let Some(secret) = self.secret_data(&server.sibling(used.name)).await? else {
                continue;
            };
            let keys = secrets.entry(used.name.into()).or_default().data.get_or_insert_default();
            let Some(data) = &secret.data else { continue };
            let copy = |(key, value): (&String, &ByteString)| (key.clone(), value.clone());
            match used.key {
                Some(key) => keys.extend(data.get_key_value(key).map(copy)),
                // One more than is allowed is enough to have it refused.
                None => keys.extend(data.iter().take(policy::MAX_SECRET_KEYS + 1).map(copy)),
            }
        }
        Ok(secrets)
    }
}

/// Applies `spec.tools.onChange: Unwire`.
pub fn unless_tools_changed<T>(stored: &Stored<McpServer>, value: T) -> Result<T, Unwired> {
    let spec = stored.spec.as_ref().ok();
    let refusal = spec.and_then(|spec| policy::tools::refusal(spec, stored.status.probe.as_ref()));
    refusal.map_or(Ok(value), Err)
}
