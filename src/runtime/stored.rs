//! One of our own resources as the API server stores it, parsed so that it cannot fail a whole list.
//!
//! A spec may predate the schema, and its untyped parts may nest deeper than a JSON parser follows.
//! So the spec and the status are each parsed separately, and may fail separately.

use std::fmt::Debug;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::{
    Api, Resource,
    api::ListParams,
    core::object::{HasSpec, HasStatus},
};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::value::RawValue;

use super::tolerant::{self, SlimMetadata, same_resource_as};
pub use crate::policy::Stored;
use crate::{api::parse, policy};

/// A page is held whole, and metadata can hold a copy of the object (`kubectl apply` leaves one).
pub const PAGE_SIZE: u32 = 100;

/// Every object, a page at a time.
pub fn list<K: Clone + Debug + DeserializeOwned>(
    api: Api<K>,
) -> impl Stream<Item = kube::Result<K>> {
    list_with(api, ListParams::default())
}

pub fn list_with<K: Clone + Debug + DeserializeOwned>(
    api: Api<K>,
    parameters: ListParams,
) -> impl Stream<Item = kube::Result<K>> {
    let first = Some(parameters.limit(PAGE_SIZE));
    let pages = stream::try_unfold((api, first), |(api, parameters)| async move {
        let Some(parameters) = parameters else { return Ok::<_, kube::Error>(None) };
        let page = api.list(&parameters).await?;
        let token = page.metadata.continue_.filter(|token| !token.is_empty());
        let next = token.map(|token| parameters.continue_token(&token));
        Ok(Some((stream::iter(page.items).map(Ok), (api, next))))
    });
    pages.try_flatten()
}

#[derive(Deserialize)]
struct Parts {
    metadata: Box<RawValue>,
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
}

impl<'de, K: HasSpec + HasStatus> Deserialize<'de> for Stored<K>
where
    K::Spec: DeserializeOwned,
    K::Status: DeserializeOwned + Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Parts { metadata, spec, status } = Parts::deserialize(deserializer)?;
        let slim =
            serde_json::from_str::<SlimMetadata>(metadata.get()).map_err(D::Error::custom)?;
        Ok(Self {
            metadata: ObjectMeta { labels: None, ..slim.into() },
            spec_bytes: spec.as_ref().map_or(0, |spec| spec.get().len()),
            is_abridged: false,
            has_foreign_ready: has_foreign_ready(&metadata).unwrap_or(false),
            spec: parse(spec.as_deref().unwrap_or(RawValue::NULL))
                .map_err(|error| policy::unreadable(&error)),
            status: status.and_then(|status| tolerant::parse(&status)).unwrap_or_default(),
        })
    }
}

fn has_foreign_ready(metadata: &RawValue) -> Option<bool> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Managed<'a> {
        #[serde(borrow)]
        managed_fields: Vec<Entry<'a>>,
    }
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Entry<'a> {
        manager: String,
        #[serde(borrow)]
        fields_v1: &'a RawValue,
    }
    let entries = serde_json::from_str::<Managed>(metadata.get()).ok()?.managed_fields;
    Some(entries.iter().filter(|entry| !entry.manager.starts_with("mcp-gate")).any(|entry| {
        let owns =
            |type_| entry.fields_v1.get().contains(&format!(r#"k:{{\"type\":\"{type_}\"}}"#));
        // A manager that also owns our other conditions is a backup tool that restored our status.
        owns("Ready") && !owns("ConfigRendered")
    }))
}

impl<K: Resource + HasSpec + HasStatus> Resource for Stored<K> {
    same_resource_as!(K);

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
