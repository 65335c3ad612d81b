//! What `status` shows, in the form of its JSON.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use serde::Serialize;

use crate::{
    api::{ApprovedServer, ChatUi, NamespacedName, REACHABLE, RolloutRecord, ServerWiring},
    chat::Server,
    policy::{Reason, Stored},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub namespace: String,
    pub name: String,
    /// Whether the reconciler has seen the ChatUI's present spec.
    pub current: bool,
    pub conditions: Vec<Condition>,
    pub servers: Vec<Row>,
    /// How many servers the ChatUI's status had no room for.
    pub omitted_servers: usize,
    /// The namespaces whose MCPServers the user may not list.
    pub unread_namespaces: Vec<String>,
    /// An entry of `spec.approvedServers` for each server that waits for one.
    pub approval_requests: Vec<ApprovedServer>,
    pub history: Vec<RolloutRecord>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub namespace: String,
    pub name: String,
    pub server_name: Option<String>,
    pub status: String,
    pub message: Option<String>,
    pub live: Option<bool>,
    /// `None` if it is not known.
    pub audience: Option<String>,
    pub tools: Option<i64>,
}

impl Overview {
    pub fn new(chat_ui: &Stored<ChatUi>, servers: &[Server], unread: Vec<String>) -> Self {
        let (key, status) = (chat_ui.key(), &chat_ui.status);
        let servers = BTreeMap::from_iter(servers.iter().map(|server| (server.key(), server)));
        let (mut rows, mut approval_requests) = (Vec::new(), Vec::new());
        for entry in &status.servers {
            let own = entry.key(&key);
            let server = servers.get(&own).copied();
            if entry.reason.as_deref() == Some(Reason::ApprovalRequired.as_str()) {
                approval_requests.push(approval(own.clone(), server));
            }
            rows.push(Row::new(&key, own, entry, server));
        }
        rows.sort_by(|a, b| (&a.namespace, &a.name).cmp(&(&b.namespace, &b.name)));
        let total = status.wired_servers.as_ref().and_then(|it| it.split_once('/')?.1.parse().ok());
        Self {
            namespace: key.namespace,
            name: key.name,
            current: status.observed_generation == chat_ui.metadata.generation,
            conditions: status.conditions.clone(),
            omitted_servers: total.unwrap_or(0_usize).saturating_sub(rows.len()),
            servers: rows,
            unread_namespaces: unread,
            approval_requests,
            history: status.history.clone(),
        }
    }
}

fn approval(key: NamespacedName, server: Option<&Server>) -> ApprovedServer {
    // A URL that the status masks must not be copied into the ChatUI.
    let shown = server.filter(|it| it.status.url.as_ref().is_some_and(|url| !url.contains("***")));
    let url = shown.and_then(|it| Some(it.spec.as_ref().ok()?.external.as_ref()?.url.clone()));
    ApprovedServer { namespace: key.namespace, name: key.name, url }
}

impl Row {
    fn new(
        chat_ui: &NamespacedName,
        NamespacedName { namespace, name }: NamespacedName,
        entry: &ServerWiring,
        server: Option<&Server>,
    ) -> Self {
        let false_condition = |type_: &str| {
            let conditions = &server?.status.conditions;
            conditions.iter().find(|it| it.type_ == type_ && it.status == "False")
        };
        let status = entry.summary.as_deref().or(entry.reason.as_deref()).unwrap_or("Wired");
        let unreachable =
            false_condition(REACHABLE).filter(|_| entry.wired && entry.live != Some(false));
        // Only the server's own status says what a change waits for. It may be about another chat.
        let wait = false_condition("Live").filter(|live| live.reason == status);
        let wait = wait.and_then(|it| it.message.strip_prefix(&format!("ChatUI {chat_ui}: ")));
        let message = unreachable.map(|it| &*it.message).or(wait).or(entry.message.as_deref());

        // The ChatUI's entry has no audience if the server was left out before its spec was read.
        let spec = server.and_then(|it| it.spec.as_ref().ok());
        let audience =
            entry.audience.clone().or_else(|| Some(spec?.audience.as_ref()?.to_string()));
        Self {
            namespace,
            name,
            server_name: entry.server_name.clone(),
            status: unreachable.map_or(status, |it| &it.reason).into(),
            message: message.map(str::to_owned),
            live: entry.live,
            audience: audience.or((entry.wired || spec.is_some()).then(|| "everybody".into())),
            tools: server.and_then(|it| Some(it.status.probe.as_ref()?.tool_count)),
        }
    }
}
