//! Which servers belong to a ChatUI, and under which names.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use jiff::Timestamp;

use super::{
    grant::Grant,
    names::{Holder, NameHolders, in_status},
    objects::{Lookup, Reader, Server},
};
use crate::{
    api::{Audience, ChatUiSpec, NamespacedName, ServerWiring},
    policy::{Finding, Reason, Unwired, server_name_problem},
    render::MAX_FILE_BYTES,
    text::quoted,
};

/// Twice what a config holds, since a spec's JSON can be longer than its entry.
const MAX_NAMESPACE_BYTES: usize = 2 * MAX_FILE_BYTES;

/// One server of a ChatUI: listed in `mcpRefs`, or attached from a namespace that is admitted.
#[derive(Clone, Debug)]
pub struct Member {
    pub key: NamespacedName,
    /// The name that it asks for in this ChatUI, or that it holds while it is missing.
    pub server_name: Option<String>,
    pub left_out: Option<Unwired>,
    /// False if the result rests on an object that has not been read.
    pub is_certain: bool,
    /// What the status should say although it is wired.
    pub note: Option<String>,
    /// Known before the OAuth client's Secret exists, since registering the client needs it.
    pub callback_url: Option<String>,
    pub audience: Option<Audience>,
    /// See [`super::server::version`].
    pub version: String,
    /// Whether a [`Hold`](super::Hold) is all that keeps it out.
    pub is_held: bool,
    pub(super) stored: Lookup<Arc<Server>>,
    /// Set for an attached server.
    pub(super) grant: Option<Arc<Grant>>,
    /// Each `host:port` that it uses and that LibreChat must check.
    pub(super) checked_addresses: Vec<String>,
    pub(super) advice: Option<Finding>,
}

impl Member {
    fn listed(key: NamespacedName, stored: Lookup<Arc<Server>>) -> Self {
        let found = stored.clone().found();
        Self {
            key,
            server_name: found.as_ref().and_then(|server| server.server_name()),
            left_out: None,
            is_certain: true,
            note: None,
            callback_url: None,
            audience: None,
            version: found.map(|it| super::server::spec_version(&it)).unwrap_or_default(),
            is_held: false,
            stored,
            grant: None,
            checked_addresses: Vec::new(),
            advice: None,
        }
    }

    /// `older` counts the servers of its namespace that attach and were created before it.
    fn attached(server: Arc<Server>, grant: &Arc<Grant>, older: usize) -> Self {
        let server_name = server.server_name().map(|name| grant.server_name(&name));
        let left_out = if older >= grant.max_servers {
            Some(grant.too_many())
        } else {
            server_name.as_deref().and_then(|name| {
                let message = format!(
                    "its name in the ChatUI, {}, {}; change spec.serverName, or ask the ChatUI's \
                     admin to grant a name in spec.allowedServers[].serverNames",
                    quoted(name),
                    server_name_problem(name)?
                );
                Some(Unwired::new(Reason::InvalidSpec, message))
            })
        };
        let listed = Self::listed(server.key(), Lookup::Found(server));
        Self { server_name, left_out, grant: Some(grant.clone()), ..listed }
    }

    pub fn is_attached(&self) -> bool {
        self.grant.is_some()
    }

    pub fn reason(&self) -> Option<Reason> {
        self.left_out.as_ref().map(|why| why.reason)
    }

    /// Its name, if it is wired.
    pub fn wired_name(&self) -> Option<&String> {
        self.server_name.as_ref().filter(|_| self.left_out.is_none())
    }

    pub fn stored(&self) -> Option<&Arc<Server>> {
        if let Lookup::Found(server) = &self.stored { Some(server) } else { None }
    }

    /// The name that it can hold.
    fn claim(&self) -> Option<String> {
        self.wired_name().filter(|name| server_name_problem(name).is_none()).cloned()
    }

