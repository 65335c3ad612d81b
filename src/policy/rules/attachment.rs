//! Rules on the fields that attach a server to a ChatUI in another namespace.

use super::shape::server_name_problem;
use crate::{
    api::{
        AllowedServers, ChatUiSpec, McpServerSpec, McpServerStatus, NamespacedName, Phase,
        is_dns_label, is_dns_name, parse_selector,
    },
    endpoint::Host,
    policy::{
        fault::{Fault, Faults},
        finding::Finding,
        rule::{Check, Class, Example, Given, Rule},
        subject::Subject,
        unwired::Unwired,
    },
    text::quoted,
};

pub const CHAT_UI_REF: Rule = Rule {
    id: "chat-ui-ref",
    class: Class::Spec,
    summary: "Each chatUIRefs entry has a valid namespace and name",
    reason: "No ChatUI can have an invalid namespace or name, so the server would never be \
             attached.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
          chatUIRefs: [{namespace: chat, name: chat/main}]}",
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
    ),
    checks: &[Check::Server(chat_ui_refs)],
};

fn chat_ui_refs(server: &Subject, faults: &mut Faults) {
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
    summary: "Each allowedServers entry has either a namespace or a selector, and valid names, \
              hosts and limits",
    reason: "An invalid entry allows no namespace. A server name can be granted to only one \
             namespace, because two namespaces that shared a name could take it from each other.",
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
                faults.at(field, problem, "grant it to only one namespace");
            }
        }
        for (position, _) in entry.hosts.iter().enumerate().filter(|(_, it)| !Host::is_pattern(it))
        {
            faults.at(
                format!("{path}.hosts[{position}]"),
                "this is not a valid host or wildcard",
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
        (None, None) => {
            faults.at(path, "this entry selects no namespace", "set namespace or namespaceSelector")
        }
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
            "one of the matchExpressions is invalid",
            "use In or NotIn with values, or Exists or DoesNotExist without values",
        ),
        (None, Some(_)) if !entry.server_names.is_empty() => faults.at(
            format!("{path}.serverNames"),
            "serverNames cannot be used with namespaceSelector",
            "add an entry with `namespace` for the team that should have these names",
        ),
        _ => {}
    }
}

pub const SERVER_ENTRY: Rule = Rule {
    id: "server-entry",
    class: Class::Spec,
    summary: "Each entry of blockedServers and approvedServers has a valid namespace and name",
    reason: "An invalid entry matches no server, so a server that you meant to block would stay. \
             The name is the MCPServer's, and not the one that it has in the chat.",
    example: Example::chat_ui(
        "{blockedServers: [{namespace: team-a, name: team-a_wiki}]}",
        "{blockedServers: [{namespace: team-a, name: wiki}]}",
    ),
    checks: &[Check::ChatUi(server_entries)],
};

fn server_entries(spec: &ChatUiSpec, faults: &mut Faults) {
    let blocked =
        spec.blocked_servers.iter().map(|it| (&it.namespace, it.name.as_ref())).enumerate();
    let approved =
        spec.approved_servers.iter().map(|it| (&it.namespace, Some(&it.name))).enumerate();
    let entries =
        blocked.map(|it| ("blockedServers", it)).chain(approved.map(|it| ("approvedServers", it)));
    for (list, (index, (namespace, name))) in entries {
        let invalid = [
            ("namespace", Some(namespace).filter(|it| !is_dns_label(it))),
            ("name", name.filter(|it| !is_dns_name(it))),
        ];
        for (field, text) in invalid.into_iter().filter_map(|(field, text)| Some((field, text?))) {
            faults.at(
                format!("spec.{list}[{index}].{field}"),
                format!("{} is not a valid {field}", quoted(text)),
                format!("write the MCPServer's {field} as `kubectl get mcp -A` shows it"),
            );
        }
    }
}

const ATTACHED: &str = "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}, \
                        chatUIRefs: [{namespace: chat, name: main}]}";

pub const WOULD_UNWIRE: Rule = Rule {
    id: "would-unwire",
    class: Class::Spec,
    summary: "An edit does not take a wired server out of a ChatUI by mistake",
    reason: "Users would lose a server that works. To take one out on purpose, set `disabled` or \
             remove the ChatUI from `chatUIRefs`. An edit that only needs a new approval passes.",
    example: Example::server(
        "{mode: external, external: {url: 'http://metrics:8080/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
        "{mode: external, external: {url: 'http://metrics.team-a.svc:8080/mcp'}, \
          chatUIRefs: [{namespace: chat, name: main}]}",
    )
    .given(Given::Wired(ATTACHED)),
    checks: &[],
};

/// `index` is the ChatUI's place in `spec.chatUIRefs`, unless it lists the server.
pub fn would_unwire(index: Option<usize>, chat_ui: &NamespacedName, why: &Unwired) -> Finding {
    let problem = format!(
        "the ChatUI {chat_ui} has this server, and would leave it out ({})",
        why.reason.as_str()
    );
    let field = index.map_or("spec".into(), |index| format!("spec.chatUIRefs[{index}]"));
    Finding::new(&WOULD_UNWIRE, field, Fault::new(problem, &why.message))
}

pub const SERVER_RENAMED: Rule = Rule {
    id: "server-renamed",
    class: Class::Advice,
    summary: "An edit keeps the server name",
    reason: "LibreChat stores users' keys, OAuth tokens and saved agents under the server name.",
    example: Example::server(
        "{mode: external, serverName: wiki, external: {url: 'http://docs.team-a.svc/mcp'}}",
        "{mode: external, serverName: docs, external: {url: 'http://docs.team-a.svc/mcp'}}",
    )
    .given(Given::Wired(ATTACHED)),
    checks: &[],
};

pub fn server_renamed(old: &str) -> Finding {
    let problem =
        format!("users' keys, tokens and saved agents stay with the old name {}", quoted(old));
    Finding::new(
        &SERVER_RENAMED,
        "spec.serverName",
        Fault::new(problem, "to change only what users see, set spec.displayName"),
    )
}

pub const NOT_ATTACHED: Rule = Rule {
    id: "not-attached",
    class: Class::Advice,
    summary: "A server can be attached to each ChatUI that it names",
    reason: "Otherwise that ChatUI leaves the server out of its config. This is only a warning, \
             because the ChatUI's admin may allow the namespace later. The warning does not reveal \
             whether the ChatUI exists.",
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
        let entry = status.chat_uis.iter().find(|it| !it.wired && reference.names(&it.key()));
        let entry = entry.filter(|_| spec.disabled != Some(true))?;
        Some((index, not_attached(index, entry.reason.as_ref()?, entry.message.as_ref()?)))
    });
    findings.collect()
}

pub const SERVER_NAME_HELD: Rule = Rule {
    id: "server-name-held",
    class: Class::Advice,
    summary: "The server name is not already used by another server in the same ChatUI",
    reason: "LibreChat stores users' keys and tokens under the server name. The server that \
             already has the name therefore keeps it, and the new server is left out.",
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
