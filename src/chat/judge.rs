//! Decides on one member of a ChatUI, apart from the others.

use std::sync::Arc;

use serde_json::Value;

use super::{
    grant::Grant,
    hosts::{self, Hosts, Team},
    members::{Member, Selection},
    needs::{Needs, Offer, check_attachable},
    objects::{Lookup, Server},
    platform::Platform,
    server,
};
use crate::{
    api::{ChatUiSpec, McpServerSpec, NamespacedName},
    librechat::{Version, proxy::EnvProxy},
    policy::{Permit, Reason, Resolved, Unwired},
    render::{Allowlist, Chat, Part, Wired, ca_bundle, deployment::TokenReuse},
    text::{printable, quoted},
};

pub(super) struct Judge<'a> {
    pub selection: Selection<'a>,
    pub platform: Platform<'a>,
    pub chat: Chat,
    pub token_reuse: Option<TokenReuse>,
    /// `None` if the Deployment or its variables have not been read.
    pub proxy: Option<EnvProxy>,
    pub salt: &'a str,
}

/// How a ChatUI would take one server, and how its LibreChat would connect to it.
pub struct Preview {
    pub member: Member,
    /// Set even if the ChatUI leaves the server out, unless the server itself is at fault.
    pub part: Result<Part, Unwired>,
    /// `mcpSettings`, if this were the only server.
    pub settings: Value,
    pub ca_bundle: Result<Option<String>, ca_bundle::Error>,
    pub version: Option<Version>,
}

fn blocked(spec: &ChatUiSpec, server: &NamespacedName) -> Option<Unwired> {
    let why = spec.block_on(server)?.reason.as_deref().map(|it| format!(" ({})", printable(it)));
    let message = format!("the ChatUI's admin has blocked it{}", why.unwrap_or_default());
    Some(Unwired::new(Reason::Blocked, message))
}

fn disabled(server: &Server) -> Option<Unwired> {
    let is_disabled = server.spec.as_ref().is_ok_and(|spec| spec.disabled == Some(true));
    is_disabled.then(|| Unwired::new(Reason::Disabled, "its spec.disabled is true"))
}

/// Why a server that the plan counts in `omitted` is left out.
pub fn omitted(spec: &ChatUiSpec, grant: &Grant, server: &Server) -> Unwired {
    blocked(spec, &server.key()).or_else(|| disabled(server)).unwrap_or_else(|| grant.too_many())
}

/// With `url`, the approval must also hold for that URL.
pub(super) fn is_approved(
    spec: &ChatUiSpec,
    grant: &Grant,
    server: &NamespacedName,
    url: Option<&str>,
) -> bool {
    let mut approvals = spec.approved_servers.iter();
    !grant.requires_approval
        || approvals.any(|it| {
            (&it.namespace, &it.name) == (&server.namespace, &server.name)
                && it.url.as_deref().zip(url).is_none_or(|(approved, url)| approved == url)
        })
}

