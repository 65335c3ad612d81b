//! Why a server that the pods have must go, which decides how soon it does.

use std::collections::BTreeMap;

use super::{
    hold::Holds,
    hosts::{Standing, Team},
    judge::is_approved,
    members::{Member, Selection},
    objects::Lookup,
    platform::Platform,
};
use crate::{
    api::NamespacedName,
    endpoint::{Endpoint, Host},
    librechat::proxy::EnvProxy,
    policy::Reason,
    render::{Config, Part},
};

/// In order of urgency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removal {
    /// Its object or its Secret is gone, and may be about to be recreated.
    Missing,
    /// Its team has taken it out.
    Withdrawn,
    /// It no longer passes. That is an admin's doing if their settings have just changed.
    Refused,
    /// Its tools or its Service have changed in a way that must not reach users.
    Unsafe,
    /// An admin has taken it away.
    Revoked,
}

pub(super) struct Review<'a> {
    pub selection: &'a Selection<'a>,
    pub members: &'a [Member],
    pub wanted: &'a Config,
    pub holds: &'a Holds,
    pub platform: Platform<'a>,
    pub proxy: Option<&'a EnvProxy>,
}

impl Review<'_> {
    /// By server name. A server that is wanted is here too if its deployed version must go at once.
    pub fn removals(&self, deployed: &[&Config]) -> BTreeMap<String, Removal> {
        let by_key = BTreeMap::from_iter(self.members.iter().map(|member| (&member.key, member)));
        let mut removals = BTreeMap::new();
        for (name, part) in deployed.iter().flat_map(|config| &config.servers) {
            let wanted = self.wanted.servers.get(name);
            // An object can be renamed without a rollout, so the part may name an earlier one.
            let is_heir = |it: &&Member| {
                it.server_name.as_ref() == Some(name) && it.key.namespace == part.server.namespace
            };
            let member =
                by_key.get(&part.server).copied().or_else(|| self.members.iter().find(is_heir));
            let removal = match wanted {
                Some(wanted) if wanted.fingerprint("") == part.fingerprint("") => None,
                Some(_) => self.loss_of_rights(name, part, member),
                None => self
                    .loss_of_rights(name, part, member)
                    .or_else(|| self.cause(name, part, member)),
            };
            if let Some(removal) = removal {
                let strongest = removals.entry(name.clone()).or_insert(removal);
                *strongest = removal.max(*strongest);
            }
        }
        removals
    }

    /// Judged by the deployed part, since the server's present spec may differ or be gone.
    fn loss_of_rights(&self, name: &str, part: &Part, member: Option<&Member>) -> Option<Removal> {
        let (Selection { spec, reader, .. }, key) =
            (self.selection, member.map_or(&part.server, |it| &it.key));
        if spec.block_on(key).or(spec.block_on(&part.server)).is_some()
            || !part.permits.iter().all(|permit| self.platform.grants(permit, &key.namespace))
        {
            return Some(Removal::Revoked);
        }
        // A part does not learn that its object was renamed, so any block on a former member may mean it.
        let is_member = |name: &str| {
            self.selection.lists(&key.sibling(name)) || self.attaches(&key.sibling(name))
        };
        let mut blocks = spec.blocked_servers.iter().filter(|it| it.namespace == key.namespace);
        if member.is_none()
            && blocks.any(|it| it.name.as_deref().is_some_and(|name| !is_member(name)))
        {
            return Some(Removal::Revoked);
        }
        if self.selection.lists(key) {
            return None;
        }
        let grant =
            self.selection.grant(&key.namespace).filter(|_| part.is_attached || member.is_some());
        let Some(grant) = grant
            .filter(|it| it.covers(name) && is_approved(spec, it, key, part.spec_url.as_deref()))
        else {
            return Some(Removal::Revoked);
        };
        let proxied = part.proxied.as_deref().and_then(|origin| Endpoint::parse(origin).ok());
        if proxied.zip(self.proxy).is_some_and(|(url, proxy)| !proxy.carries(&url)) {
            return Some(Removal::Revoked);
        }
        let team = Team { grant: &grant, reader };
        let hosts = part.team_hosts.iter().filter_map(|host| Host::parse(host));
        let lost = hosts.filter(|it| {
            !matches!(team.standing(it), Ok(Standing::Entitled | Standing::MissingService))
        });
        lost.map(
            |host| if team.service(&host).is_some() { Removal::Unsafe } else { Removal::Revoked },
        )
        .max()
    }

    fn cause(&self, name: &str, part: &Part, member: Option<&Member>) -> Option<Removal> {
        let Some(member) = member else {
            if !self.selection.reader.objects.has_listed(&part.server.namespace) {
                return None;
            }
            return Some(match self.selection.reader.server(&part.server) {
                Lookup::Absent => Removal::Missing,
                // It is too far past `maxServers` to be a member.
                _ if self.attaches(&part.server) => Removal::Refused,
                _ => Removal::Withdrawn,
            });
        };
        Some(match member.reason() {
            _ if member.is_held && self.holds.get(name).is_some_and(|it| it.keeps_earlier) => {
                return None;
            }
            _ if member.is_held => Removal::Withdrawn,
            Some(Reason::ToolsChanged) => Removal::Unsafe,
            Some(reason) if reason.is_transient() && !self.is_unprobed(member) => Removal::Missing,
            None | Some(Reason::Disabled | Reason::ConfigTooLarge) => Removal::Withdrawn,
            Some(_) => Removal::Refused,
        })
    }

    fn attaches(&self, server: &NamespacedName) -> bool {
        let Selection { chat_ui, reader, .. } = self.selection;
        reader.server(server).found().is_some_and(|server| server.attaches_to(chat_ui))
    }

    fn is_unprobed(&self, member: &Member) -> bool {
        member.reason() == Some(Reason::ToolsUnchecked)
            && !self.platform.settings.probes.covers(&member.key.namespace)
    }
}
