//! The objects that reconciles have read, until a watch reports a change to them.
//!
//! So any number of references to one cost one request, and a reconcile that fails halfway does not
//! start again from the first.

use std::{collections::BTreeSet, sync::Arc};

use k8s_openapi::{
    NamespaceResourceScope,
    api::core::v1::{ConfigMap, Secret, Service, ServiceSpec},
};
use kube::{Api, Client, Resource};
use quick_cache::{Weighter, sync::Cache};

use super::informer::Cached;
use crate::{
    api::NamespacedName, chat::Server, policy::MAX_SECRET_VALUE_BYTES, runtime::tolerant::Tolerant,
};

const CAPACITY_BYTES: u64 = 16 << 20;
/// Of a larger Secret, only the keys that have been asked for are kept.
const MAX_WHOLE_BYTES: usize = 64 << 10;
const BYTES_PER_KEY: usize = 128;

/// Some keys of a Secret, or `None` for all.
pub type Keys = Option<BTreeSet<String>>;

pub fn union(one: Keys, other: &Keys) -> Keys {
    Some(&one? | other.as_ref()?)
}

pub trait Cacheable: Cached + Resource<Scope = NamespaceResourceScope> {
    /// Drops what no reconcile uses, and returns the keys that are left.
    fn trim(&mut self, _wanted: Keys) -> Keys {
        None
    }

    /// The memory that its variable parts take.
    fn bytes(&self) -> usize;
}

impl Cacheable for Secret {
    fn trim(&mut self, wanted: Keys) -> Keys {
        *self = Self { data: self.data.take(), ..Self::default() };
        // Such a value is refused whatever it says, so a shorter one that is refused too stands in.
        let values = self.data.iter_mut().flat_map(|data| data.values_mut());
        for value in values.filter(|value| value.0.trim_ascii().len() > 2 * MAX_SECRET_VALUE_BYTES)
        {
            value.0 = vec![b'x'; MAX_SECRET_VALUE_BYTES + 1];
        }
        let wanted = wanted.filter(|_| self.bytes() > MAX_WHOLE_BYTES)?;
        self.data.as_mut()?.retain(|key, _| wanted.contains(key));
        Some(wanted)
    }

    fn bytes(&self) -> usize {
        self.data
            .iter()
            .flatten()
            .map(|(key, value)| BYTES_PER_KEY + key.len() + value.0.len())
            .sum()
    }
}

impl Cacheable for ConfigMap {
    fn trim(&mut self, _: Keys) -> Keys {
        *self = Self { data: self.data.take(), ..Self::default() };
        None
    }

    fn bytes(&self) -> usize {
        self.data.iter().flatten().map(|(key, value)| BYTES_PER_KEY + key.len() + value.len()).sum()
    }
}

impl Cacheable for Service {
    fn trim(&mut self, _: Keys) -> Keys {
        let ServiceSpec { type_, external_name, selector, ports, cluster_ip, .. } =
            self.spec.take()?;
        let spec =
            ServiceSpec { type_, external_name, selector, ports, cluster_ip, ..Default::default() };
        *self = Self { spec: Some(spec), ..Self::default() };
        None
    }

    fn bytes(&self) -> usize {
        2 * serde_json::to_string(&self.spec).map_or(0, |text| text.len())
    }
}

impl Cacheable for Server {
    fn trim(&mut self, _: Keys) -> Keys {
        self.status = Default::default();
        None
    }

    fn bytes(&self) -> usize {
        2 * self.spec_bytes
    }
}

#[derive(Clone)]
pub struct Entry<K> {
    /// `None` if it does not exist.
    pub object: Option<Arc<K>>,
    pub keys: Keys,
}

impl<K> Entry<K> {
    /// `used` is one key, or `None` for all.
    pub fn has(&self, used: Option<&str>) -> bool {
        self.keys.as_ref().is_none_or(|keys| used.is_some_and(|used| keys.contains(used)))
    }
}

pub struct ObjectCache<K>(Cache<NamespacedName, Entry<K>, Size>);

impl<K: Cacheable> Default for ObjectCache<K> {
    fn default() -> Self {
        // With so low an estimate of its items the cache has one shard, which any object fits in.
        Self(Cache::with_weighter(32, CAPACITY_BYTES, Size))
    }
}

impl<K: Cacheable> ObjectCache<K> {
    pub fn cached(&self, key: &NamespacedName) -> Option<Entry<K>> {
        self.0.get(key)
    }

    /// Callers that ask at the same time share one request.
    pub async fn get(
        &self,
        client: &Client,
        key: &NamespacedName,
        mut keys: Keys,
    ) -> kube::Result<Entry<K>> {
        loop {
            let read = async {
                let api = Api::<Tolerant<K>>::namespaced(client.clone(), &key.namespace);
                let mut object = api.get_opt(&key.name).await?.map(|object| object.0);
                let keys = object.as_mut().and_then(|object| object.trim(keys.clone()));
                Ok::<_, kube::Error>(Entry { object: object.map(Arc::new), keys })
            };
            let entry = self.0.get_or_insert_async(key, read).await?;
            keys = union(keys, &entry.keys);
            if keys == entry.keys {
                return Ok(entry);
            }
            self.invalidate(key);
        }
    }

    /// The result of a request that is still on its way is not kept either.
    pub fn invalidate(&self, key: &NamespacedName) {
        self.0.remove(key);
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

#[derive(Clone)]
struct Size;

impl<K: Cacheable> Weighter<NamespacedName, Entry<K>> for Size {
    fn weight(&self, _: &NamespacedName, entry: &Entry<K>) -> u64 {
        (256 + entry.object.as_ref().map_or(0, |object| size_of::<K>() + object.bytes())) as u64
    }
}