impl Judge<'_> {
    /// The member's part, unless it is left out. `accepts` sees each server that only lacks its Secrets.
    pub fn judge(&self, member: &mut Member, accepts: impl FnOnce(&Resolved)) -> Option<Part> {
        let (result, is_certain) = self.selection.reader.checked(|| self.check(member, accepts));
        member.is_certain = is_certain && !matches!(member.stored, Lookup::NotRead);
        member.left_out = result.as_ref().err().cloned();
        result.ok()
    }

    fn check(&self, member: &mut Member, accepts: impl FnOnce(&Resolved)) -> Result<Part, Unwired> {
        let Selection { spec: chat_ui, reader, .. } = self.selection;
        blocked(chat_ui, &member.key).map_or(Ok(()), Err)?;
        let stored = &self.whole(member)?;
        let resolved = self.resolve(member, stored)?;
        member.left_out.clone().map_or(Ok(()), Err)?;
        let spec = stored.spec.as_ref().map_err(|_| not_found(member))?;
        member.audience.clone_from(&spec.audience);

        if member.is_attached() {
            self.platform.either(stored, |facts| check_attachable(&resolved, facts))?;
            self.hosts(member, &resolved, None)?;
        }
        let offer = Offer { spec: chat_ui, chat: &self.chat, token_reuse: self.token_reuse };
        let (is_attached, has_audience) = (member.is_attached(), spec.audience.is_some());
        offer.meets(Needs { server: &resolved, is_attached, has_audience })?;
        member.callback_url = self.chat.callback_url(&resolved);
        self.check_approval(member, spec)?;
        accepts(&resolved);

        let (secrets, is_read) = reader.checked(|| server::secrets(stored, reader));
        member.version = server::version(stored, &secrets);
        let wired = server::wire(stored, resolved, &secrets, self.platform, reader)?;
        server::check_pins(stored, self.platform)?;
        let hosts = self.hosts(member, &wired.server, Some(&wired).filter(|_| is_read))?;
        let mut part = self.part(member, &wired, hosts);
        part.spec_url = spec.external.as_ref().map(|external| external.url.clone());
        if let Some(audience) = &spec.audience {
            part.limit_to(audience.clone(), self.salt);
        }
        Ok(part)
    }

    /// Reads no spec of a server that is left out whatever it says.
    fn whole(&self, member: &Member) -> Result<Arc<Server>, Unwired> {
        let stored = member.stored().ok_or_else(|| not_found(member))?;
        disabled(stored).map_or(Ok(()), Err)?;
        match &member.left_out {
            Some(why) if matches!(why.reason, Reason::TooManyServers | Reason::ConfigTooLarge) => {
                Err(why.clone())
            }
            _ => {
                self.selection.reader.whole_server(stored).found().ok_or_else(|| not_found(member))
            }
        }
    }

    /// The server under its name in this ChatUI.
    fn resolve(&self, member: &Member, stored: &Server) -> Result<Resolved, Unwired> {
        let mut resolved = self.platform.resolve(stored)?;
        resolved.server_name = member.server_name.clone().unwrap_or(resolved.server_name);
        // LibreChat waits for every server that it connects to at startup, on routes that all use.
        if member.grant.as_ref().is_some_and(|grant| !grant.connects_at_startup) {
            resolved.startup = Some(false);
        }
        Ok(resolved)
    }

    fn check_approval(&self, member: &Member, spec: &McpServerSpec) -> Result<(), Unwired> {
        let (chat_ui, Some(grant)) = (self.selection.spec, &member.grant) else { return Ok(()) };
        let url = spec.external.as_ref().map_or("", |external| &external.url);
        let message = match [Some(url), None]
            .map(|url| is_approved(chat_ui, grant, &member.key, url))
        {
            [true, _] => return Ok(()),
            [false, true] => {
                "it is approved for another URL; ask the ChatUI's admin to update spec.approvedServers"
            }
            [false, false] => "ask the ChatUI's admin to add this server to spec.approvedServers",
        };
        Err(Unwired::new(Reason::ApprovalRequired, message))
    }

    /// `None` unless the chat is shared. `wired` is given once the Secrets have been read.
    fn hosts(
        &self,
        member: &Member,
        server: &Resolved,
        wired: Option<&Wired>,
    ) -> Result<Option<Hosts>, Unwired> {
        let Some(remote) = server.remote().filter(|_| self.selection.spec.is_shared()) else {
            return Ok(None);
        };
        let Some(grant) = member.grant.as_ref().filter(|_| server.catalog.is_none()) else {
            return Ok(Some(hosts::of_trusted(remote, self.proxy.as_ref())));
        };
        let team = Team { grant, reader: self.selection.reader };
        team.hosts(remote, wired.and_then(Wired::secret_proxy).as_ref(), self.proxy.as_ref())
            .map(Some)
    }

    fn part(&self, member: &mut Member, wired: &Wired, hosts: Option<Hosts>) -> Part {
        let mut part = Part::new(member.key.clone(), wired, &self.chat);
        part.is_attached = member.is_attached();
        part.permits =
            Permit::needed_by(&wired.server, wired.secret_proxy().as_ref(), part.is_attached);
        if let Some(Hosts { addresses, entitled, proxied, checked }) = hosts {
            (part.allowlist.addresses, part.team_hosts, part.proxied) =
                (addresses, entitled, proxied);
            member.checked_addresses = checked;
        }
        part
    }

    /// The part that a probe imitates. It does not depend on the pins or on an approval, since a
    /// probe is what settles those.
    pub fn draft(&self, member: &mut Member, stored: &Server) -> Result<Part, Unwired> {
        let (reader, resolved) = (self.selection.reader, self.resolve(member, stored)?);
        let wired = server::wire(
            stored,
            resolved,
            &server::secrets(stored, reader),
            self.platform,
            reader,
        )?;
        let hosts = self.hosts(member, &wired.server, Some(&wired));
        Ok(self.part(member, &wired, hosts.unwrap_or(Some(Hosts::default()))))
    }

    pub fn settings_for(&self, part: &Part, mut allowlist: Allowlist) -> Value {
        allowlist.merge(&part.allowlist);
        allowlist.settings(self.selection.spec.is_shared()).into()
    }
}

fn not_found(member: &Member) -> Unwired {
    let name = quoted(&member.key.name);
    Unwired::new(
        Reason::ServerNotFound,
        format!("there is no MCPServer {name}; create it, or drop the reference"),
    )
}
