//! What an MCPServer's status says of the ChatUIs that use it, or that it asks to join.

use super::{kube::dependencies::Dependency, reconcile_context::ReconcileContext};
use crate::{
    api::{ChatUiWiring, DesiredCondition, MAX_CHAT_UI_REFS, NamespacedName, ServerWiring},
    chat::{Server, not_allowed, omitted},
    policy::Reason,
    rollout::{Liveness, ServerReport},
};

pub const LIVE: &str = "Live";

/// Any number of ChatUIs can list one server, and its status must still fit.
const MAX_ENTRIES: usize = 2 * MAX_CHAT_UI_REFS;

/// An entry of `status.chatUIs`, with the server's condition Live in that ChatUI.
pub struct Usage {
    pub entry: ChatUiWiring,
    live: DesiredCondition,
}

fn waiting() -> DesiredCondition {
    DesiredCondition::unmet("Waiting", "this change waits for the ChatUI's next reconcile")
}

impl Usage {
    fn new(chat_ui: NamespacedName, ServerReport { entry, live, .. }: ServerReport) -> Self {
        let ServerWiring { server_name, wired, reason, message, oauth_callback_url, .. } = entry;
        let NamespacedName { namespace, name } = chat_ui;
        let is_live = live.is_known.then_some(live.is_met);
        Self {
            entry: ChatUiWiring {
                namespace,
                name,
                server_name,
                wired,
                live: is_live,
                reason,
                message,
                oauth_callback_url,
            },
            live,
        }
    }
}

/// Those of `spec.chatUIRefs` come first. `version` is that of the spec and the Secrets now. Also
/// returns whether every ChatUI has had its say.
pub fn usages(ctx: &ReconcileContext, server: &Server, version: &str) -> (Vec<Usage>, bool) {
    let (context, key) = (ctx.context, ctx.key());
    for stored in
        server.status.chat_uis.iter().filter(|it| !context.wirings.lock().knows(&it.key()))
    {
        ctx.depend_on(Dependency::ChatUi(stored.key()));
    }
    let wirings = context.wirings.lock();
    let mut usages = std::collections::BTreeMap::new();
    for (chat_ui, mut report) in wirings.of(key) {
        // Until the ChatUI has seen this version, what it says is about an earlier one.
        let holds_for_any = ["Removing", Reason::Blocked.as_str()].contains(&&*report.live.reason);
        if !holds_for_any && !version.starts_with(&report.version) {
            report.live = waiting();
        }
        usages.insert(chat_ui.clone(), Usage::new(chat_ui, report));
    }
    // After a restart, an entry stays as it is until its ChatUI has been reconciled.
    let mut is_complete = true;
    for stored in server.status.chat_uis.iter().filter(|it| !wirings.knows(&it.key())) {
        if context.chat_uis.get(&stored.key()).is_some() || !context.has_synced(&stored.namespace) {
            usages.insert(stored.key(), Usage { entry: stored.clone(), live: waiting() });
            is_complete = false;
        }
    }
    drop(wirings);

    let mut ordered = Vec::new();
    for reference in server.spec.iter().flat_map(|spec| &spec.chat_ui_refs) {
        let chat_ui = reference.key();
        ctx.depend_on(Dependency::ChatUi(chat_ui.clone()));
        ctx.depend_on(Dependency::Namespace(key.namespace.clone()));
        ordered.push(usages.remove(&chat_ui).unwrap_or_else(|| {
            let refusal = match context.grant(&chat_ui, &key.namespace) {
                None => Some(not_allowed(&chat_ui)),
                Some((stored, grant)) if context.wirings.lock().omits(&chat_ui, &key.namespace) => {
                    stored.spec.as_ref().ok().map(|spec| omitted(spec, &grant, server))
                }
                // The ChatUI is about to be reconciled.
                Some(_) => None,
            };
            let live = refusal.as_ref().map_or_else(waiting, Liveness::left_out);
            let (reason, message) =
                refusal.map(|it| (it.reason.as_str().into(), it.message)).unzip();
            let NamespacedName { namespace, name } = chat_ui;
            Usage {
                entry: ChatUiWiring { namespace, name, reason, message, ..Default::default() },
                live,
            }
        }));
    }
    // The others list the server, or have yet to notice that it no longer names them.
    let not_allowed = Some(Reason::NotAllowedByChatUi.as_str());
    ordered
        .extend(usages.into_values().filter(|usage| usage.entry.reason.as_deref() != not_allowed));
    (ordered, is_complete)
}

/// `status.chatUIs`.
pub fn entries(usages: &[Usage]) -> Vec<ChatUiWiring> {
    let decided = usages.iter().filter(|usage| usage.entry.wired || usage.entry.reason.is_some());
    decided.take(MAX_ENTRIES).map(|usage| usage.entry.clone()).collect()
}

fn not_referenced() -> DesiredCondition {
    let message =
        "list this server in a ChatUI's spec.mcpRefs, or name a ChatUI in spec.chatUIRefs";
    DesiredCondition::unmet("NotReferenced", message)
}

/// The condition InUse. Like Live it has no Events, which would only repeat those of the ChatUIs.
pub fn in_use(entries: &[ChatUiWiring]) -> DesiredCondition {
    let condition = match entries.iter().find(|entry| entry.wired).or(entries.first()) {
        Some(entry) if entry.wired => {
            DesiredCondition::met("Wired", format!("the ChatUI {} has this server", entry.key()))
        }
        Some(entry) => DesiredCondition::unmet(
            entry.reason.clone().unwrap_or_default(),
            format!("ChatUI {}: {}", entry.key(), entry.message.as_deref().unwrap_or_default()),
        ),
        None => not_referenced(),
    };
    condition.without_event()
}

/// The condition Live: that of the ChatUI in which the server does worst.
pub fn live(usages: &[Usage]) -> DesiredCondition {
    let rank = |usage: &&Usage| match &usage.live {
        live if live.reason == "Removing" => 0,
        live if live.reason == Reason::Blocked.as_str() => 1,
        live if live.is_met => 5,
        live if !live.is_known => 4,
        _ => 2 + u8::from(usage.entry.wired),
    };
    let Some(Usage { entry, live }) = usages.iter().min_by_key(rank) else {
        return not_referenced().without_event();
    };
    let message = if live.is_met {
        live.message.clone()
    } else {
        format!("ChatUI {}: {}", entry.key(), live.message)
    };
    DesiredCondition { message, ..live.clone() }.without_event()
}
