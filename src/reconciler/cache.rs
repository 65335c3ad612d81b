//! What the watches have seen, cut down to what we need of each object.
//!
//! kube's own store keeps whole objects, takes one watch only, and does not say which objects went
//! while a watch was broken.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Debug},
    pin::pin,
};

use futures::StreamExt;
use kube::{
    Api, Resource, ResourceExt,
    runtime::{
        WatchStreamExt,
        watcher::{self, Event},
    },
};
use parking_lot::RwLock;
use serde::de::DeserializeOwned;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::runtime::stored::PAGE_SIZE;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub namespace: String,
    pub name: String,
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    fn of(object: &impl ResourceExt) -> Self {
        Self { namespace: object.namespace().unwrap_or_default(), name: object.name_any() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.namespace, self.name)
    }
}

pub struct Cache<V>(RwLock<BTreeMap<Key, V>>);

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<V: Clone> Cache<V> {
    pub fn get(&self, key: &Key) -> Option<V> {
        self.0.read().get(key).cloned()
    }

    /// Maps the entries of one namespace, or of all, and keeps what is `Some`.
    pub fn select<T>(&self, scope: Option<&str>, pick: impl Fn(&Key, &V) -> Option<T>) -> Vec<T> {
        let entries = self.0.read();
        let from_first = entries.range(Key::new(scope.unwrap_or_default(), "")..);
        let in_scope = from_first.take_while(|(key, _)| scope.is_none_or(|s| s == key.namespace));
        in_scope.filter_map(|(key, value)| pick(key, value)).collect()
    }

    /// Keeps one scope of the cache current, for ever. `syncing` is dropped after the first list.
    /// `on_event` gets the old and the new value, after the cache has changed.
    pub async fn follow<K>(
        &self,
        api: Api<K>,
        syncing: TaskTrackerToken,
        reduce: impl Fn(K) -> V,
        on_event: impl Fn(&Key, Option<&V>, Option<&V>),
    ) where
        K: Resource + Clone + Debug + DeserializeOwned + Send + 'static,
    {
        let (scope, url) = (api.namespace().map(str::to_owned), api.resource_url().to_owned());
        let set = |key: Key, new: Option<V>| {
            let old = match &new {
                Some(value) => self.0.write().insert(key.clone(), value.clone()),
                None => self.0.write().remove(&key),
            };
            on_event(&key, old.as_ref(), new.as_ref());
        };
        let mut syncing = Some(syncing);
        let mut unlisted = BTreeSet::new();
        let config = watcher::Config::default().page_size(PAGE_SIZE);
        let mut events = pin!(watcher::watcher(api, config).default_backoff());
        while let Some(event) = events.next().await {
            match event {
                Ok(Event::Init) => {
                    unlisted = self
                        .select(scope.as_deref(), |key, _| Some(key.clone()))
                        .into_iter()
                        .collect();
                }
                Ok(Event::InitApply(object) | Event::Apply(object)) => {
                    let key = Key::of(&object);
                    unlisted.remove(&key);
                    set(key, Some(reduce(object)));
                }
                Ok(Event::Delete(object)) => set(Key::of(&object), None),
                Ok(Event::InitDone) => {
                    std::mem::take(&mut unlisted).into_iter().for_each(|key| set(key, None));
                    drop(syncing.take());
                }
                Err(error) => tracing::warn!(url, %error, "watch failed; retrying"),
            }
        }
    }
}
