//! The bundled servers, and the Kubernetes objects of their releases.
//!
//! A release is a list of complete manifests for server-side apply. Equal inputs give equal
//! manifests, so a second reconcile writes nothing.

mod entry;
mod manifest;
mod release;
mod websearch;

use base64::prelude::{BASE64_STANDARD, Engine};
pub use entry::{Entry, secret_name};
pub use release::{LABEL, Release, ReleaseOptions, SECRET_KEY};
use serde_json::{Value, json};

pub use crate::api::CATALOG_NAMESPACE as NAMESPACE;

/// Every bundled server.
pub static ENTRIES: &[Entry] = &[Entry {
    key: "websearch",
    url: "http://websearch.navique-mcp-system.svc:8080/mcp",
    objects: websearch::objects,
}];

pub fn find(key: &str) -> Option<&'static Entry> {
    ENTRIES.iter().find(|entry| entry.key == key)
}

/// The release's manifests, in apply order: pods come after their NetworkPolicies and settings.
pub fn objects(entry: &Entry, release: &Release) -> Vec<Value> {
    let mut objects = vec![json!({
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": manifest::metadata(entry, &secret_name(entry)),
        "type": "Opaque",
        // Not `stringData`, which is never stored and so cannot be owned or repaired.
        "data": {SECRET_KEY: BASE64_STANDARD.encode(&release.secret)},
    })];
    objects.extend((entry.objects)(entry, release));
    objects
}

/// The namespaces that a stored object admits, if it is one of our NetworkPolicies.
pub fn admitted_namespaces(object: &Value) -> Vec<String> {
    let selector = &object["spec"]["ingress"][0]["from"][0]["namespaceSelector"];
    serde_json::from_value(selector["matchExpressions"][0]["values"].clone()).unwrap_or_default()
}

#[cfg(test)]
mod tests;
