//! The fields by which servers attach to a ChatUI of another namespace.

use super::shape::server_name_problem;
use crate::{
    api::{
        AllowedServers, ChatUiSpec, McpServerSpec, McpServerStatus, Phase, is_dns_label,
        is_dns_name,
    },
    endpoint::Host,
    policy::{
        attachment::parse_selector,
        fault::{Fault, Faults},
        finding::Finding,
        rule::{Check, Class, Example, Given, Rule},
        subject::Server,
        unwired::Unwired,
    },
    text::quoted,
};

pub const CHAT_UI_REF: Rule = Rule {
    id: "chat-ui-ref",
    class: Class::Spec,
    summary: "Each of chatUIRefs has a valid namespace and name",
    reason: "No ChatUI can have any other, so the server would never be attached.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
          chatUIRefs: [{namespace: chat, name: chat/main}]}",
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
    ),
    checks: &[Check::Server(chat_ui_refs)],
};

fn chat_ui_refs(server: &Server, faults: &mut Faults) {
    for (index, reference) in server.spec.chat_ui_refs.iter().enumerate() {
        for (field, text, is_valid) in [
            ("namespace", &reference.namespace, is_dns_label(&reference.namespace)),
            ("name", &reference.name, is_dns_name(&reference.name)),
        ] {
            if !is_valid {
                faults.at(
                    format!("spec.chatUIRefs[{index}].{field}"),
                    format!("{} is not a valid {field}", quoted(text)),
                    format!("write the ChatUI's {field} as `kubectl get chatui -A` shows it"),
                );
            }
        }
    }
}

pub const ALLOWED_SERVERS: Rule = Rule {
    id: "allowed-servers",
    class: Class::Spec,
    summary: "Each of allowedServers names one namespace or has one selector, and grants what can be used",
    reason: "An entry that is not understood admits nobody. Names are granted to one namespace \
             only, since two that shared a name could take it from each other.",
    example: Example::chat_ui(
        "{allowedServers: [{namespaceSelector: {matchLabels: {chat: 'yes'}}, serverNames: [wiki]}]}",
        "{allowedServers: [{namespace: team-docs, serverNames: [wiki]}]}",
    ),
    checks: &[Check::ChatUi(allowed_servers)],
};

fn allowed_servers(spec: &ChatUiSpec, faults: &mut Faults) {
    for (index, entry) in spec.allowed_servers.iter().enumerate() {
        let path = format!("spec.allowedServers[{index}]");
        admitted_namespaces(entry, &path, faults);
        for (position, name) in entry.server_names.iter().enumerate() {
            let field = format!("{path}.serverNames[{position}]");
            let mut earlier = spec.allowed_servers[..index].iter();
            if let Some(problem) = server_name_problem(name) {
                faults.at(field, format!("{} {problem}", quoted(name)), "choose another name");
            } else if earlier
                .any(|it| it.namespace != entry.namespace && it.server_names.contains(name))
            {
                let problem = format!("{} is also granted to another namespace", quoted(name));
                faults.at(field, problem, "keep one");
            }
        }
        for (position, _) in entry.hosts.iter().enumerate().filter(|(_, it)| !Host::is_pattern(it))
        {
            faults.at(
                format!("{path}.hosts[{position}]"),
                "matches no host",
                "write a name, an IP address or `*.domain`, without a scheme, port or path",
            );
        }
        if entry.max_servers.is_some_and(|limit| limit < 0) {
            faults.at(format!("{path}.maxServers"), "it is negative", "use 0 or more");
        }
    }
}

fn admitted_namespaces(entry: &AllowedServers, path: &str, faults: &mut Faults) {
    match (&entry.namespace, &entry.namespace_selector) {
        (None, None) => faults.at(path, "it admits nobody", "set namespace or namespaceSelector"),
        (Some(_), Some(_)) => {
            faults.at(path, "both namespace and namespaceSelector are set", "keep one");
        }
        (Some(name), None) if !is_dns_label(name) => faults.at(
            format!("{path}.namespace"),
            format!("{} is not a valid namespace", quoted(name)),
            "name one namespace, or use namespaceSelector for several",
        ),
        (None, Some(selector)) if parse_selector(selector).is_none() => faults.at(
            format!("{path}.namespaceSelector"),
            "an expression is invalid",
            "use In or NotIn with values, or Exists or DoesNotExist without",
        ),
        (None, Some(_)) if !entry.server_names.is_empty() => faults.at(
            format!("{path}.serverNames"),
            "a name cannot be granted to a selector",
            "add an entry with `namespace` for the team that gets it",
        ),
        _ => {}
    }
}

pub const NOT_ATTACHED: Rule = Rule {
    id: "not-attached",
    class: Class::Advice,
    summary: "A server can be attached to each ChatUI that it names",
    reason: "That ChatUI leaves the server out. This never denies, since the ChatUI's admin may \
             admit the namespace later. It does not tell whether a ChatUI exists.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
    )
    .given(Given::SharedChatUi),
    checks: &[],
};

/// The warning on `spec.chatUIRefs[index]`.
pub fn not_attached(index: usize, reason: &str, message: &str) -> Finding {
    let fault = Fault::new(format!("it will not be attached ({reason})"), message);
    Finding::new(&NOT_ATTACHED, format!("spec.chatUIRefs[{index}]"), fault)
}

/// The warnings on `spec.chatUIRefs` that follow from the server's status, by their index. They
/// need no access to the ChatUIs.
pub fn reported_not_attached(
    spec: &McpServerSpec,
    status: &McpServerStatus,
) -> Vec<(usize, Finding)> {
    // A server that is not Ready is attached nowhere, and has findings of its own.
    let references = spec.chat_ui_refs.iter().filter(|_| status.phase == Some(Phase::Ready));
    let findings = references.enumerate().filter_map(|(index, reference)| {
        let entry = status.chat_uis.iter().find(|it| !it.wired && reference.names(&it.key()))?;
        Some((index, not_attached(index, entry.reason.as_ref()?, entry.message.as_ref()?)))
    });
    findings.collect()
}

pub const SERVER_NAME_HELD: Rule = Rule {
    id: "server-name-held",
    class: Class::Advice,
    summary: "A server does not ask for a name that another holds in a ChatUI that lists it",
    reason: "Users' keys and tokens are stored under the name, so it stays with its holder, and \
             the newcomer is left out.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp'}, serverName: github}",
        "{mode: external, external: {url: 'http://docs/mcp'}, serverName: github-docs}",
    )
    .given(Given::NameHeld("github")),
    checks: &[],
};

pub fn server_name_held(chat_ui: &str, refusal: &Unwired) -> Finding {
    let problem = format!("the ChatUI {} will leave this server out", quoted(chat_ui));
    Finding::new(&SERVER_NAME_HELD, "spec.serverName", Fault::new(problem, &refusal.message))
}
