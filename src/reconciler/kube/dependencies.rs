//! Which objects each reconcile has read, so that a change requeues only those that depend on it.
//!
//! A reconcile records a dependency before it reads it, whether or not it exists. So no change is
//! missed, and no separate list of references has to be kept in step with the code.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use crate::api::NamespacedName;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dependency {
    Server(NamespacedName),
    /// Which servers name this ChatUI in their `chatUIRefs`.
    ServersAttachedTo(NamespacedName),
    /// A ChatUI's spec, and whether it has been reconciled yet.
    ChatUi(NamespacedName),
    Namespace(String),
    Service(NamespacedName),
    Secret(NamespacedName),
    ConfigMap(NamespacedName),
    Deployment(NamespacedName),
    /// Whether the catalog entry with this key has been available.
    CatalogEntry(&'static str),
}

/// An object that is reconciled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dependent {
    Server(NamespacedName),
    ChatUi(NamespacedName),
}

impl Dependent {
    pub fn key(&self) -> &NamespacedName {
        let (Self::Server(key) | Self::ChatUi(key)) = self;
        key
    }
}

#[derive(Default)]
pub struct DependencyIndex {
    dependents: HashMap<Dependency, HashSet<Arc<Dependent>>>,
    dependencies: HashMap<Arc<Dependent>, Vec<Dependency>>,
}

impl DependencyIndex {
    pub fn record(&mut self, dependent: &Arc<Dependent>, dependency: Dependency) {
        if self.dependents.entry(dependency.clone()).or_default().insert(dependent.clone()) {
            self.dependencies.entry(dependent.clone()).or_default().push(dependency);
        }
    }

    pub fn forget(&mut self, dependent: &Dependent) {
        for dependency in self.dependencies.remove(dependent).unwrap_or_default() {
            let others = self.dependents.entry(dependency.clone()).or_default();
            others.remove(dependent);
            if others.is_empty() {
                self.dependents.remove(&dependency);
            }
        }
    }

    pub fn dependents_of(&self, dependency: &Dependency) -> impl Iterator<Item = &Dependent> {
        self.dependents.get(dependency).into_iter().flatten().map(Arc::as_ref)
    }
}
