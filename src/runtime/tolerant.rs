//! Types that can read whatever the API server stores.
//!
//! The API server accepts JSON that our libraries do not: times in the last day of the year 9999,
//! and nesting deeper than 128 levels. Anybody who can write an object can put both in its
//! `managedFields`, and one such object would fail a whole list. So every request uses one of these
//! types, or `Stored`, and never a bare k8s-openapi type.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time};
use kube::{Api, Resource, api::DeleteParams, core::Request};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, Error},
};
use serde_json::{Value, json, value::RawValue};

use crate::api::REQUESTED_AT;

/// No field that we use is nested deeper.
const MAX_DEPTH: usize = 32;

/// The methods of `Resource` for a type that stands for the kind `$kind`.
macro_rules! same_resource_as {
    ($kind:ident) => {
        type DynamicType = $kind::DynamicType;
        type Scope = $kind::Scope;

        fn kind(type_: &Self::DynamicType) -> std::borrow::Cow<'_, str> {
            $kind::kind(type_)
        }

        fn group(type_: &Self::DynamicType) -> std::borrow::Cow<'_, str> {
            $kind::group(type_)
        }

        fn version(type_: &Self::DynamicType) -> std::borrow::Cow<'_, str> {
            $kind::version(type_)
        }

        fn api_version(type_: &Self::DynamicType) -> std::borrow::Cow<'_, str> {
            $kind::api_version(type_)
        }

        fn plural(type_: &Self::DynamicType) -> std::borrow::Cow<'_, str> {
            $kind::plural(type_)
        }
    };
}
pub(super) use same_resource_as;

/// A whole object, in which what cannot be parsed is replaced by a harmless value.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Tolerant<K>(pub K);

impl<'de, K: DeserializeOwned> Deserialize<'de> for Tolerant<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        // serde's own message may quote a value, and the object may be a Secret.
        parse(&json).map(Self).ok_or_else(|| D::Error::custom("an object does not fit its type"))
    }
}

impl<K: Resource> Resource for Tolerant<K> {
    same_resource_as!(K);

    fn meta(&self) -> &ObjectMeta {
        self.0.meta()
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        self.0.meta_mut()
    }
}

/// Deletes an object if it exists. kube's own `delete` would parse the object in the reply.
pub async fn delete<K: Resource + Clone>(api: &Api<K>, name: &str) -> kube::Result<()> {
    let request = Request::new(api.resource_url()).delete(name, &DeleteParams::background());
    let request = request.map_err(kube::Error::BuildRequest)?;
    match api.clone().into_client().request_text(request).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => Ok(()),
        deleted => deleted.map(drop),
    }
}

pub(super) fn parse<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).or_else(|_| serde_json::from_value(repaired(json, 0))).ok()
}

/// Cuts off deep nesting and replaces times that are out of range.
fn repaired(json: &RawValue, depth: usize) -> Value {
    let text = json.get();
    if depth > MAX_DEPTH {
        json!({})
    } else if let Ok(members) = serde_json::from_str::<BTreeMap<String, &RawValue>>(text) {
        let repair = |key: &str, value: &RawValue| match key {
            // Maps of text, in which a key may be called `time` without being one.
            "annotations" | "binaryData" | "data" | "labels" | "matchLabels" => {
                serde_json::from_str(value.get()).unwrap_or_default()
            }
            _ if is_unreadable_time(key, value) => json!(Timestamp::UNIX_EPOCH),
            _ => repaired(value, depth + 1),
        };
        members.into_iter().map(|(key, value)| (key.clone(), repair(&key, value))).collect()
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
        items.into_iter().map(|item| repaired(item, depth + 1)).collect()
    } else {
        serde_json::from_str(text).unwrap_or_default()
    }
}

fn is_unreadable_time(key: &str, value: &RawValue) -> bool {
    (key == "time" || ["Time", "Timestamp", "At"].iter().any(|end| key.ends_with(end)))
        && value.get().starts_with('"')
        && serde_json::from_str::<Time>(value.get()).is_err()
}

