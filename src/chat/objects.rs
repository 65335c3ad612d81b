//! How a plan reads other objects.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Arc,
};

use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{ConfigMap, Secret, Service},
};
use kube::{Resource, ResourceExt};

use crate::{
    api::{McpServer, NamespacedName},
    policy::Stored,
    text::printable,
};

pub type Server = Stored<McpServer>;

#[derive(Clone, Debug, PartialEq)]
pub enum Lookup<T> {
    Found(T),
    Absent,
    NotRead,
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        if let Self::Found(object) = self { Some(object) } else { None }
    }
}

impl<T> From<Option<T>> for Lookup<T> {
    fn from(object: Option<T>) -> Self {
        object.map_or(Self::Absent, Self::Found)
    }
}

/// A namespace that is known to exist.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownNamespace {
    /// `None` if we may not read them.
    pub labels: Option<BTreeMap<String, String>>,
    pub is_terminating: bool,
}

impl KnownNamespace {
    pub fn of(namespace: &impl Resource) -> Self {
        let is_terminating = namespace.meta().deletion_timestamp.is_some();
        Self { labels: Some(namespace.labels().clone()), is_terminating }
    }
}

/// What a caller knows of the cluster. It answers at once.
pub trait Objects {
    fn namespace(&self, name: &str) -> Option<KnownNamespace>;
    /// Its spec may be abridged.
    fn server(&self, key: &NamespacedName) -> Lookup<Arc<Server>>;
    /// The servers whose `chatUIRefs` name this ChatUI. Their specs may be abridged.
    fn attaching(&self, chat_ui: &NamespacedName) -> Vec<Arc<Server>>;
    /// `used` is the one key that is needed, or `None` for all.
    fn secret(&self, key: &NamespacedName, used: Option<&str>) -> Lookup<Arc<Secret>>;
    fn config_map(&self, key: &NamespacedName) -> Lookup<Arc<ConfigMap>>;
    fn service(&self, key: &NamespacedName) -> Lookup<Arc<Service>>;
    fn deployment(&self, key: &NamespacedName) -> Lookup<Arc<Deployment>>;

    /// The whole of an abridged server.
    fn whole_server(&self, _: &Server) -> Lookup<Arc<Server>> {
        Lookup::NotRead
    }

    /// False while the namespace's servers are still being listed.
    fn has_listed(&self, _namespace: &str) -> bool {
        true
    }

    fn is_catalog_available(&self, _key: &'static str) -> bool {
        true
    }
}

/// An object that a plan needs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    Server(NamespacedName),
    /// With the one key that is needed, if any.
    Secret(NamespacedName, Option<String>),
    ConfigMap(NamespacedName),
    Service(NamespacedName),
    Deployment(NamespacedName),
}

impl Reference {
    pub fn key(&self) -> &NamespacedName {
        let (Self::Server(key)
        | Self::Secret(key, _)
        | Self::ConfigMap(key)
        | Self::Service(key)
        | Self::Deployment(key)) = self;
        key
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Server(_) => "MCPServer",
            Self::Secret(..) => "Secret",
            Self::ConfigMap(_) => "ConfigMap",
            Self::Service(_) => "Service",
            Self::Deployment(_) => "Deployment",
        };
        write!(f, "{kind}/{}", printable(&self.key().to_string()))
    }
}

/// Looks objects up, and notes those that have not been read.
pub struct Reader<'a> {
    pub objects: &'a dyn Objects,
    unread: RefCell<BTreeSet<Reference>>,
    misses: Cell<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(objects: &'a dyn Objects) -> Self {
        Self { objects, unread: RefCell::default(), misses: Cell::new(0) }
    }

    pub fn into_unread(self) -> BTreeSet<Reference> {
        self.unread.into_inner()
    }

    /// Also returns whether every object that `read` looked up had been read.
    pub(super) fn checked<T>(&self, read: impl FnOnce() -> T) -> (T, bool) {
        let before = self.misses.get();
        (read(), self.misses.get() == before)
    }

    fn note<T>(&self, found: Lookup<T>, reference: impl FnOnce() -> Reference) -> Lookup<T> {
        if let Lookup::NotRead = found {
            self.unread.borrow_mut().insert(reference());
            self.misses.set(self.misses.get() + 1);
        }
        found
    }

    /// A name that users wrote may be one that no object can have, or that changes a URL's path.
    fn get<T>(
        &self,
        key: &NamespacedName,
        get: impl FnOnce() -> Lookup<T>,
        reference: impl FnOnce(NamespacedName) -> Reference,
    ) -> Lookup<T> {
        self.note(if key.could_exist() { get() } else { Lookup::Absent }, || reference(key.clone()))
    }

    pub fn server(&self, key: &NamespacedName) -> Lookup<Arc<Server>> {
        self.get(key, || self.objects.server(key), Reference::Server)
    }

    pub fn whole_server(&self, server: &Arc<Server>) -> Lookup<Arc<Server>> {
        match server.is_abridged {
            true => {
                self.note(self.objects.whole_server(server), || Reference::Server(server.key()))
            }
            false => Lookup::Found(server.clone()),
        }
    }

    pub fn secret(&self, key: &NamespacedName, used: Option<&str>) -> Lookup<Arc<Secret>> {
        let reference = |key| Reference::Secret(key, used.map(str::to_owned));
        self.get(key, || self.objects.secret(key, used), reference)
    }

    pub fn config_map(&self, key: &NamespacedName) -> Lookup<Arc<ConfigMap>> {
        self.get(key, || self.objects.config_map(key), Reference::ConfigMap)
    }

    pub fn service(&self, key: &NamespacedName) -> Lookup<Arc<Service>> {
        self.get(key, || self.objects.service(key), Reference::Service)
    }

    pub fn deployment(&self, key: &NamespacedName) -> Lookup<Arc<Deployment>> {
        self.get(key, || self.objects.deployment(key), Reference::Deployment)
    }
}
