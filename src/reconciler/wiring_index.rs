//! What each ChatUI's last reconcile did with each of its servers, for those servers' statuses.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::api::{ChatUiWiring, NamespacedName};

#[derive(Default)]
pub struct WiringIndex {
    servers_of: HashMap<NamespacedName, HashSet<NamespacedName>>,
    /// A server has few ChatUIs, and a map for each would take most of the memory.
    by_server: HashMap<NamespacedName, Vec<ChatUiWiring>>,
}

impl WiringIndex {
    /// Whether the ChatUI has been reconciled since this replica began to lead.
    pub fn knows(&self, chat_ui: &NamespacedName) -> bool {
        self.servers_of.contains_key(chat_ui)
    }

    pub fn of(&self, server: &NamespacedName) -> BTreeMap<NamespacedName, ChatUiWiring> {
        let entries = self.by_server.get(server).into_iter().flatten();
        entries.map(|entry| (entry.key(), entry.clone())).collect()
    }

    /// Replaces a ChatUI's entries, and returns the servers whose entry has changed.
    pub fn replace(
        &mut self,
        chat_ui: &NamespacedName,
        entries: HashMap<NamespacedName, ChatUiWiring>,
    ) -> Vec<NamespacedName> {
        let before = self.servers_of.insert(chat_ui.clone(), entries.keys().cloned().collect());
        let mut changed = Vec::new();
        for server in before.into_iter().flatten().filter(|it| !entries.contains_key(it)) {
            self.take(&server, chat_ui);
            changed.push(server);
        }
        for (server, entry) in entries {
            if self.take(&server, chat_ui).as_ref() != Some(&entry) {
                changed.push(server.clone());
            }
            self.by_server.entry(server).or_insert_with(|| Vec::with_capacity(1)).push(entry);
        }
        changed
    }

    /// Forgets a deleted ChatUI, and returns the servers that it had.
    pub fn remove(&mut self, chat_ui: &NamespacedName) -> Vec<NamespacedName> {
        let servers = self.replace(chat_ui, HashMap::new());
        self.servers_of.remove(chat_ui);
        servers
    }

    fn take(&mut self, server: &NamespacedName, chat_ui: &NamespacedName) -> Option<ChatUiWiring> {
        let entries = self.by_server.get_mut(server)?;
        let is_its =
            |it: &ChatUiWiring| it.namespace == chat_ui.namespace && it.name == chat_ui.name;
        let entry = entries.swap_remove(entries.iter().position(is_its)?);
        if entries.is_empty() {
            self.by_server.remove(server);
        }
        Some(entry)
    }
}