/// The metadata that we use of an object that we only watch. The rest is skipped unparsed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SlimMetadata {
    name: Option<String>,
    namespace: Option<String>,
    uid: Option<String>,
    resource_version: Option<String>,
    generation: Option<i64>,
    finalizers: Option<Vec<String>>,
    labels: Option<BTreeMap<String, String>>,
    annotations: Option<OurAnnotations>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
}

#[derive(Deserialize)]
struct OurAnnotations {
    #[serde(rename = "core.navique.com/requested-at")]
    requested_at: Option<String>,
}

impl From<SlimMetadata> for ObjectMeta {
    fn from(slim: SlimMetadata) -> Self {
        let time = |text: String| Time(text.parse().unwrap_or(Timestamp::MAX));
        let requested_at = slim.annotations.and_then(|ours| ours.requested_at);
        Self {
            name: slim.name,
            namespace: slim.namespace,
            uid: slim.uid,
            resource_version: slim.resource_version,
            generation: slim.generation,
            finalizers: slim.finalizers,
            labels: slim.labels,
            annotations: requested_at.map(|value| [(REQUESTED_AT.into(), value)].into()),
            creation_timestamp: slim.creation_timestamp.map(time),
            deletion_timestamp: slim.deletion_timestamp.map(time),
            ..Self::default()
        }
    }
}

/// The identity and version of an object. The API server is asked for its metadata alone.
pub struct MetadataOnly<K> {
    metadata: ObjectMeta,
    kind: PhantomData<fn() -> K>,
}

impl<K> From<ObjectMeta> for MetadataOnly<K> {
    fn from(metadata: ObjectMeta) -> Self {
        Self { metadata, kind: PhantomData }
    }
}

impl<K> Clone for MetadataOnly<K> {
    fn clone(&self) -> Self {
        self.metadata.clone().into()
    }
}

impl<K> fmt::Debug for MetadataOnly<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.metadata.fmt(f)
    }
}

impl<'de, K> Deserialize<'de> for MetadataOnly<K> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Object {
            metadata: SlimMetadata,
        }
        Ok(ObjectMeta::from(Object::deserialize(deserializer)?.metadata).into())
    }
}

impl<K: Resource> Resource for MetadataOnly<K> {
    same_resource_as!(K);

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }

    fn metadata_api() -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};

    use super::*;

    const TOO_LATE: &str = "9999-12-31T23:59:59Z";

    #[test]
    fn reads_an_object_whose_metadata_no_parser_takes_and_keeps_its_data() {
        let deep = format!("{}{{}}{}", r#"{"f:a":"#.repeat(200), "}".repeat(200));
        let object = json!({
            "metadata": {"name": "a", "managedFields": [{"time": TOO_LATE, "fieldsV1": "DEEP"}]},
            "data": {"time": TOO_LATE, "startTime": "soon"},
        });
        let text = object.to_string().replace(r#""DEEP""#, &deep);
        assert!(serde_json::from_str::<ConfigMap>(&text).is_err());
        let Tolerant(read) = serde_json::from_str::<Tolerant<ConfigMap>>(&text).unwrap();
        assert_eq!(json!(read.data), object["data"]);
        let read = serde_json::from_str::<MetadataOnly<ConfigMap>>(&text).unwrap();
        assert_eq!(read.metadata.name.as_deref(), Some("a"));
    }

    #[test]
    fn reads_such_times_below_the_metadata_too() {
        let object = json!({
            "spec": {"replicas": 2, "template": {"metadata": {"creationTimestamp": TOO_LATE}}},
            "status": {"conditions": [{"type": "A", "status": "True", "lastUpdateTime": TOO_LATE}]},
        });
        let read: Tolerant<Deployment> = serde_json::from_str(&object.to_string()).unwrap();
        assert_eq!(read.0.spec.unwrap().replicas, Some(2));
    }

    #[test]
    fn an_error_quotes_no_value() {
        let error = serde_json::from_str::<Tolerant<ConfigMap>>(r#"{"data": "hunter2"}"#);
        assert!(!error.unwrap_err().to_string().contains("hunter2"));
    }
}
