//! What the operator knows about one bundled server.

use serde_json::Value;

use super::release::Release;

/// A server that the operator deploys, once for the whole cluster.
#[derive(Debug)]
pub struct Entry {
    /// What `spec.catalog` says.
    pub key: &'static str,
    /// Its streamable HTTP endpoint.
    pub url: &'static str,
    /// The release's objects, apart from its generated Secret.
    pub(super) objects: fn(&Entry, &Release) -> Vec<Value>,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Entry {}

pub fn secret_name(entry: &Entry) -> String {
    format!("{}-secret", entry.key)
}
