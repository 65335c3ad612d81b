//! The Secrets and Services that reconciles have read, until a watch reports a change to them.
//!
//! So any number of references to one cost one request, and a reconcile that fails halfway does not
//! start again from the first.

use std::sync::Arc;

use k8s_openapi::{
    NamespaceResourceScope,
    api::core::v1::{Secret, Service, ServiceSpec},
};
use kube::{Api, Client, Resource};
use quick_cache::{Weighter, sync::Cache};

use super::informer::Cached;
use crate::{api::NamespacedName, runtime::tolerant::Tolerant};

const CAPACITY_BYTES: u64 = 32 << 20;

pub trait Cacheable: Cached + Resource<Scope = NamespaceResourceScope> {
    /// Drops what no reconcile uses.
    fn trimmed(self) -> Self;

    /// The memory that its variable parts take.
    fn bytes(&self) -> usize {
        0
    }
}

impl Cacheable for Secret {
    fn trimmed(self) -> Self {
        Self { data: self.data, ..Self::default() }
    }

    fn bytes(&self) -> usize {
        const PER_KEY: usize = 128;
        self.data.iter().flatten().map(|(key, value)| PER_KEY + key.len() + value.0.len()).sum()
    }
}

impl Cacheable for Service {
    fn trimmed(self) -> Self {
        let spec = self.spec.filter(|spec| spec.type_.as_deref() == Some("ExternalName"));
        let spec =
            spec.map(|it| ServiceSpec { external_name: it.external_name, ..Default::default() });
        Self { spec, ..Self::default() }
    }
}

/// Holds `None` for an object that does not exist.
pub struct ObjectCache<K>(Cache<NamespacedName, Option<Arc<K>>, Size>);

impl<K: Cacheable> Default for ObjectCache<K> {
    fn default() -> Self {
        // With so low an estimate of its items the cache has one shard, which any Secret fits in.
        Self(Cache::with_weighter(32, CAPACITY_BYTES, Size))
    }
}

impl<K: Cacheable> ObjectCache<K> {
    /// Callers that ask at the same time share one request.
    pub async fn get(&self, client: &Client, key: &NamespacedName) -> kube::Result<Option<Arc<K>>> {
        let read = async {
            let api = Api::<Tolerant<K>>::namespaced(client.clone(), &key.namespace);
            Ok(api.get_opt(&key.name).await?.map(|object| Arc::new(object.0.trimmed())))
        };
        self.0.get_or_insert_async(key, read).await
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

impl<K: Cacheable> Weighter<NamespacedName, Option<Arc<K>>> for Size {
    fn weight(&self, _: &NamespacedName, object: &Option<Arc<K>>) -> u64 {
        (size_of::<K>() + 256 + object.as_ref().map_or(0, |object| object.bytes())) as u64
    }
}
