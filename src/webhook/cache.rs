//! A watched copy of all objects of one kind, in bounded memory.
//!
//! Over the limit, the namespace that uses the most loses its largest object, so one team cannot
//! push out another's. An evicted object is `NotRead`, never `Absent`, until it changes again.

use std::{collections::BTreeMap, mem, pin::pin, sync::Arc};

use futures::StreamExt;
use kube::{
    Api, Resource,
    runtime::watcher::{self, Event},
};
use parking_lot::RwLock;
use serde::Serialize;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::{
    api::NamespacedName,
    chat::Lookup,
    runtime::watch::{self, Watchable},
};

const MAX_BYTES: usize = 32 << 20;
/// About what a parsed JSON value takes beyond its text.
const BYTES_PER_VALUE: usize = 128;
/// A page is held whole, and one object can have 1.5 MB.
const PAGE_SIZE: u32 = 20;

pub struct Cache<K> {
    /// `None` until the first list is complete.
    objects: RwLock<Option<Objects<K>>>,
}

impl<K> Default for Cache<K> {
    fn default() -> Self {
        Self { objects: RwLock::default() }
    }
}

impl<K: Watchable> Cache<K> {
    /// Keeps the cache current until it is dropped, and drops `syncing` after the first list.
    pub async fn watch(&self, api: Api<K>, size_of: fn(&K) -> usize, syncing: TaskTrackerToken) {
        let (mut syncing, mut listed) = (Some(syncing), Objects::default());
        let mut events = pin!(watch::events(api, watcher::Config::default().page_size(PAGE_SIZE)));
        while let Some(event) = events.next().await {
            match event {
                Event::Init => listed = Objects::default(),
                Event::InitApply(object) => listed.insert(size_of(&object), object),
                Event::InitDone => {
                    *self.objects.write() = Some(mem::take(&mut listed));
                    drop(syncing.take());
                }
                Event::Apply(object) => {
                    let bytes = size_of(&object);
                    self.objects.write().get_or_insert_default().insert(bytes, object);
                }
                Event::Delete(object) => {
                    let key = NamespacedName::of(&object);
                    self.objects.write().get_or_insert_default().remove(&key);
                }
            }
        }
    }

    /// The namespace of a cluster-scoped object is empty.
    pub fn get(&self, namespace: &str, name: &str) -> Lookup<Arc<K>> {
        self.objects.read().as_ref().map_or(Lookup::NotRead, |it| it.get(namespace, name))
    }

    /// The cached objects of a namespace, sorted by name.
    pub fn list(&self, namespace: &str) -> Vec<Arc<K>> {
        let objects = self.objects.read();
        let scope = objects.as_ref().and_then(|objects| objects.scopes.get(namespace));
        scope.iter().flat_map(|it| it.entries.values()).map(|it| it.object.clone()).collect()
    }
}

/// Estimates how much memory these parts of an object take.
pub fn estimate_size(parts: impl Serialize) -> usize {
    let json = serde_json::to_vec(&parts).unwrap_or_default();
    json.len() + BYTES_PER_VALUE * json.iter().filter(|byte| b",[{".contains(byte)).count()
}

struct Objects<K> {
    bytes: usize,
    scopes: BTreeMap<String, Scope<K>>,
}

/// The objects of one namespace.
struct Scope<K> {
    bytes: usize,
    has_evicted: bool,
    entries: BTreeMap<String, Entry<K>>,
}

struct Entry<K> {
    bytes: usize,
    object: Arc<K>,
}

impl<K> Default for Objects<K> {
    fn default() -> Self {
        Self { bytes: 0, scopes: BTreeMap::new() }
    }
}

impl<K: Resource> Objects<K> {
    fn get(&self, namespace: &str, name: &str) -> Lookup<Arc<K>> {
        let Some(scope) = self.scopes.get(namespace) else { return Lookup::Absent };
        match scope.entries.get(name) {
            Some(entry) => Lookup::Found(entry.object.clone()),
            None if scope.has_evicted => Lookup::NotRead,
            None => Lookup::Absent,
        }
    }

    fn insert(&mut self, bytes: usize, object: K) {
        let key = NamespacedName::of(&object);
        self.remove(&key);
        let empty = || Scope { bytes: 0, has_evicted: false, entries: BTreeMap::new() };
        let scope = self.scopes.entry(key.namespace).or_insert_with(empty);
        scope.entries.insert(key.name, Entry { bytes, object: Arc::new(object) });
        scope.bytes += bytes;
        self.bytes += bytes;
        while self.bytes > MAX_BYTES
            && let Some((namespace, scope)) = self.scopes.iter_mut().max_by_key(|(_, it)| it.bytes)
            && let Some((name, _)) = scope.entries.iter().max_by_key(|(_, it)| it.bytes)
        {
            let key = NamespacedName::new(namespace, name);
            if !mem::replace(&mut scope.has_evicted, true) {
                tracing::warn!(%key, "the cache is full; warnings about some objects are left out");
            }
            self.remove(&key);
        }
    }

    fn remove(&mut self, key: &NamespacedName) {
        let Some(scope) = self.scopes.get_mut(&key.namespace) else { return };
        let bytes = scope.entries.remove(&key.name).map_or(0, |entry| entry.bytes);
        scope.bytes -= bytes;
        self.bytes -= bytes;
        if scope.entries.is_empty() && !scope.has_evicted {
            self.scopes.remove(&key.namespace);
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::ConfigMap;
    use serde_json::json;

    use super::*;

    fn object(namespace: &str, name: &str) -> ConfigMap {
        serde_json::from_value(json!({"metadata": {"namespace": namespace, "name": name}})).unwrap()
    }

    #[test]
    fn a_team_that_fills_the_cache_evicts_only_its_own_objects() {
        let mut objects = Objects::default();
        objects.insert(MAX_BYTES / 4, object("chat", "main"));
        for number in 0..100 {
            objects.insert(MAX_BYTES / 16 + number, object("team", &format!("ui-{number}")));
            assert!(objects.bytes <= MAX_BYTES);
        }
        assert!(objects.get("chat", "main").found().is_some());
        assert_eq!(objects.get("chat", "other"), Lookup::Absent);
        assert_eq!(objects.get("team", "ui-99"), Lookup::NotRead);
    }

    #[test]
    fn a_replaced_or_deleted_object_frees_its_memory() {
        let mut objects = Objects::default();
        for _ in 0..3 {
            objects.insert(MAX_BYTES, object("chat", "main"));
        }
        assert!(objects.get("chat", "main").found().is_some());
        objects.remove(&NamespacedName::new("chat", "main"));
        assert_eq!(objects.get("chat", "main"), Lookup::Absent);
        assert_eq!((objects.bytes, objects.scopes.len()), (0, 0));
    }

    #[test]
    fn nothing_is_absent_before_the_first_list() {
        assert_eq!(Cache::<ConfigMap>::default().get("chat", "main"), Lookup::NotRead);
    }
}
