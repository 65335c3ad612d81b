//! How one reconcile reads other objects, in any namespace.
//!
//! Each read is recorded as a dependency, so the object is requeued when what it read changes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use anyhow::Context as _;
use jiff::Timestamp;
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret, Service},
    },
};
use kube::{Api, Resource, runtime::controller::Action};
use parking_lot::Mutex;

use super::{
    context::Context,
    effective_config::EffectiveConfig,
    kube::{
        dependencies::{Dependency, Dependent},
        informer::Cached,
        object_cache::{Cacheable, Entry, Keys, ObjectCache, union},
    },
};
use crate::{
    api::NamespacedName,
    chat::{KnownNamespace, Lookup, Objects, Reader, Reference, Server},
    policy::Finding,
    runtime::tolerant::Tolerant,
};

pub struct ReconcileContext<'a> {
    pub context: &'a Context,
    /// Fixed for this reconcile. A change to it requeues everything.
    pub config: Arc<EffectiveConfig>,
    dependent: Arc<Dependent>,
    requeue_after: Mutex<Option<Duration>>,
    secrets: Pinned<'a, Secret>,
    config_maps: Pinned<'a, ConfigMap>,
    services: Pinned<'a, Service>,
    large_servers: Pinned<'a, Server>,
    fetched_servers: Mutex<HashSet<NamespacedName>>,
    /// Never cached between reconciles, since we write it.
    deployments: Mutex<HashMap<NamespacedName, Option<Arc<Deployment>>>>,
}

/// What this reconcile has taken from a cache, which may evict it or replace it at any time.
struct Pinned<'a, K> {
    cache: &'a ObjectCache<K>,
    entries: Mutex<HashMap<NamespacedName, Entry<K>>>,
}

impl<'a, K: Cacheable> Pinned<'a, K> {
    fn new(cache: &'a ObjectCache<K>) -> Self {
        Self { cache, entries: Mutex::default() }
    }

    fn get(&self, key: &NamespacedName, used: Option<&str>) -> Lookup<Arc<K>> {
        let mut entries = self.entries.lock();
        if !entries.contains_key(key) {
            entries.extend(self.cache.cached(key).map(|entry| (key.clone(), entry)));
        }
        entries
            .get(key)
            .filter(|it| it.has(used))
            .map_or(Lookup::NotRead, |it| it.object.clone().into())
    }

    async fn fetch(
        &self,
        context: &Context,
        key: NamespacedName,
        keys: Keys,
    ) -> anyhow::Result<()> {
        let keys =
            self.entries.lock().get(&key).map_or(keys.clone(), |pinned| union(keys, &pinned.keys));
        let entry = self.cache.get(&context.client, &key, keys).await;
        let entry = entry.with_context(|| format!("cannot read {} {key}", K::kind(&())))?;
        self.entries.lock().insert(key, entry);
        Ok(())
    }
}

impl<'a> ReconcileContext<'a> {
    pub fn new(context: &'a Context, dependent: Dependent) -> Self {
        context.dependencies.lock().forget(&dependent);
        Self {
            context,
            config: context.effective_config(),
            dependent: dependent.into(),
            requeue_after: Mutex::default(),
            secrets: Pinned::new(&context.secrets),
            config_maps: Pinned::new(&context.config_maps),
            services: Pinned::new(&context.services),
            large_servers: Pinned::new(&context.large_servers),
            fetched_servers: Mutex::default(),
            deployments: Mutex::default(),
        }
    }

    /// The object that is being reconciled.
    pub fn key(&self) -> &NamespacedName {
        self.dependent.key()
    }

