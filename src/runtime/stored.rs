//! An object of ours as the API server stores it, read so that it cannot fail a whole list.
//!
//! A spec may predate the schema, and the untyped parts of one may nest deeper than a JSON parser
//! follows. So only the metadata that we use is parsed with the list, and the rest apart.

use std::{borrow::Cow, fmt::Debug};

use futures::{Stream, StreamExt, TryStreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use kube::{
    Api, Resource,
    api::ListParams,
    core::object::{HasSpec, HasStatus},
};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::{
    api::parse,
    policy::{self, Finding},
};

/// A page is held whole, and metadata can hold a copy of the object (`kubectl apply` leaves one).
pub const PAGE_SIZE: u32 = 100;

/// Every object, a page at a time.
pub fn list<K: Clone + Debug + DeserializeOwned>(
    api: Api<K>,
) -> impl Stream<Item = kube::Result<K>> {
    let first = Some(ListParams::default().limit(PAGE_SIZE));
    let pages = stream::try_unfold((api, first), async |(api, parameters)| {
        let Some(parameters) = parameters else { return Ok::<_, kube::Error>(None) };
        let page = api.list(&parameters).await?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        let next = token.map(|token| parameters.continue_token(&token));
        Ok(Some((stream::iter(page.items).map(Ok), (api, next))))
    });
    pages.try_flatten()
}

#[derive(Clone, Debug)]
pub struct Stored<K: HasSpec + HasStatus> {
    pub metadata: ObjectMeta,
    pub spec: Result<K::Spec, Finding>,
    /// Empty if it is absent or unreadable, which our next write mends.
    pub status: K::Status,
}

impl<K: HasSpec + HasStatus> Stored<K> {
    /// Equal for two versions that differ at most in status, labels and annotations.
    pub fn revision(&self) -> (Option<&str>, Option<i64>) {
        (self.metadata.uid.as_deref(), self.metadata.generation)
    }
}

#[derive(Deserialize)]
struct Parts {
    metadata: Metadata,
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: Option<String>,
    namespace: Option<String>,
    uid: Option<String>,
    resource_version: Option<String>,
    generation: Option<i64>,
    finalizers: Option<Vec<String>>,
    deletion_timestamp: Option<Time>,
}

impl<'de, K: HasSpec + HasStatus> Deserialize<'de> for Stored<K>
where
    K::Spec: DeserializeOwned,
    K::Status: DeserializeOwned + Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { metadata, spec, status } = Parts::deserialize(deserializer)?;
        let status = status.and_then(|status| serde_json::from_str(status.get()).ok());
        Ok(Self {
            metadata: ObjectMeta {
                name: metadata.name,
                namespace: metadata.namespace,
                uid: metadata.uid,
                resource_version: metadata.resource_version,
                generation: metadata.generation,
                finalizers: metadata.finalizers,
                deletion_timestamp: metadata.deletion_timestamp,
                ..ObjectMeta::default()
            },
            spec: parse(spec.as_deref().unwrap_or(RawValue::NULL))
                .map_err(|e| policy::unreadable(&e)),
            status: status.unwrap_or_default(),
        })
    }
}

impl<K: Resource<DynamicType = ()> + HasSpec + HasStatus> Resource for Stored<K> {
    type DynamicType = ();
    type Scope = K::Scope;

    fn kind(none: &()) -> Cow<'_, str> {
        K::kind(none)
    }

    fn group(none: &()) -> Cow<'_, str> {
        K::group(none)
    }

    fn version(none: &()) -> Cow<'_, str> {
        K::version(none)
    }

    fn plural(none: &()) -> Cow<'_, str> {
        K::plural(none)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
