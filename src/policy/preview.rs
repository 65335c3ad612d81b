//! What admission can tell a server's author of how ChatUIs will take it, from those ChatUIs alone.

use std::collections::BTreeMap;

use super::{
    attachment::{Namespaces, not_allowed},
    chat::Chat,
    facts::Facts,
    finding::Finding,
    name_holders::NameHolders,
    rules::{not_attached, server_name_held},
    unwired::{Reason, Unwired},
    verdict::resolve,
    wiring::{Declared, select},
};
use crate::api::{ChatUiSpec, ChatUiStatus, McpServerSpec, NamespacedName};

/// A server that is about to be stored, in the namespace of `facts`.
pub struct Preview<'a> {
    pub name: &'a str,
    pub spec: &'a McpServerSpec,
    pub facts: Facts<'a>,
    pub namespaces: Namespaces<'a>,
}

impl Preview<'_> {
    /// The warning on `spec.chatUIRefs[index]`, given that ChatUI if it exists.
    pub fn attachment(
        &self,
        index: usize,
        chat_ui: Option<(&ChatUiSpec, &ChatUiStatus)>,
    ) -> Option<Finding> {
        let key = self.spec.chat_ui_refs.get(index)?.key();
        let outcome = chat_ui.and_then(|(spec, status)| self.outcome(&key, spec, status));
        let refusal = outcome.unwrap_or_else(|| Err(not_allowed(&key))).err()?;
        Some(not_attached(index, refusal.reason.as_str(), &refusal.message))
    }

    /// The warning on the server's name, for a ChatUI of its own namespace.
    pub fn name_in(
        &self,
        chat_ui: &str,
        spec: &ChatUiSpec,
        status: &ChatUiStatus,
    ) -> Option<Finding> {
        spec.mcp_refs.iter().find(|reference| reference.name == self.name)?;
        let key = NamespacedName::new(self.facts.namespace, chat_ui);
        let refusal = self.outcome(&key, spec, status)?.err()?;
        (refusal.reason == Reason::DuplicateServerName).then(|| server_name_held(chat_ui, &refusal))
    }

    /// `None` if the server is no member of the ChatUI.
    fn outcome(
        &self,
        chat_ui: &NamespacedName,
        spec: &ChatUiSpec,
        status: &ChatUiStatus,
    ) -> Option<Result<(), Unwired>> {
        let key = NamespacedName::new(self.facts.namespace, self.name);
        let mut servers = BTreeMap::new();
        // The status has a namespace's attached servers oldest first, and a new one comes last.
        let siblings =
            status.servers.iter().filter(|it| it.namespace.as_ref() == Some(&key.namespace));
        let mut age = 0;
        for sibling in siblings.take_while(|it| it.name != key.name) {
            servers.insert(key.sibling(&sibling.name), Declared::attached_at(age));
            age += 1;
        }
        let created = jiff::Timestamp::from_second(age).ok();
        servers.insert(key.clone(), Declared::new(self.name, Some(self.spec), created, chat_ui));

        let mut holders = NameHolders::from_status(&chat_ui.namespace, &status.servers);
        let members = select(chat_ui, spec, &servers, self.namespaces, &mut holders);
        let member = members.into_iter().find(|member| member.key == key)?;
        // A refused server has findings of its own.
        let Ok(server) = resolve(self.name, self.spec, self.facts).accepted else {
            return Some(Ok(()));
        };
        let chat = Chat::new(spec, Facts { namespace: &chat_ui.namespace, ..self.facts });
        Some(member.check(Some(Ok(server)), &chat, self.facts, self.namespaces).map(drop))
    }
}
