//! Who holds each server name of a ChatUI.
//!
//! LibreChat stores users' keys, tokens and saved agents under the server name. A name that changed
//! hands would give them to a stranger, so it stays with its holder even while that is not wired.
//! A listed server holds its own name. An attached server's name belongs to its namespace, and
//! needs a record only if it has no prefix.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    api::{NamespacedName, ServerWiring},
    policy::Reason,
    text::digest::short_digest,
};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct NameHolders(pub(super) BTreeMap<String, Holder>);

/// Stored as `name` for a listed server, and as `namespace/` for a namespace. Release 0.2.0 wrote
/// the server's name after the slash.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(transparent)]
pub(super) struct Holder(pub String);

impl Holder {
    pub fn listed(name: &str) -> Self {
        // Shortened, so that the most references with the longest names still fit in a ConfigMap.
        match name.get(..50).filter(|_| name.len() > 63) {
            Some(start) => Self(format!("{start}~{}", short_digest([name]))),
            None => Self(name.into()),
        }
    }

    pub fn namespace(name: &str) -> Self {
        Self(format!("{name}/"))
    }

    pub fn as_namespace(&self) -> Option<&str> {
        self.0.split_once('/').map(|(namespace, _)| namespace)
    }
}

/// Each name that a ChatUI's status shows as taken, with the server that has it.
pub(super) fn in_status<'a>(
    chat_ui: &'a NamespacedName,
    servers: &'a [ServerWiring],
) -> impl Iterator<Item = (&'a String, NamespacedName)> {
    let has_no_name = |it: &ServerWiring| {
        let reason = it.reason.as_deref().and_then(Reason::parse);
        matches!(reason, Some(Reason::DuplicateServerName | Reason::TooManyServers))
    };
    let named = servers.iter().filter(move |it| !has_no_name(it));
    named.filter_map(|it| Some((it.server_name.as_ref()?, it.key(chat_ui))))
}

impl NameHolders {
    /// The holders as far as a ChatUI's status shows them.
    pub fn from_status(chat_ui: &NamespacedName, servers: &[ServerWiring]) -> Self {
        let mut holders = BTreeMap::new();
        for (name, server) in in_status(chat_ui, servers) {
            holders.entry(name.clone()).or_insert(match server.namespace == chat_ui.namespace {
                true => Holder::listed(&server.name),
                false => Holder::namespace(&server.namespace),
            });
        }
        Self(holders)
    }

    /// The MCPServer that release 0.2.0 recorded for a name.
    pub fn recorded_server(&self, name: &str, chat_ui: &NamespacedName) -> Option<NamespacedName> {
        let Holder(holder) = self.0.get(name)?;
        let (namespace, name) = holder.split_once('/').unwrap_or((&chat_ui.namespace, holder));
        (!name.is_empty()).then(|| NamespacedName::new(namespace, name))
    }
}
