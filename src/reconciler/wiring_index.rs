//! What each ChatUI's last reconcile did with each of its servers, for those servers' statuses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::{
    api::NamespacedName,
    librechat::Version,
    rollout::{Report, ServerReport},
};

#[derive(Default)]
pub struct WiringIndex {
    chat_uis: HashMap<NamespacedName, Published>,
    /// A server has few ChatUIs, and a map for each would take most of the memory.
    by_server: HashMap<NamespacedName, Vec<(NamespacedName, ServerReport)>>,
}

#[derive(Default)]
struct Published {
    servers: HashSet<NamespacedName>,
    /// The namespaces that have more servers than get an entry.
    overflowing: BTreeSet<String>,
    librechat_version: Option<Version>,
}

impl WiringIndex {
    /// Whether the ChatUI has been reconciled since this replica began to lead.
    pub fn knows(&self, chat_ui: &NamespacedName) -> bool {
        self.chat_uis.contains_key(chat_ui)
    }

    pub fn librechat_version(&self, chat_ui: &NamespacedName) -> Option<Version> {
        self.chat_uis.get(chat_ui)?.librechat_version
    }

    /// Whether the namespace's servers without an entry are past `maxServers`.
    pub fn omits(&self, chat_ui: &NamespacedName, namespace: &str) -> bool {
        self.chat_uis.get(chat_ui).is_some_and(|it| it.overflowing.contains(namespace))
    }

    /// By ChatUI.
    pub fn of(&self, server: &NamespacedName) -> BTreeMap<NamespacedName, ServerReport> {
        self.by_server.get(server).into_iter().flatten().cloned().collect()
    }

    /// Replaces a ChatUI's entries. Returns the servers for which something has changed, and the
    /// namespaces for which the answer of [`Self::omits`] has changed.
    pub fn replace(
        &mut self,
        chat_ui: &NamespacedName,
        report: Option<&Report>,
    ) -> (Vec<NamespacedName>, BTreeSet<String>) {
        let servers = report.iter().flat_map(|it| it.servers.iter().chain(&it.former_servers));
        let entries: HashMap<_, _> = servers.map(|it| (it.entry.key(chat_ui), it)).collect();
        let librechat_version = report.and_then(|it| it.librechat_version);
        let published = Published {
            servers: entries.keys().cloned().collect(),
            overflowing: report.iter().flat_map(|it| it.omitted.keys().cloned()).collect(),
            librechat_version,
        };
        let before = self.chat_uis.remove(chat_ui).unwrap_or_default();
        let (mut changed, namespaces) = (Vec::new(), &before.overflowing ^ &published.overflowing);
        self.chat_uis.insert(chat_ui.clone(), published);
        for server in before.servers.into_iter().filter(|it| !entries.contains_key(it)) {
            self.take(&server, chat_ui);
            changed.push(server);
        }
        for (server, entry) in entries {
            if self.take(&server, chat_ui).as_ref() != Some(entry)
                || before.librechat_version != librechat_version
            {
                changed.push(server.clone());
            }
            self.by_server
                .entry(server)
                .or_insert_with(|| Vec::with_capacity(1))
                .push((chat_ui.clone(), entry.clone()));
        }
        (changed, namespaces)
    }

    /// Forgets a deleted ChatUI, and returns the servers that it had.
    pub fn remove(&mut self, chat_ui: &NamespacedName) -> Vec<NamespacedName> {
        let (servers, _) = self.replace(chat_ui, None);
        self.chat_uis.remove(chat_ui);
        servers
    }

    fn take(&mut self, server: &NamespacedName, chat_ui: &NamespacedName) -> Option<ServerReport> {
        let entries = self.by_server.get_mut(server)?;
        let (_, entry) = entries.swap_remove(entries.iter().position(|(its, _)| its == chat_ui)?);
        if entries.is_empty() {
            self.by_server.remove(server);
        }
        Some(entry)
    }
}
