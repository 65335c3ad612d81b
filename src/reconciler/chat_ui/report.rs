//! Writes a ChatUI's status, and tells its servers what has become of them.

use std::collections::{BTreeSet, HashMap};

use serde_json::json;

use super::{
    conditions::{self, CONFIG_RENDERED, DeploymentConditions},
    members::Server,
};
use crate::{
    api::{ChatUi, ChatUiStatus, ChatUiWiring, NamespacedName, ServerWiring},
    policy::{Reason, Unwired},
    reconciler::{
        kube::{
            dependencies::Dependency,
            status::{self, DesiredCondition},
        },
        reconcile_context::ReconcileContext,
    },
    render::Wired,
    runtime::stored::Stored,
};

/// etcd takes 1.5 MB for the whole object. The rest is left for its metadata.
const OBJECT_BYTES: usize = 1_100_000;
const MIN_ENTRY_BYTES: usize = 64 * 1024;
/// Past this, a server's own status has the message.
const MESSAGE_BYTES: usize = 256 * 1024;

/// The result of one reconcile.
pub struct Report {
    /// The entries of `spec.mcpRefs`, then those of the attached servers.
    pub servers: Vec<ServerWiring>,
    pub rendered: DesiredCondition,
    /// False if the output could not be written.
    pub is_written: bool,
    pub deployment: DeploymentConditions,
    pub revision: Option<String>,
    pub available_revision: Option<String>,
}

impl Report {
    /// For a ChatUI of which nothing could be written. Its pods keep the revision that they have.
    pub fn not_rendered(
        chat_ui: &Stored<ChatUi>,
        rendered: DesiredCondition,
        mut servers: Vec<ServerWiring>,
    ) -> Self {
        let DesiredCondition { reason, message, .. } = conditions::not_rendered();
        for server in servers.iter_mut().filter(|server| server.wired) {
            (server.wired, server.reason, server.message) =
                (false, Some(reason.clone()), Some(message.clone()));
        }
        Self {
            servers,
            rendered,
            is_written: false,
            deployment: DeploymentConditions::not_wired(conditions::not_rendered()),
            revision: chat_ui.status.revision.clone(),
            available_revision: chat_ui.status.available_revision.clone(),
        }
    }

    pub async fn write(
        self,
        ctx: &ReconcileContext<'_>,
        chat_ui: &Stored<ChatUi>,
    ) -> anyhow::Result<()> {
        let Self { servers, rendered, deployment, .. } = self;
        publish(ctx, &servers);
        let listed = chat_ui.spec.as_ref().map_or(0, |spec| spec.mcp_refs.len());
        let wired = match self.is_written {
            true => conditions::servers_wired(&servers[..listed]),
            false => conditions::not_rendered(),
        };
        let ready = conditions::ready([&rendered, &wired].into_iter().chain(&deployment.obstacle));
        let mut desired = vec![
            (CONFIG_RENDERED, rendered),
            ("MCPWired", wired),
            ("DeploymentWired", deployment.wired),
            ("RolledOut", deployment.rolled_out),
            ("DeploymentSuitable", deployment.suitable),
        ];
        desired.extend((!chat_ui.has_foreign_ready).then_some(("Ready", ready)));

        // The API server lists each reference again in `managedFields`.
        let spec_bytes = chat_ui.spec.as_ref().map_or(0, |spec| json!(spec).to_string().len());
        let room = OBJECT_BYTES.saturating_sub(2 * spec_bytes).max(MIN_ENTRY_BYTES);
        let wired = servers.iter().filter(|server| server.wired).count();
        let new = ChatUiStatus {
            wired_servers: Some(format!("{wired}/{}", servers.len())),
            servers: fit(servers, listed, room),
            revision: self.revision,
            available_revision: self.available_revision,
            conditions: Vec::new(),
            observed_generation: chat_ui.metadata.generation,
        };
        status::write(ctx.api(), &ctx.context.chat_uis, chat_ui, new, &desired).await
    }
}

/// `held` has the names of the servers whose change is held back.
pub fn entries(
    servers: &[Server],
    wiring: &[Result<Wired, Unwired>],
    held: &BTreeSet<String>,
) -> Vec<ServerWiring> {
    let held_back = Unwired::new(
        Reason::RolloutFailed,
        "LibreChat did not start after a rollout with this change, so it is held back, and any \
         earlier version stays in use; edit the server or its Secret to try again",
    );
    let entries = servers.iter().zip(wiring).map(|(Server { member, callback_url, .. }, wired)| {
        let refusal = match wired {
            Ok(wired) => held.contains(&wired.server.server_name).then_some(&held_back),
            Err(refusal) => Some(refusal),
        };
        ServerWiring {
            namespace: Some(member.key.namespace.clone()),
            name: member.key.name.clone(),
            server_name: member.server_name.clone(),
            wired: refusal.is_none(),
            reason: refusal.map(|refusal| refusal.reason.as_str().into()),
            message: refusal.map(|refusal| refusal.message.clone()),
            oauth_callback_url: callback_url.clone(),
        }
    });
    entries.collect()
}

/// Hands the entries to the servers' reconciles, and requeues those that are affected.
pub fn publish(ctx: &ReconcileContext, servers: &[ServerWiring]) {
    let (context, chat_ui) = (ctx.context, ctx.key());
    let entries = servers.iter().cloned().map(|server| {
        let key =
            NamespacedName { namespace: server.namespace.unwrap_or_default(), name: server.name };
        let entry = ChatUiWiring {
            namespace: chat_ui.namespace.clone(),
            name: chat_ui.name.clone(),
            server_name: server.server_name,
            wired: server.wired,
            reason: server.reason,
            message: server.message,
            oauth_callback_url: server.oauth_callback_url,
        };
        (key, entry)
    });
    let (is_first, changed) = {
        let mut wirings = context.wirings.lock();
        (!wirings.knows(chat_ui), wirings.replace(chat_ui, entries.collect()))
    };
    changed.iter().for_each(|server| context.servers.requeue(server));
    if is_first {
        context.requeue_dependents(&Dependency::ChatUi(chat_ui.clone()));
    }
}

/// Leaves out messages, then entries, until they take at most `room` bytes. The first `listed`
/// entries have priority, and then each namespace in turn.
fn fit(servers: Vec<ServerWiring>, listed: usize, mut room: usize) -> Vec<ServerWiring> {
    let mut counts = HashMap::<_, usize>::new();
    let ranked = servers.into_iter().enumerate().map(|(index, server)| {
        let count = counts.entry(server.namespace.clone()).or_default();
        *count += usize::from(index >= listed);
        ((*count, server.wired, index), server)
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);

    let mut message_room = MESSAGE_BYTES.min(room / 4);
    ranked.retain_mut(|(_, server)| {
        message_room = message_room.saturating_sub(server.message.as_ref().map_or(0, String::len));
        server.message.take_if(|_| message_room == 0);
        room = room.saturating_sub(json!(server).to_string().len() + 1);
        room > 0
    });
    ranked.sort_by_key(|((.., index), _)| *index);
    ranked.into_iter().map(|(_, server)| server).collect()
}
