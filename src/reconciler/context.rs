//! What the passes of one term share, and how a pass reads its inputs.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
    sync::Arc,
};

use anyhow::Context as _;
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret},
    },
};
use kube::{Api, Client, Resource};
use parking_lot::{Mutex, RwLock};
use serde::de::DeserializeOwned;
use tokio_util::task::TaskTracker;

use super::{
    Options,
    cache::{Cache, Key},
    cluster::Cluster,
    metrics::Metrics,
    queue::Queue,
    readers::{Input, Reader, Readers},
    reports::Reports,
    rollout::Bursts,
    standing::Standing,
};
use crate::{
    api::{ChatUi, McpServer},
    policy::{self, Reason, Resolved, Secrets, Unwired},
    render::Wired,
    runtime::stored::Stored,
};

pub struct Context {
    pub client: Client,
    pub options: Arc<Options>,
    pub metrics: Arc<Metrics>,

    pub servers: Cache<Arc<Stored<McpServer>>>,
    pub chat_uis: Cache<Arc<Stored<ChatUi>>>,
    /// Of these kinds we keep only a mark that changes with the object, and fetch on demand.
    pub secrets: Cache<String>,
    pub config_maps: Cache<String>,
    pub deployments: Cache<String>,

    /// For each scope, its watches that have not yet listed everything.
    pub syncing: BTreeMap<Option<String>, TaskTracker>,

    pub server_queue: Queue<Key>,
    pub chat_ui_queue: Queue<Key>,
    readers: Mutex<Readers>,

    pub cluster: Cluster,
    pub standing: RwLock<Arc<Standing>>,
    /// The catalog keys whose release has been available.
    pub available: RwLock<BTreeSet<String>>,
    pub bursts: Bursts,
    pub reports: Reports,
}

impl Context {
    pub fn new(client: Client, options: Arc<Options>, metrics: Arc<Metrics>) -> Self {
        Self {
            syncing: options
                .scopes
                .iter()
                .map(|scope| (scope.clone(), TaskTracker::new()))
                .collect(),
            client,
            options,
            metrics,
            servers: Cache::default(),
            chat_uis: Cache::default(),
            secrets: Cache::default(),
            config_maps: Cache::default(),
            deployments: Cache::default(),
            server_queue: Queue::new("mcpserver"),
            chat_ui_queue: Queue::new("chatui"),
            readers: Mutex::default(),
            cluster: Cluster::new(),
            standing: RwLock::default(),
            available: RwLock::default(),
            bursts: Bursts::default(),
            reports: Reports::new(),
        }
    }

    /// For one namespace, or for all.
    pub fn api<K>(&self, scope: Option<&str>) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        match scope {
            Some(namespace) => Api::namespaced(self.client.clone(), namespace),
            None => Api::all(self.client.clone()),
        }
    }

    /// Judged by a cache that is half filled, servers and Secrets would seem to be missing.
    pub fn has_synced(&self, namespace: &str) -> bool {
        self.syncing.get(&Some(namespace.into())).is_none_or(TaskTracker::is_empty)
    }

    pub fn standing(&self) -> Arc<Standing> {
        self.standing.read().clone()
    }

    pub fn wake_readers_of(&self, input: &Input) {
        for reader in self.readers.lock().of(input) {
            match reader {
                Reader::Server(key) => self.server_queue.add(key.clone()),
                Reader::ChatUi(key) => self.chat_ui_queue.add(key.clone()),
            }
        }
    }

    pub fn wake_all(&self) {
        for key in self.servers.select(None, |key, _| Some(key.clone())) {
            self.server_queue.add(key);
        }
        for key in self.chat_uis.select(None, |key, _| Some(key.clone())) {
            self.chat_ui_queue.add(key);
        }
        self.reports.wake_all(self);
    }

    pub fn begin(&self, reader: Reader) -> Pass<'_> {
        self.readers.lock().forget(&reader);
        Pass { context: self, standing: self.standing(), reader }
    }
}

/// One pass over one object. What it reads through these methods wakes it again when that changes.
pub struct Pass<'a> {
    pub context: &'a Context,
    pub standing: Arc<Standing>,
    reader: Reader,
}

impl Pass<'_> {
    pub fn key(&self) -> &Key {
        let (Reader::Server(key) | Reader::ChatUi(key)) = &self.reader;
        key
    }

    /// For the object's own namespace.
    pub fn api<K>(&self) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        self.context.api(Some(&self.key().namespace))
    }

    fn depend_on(&self, input: fn(Key) -> Input, name: &str) -> Key {
        let key = Key::new(&self.key().namespace, name);
        self.context.readers.lock().record(&self.reader, input(key.clone()));
        key
    }

    pub fn server(&self, name: &str) -> Option<Arc<Stored<McpServer>>> {
        self.context.servers.get(&self.depend_on(Input::Server, name))
    }

    pub async fn secret(&self, name: &str) -> anyhow::Result<Option<Secret>> {
        self.fetch(&self.context.secrets, self.depend_on(Input::Secret, name)).await
    }

    pub async fn config_map(&self, name: &str) -> anyhow::Result<Option<ConfigMap>> {
        self.fetch(&self.context.config_maps, self.depend_on(Input::ConfigMap, name)).await
    }

    pub async fn deployment(&self, name: &str) -> anyhow::Result<Option<Deployment>> {
        self.fetch(&self.context.deployments, self.depend_on(Input::Deployment, name)).await
    }

    /// Asks only for a name that the watch has seen, so a user's text never shapes a request.
    async fn fetch<K>(&self, cache: &Cache<String>, key: Key) -> anyhow::Result<Option<K>>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
        K: Clone + Debug + DeserializeOwned,
    {
        if cache.get(&key).is_none() {
            return Ok(None);
        }
        let object = self.api().get_opt(&key.name).await;
        object.with_context(|| format!("cannot read {} {key}", K::kind(&())))
    }

    /// Gathers what an accepted server needs before it can be wired.
    pub async fn prepare(
        &self,
        stored: &Stored<McpServer>,
        server: Resolved,
    ) -> anyhow::Result<Result<Wired, Unwired>> {
        if let Some(entry) = server.catalog {
            self.context.readers.lock().record(&self.reader, Input::Release(entry.key));
            if !self.context.available.read().contains(entry.key) {
                let message = format!(
                    "the bundled server is starting; `kubectl get pods -n {}` shows how far it is",
                    crate::catalog::NAMESPACE
                );
                return Ok(Err(Unwired::new(Reason::CatalogDeploying, message)));
            }
        }
        let mut secrets = Secrets::new();
        for named in stored.spec.iter().flat_map(policy::secret_uses) {
            if !secrets.contains_key(named.name)
                && let Some(secret) = self.secret(named.name).await?
            {
                secrets.insert(named.name.into(), secret);
            }
        }
        let wire = |facts| Wired::new(server.clone(), &secrets, facts);
        let namespace = &self.key().namespace;
        Ok(wire(self.standing.facts(namespace)).or_else(|unwired| {
            self.standing.retained_facts(stored).and_then(|facts| wire(facts).ok()).ok_or(unwired)
        }))
    }
}
