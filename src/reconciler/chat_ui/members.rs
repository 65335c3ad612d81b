//! Finds a ChatUI's servers, listed and attached, and gathers what each needs to be rendered.

use std::{collections::BTreeMap, sync::Arc};

use kube::ResourceExt;

use crate::{
    api::{ChatUiSpec, McpServer, NamespacedName},
    policy::{
        self, Chat, Declared, Member, NameHolders, Reason, Resolved, Unwired,
        attachment::{self, Grant},
    },
    reconciler::{dependencies::Dependency, reconcile_context::ReconcileContext},
    render::{BoundedWiring, Wired},
    runtime::stored::Stored,
    text::quoted,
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

    /// Closes the two ways out of its namespace that an attached server's spec does not show.
    pub async fn confine(
        &self,
        ctx: &ReconcileContext<'_>,
        wired: Result<Wired, Unwired>,
    ) -> anyhow::Result<Result<Wired, Unwired>> {
        let (Some(grant), Ok(server)) = (&self.member.grant, &wired) else { return Ok(wired) };
        Ok(match hidden_host(ctx, grant, server).await? {
            Some(message) => Err(Unwired::new(Reason::HostOutsideNamespace, message)),
            None => wired,
        })
    }
}

/// A proxy in a Secret, or a Service that is an alias of a host elsewhere in the cluster.
async fn hidden_host(
    ctx: &ReconcileContext<'_>,
    grant: &Grant,
    wired: &Wired,
) -> anyhow::Result<Option<String>> {
    const REMEDY: &str =
        "or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts";
    let proxy = wired.secret_proxy();
    if proxy.as_ref().is_some_and(|proxy| !grant.allows(proxy, &|name| ctx.namespace(name))) {
        return Ok(Some(format!(
            "spec.external.proxySecretRef: the proxy is no Service of this namespace; write it as \
             `<service>.<namespace>.svc`, {REMEDY}"
        )));
    }
    let mut services = Vec::new();
    for (field, url, _) in wired.server.remote().map(attachment::urls).unwrap_or_default() {
        services.extend(grant.own_service(url.host()).map(|service| (field, service)));
    }
    let proxied = proxy.and_then(|proxy| grant.own_service(proxy.host()));
    services.extend(proxied.map(|service| ("spec.external.proxySecretRef", service)));
    for (field, service) in services {
        if let Some(alias) = ctx.external_name(&service).await?
            && !grant.allows_alias(&alias)
        {
            return Ok(Some(format!(
                "{field}: its Service is an ExternalName for {}, which is inside the cluster; use a \
                 Service with pods of its own, {REMEDY}",
                quoted(&alias)
            )));
        }
    }
    Ok(None)
}
