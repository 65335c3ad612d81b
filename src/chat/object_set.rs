//! Objects that are held in memory, from files or from a cluster.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service},
};

use super::objects::{KnownNamespace, Lookup, Objects, Server};
use crate::{api::NamespacedName, policy};

/// The objects of one kind.
#[derive(Clone)]
pub struct Known<K> {
    /// `None` for one that is known not to exist.
    objects: BTreeMap<NamespacedName, Option<Arc<K>>>,
    /// Whether an object that is not here does not exist. Otherwise it has not been read.
    pub is_complete: bool,
}

impl<K> Default for Known<K> {
    fn default() -> Self {
        Self { objects: BTreeMap::new(), is_complete: false }
    }
}

impl<K> Known<K> {
    pub fn insert(&mut self, key: NamespacedName, object: Option<K>) {
        self.objects.insert(key, object.map(Arc::new));
    }

    pub fn get(&self, key: &NamespacedName) -> Lookup<Arc<K>> {
        match self.objects.get(key) {
            Some(object) => object.clone().into(),
            None if self.is_complete => Lookup::Absent,
            None => Lookup::NotRead,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&NamespacedName, &Arc<K>)> {
        self.objects.iter().filter_map(|(key, object)| Some((key, object.as_ref()?)))
    }

    /// From now on, an object that does not exist counts as not read.
    pub fn forget_absent(&mut self) {
        self.objects.retain(|_, object| object.is_some());
    }

    fn overlay(&mut self, other: &Self) {
        self.objects.extend(other.iter().map(|(key, object)| (key.clone(), Some(object.clone()))));
    }
}

#[derive(Clone, Default)]
pub struct ObjectSet {
    pub namespaces: BTreeMap<String, KnownNamespace>,
    /// Add to it with [`Self::add_server`].
    pub servers: Known<Server>,
    pub secrets: Known<Secret>,
    pub config_maps: Known<ConfigMap>,
    pub services: Known<Service>,
    pub deployments: Known<Deployment>,
    /// By ChatUI, the servers that name it or have named it.
    attaching: BTreeMap<NamespacedName, BTreeSet<NamespacedName>>,
}

impl ObjectSet {
    pub fn add_server(&mut self, server: Server) {
        for chat_ui in server.spec.iter().flat_map(|spec| &spec.chat_ui_refs) {
            self.attaching.entry(chat_ui.key()).or_default().insert(server.key());
        }
        self.servers.insert(server.key(), Some(server));
    }

    /// Applies the other's objects, as `kubectl apply` would.
    pub fn overlay(&mut self, other: &Self) {
        for (name, namespace) in &other.namespaces {
            let known = self.namespaces.entry(name.clone()).or_default();
            if let Some(labels) = &namespace.labels {
                known.labels.get_or_insert_default().extend(labels.clone());
            }
        }
        for (key, server) in other.servers.iter() {
            let mut server = Server::clone(server);
            if let Lookup::Found(stored) = self.servers.get(key) {
                let specs = stored.spec.as_ref().ok().zip(server.spec.as_ref().ok());
                let is_edited = !specs.is_some_and(|(old, new)| policy::is_unchanged(old, new));
                server.metadata.clone_from(&stored.metadata);
                server.metadata.generation =
                    stored.metadata.generation.map(|it| it + i64::from(is_edited));
                server.status.clone_from(&stored.status);
            }
            self.add_server(server);
        }
        self.secrets.overlay(&other.secrets);
        self.config_maps.overlay(&other.config_maps);
        self.services.overlay(&other.services);
        self.deployments.overlay(&other.deployments);
    }
}

impl Objects for ObjectSet {
    fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        self.namespaces.get(name).cloned()
    }

    fn server(&self, key: &NamespacedName) -> Lookup<Arc<Server>> {
        self.servers.get(key)
    }

    fn attaching(&self, chat_ui: &NamespacedName) -> Vec<Arc<Server>> {
        let keys = self.attaching.get(chat_ui).into_iter().flatten();
        let servers = keys.filter_map(|key| self.servers.get(key).found());
        servers.filter(|server| server.attaches_to(chat_ui)).collect()
    }

    fn secret(&self, key: &NamespacedName, _: Option<&str>) -> Lookup<Arc<Secret>> {
        self.secrets.get(key)
    }

    fn config_map(&self, key: &NamespacedName) -> Lookup<Arc<ConfigMap>> {
        self.config_maps.get(key)
    }

    fn service(&self, key: &NamespacedName) -> Lookup<Arc<Service>> {
        self.services.get(key)
    }

    fn deployment(&self, key: &NamespacedName) -> Lookup<Arc<Deployment>> {
        self.deployments.get(key)
    }
}
