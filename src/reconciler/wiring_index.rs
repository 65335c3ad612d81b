//! What each ChatUI's last reconcile did with each of its servers, for those servers' statuses.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{api::NamespacedName, librechat::Version, rollout::ServerReport};

#[derive(Default)]
pub struct WiringIndex {
    chat_uis: HashMap<NamespacedName, Published>,
    /// A server has few ChatUIs, and a map for each would take most of the memory.
    by_server: HashMap<NamespacedName, Vec<(NamespacedName, ServerReport)>>,
}

#[derive(Default)]
struct Published {
    servers: HashSet<NamespacedName>,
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

    /// By ChatUI.
    pub fn of(&self, server: &NamespacedName) -> BTreeMap<NamespacedName, ServerReport> {
        self.by_server.get(server).into_iter().flatten().cloned().collect()
    }

    /// Replaces a ChatUI's entries, and returns the servers for which something has changed.
    pub fn replace(
        &mut self,
        chat_ui: &NamespacedName,
        entries: HashMap<NamespacedName, ServerReport>,
        librechat_version: Option<Version>,
    ) -> Vec<NamespacedName> {
        let published = Published { servers: entries.keys().cloned().collect(), librechat_version };
        let before = self.chat_uis.insert(chat_ui.clone(), published).unwrap_or_default();
        let mut changed = Vec::new();
        for server in before.servers.into_iter().filter(|it| !entries.contains_key(it)) {
            self.take(&server, chat_ui);
            changed.push(server);
        }
        for (server, entry) in entries {
            if self.take(&server, chat_ui).as_ref() != Some(&entry)
                || before.librechat_version != librechat_version
            {
                changed.push(server.clone());
            }
            self.by_server
                .entry(server)
                .or_insert_with(|| Vec::with_capacity(1))
                .push((chat_ui.clone(), entry));
        }
        changed
    }

    /// Forgets a deleted ChatUI, and returns the servers that it had.
    pub fn remove(&mut self, chat_ui: &NamespacedName) -> Vec<NamespacedName> {
        let servers = self.replace(chat_ui, HashMap::new(), None);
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
