//! Which servers a ChatUI has, under which names, and why some of them cannot be wired.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use jiff::Timestamp;

use super::{
    attachment::{Grant, Namespaces},
    chat::Chat,
    defaults::server_name,
    facts::Facts,
    name_holders::{Holder, NameHolders},
    resolved::Resolved,
    rules::server_name_problem,
    unwired::{Reason, Unwired},
};
use crate::{
    api::{ChatUiSpec, McpServerSpec, NamespacedName},
    text::quoted,
};

/// What [`select`] needs to know of an MCPServer that exists.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// `None` if its spec cannot be read.
    server_name: Option<String>,
    /// Whether its `chatUIRefs` name the ChatUI.
    attaches: bool,
    created: Option<Timestamp>,
}

impl Declared {
    pub fn new(
        name: &str,
        spec: Option<&McpServerSpec>,
        created: Option<Timestamp>,
        chat_ui: &NamespacedName,
    ) -> Self {
        Self {
            server_name: spec.map(|spec| server_name(name, spec).into()),
            attaches: spec.is_some_and(|it| it.chat_ui_refs.iter().any(|it| it.names(chat_ui))),
            created,
        }
    }

    /// A server of which we know only that it attaches, and its rank by age.
    pub(super) fn attached_at(rank: i64) -> Self {
        Self { server_name: None, attaches: true, created: Timestamp::from_second(rank).ok() }
    }
}

/// One server of a ChatUI: listed in `mcpRefs`, or attached from a namespace that is allowed.
#[derive(Clone, Debug)]
pub struct Member {
    pub key: NamespacedName,
    /// Set for an attached server.
    pub grant: Option<Arc<Grant>>,
    /// The name that it asks for in this ChatUI, or that it holds while it is missing.
    pub server_name: Option<String>,
    /// Why it has no place in the ChatUI, even if it is valid.
    refusal: Option<Unwired>,
}

impl Member {
    /// The server under its name in this ChatUI. `verdict` is `None` if it does not exist, and
    /// `facts` are those of the server's namespace.
    pub fn check(
        &self,
        verdict: Option<Result<Resolved, Unwired>>,
        chat: &Chat,
        facts: Facts,
        namespaces: Namespaces,
    ) -> Result<Resolved, Unwired> {
        let server = self.place(verdict)?;
        if let Some(grant) = &self.grant {
            grant.check(&server, facts, namespaces)?;
        }
        chat.meets_needs_of(&server).map(|()| server)
    }

    fn place(&self, verdict: Option<Result<Resolved, Unwired>>) -> Result<Resolved, Unwired> {
        let mut server = verdict.unwrap_or_else(|| {
            let name = quoted(&self.key.name);
            let message = format!("there is no MCPServer {name}; create it, or drop the reference");
            Err(Unwired::new(Reason::ServerNotFound, message))
        })?;
        self.refusal.clone().map_or(Ok(()), Err)?;
        server.server_name = self.server_name.clone().unwrap_or(server.server_name);
        Ok(server)
    }

    /// Whether it is beyond its namespace's `maxServers`.
    pub fn is_surplus(&self) -> bool {
        self.refusal.as_ref().is_some_and(|refusal| refusal.reason == Reason::TooManyServers)
    }

    fn holder(&self) -> Holder {
        match self.grant {
            Some(_) => Holder::attached(&self.key),
            None => Holder::listed(&self.key.name),
        }
    }

    /// The name that it can hold.
    fn claim(&self) -> Option<&String> {
        let name = self.server_name.as_ref().filter(|_| self.refusal.is_none())?;
        server_name_problem(name).is_none().then_some(name)
    }
}

/// The members of a ChatUI: one for each of `spec.mcpRefs` in order, then the attached ones by
/// namespace and age. It also brings `holders` up to date.
///
/// `servers` must have every existing MCPServer that is listed, names the ChatUI, or holds a name.
pub fn select(
    chat_ui: &NamespacedName,
    spec: &ChatUiSpec,
    servers: &BTreeMap<NamespacedName, Declared>,
    namespaces: Namespaces,
    holders: &mut NameHolders,
) -> Vec<Member> {
    let listed = spec.mcp_refs.iter().map(|reference| {
        let key = chat_ui.sibling(&reference.name);
        let server_name = servers.get(&key).and_then(|server| server.server_name.clone());
        Member { key, grant: None, server_name, refusal: None }
    });
    let mut members: Vec<_> = listed.collect();
    let listed: BTreeSet<_> = members.iter().map(|member| member.key.clone()).collect();

    let mut attaching = BTreeMap::<_, Vec<_>>::new();
    for (key, server) in servers.iter().filter(|(key, it)| it.attaches && !listed.contains(key)) {
        attaching.entry(&key.namespace).or_default().push((key, server));
    }
    for (namespace, mut own) in attaching {
        let Some(grant) = Grant::find(spec, namespace, namespaces).map(Arc::new) else { continue };
        own.sort_by_key(|(_, server)| server.created);
        let own = own.into_iter().enumerate();
        members.extend(own.map(|(older, (key, server))| attached(key, server, &grant, older)));
    }

    release_names(holders, &members, servers, |it| Grant::find(spec, it, namespaces));
    claim_names(holders, &mut members);
    members
}

