//! The Secrets that reconciles have read, until the watch reports a change to them.
//!
//! So any number of references to a Secret cost one request, and a reconcile that fails halfway does
//! not start again from its first Secret.

use std::sync::Arc;

use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client};
use quick_cache::{Weighter, sync::Cache};

use crate::{api::NamespacedName, runtime::tolerant::Tolerant};

const CAPACITY_BYTES: u64 = 32 << 20;

/// Holds `None` for a Secret that does not exist.
pub struct SecretCache(Cache<NamespacedName, Option<Arc<Secret>>, Size>);

impl Default for SecretCache {
    fn default() -> Self {
        // With so low an estimate of its items the cache has one shard, which any Secret fits in.
        Self(Cache::with_weighter(32, CAPACITY_BYTES, Size))
    }
}

impl SecretCache {
    /// Only the data is kept. Callers that ask at the same time share one request.
    pub async fn get(
        &self,
        client: &Client,
        key: &NamespacedName,
    ) -> kube::Result<Option<Arc<Secret>>> {
        let read = async {
            let secrets = Api::<Tolerant<Secret>>::namespaced(client.clone(), &key.namespace);
            let secret = secrets.get_opt(&key.name).await?;
            Ok(secret.map(|secret| Arc::new(Secret { data: secret.0.data, ..Secret::default() })))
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

impl Weighter<NamespacedName, Option<Arc<Secret>>> for Size {
    fn weight(&self, _: &NamespacedName, secret: &Option<Arc<Secret>>) -> u64 {
        const PER_SECRET: usize = 1024;
        const PER_KEY: usize = 128;
        let data = secret.iter().flat_map(|secret| secret.data.iter().flatten());
        let bytes: usize = data.map(|(key, value)| PER_KEY + key.len() + value.0.len()).sum();
        (PER_SECRET + bytes) as u64
    }
}
