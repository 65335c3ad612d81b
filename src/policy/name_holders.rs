//! Which MCPServer holds each server name of a ChatUI.
//!
//! LibreChat stores users' keys, tokens and saved agents under the server name. A name that changed
//! hands would give them to a stranger, so it stays with its holder even while that is not wired.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    api::{NamespacedName, ServerWiring},
    text::digest::short_digest,
};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct NameHolders(pub(super) BTreeMap<String, Holder>);

/// Stored as `name` for a listed server, and as `namespace/name` for an attached one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Holder(String);

impl Holder {
    pub fn listed(name: &str) -> Self {
        // Shortened, so that the most references with the longest names still fit in a ConfigMap.
        match name.get(..50).filter(|_| name.len() > 63) {
            Some(start) => Self(format!("{start}~{}", short_digest([name]))),
            None => Self(name.into()),
        }
    }

    pub fn attached(key: &NamespacedName) -> Self {
        Self(key.to_string())
    }

    pub fn as_attached(&self) -> Option<NamespacedName> {
        self.0.split_once('/').map(|(namespace, name)| NamespacedName::new(namespace, name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl NameHolders {
    /// The holders as far as a ChatUI's status shows them.
    pub fn from_status(namespace: &str, servers: &[ServerWiring]) -> Self {
        let mut holders = BTreeMap::new();
        let is_rival = |it: &&ServerWiring| it.reason.as_deref() == Some("DuplicateServerName");
        let (wired, others) = (servers.iter().filter(|it| it.wired), servers.iter());
        for server in wired.chain(others.filter(|it| !is_rival(it))) {
            let holder = match server.namespace.as_deref().filter(|its| *its != namespace) {
                Some(its) => Holder::attached(&NamespacedName::new(its, &server.name)),
                None => Holder::listed(&server.name),
            };
            if let Some(name) = &server.server_name {
                holders.entry(name.clone()).or_insert(holder);
            }
        }
        Self(holders)
    }

    /// The attached servers that hold a name. They may no longer exist.
    pub fn attached(&self) -> impl Iterator<Item = NamespacedName> {
        self.0.values().filter_map(Holder::as_attached)
    }
}