/// `older` counts the servers of its namespace that attach and were created before it.
fn attached(key: &NamespacedName, server: &Declared, grant: &Arc<Grant>, older: usize) -> Member {
    let server_name = server.server_name.as_deref().map(|name| grant.server_name(name));
    let refusal = if older >= grant.max_servers {
        let message = format!(
            "the ChatUI takes {} servers from this namespace, the oldest first; detach one, or ask \
             its admin to raise spec.allowedServers[].maxServers",
            grant.max_servers
        );
        Some(Unwired::new(Reason::TooManyServers, message))
    } else {
        server_name.as_deref().and_then(|name| {
            let message = format!(
                "its name in the ChatUI, {}, {}; change spec.serverName, or ask the ChatUI's admin \
                 to grant a name in spec.allowedServers[].serverNames",
                quoted(name),
                server_name_problem(name)?
            );
            Some(Unwired::new(Reason::InvalidSpec, message))
        })
    };
    Member { key: key.clone(), grant: Some(grant.clone()), server_name, refusal }
}

/// Frees each name whose holder has taken another or has left the ChatUI.
fn release_names(
    holders: &mut NameHolders,
    members: &[Member],
    servers: &BTreeMap<NamespacedName, Declared>,
    grant: impl Fn(&str) -> Option<Grant>,
) {
    let members: BTreeMap<_, _> = members.iter().map(|it| (it.holder(), it)).collect();
    let mut missing = BTreeMap::<_, usize>::new();
    holders.0.retain(|name, holder| {
        let member = members.get(holder);
        if let Some(member) = member.filter(|member| !member.is_surplus()) {
            return member.server_name.as_ref().is_none_or(|wanted| wanted == name);
        }
        // An attached server that is deleted or unreadable may be back. One that exists has left.
        let Some(key) = holder.as_attached() else { return false };
        let is_away =
            member.is_some() || servers.get(&key).is_none_or(|it| it.server_name.is_none());
        let Some(grant) = grant(&key.namespace).filter(|it| is_away && it.covers(name)) else {
            return false;
        };
        // Bounded, or a team could fill the ChatUI's state with the names of deleted servers.
        let count = missing.entry(key.namespace).or_default();
        *count += 1;
        *count <= grant.max_servers
    });
}

/// Gives out the free names in the members' order, and refuses the members that get none.
fn claim_names(holders: &mut NameHolders, members: &mut [Member]) {
    let held: BTreeMap<_, _> = holders.0.iter().map(|(n, h)| (h.clone(), n.clone())).collect();
    for member in members {
        let own = member.holder();
        let Some(name) = member.claim().cloned() else {
            member.server_name = member.server_name.take().or_else(|| held.get(&own).cloned());
            continue;
        };
        let holder = holders.0.entry(name.clone()).or_insert_with(|| own.clone());
        // The ChatUI's own list wins over what is attached.
        if member.grant.is_none() && holder.as_attached().is_some() {
            *holder = own;
        } else if *holder != own {
            member.refusal = Some(duplicate(&name, holder, member));
        }
    }
}

/// Names the holder only to its own team.
fn duplicate(name: &str, holder: &Holder, newcomer: &Member) -> Unwired {
    let (name, rename) = (quoted(name), "set another spec.serverName on this server");
    let message = match holder.as_attached() {
        None if newcomer.grant.is_none() => format!(
            "the MCPServer {} holds the server name {name}; {rename}, or drop that one from \
             spec.mcpRefs",
            quoted(holder.as_str())
        ),
        Some(key) if key.namespace == newcomer.key.namespace => format!(
            "the MCPServer {} holds the server name {name}, even if it has been deleted; {rename}, \
             or apply that one without this ChatUI in its spec.chatUIRefs",
            quoted(&key.name)
        ),
        _ => format!("another server holds the name {name}; {rename}, or ask the ChatUI's admin"),
    };
    Unwired::new(Reason::DuplicateServerName, message)
}

/// One result for each of `spec.mcpRefs`, in order, for a caller that has no attached servers.
/// `find` gives the verdict on an MCPServer of the ChatUI's namespace, if it exists.
pub fn wire(
    spec: &ChatUiSpec,
    chat: &Chat,
    mut holders: NameHolders,
    mut find: impl FnMut(&str) -> Option<Result<Resolved, Unwired>>,
) -> Vec<Result<Resolved, Unwired>> {
    let verdicts: Vec<_> = spec.mcp_refs.iter().map(|reference| find(&reference.name)).collect();
    let servers = spec.mcp_refs.iter().zip(&verdicts).filter_map(|(reference, verdict)| {
        let server_name = match verdict.as_ref()? {
            Ok(server) => Some(server.server_name.clone()),
            Err(refusal) => refusal.server_name.clone(),
        };
        let declared = Declared { server_name, ..Declared::default() };
        Some((NamespacedName::new("", &reference.name), declared))
    });
    let chat_ui = NamespacedName::default();
    let members = select(&chat_ui, spec, &servers.collect(), &|_| None, &mut holders);
    let check = |(member, verdict): (Member, _)| {
        let server = member.place(verdict)?;
        chat.meets_needs_of(&server).map(|()| server)
    };
    members.into_iter().zip(verdicts).map(check).collect()
}
