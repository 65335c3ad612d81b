//! The part of a ChatUI's status that follows from its plan.

use std::collections::HashMap;

use serde_json::json;

use super::{
    grant::label_selector,
    members::Member,
    plan::{Input, Plan},
};
use crate::{
    api::{DesiredCondition, ServerWiring},
    policy::{self, Finding, Reason, Unwired},
    render::deployment::config_map_name,
    text::quoted,
};

pub const CONFIG_RENDERED: &str = "ConfigRendered";

/// etcd takes 1.5 MB for the whole object. The rest is left for its metadata.
const MAX_OBJECT_BYTES: usize = 1_100_000;
const MIN_ENTRY_BYTES: usize = 64 * 1024;
/// Past this, a server's own status has the message.
const MAX_MESSAGE_BYTES: usize = 256 * 1024;

/// The condition ConfigRendered. `is_confined` says whether namespaces' labels cannot be read.
pub fn config_rendered(plan: &Plan, input: Input, is_confined: bool) -> DesiredCondition {
    if let Some(fault) = &plan.base_fault {
        let meanwhile = match plan.has_base {
            true => "the servers are rendered over the last good base",
            false => "nothing is written, since there is no last good base",
        };
        let message = fault.message(input.spec, &plan.base_findings);
        return DesiredCondition::unmet(
            fault.reason(),
            format!("{message}. Until then {meanwhile}"),
        );
    }
    let warnings = warnings(plan, input, is_confined);
    let Some((reason, _)) = warnings.first() else {
        let name = config_map_name(&input.chat_ui.name);
        return DesiredCondition::met("Rendered", format!("the config is in ConfigMap {name}"));
    };
    let messages = Vec::from_iter(warnings.iter().map(|(_, message)| message.as_str()));
    DesiredCondition::met(*reason, messages.join(". ")).with_warning()
}

fn warnings(
    plan: &Plan,
    Input { chat_ui, spec, platform, .. }: Input,
    is_confined: bool,
) -> Vec<(&'static str, String)> {
    let (base, mut warnings) = (&plan.config.base.base, Vec::new());
    let unknown: Vec<_> = base.unknown_keys().map(quoted).collect();
    if !unknown.is_empty() {
        let message = format!(
            "LibreChat exits on a top-level key that it does not know, so check these keys of the \
             base config, which were kept: {}",
            unknown.join(", ")
        );
        warnings.push(("UnknownBaseKeys", message));
    }
    let findings = policy::check_chat_ui(spec, platform.facts(&chat_ui.namespace));
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    if !errors.is_empty() {
        warnings.push((
            "FieldsIgnored",
            format!("these fields count as unset. {}", Finding::summarize(&errors)),
        ));
    }
    if let Some(index) = label_selector(spec).filter(|_| is_confined) {
        let message = format!(
            "spec.allowedServers[{index}].namespaceSelector admits nobody, because a reconciler \
             with --watch-namespaces may not read namespaces' labels; name each namespace instead"
        );
        warnings.push(("SelectorIgnored", message));
    }
    let unknown_servers = plan.unknown_server_findings();
    let mismatches =
        plan.base_findings.iter().filter(|it| base.unknown_keys().all(|key| key != it.field));
    let mismatches = Vec::from_iter(mismatches.chain(&unknown_servers));
    if !mismatches.is_empty() {
        let summary = Finding::summarize(&mismatches);
        warnings.push((
            "BaseConfigMismatch",
            format!("LibreChat may refuse or ignore parts of the base config. {summary}"),
        ));
    }
    warnings
}

pub fn not_rendered() -> Unwired {
    Unwired::new(Reason::ConfigNotRendered, format!("see the ChatUI's condition {CONFIG_RENDERED}"))
}

/// The condition MCPWired, which is about `spec.mcpRefs`.
pub fn servers_wired(members: &[Member]) -> DesiredCondition {
    let listed = members.iter().filter(|member| !member.is_attached());
    let left_out = listed.filter_map(|it| {
        Some((quoted(&it.key.name), it.reason().filter(|it| !it.is_deliberate())?))
    });
    let left_out =
        Vec::from_iter(left_out.map(|(name, reason)| format!("{name} ({})", reason.as_str())));
    if left_out.is_empty() {
        return DesiredCondition::met(
            "AllServersWired",
            "every listed server is wired, or is switched off",
        );
    }
    DesiredCondition::unmet(
        "ServersLeftOut",
        format!("status.servers says how to fix these: {}", left_out.join(", ")),
    )
}

/// A member's entry of `status.servers`. Its rollouts add whether it is live.
pub fn entry(member: &Member) -> ServerWiring {
    ServerWiring {
        namespace: Some(member.key.namespace.clone()),
        name: member.key.name.clone(),
        server_name: member.server_name.clone(),
        wired: member.left_out.is_none(),
        live: None,
        summary: None,
        audience: member.audience.as_ref().map(ToString::to_string),
        reason: member.reason().map(|reason| reason.as_str().into()),
        message: member.left_out.as_ref().map(|why| why.message.clone()).or(member.note.clone()),
        oauth_callback_url: member.callback_url.clone(),
    }
}

/// Leaves out messages, then entries, until the status fits in the object. The listed servers have
/// priority, and then each namespace in turn.
pub fn fit(servers: Vec<ServerWiring>, listed: usize, spec_bytes: usize) -> Vec<ServerWiring> {
    // The API server lists each reference again in `managedFields`.
    let mut room = MAX_OBJECT_BYTES.saturating_sub(2 * spec_bytes).max(MIN_ENTRY_BYTES);
    let mut counts = HashMap::<_, usize>::new();
    let ranked = servers.into_iter().enumerate().map(|(index, server)| {
        let count = counts.entry(server.namespace.clone()).or_default();
        *count += usize::from(index >= listed);
        ((*count, server.wired, index), server)
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);

    let mut message_room = MAX_MESSAGE_BYTES.min(room / 4);
    ranked.retain_mut(|(_, server)| {
        message_room = message_room.saturating_sub(server.message.as_ref().map_or(0, String::len));
        server.message.take_if(|_| message_room == 0);
        room = room.saturating_sub(json!(server).to_string().len() + 1);
        room > 0
    });
    ranked.sort_by_key(|((.., index), _)| *index);
    ranked.into_iter().map(|(_, server)| server).collect()
}
