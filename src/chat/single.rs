//! The plan for one server, as admission and the probes need it.

use std::sync::Arc;

use super::{
    grant::not_allowed,
    judge::Preview,
    objects::{Reader, Server},
    plan::{Input, preview},
    platform::Platform,
};
use crate::{
    api::{ChatUi, ChatUiSpec, McpRef, NamespacedName},
    policy::{self, Finding, Reason, Stored},
};

fn input<'a>(
    key: &'a NamespacedName,
    chat_ui: &'a Stored<ChatUi>,
    platform: Platform<'a>,
) -> Option<Input<'a>> {
    let spec =
        chat_ui.spec.as_ref().ok().filter(|_| chat_ui.metadata.deletion_timestamp.is_none())?;
    Some(Input { chat_ui: key, spec, status: &chat_ui.status.servers, platform })
}

pub fn lists(chat_ui: &Stored<ChatUi>, server: &NamespacedName) -> bool {
    chat_ui.metadata.namespace.as_ref() == Some(&server.namespace)
        && chat_ui.spec.iter().flat_map(|spec| &spec.mcp_refs).any(|it| it.name == server.name)
}

/// A server has one probe result, so one ChatUI stands for all: the first of `chat_uis` that lists
/// it, or else the first that it is attached to, or else an empty one in its own namespace.
pub fn as_probed(
    server: &Arc<Server>,
    chat_uis: &[Arc<Stored<ChatUi>>],
    platform: Platform,
    reader: &Reader,
) -> (NamespacedName, Preview) {
    let key = server.key();
    let spec =
        ChatUiSpec { mcp_refs: vec![McpRef { name: key.name.clone() }], ..Default::default() };
    let empty = Arc::new(Stored::new(&key.sibling(""), Ok(spec)));
    let named = server.spec.iter().flat_map(|spec| &spec.chat_ui_refs);
    let named = named.filter_map(|reference| chat_uis.iter().find(|it| reference.names(&it.key())));
    let mut candidates = chat_uis.iter().filter(|it| lists(it, &key)).chain(named).chain([&empty]);
    let found = candidates.find_map(|chat_ui| {
        let its = chat_ui.key();
        let preview = preview(input(&its, chat_ui, platform)?, server, reader)?;
        Some((its, preview))
    });
    found.expect("the last ChatUI lists the server")
}

/// A server that passes the rules and is about to be stored.
pub struct Admission<'a> {
    pub server: Arc<Server>,
    /// The spec that it replaces.
    pub old: Option<Arc<Server>>,
    pub platform: Platform<'a>,
    pub reader: &'a Reader<'a>,
}

impl Admission<'_> {
    /// The finding on how one ChatUI will take it. `chat_ui` is `None` if there is no such ChatUI.
    pub fn check(&self, key: &NamespacedName, chat_ui: Option<&Stored<ChatUi>>) -> Option<Finding> {
        let (spec, own) = (self.server.spec.as_ref().ok()?, self.server.key());
        let index = spec.chat_ui_refs.iter().position(|reference| reference.names(key));
        let input = chat_ui.and_then(|chat_ui| input(key, chat_ui, self.platform));
        let member = |server| Some(preview(input?, server, self.reader)?.member);
        let Some(new) = member(&self.server) else {
            let why = not_allowed(key);
            return Some(policy::not_attached(index?, why.reason.as_str(), &why.message));
        };
        let why = new.fault()?;
        let mut entries = input.iter().flat_map(|input| input.status);
        let is_wired = entries.any(|it| it.wired && it.name == own.name && it.key(key) == own);
        let is_own_fault = why.reason.needs_a_fix() || why.reason == Reason::ToolsUnchecked;
        if is_wired
            && is_own_fault
            && self.old.as_ref().and_then(member).is_some_and(|old| old.left_out.is_none())
        {
            return Some(policy::would_unwire(index, key, why));
        }
        match index {
            Some(index) => Some(policy::not_attached(index, why.reason.as_str(), &why.message)),
            None => (why.reason == Reason::DuplicateServerName)
                .then(|| policy::server_name_held(&key.name, why)),
        }
    }

    /// The warning on an edit that gives the server another name.
    pub fn check_rename(&self) -> Option<Finding> {
        let (old, new) = (self.old.as_ref()?.server_name()?, self.server.server_name()?);
        (old != new).then(|| policy::server_renamed(&old))
    }
}
