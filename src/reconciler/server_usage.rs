//! What an MCPServer's status says of the ChatUIs that use it, or that it asks to join.

use super::{
    kube::{dependencies::Dependency, status::DesiredCondition},
    reconcile_context::ReconcileContext,
};
use crate::{
    api::{ChatUiWiring, MAX_CHAT_UI_REFS, McpServer},
    policy::{Reason, attachment::not_allowed},
    runtime::stored::Stored,
};

/// Any number of ChatUIs can list one server, and its status must still fit.
const MAX_ENTRIES: usize = 2 * MAX_CHAT_UI_REFS;

/// `status.chatUIs`: those of `spec.chatUIRefs` first.
pub fn chat_uis(ctx: &ReconcileContext, server: &Stored<McpServer>) -> Vec<ChatUiWiring> {
    let (context, key) = (ctx.context, ctx.key());
    for stored in &server.status.chat_uis {
        if !context.wirings.lock().knows(&stored.key()) {
            ctx.depend_on(Dependency::ChatUi(stored.key()));
        }
    }
    let mut entries = {
        let wirings = context.wirings.lock();
        let mut entries = wirings.of(key);
        // After a restart, an entry stays as it is until its ChatUI has been reconciled.
        for stored in server.status.chat_uis.iter().filter(|it| !wirings.knows(&it.key())) {
            if context.chat_uis.get(&stored.key()).is_some()
                || !context.has_synced(&stored.namespace)
            {
                entries.insert(stored.key(), stored.clone());
            }
        }
        entries
    };

    let mut ordered = Vec::new();
    for reference in server.spec.iter().flat_map(|spec| &spec.chat_ui_refs) {
        let chat_ui = reference.key();
        ctx.depend_on(Dependency::ChatUi(chat_ui.clone()));
        ctx.depend_on(Dependency::Namespace(key.namespace.clone()));
        // If it is admitted and has no entry, the ChatUI is about to be reconciled.
        let refused = || {
            let refusal =
                (!context.admits(&chat_ui, &key.namespace)).then(|| not_allowed(&chat_ui))?;
            Some(ChatUiWiring {
                namespace: reference.namespace.clone(),
                name: reference.name.clone(),
                reason: Some(refusal.reason.as_str().into()),
                message: Some(refusal.message),
                ..ChatUiWiring::default()
            })
        };
        ordered.extend(entries.remove(&chat_ui).or_else(refused));
    }
    // The others list the server, or have yet to notice that it no longer names them.
    let not_allowed = Some(Reason::NotAllowedByChatUi.as_str());
    ordered.extend(entries.into_values().filter(|entry| entry.reason.as_deref() != not_allowed));
    ordered.truncate(MAX_ENTRIES);
    ordered
}

/// The condition InUse. It has no Events, which would only repeat those of the ChatUIs.
pub fn in_use(entries: &[ChatUiWiring]) -> DesiredCondition {
    let condition = match entries.iter().find(|entry| entry.wired).or(entries.first()) {
        Some(entry) if entry.wired => {
            DesiredCondition::met("Wired", format!("the ChatUI {} has this server", entry.key()))
        }
        Some(entry) => DesiredCondition::unmet(
            entry.reason.clone().unwrap_or_default(),
            format!("ChatUI {}: {}", entry.key(), entry.message.as_deref().unwrap_or_default()),
        ),
        None => DesiredCondition::unmet(
            "NotReferenced",
            "list this server in a ChatUI's spec.mcpRefs, or name a ChatUI in spec.chatUIRefs",
        ),
    };
    condition.without_event()
}
