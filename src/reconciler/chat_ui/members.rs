//! Finds a ChatUI's servers, listed and attached, and gathers what each needs to be rendered.

use std::{collections::BTreeMap, sync::Arc};

use kube::ResourceExt;

use crate::{
    api::{ChatUiSpec, McpServer, NamespacedName},
    policy::{self, Chat, Declared, Member, NameHolders, Resolved, Unwired},
    reconciler::{kube::dependencies::Dependency, reconcile_context::ReconcileContext},
    render::{BoundedWiring, Wired},
    runtime::stored::Stored,
};

/// A member of the ChatUI with what its status and a revision's record need.
pub struct Server {
    pub member: Member,
    pub stored: Option<Arc<Stored<McpServer>>>,
    /// Known before the OAuth client's Secret exists, since registering the client needs it.
    pub callback_url: Option<String>,
}

/// The servers, and for each one what rendering takes.
pub async fn gather(
    ctx: &ReconcileContext<'_>,
    spec: &ChatUiSpec,
    chat: &Chat,
    holders: &mut NameHolders,
) -> anyhow::Result<(Vec<Server>, Vec<Result<Wired, Unwired>>)> {
    let mut found = find(ctx, spec, holders);
    let declared = found.iter().map(|(key, server)| {
        let created = server.creation_timestamp().map(|time| time.0);
        (key.clone(), Declared::new(&key.name, server.spec.as_ref().ok(), created, ctx.key()))
    });
    let members =
        policy::select(ctx.key(), spec, &declared.collect(), &|it| ctx.namespace(it), holders);

    let (mut servers, mut gathered) = (Vec::new(), BoundedWiring::default());
    for member in members {
        // Cached reads never wait. So without this, thousands of servers would hold the thread, and
        // delay other namespaces and the Lease.
        tokio::task::yield_now().await;
        let mut server = Server { stored: found.remove(&member.key), member, callback_url: None };
        let verdict = server.stored.as_ref().map(|stored| ctx.config.check(stored).accepted);
        let wired = match (server.check(ctx, chat, verdict), &server.stored) {
            (Ok(accepted), Some(stored)) => {
                server.callback_url = chat.callback_url(&accepted);
                ctx.load_credentials(stored, accepted).await?
            }
            (checked, _) => Err(checked.expect_err("a server that passes exists")),
        };
        gathered.push(chat, server.confine(ctx, wired).await?);
        servers.push(server);
    }
    Ok((servers, gathered.wiring))
}

/// Every existing MCPServer that is listed, names the ChatUI, or holds one of its names.
fn find(
    ctx: &ReconcileContext,
    spec: &ChatUiSpec,
    holders: &NameHolders,
) -> BTreeMap<NamespacedName, Arc<Stored<McpServer>>> {
    let listed = spec.mcp_refs.iter().map(|reference| ctx.key().sibling(&reference.name));
    let mut keys: Vec<_> = listed.chain(holders.attached()).collect();
    if !spec.allowed_servers.is_empty() {
        ctx.depend_on(Dependency::ServersAttachedTo(ctx.key().clone()));
        let attaching = ctx.context.servers.list(|server| {
            server.spec.iter().flat_map(|it| &it.chat_ui_refs).any(|it| it.names(ctx.key()))
        });
        keys.extend(attaching.iter().map(|server| NamespacedName::of(&**server)));
    }
    keys.into_iter().filter_map(|key| ctx.server(&key).map(|server| (key, server))).collect()
}

impl Server {
    /// Whether the ChatUI takes a version of the server, given the rules' verdict on it.
    pub fn check(
        &self,
        ctx: &ReconcileContext,
        chat: &Chat,
        verdict: Option<Result<Resolved, Unwired>>,
    ) -> Result<Resolved, Unwired> {
        let retained = self.stored.as_ref().and_then(|stored| ctx.config.retained_facts(stored));
        let facts = retained.unwrap_or(ctx.config.facts(&self.member.key.namespace));
        self.member.check(verdict, chat, facts, &|name| ctx.namespace(name))
    }

    /// Checks the hosts that an attached server's spec does not show: a proxy in a Secret, and the
    /// target of an ExternalName Service.
    pub async fn confine(
        &self,
        ctx: &ReconcileContext<'_>,
        wired: Result<Wired, Unwired>,
    ) -> anyhow::Result<Result<Wired, Unwired>> {
        let (Some(grant), Ok(server)) = (&self.member.grant, &wired) else { return Ok(wired) };
        let proxy = server.secret_proxy();
        let services =
            match grant.services_of(&server.server, proxy.as_ref(), &|it| ctx.namespace(it)) {
                Ok(services) => services,
                Err(refusal) => return Ok(Err(refusal)),
            };
        for (field, service) in services {
            if let Some(alias) = ctx.external_name(&service).await?
                && let Err(refusal) = grant.check_alias(field, &alias)
            {
                return Ok(Err(refusal));
            }
        }
        Ok(wired)
    }
}