    /// Names the holder only to its own team.
    fn lose_name(&mut self, name: &str, holder: Option<&NamespacedName>) {
        let (name, rename) = (quoted(name), "set another spec.serverName on this server");
        let message = match holder.filter(|holder| holder.namespace == self.key.namespace) {
            Some(holder) => {
                let other = if self.is_attached() {
                    "delete that one"
                } else {
                    "drop that one from spec.mcpRefs"
                };
                format!(
                    "the MCPServer {} holds the server name {name}; {rename}, or {other}",
                    quoted(&holder.name)
                )
            }
            None => {
                format!("another server holds the name {name}; {rename}, or ask the ChatUI's admin")
            }
        };
        self.left_out = Some(Unwired::new(Reason::DuplicateServerName, message));
    }
}

/// A ChatUI, as far as its members depend on it.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    pub chat_ui: &'a NamespacedName,
    pub spec: &'a ChatUiSpec,
    pub status: &'a [ServerWiring],
    pub reader: &'a Reader<'a>,
}

impl Selection<'_> {
    pub fn grant(&self, namespace: &str) -> Option<Grant> {
        Grant::find(self.spec, namespace, self.reader.objects.namespace(namespace))
    }

    pub fn lists(&self, server: &NamespacedName) -> bool {
        server.namespace == self.chat_ui.namespace
            && self.spec.mcp_refs.iter().any(|reference| reference.name == server.name)
    }

    /// One member for each of `spec.mcpRefs` in order, then the attached ones by namespace and age.
    /// It also brings `holders` up to date, and returns `Plan::omitted`.
    pub fn members(
        &self,
        holders: &mut NameHolders,
        max_surplus: Option<usize>,
    ) -> (Vec<Member>, BTreeMap<String, usize>) {
        let listed =
            self.spec.mcp_refs.iter().map(|reference| self.chat_ui.sibling(&reference.name));
        let mut members =
            Vec::from_iter(listed.map(|key| Member::listed(key.clone(), self.reader.server(&key))));
        self.give_listed_names(holders, &mut members);

        let (mut attaching, mut omitted) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        let candidates = self.spec.is_shared().then(|| self.reader.objects.attaching(self.chat_ui));
        for server in candidates.iter().flatten() {
            let namespace = server.metadata.namespace.as_deref().unwrap_or_default();
            if namespace != self.chat_ui.namespace || !self.lists(&server.key()) {
                // One that is not stored yet will be the newest.
                let created = server.metadata.creation_timestamp.as_ref();
                let age = (created.map_or(Timestamp::MAX, |time| time.0), &server.metadata.name);
                attaching.entry(namespace).or_default().push((age, server));
            }
        }
        for (namespace, mut own) in attaching {
            let Some(grant) = self.grant(namespace).map(Arc::new) else { continue };
            let limit = grant.max_servers.saturating_add(max_surplus.unwrap_or(usize::MAX));
            if own.len() > limit {
                omitted.insert(namespace.into(), own.len() - limit);
                own.select_nth_unstable_by_key(limit, |(age, _)| *age);
                own.truncate(limit);
            }
            own.sort_unstable_by_key(|(age, _)| *age);
            let own = own.into_iter().enumerate();
            members.extend(own.map(|(older, (_, it))| Member::attached(it.clone(), &grant, older)));
        }
        self.give_attached_names(holders, &mut members[self.spec.mcp_refs.len()..]);
        leave_out_oversized(&mut members);
        (members, omitted)
    }

    /// The same for one server, with the ChatUI's status standing in for the others.
    pub fn member(&self, server: Arc<Server>) -> Option<Member> {
        let key = server.key();
        let mut member = if self.lists(&key) {
            Member::listed(key.clone(), Lookup::Found(server))
        } else {
            let grant = self.grant(&key.namespace).filter(|_| server.attaches_to(self.chat_ui))?;
            // The status has a namespace's attached servers oldest first, and a new one comes last.
            let attached = self.status.iter().skip(self.spec.mcp_refs.len());
            let siblings = attached.filter(|it| it.namespace.as_ref() == Some(&key.namespace));
            let older = siblings.take_while(|it| it.name != key.name).count();
            Member::attached(server, &grant.into(), older)
        };
        if let Some(name) = member.claim() {
            let namesakes = self.status.iter().filter(|it| it.server_name.as_ref() == Some(&name));
            let namesakes = Vec::from_iter(namesakes.cloned());
            let mut holders = in_status(self.chat_ui, &namesakes).map(|(_, holder)| holder);
            let holder = holders.find(|it| *it != key && (member.is_attached() || self.lists(it)));
            holder.inspect(|holder| member.lose_name(&name, Some(holder)));
        }
        Some(member)
    }

    /// The ChatUI's own list wins over what is attached.
    fn give_listed_names(&self, holders: &mut NameHolders, listed: &mut [Member]) {
        let wanted = listed.iter().map(|it| (Holder::listed(&it.key.name), it.server_name.clone()));
        let wanted = BTreeMap::from_iter(wanted);
        holders.0.retain(|name, holder| match holder.as_namespace().map(str::to_owned) {
            Some(namespace) => {
                *holder = Holder::namespace(&namespace);
                self.grant(&namespace).is_some_and(|grant| grant.grants(name))
            }
            None => wanted.get(holder).is_some_and(|it| it.as_ref().is_none_or(|it| it == name)),
        });
        let held =
            BTreeMap::from_iter(holders.0.iter().map(|(name, it)| (it.clone(), name.clone())));
        for member in listed {
            let own = Holder::listed(&member.key.name);
            let Some(name) = member.claim() else {
                member.server_name = member.server_name.take().or_else(|| held.get(&own).cloned());
                continue;
            };
            let holder = holders.0.entry(name.clone()).or_insert_with(|| own.clone());
            if holder.as_namespace().is_some() {
                *holder = own;
            } else if *holder != own {
                member.lose_name(&name, Some(&self.chat_ui.sibling(&holder.0)));
            }
        }
    }

    /// The server that has a name keeps it for as long as it exists and asks for it.
    fn give_attached_names(&self, holders: &mut NameHolders, attached: &mut [Member]) {
        let incumbents = BTreeSet::from_iter(in_status(self.chat_ui, self.status));
        let mut claims =
            Vec::from_iter(attached.iter_mut().filter_map(|it| Some((it.claim()?, it))));
        claims.sort_by_cached_key(|(name, it)| !incumbents.contains(&(name, it.key.clone())));
        let mut taken = BTreeMap::new();
        for (name, member) in claims {
            let own = Holder::namespace(&member.key.namespace);
            if taken.contains_key(&name) || holders.0.get(&name).is_some_and(|it| *it != own) {
                member.lose_name(&name, taken.get(&name));
                continue;
            }
            if member.grant.as_ref().is_some_and(|grant| grant.grants(&name)) {
                holders.0.insert(name.clone(), own);
            }
            taken.insert(name, member.key.clone());
        }
    }
}

/// Leaves out the large servers that cannot fit before their specs are read or checked, so that
/// they cost the other teams nothing.
fn leave_out_oversized(members: &mut [Member]) {
    let sized = members.iter_mut().filter_map(|it| Some((it.stored()?.spec_bytes, it)));
    let mut large = Vec::from_iter(
        sized.filter(|(bytes, it)| *bytes > Server::LARGE_BYTES && it.left_out.is_none()),
    );
    large.sort_by_key(|(bytes, _)| *bytes);
    let mut used = BTreeMap::<_, usize>::new();
    for (bytes, member) in large {
        let used = used.entry(member.key.namespace.clone()).or_default();
        *used += bytes;
        if *used > MAX_NAMESPACE_BYTES {
            let message = "this namespace's servers would pass a ConfigMap's 1 MB; shorten this server's texts";
            member.left_out = Some(Unwired::new(Reason::ConfigTooLarge, message));
        }
    }
}
