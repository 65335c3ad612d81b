//! The cache of one kind, and the queue of its controller.
//!
//! Both are kube's. kube's reflector is not used, because it fills a store from one watch only, and
//! a confined reconciler has a watch for each namespace. Nor does it say which objects were deleted
//! while a watch was broken.

use std::{
    collections::{BTreeSet, HashMap},
    pin::pin,
    sync::Arc,
};

use futures::{
    StreamExt,
    channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded},
    stream,
};
use kube::{
    Api, Resource, ResourceExt,
    runtime::{
        Controller,
        reflector::{ObjectRef, Store, store::Writer},
        watcher::{self, Event},
    },
};
use parking_lot::Mutex;
use tokio_util::task::task_tracker::TaskTrackerToken;

use crate::{
    api::NamespacedName,
    runtime::watch::{self, Watchable},
};

/// A page is held whole, and one object can have 1.5 MB.
const PAGE_SIZE: u32 = 8;

/// A kind that can have an informer.
pub trait Cached: Watchable + Resource<DynamicType = ()> + Sync {}

impl<K: Watchable + Resource<DynamicType = ()> + Sync> Cached for K {}

pub struct Informer<K: Cached> {
    store: Store<K>,
    writer: Mutex<Writer<K>>,
    requests: UnboundedSender<ObjectRef<K>>,
    queue: Mutex<Option<UnboundedReceiver<ObjectRef<K>>>>,
    /// The resourceVersion on which we have written each status, until the watch shows that write.
    status_writes: Mutex<HashMap<NamespacedName, Option<String>>>,
}

/// A change to the cache. An object is `None` while it does not exist.
pub struct Update<K> {
    pub key: NamespacedName,
    pub old: Option<Arc<K>>,
    pub new: Option<Arc<K>>,
}

impl<K: Cached> Default for Informer<K> {
    fn default() -> Self {
        let (mut writer, (requests, queue)) = (Writer::default(), unbounded());
        // The manager decides when the controllers start, so they need not wait for the store.
        writer.apply_watcher_event(&Event::InitDone);
        Self {
            store: writer.as_reader(),
            writer: Mutex::new(writer),
            requests,
            queue: Mutex::new(Some(queue)),
            status_writes: Mutex::default(),
        }
    }
}

impl<K: Cached> Informer<K> {
    /// For a kind that is only looked up. Requests to requeue are dropped.
    pub fn without_controller() -> Self {
        Self { queue: Mutex::default(), ..Self::default() }
    }

    pub fn get(&self, key: &NamespacedName) -> Option<Arc<K>> {
        self.store.get(&reference(key))
    }

    /// In no particular order.
    pub fn list(&self, filter: impl Fn(&K) -> bool) -> Vec<Arc<K>> {
        self.store.state_filter(filter)
    }

    /// Sorted by name.
    pub fn list_in(&self, namespace: &str) -> Vec<Arc<K>> {
        let mut objects = self.list(|object| object.meta().namespace.as_deref() == Some(namespace));
        objects.sort_by(|a, b| a.meta().name.cmp(&b.meta().name));
        objects
    }

    pub fn requeue(&self, key: &NamespacedName) {
        // This fails only if there is no controller.
        drop(self.requests.unbounded_send(reference(key)));
    }

    pub fn requeue_all(&self) {
        self.store.state().iter().for_each(|object| self.requeue(&NamespacedName::of(&**object)));
    }

    /// The one controller that serves this queue.
    pub fn controller(&self) -> Controller<K> {
        let queue = self.queue.lock().take().expect("each kind has one controller");
        Controller::for_stream(stream::pending(), self.store.clone()).reconcile_on(queue)
    }

    /// Stores an object, and requeues it unless the change is a status write of our own.
    pub fn apply(&self, object: K) -> Update<K> {
        let key = NamespacedName::of(&object);
        let old = self.get(&key);
        self.insert(object);
        // A status write names the version that it replaces. So the event after that version is
        // either our write, or somebody else's that makes ours fail and be retried.
        let written_on = self.status_writes.lock().remove(&key);
        let new = self.get(&key);
        let is_own_write = old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| {
            written_on == Some(old.resource_version())
                && (old.uid(), old.meta().generation) == (new.uid(), new.meta().generation)
        });
        if !is_own_write {
            self.requeue(&key);
        }
        Update { key, old, new }
    }

    /// Stores an object, without telling the controller.
    pub fn insert(&self, object: K) {
        self.writer.lock().apply_watcher_event(&Event::Apply(object));
    }

    /// Drops an object from the cache, without telling the controller.
    pub fn evict(&self, key: &NamespacedName) -> Option<Arc<K>> {
        let old = self.get(key)?;
        self.writer.lock().apply_watcher_event(&Event::Delete(K::clone(&old)));
        self.status_writes.lock().remove(key);
        Some(old)
    }

    fn delete(&self, key: NamespacedName) -> Update<K> {
        let old = self.evict(&key);
        // The controller finds it gone, and forgets what it kept for the object.
        self.requeue(&key);
        Update { key, old, new: None }
    }

    /// Keeps the objects of `api` current until it is dropped, and drops `syncing` after the first
    /// list. `prepare` runs before an object is cached, and `on_update` after the cache has changed.
    /// A relist requeues every object.
    pub async fn watch(
        &self,
        api: Api<K>,
        syncing: TaskTrackerToken,
        prepare: impl Fn(&mut K),
        on_update: impl Fn(Update<K>),
    ) {
        let scope = api.namespace().map(str::to_owned);
        let (mut syncing, mut unlisted) = (Some(syncing), BTreeSet::new());
        let mut events = pin!(watch::events(api, watcher::Config::default().page_size(PAGE_SIZE)));
        while let Some(mut event) = events.next().await {
            if let Event::InitApply(object) | Event::Apply(object) = &mut event {
                prepare(object);
            }
            match event {
                Event::Init => {
                    let cached = self.list(|it| scope.is_none() || it.meta().namespace == scope);
                    unlisted = cached.iter().map(|object| NamespacedName::of(&**object)).collect();
                }
                Event::InitApply(object) => {
                    let update = self.apply(object);
                    if unlisted.remove(&update.key) {
                        self.requeue(&update.key);
                    }
                    on_update(update);
                }
                Event::InitDone => {
                    for key in std::mem::take(&mut unlisted) {
                        on_update(self.delete(key));
                    }
                    drop(syncing.take());
                }
                Event::Apply(object) => on_update(self.apply(object)),
                Event::Delete(object) => on_update(self.delete(NamespacedName::of(&object))),
            }
        }
    }

    /// Call before writing the object's status, so that the write does not requeue it.
    pub fn expect_status_write(&self, object: &K) {
        self.status_writes.lock().insert(NamespacedName::of(object), object.resource_version());
    }

    /// Makes sure that the object is reconciled again if this copy of it is out of date.
    ///
    /// Call when a status write has failed or changed nothing, or was skipped because this copy
    /// looked right: an earlier write of ours may have replaced it since.
    pub fn requeue_if_stale(&self, object: &K) {
        let key = NamespacedName::of(object);
        self.status_writes.lock().remove(&key);
        if self.get(&key).is_some_and(|now| now.resource_version() != object.resource_version()) {
            self.requeue(&key);
        }
    }
}

fn reference<K: Cached>(key: &NamespacedName) -> ObjectRef<K> {
    let reference = ObjectRef::new(&key.name);
    if key.namespace.is_empty() { reference } else { reference.within(&key.namespace) }
}