    pub fn record_findings(&self, findings: Vec<Finding>) {
        self.context.record_findings(&self.dependent, findings);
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

    pub fn requeue_at(&self, time: Timestamp) {
        self.requeue_after(time.duration_since(Timestamp::now()).try_into().unwrap_or_default());
    }

    pub fn into_action(self) -> Action {
        self.requeue_after.into_inner().map_or(Action::await_change(), Action::requeue)
    }

    pub fn depend_on(&self, dependency: Dependency) {
        self.context.dependencies.lock().record(&self.dependent, dependency);
    }

    /// Calls a pure function, fetches what it could not read, and calls it again.
    pub async fn read<T>(&self, compute: impl Fn(&Reader) -> T) -> anyhow::Result<T> {
        loop {
            let mut unread = {
                let reader = Reader::new(self);
                let (result, mut unread) = (compute(&reader), reader.into_unread());
                // A server would be requeued by every change to a Deployment's status.
                if let Dependent::Server(_) = *self.dependent {
                    unread.retain(|reference| !matches!(reference, Reference::Deployment(_)));
                }
                if unread.is_empty() {
                    return Ok(result);
                }
                unread
            };
            let mut secrets = BTreeMap::<_, Keys>::new();
            while let Some(reference) = unread.pop_first() {
                match reference {
                    Reference::Server(key) => self.fetch_large_server(key).await?,
                    Reference::ConfigMap(key) => {
                        self.config_maps.fetch(self.context, key, None).await?
                    }
                    Reference::Service(key) => self.services.fetch(self.context, key, None).await?,
                    Reference::Deployment(key) => {
                        let found = self.get(Dependency::Deployment, &key).await?;
                        self.deployments.lock().insert(key, found.map(Arc::new));
                    }
                    Reference::Secret(key, used) => {
                        let keys = secrets.entry(key).or_insert(Some([].into()));
                        *keys = union(used.map(|used| [used].into()), keys);
                    }
                }
            }
            for (key, keys) in secrets {
                self.secrets.fetch(self.context, key, keys).await?;
            }
        }
    }

    async fn fetch_large_server(&self, key: NamespacedName) -> anyhow::Result<()> {
        self.context.large_servers.invalidate(&key);
        self.large_servers.fetch(self.context, key.clone(), None).await?;
        self.fetched_servers.lock().insert(key);
        Ok(())
    }

    /// One of the ChatUI's own objects, whole and from the API server.
    pub async fn own_secret(&self, name: &str) -> anyhow::Result<Option<Secret>> {
        self.get(Dependency::Secret, &self.key().sibling(name)).await
    }

    pub async fn own_config_map(&self, name: &str) -> anyhow::Result<Option<ConfigMap>> {
        self.get(Dependency::ConfigMap, &self.key().sibling(name)).await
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
}

impl Objects for ReconcileContext<'_> {
    fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        self.depend_on(Dependency::Namespace(name.into()));
        self.context.namespace(name)
    }

    fn server(&self, key: &NamespacedName) -> Lookup<Arc<Server>> {
        self.depend_on(Dependency::Server(key.clone()));
        self.context.servers.get(key).into()
    }

    fn attaching(&self, chat_ui: &NamespacedName) -> Vec<Arc<Server>> {
        self.depend_on(Dependency::ServersAttachedTo(chat_ui.clone()));
        self.context.servers.list(|server| server.attaches_to(chat_ui))
    }

    fn whole_server(&self, server: &Server) -> Lookup<Arc<Server>> {
        let key = server.key();
        // What we have just fetched may be ahead of the watch, which will requeue us.
        let is_fresh = self.fetched_servers.lock().contains(&key);
        match self.large_servers.get(&key, None) {
            Lookup::Found(whole) if is_fresh || whole.spec_version() == server.spec_version() => {
                Lookup::Found(
                    Server { spec: whole.spec.clone(), is_abridged: false, ..server.clone() }
                        .into(),
                )
            }
            _ if is_fresh => Lookup::Absent,
            _ => Lookup::NotRead,
        }
    }

    fn secret(&self, key: &NamespacedName, used: Option<&str>) -> Lookup<Arc<Secret>> {
        self.depend_on(Dependency::Secret(key.clone()));
        self.secrets.get(key, used)
    }

    fn config_map(&self, key: &NamespacedName) -> Lookup<Arc<ConfigMap>> {
        self.depend_on(Dependency::ConfigMap(key.clone()));
        self.config_maps.get(key, None)
    }

    fn service(&self, key: &NamespacedName) -> Lookup<Arc<Service>> {
        self.depend_on(Dependency::Service(key.clone()));
        self.services.get(key, None)
    }

    fn deployment(&self, key: &NamespacedName) -> Lookup<Arc<Deployment>> {
        self.deployments.lock().get(key).map_or(Lookup::NotRead, |found| found.clone().into())
    }

    fn has_listed(&self, namespace: &str) -> bool {
        let has_synced = self.context.has_synced(namespace);
        if !has_synced {
            self.requeue_after(Duration::from_secs(10));
        }
        has_synced
    }

    fn is_catalog_available(&self, key: &'static str) -> bool {
        self.depend_on(Dependency::CatalogEntry(key));
        self.context.available_catalog.read().contains(key)
    }
}
