//! What members that are each in order can still take from each other.

use std::collections::{BTreeMap, BTreeSet};

use super::{hosts::listed_for_another, members::Member};
use crate::{
    endpoint::Endpoint,
    librechat::TOOL_DELIMITER,
    policy::{Reason, Unwired},
    render::{Config, Part},
    text::quoted,
};

fn title_of(part: &Part) -> Option<String> {
    part.entry["title"].as_str().map(str::to_lowercase)
}

/// The menu shows only titles, so an attached server gets none that another server shows.
pub(super) fn drop_taken_titles(members: &mut [Member], config: &mut Config, deployed: &[&Config]) {
    // A server without a title is shown by its name.
    let shown = |(name, part): (&String, &Part)| title_of(part).unwrap_or(name.to_lowercase());
    let listed =
        config.servers.iter().filter(|(_, part)| !part.is_attached || title_of(part).is_none());
    let mut taken = BTreeSet::from_iter(listed.map(shown));
    let titled = members.iter_mut().filter(|member| member.is_attached()).filter_map(|member| {
        let name = member.wired_name()?.clone();
        Some((title_of(config.servers.get(&name)?)?, name, member))
    });
    let mut titled = Vec::from_iter(titled);
    titled.sort_by_cached_key(|(title, name, member)| {
        let mut earlier = deployed.iter().filter_map(|config| config.servers.get(name));
        let has_it = earlier.any(|part| title_of(part).as_ref() == Some(title));
        let created = member.stored().and_then(|it| it.metadata.creation_timestamp.clone());
        (!has_it, created.is_none(), created)
    });
    for (title, name, member) in titled {
        if !taken.insert(title)
            && let Some(entry) =
                config.servers.get_mut(&name).and_then(|it| it.entry.as_object_mut())
        {
            entry.shift_remove("title");
            member.note = Some(
                "another server has its title, so users see its name; change spec.displayName"
                    .into(),
            );
        }
    }
}

/// The tools of `mcp_docs` end in `_mcp_docs` as those of `docs` do, so the rules of one would match
/// the other's tools. No other two valid names overlap like that.
pub(super) fn overlap(name: &str, has_rules: &BTreeMap<String, bool>) -> Option<Unwired> {
    let shorter = name.strip_prefix(&TOOL_DELIMITER[1..])?;
    (has_rules.get(shorter)? | has_rules.get(name)?).then(|| {
        let message = format!(
            "tool rules cannot tell its tools from those of the server {}; set a spec.serverName \
             that does not start with `mcp_`",
            quoted(shorter)
        );
        Unwired::new(Reason::DuplicateServerName, message)
    })
}

/// The entries of `allowedAddresses`, spelled without a final dot. Any team can list a host that the
/// Deployment's proxy carries, so such an entry must not put another team's server out.
pub(super) fn listed_addresses(config: &Config) -> BTreeSet<String> {
    let of_servers = config.servers.values().flat_map(|part| {
        let url = part.proxied.as_deref().and_then(|origin| Endpoint::parse(origin).ok());
        let proxied = url.and_then(|url| url.private_address());
        part.allowlist.addresses.iter().filter(move |address| Some(*address) != proxied.as_ref())
    });
    of_servers.chain(&config.base.allowlist.addresses).map(|it| without_final_dot(it)).collect()
}

pub(super) fn without_final_dot(address: &str) -> String {
    address.replace(".:", ":")
}

pub(super) fn borrowed_address(member: &Member, listed: &BTreeSet<String>) -> Option<Unwired> {
    let mut addresses = member.checked_addresses.iter();
    addresses
        .find(|address| listed.contains(&without_final_dot(address)))
        .map(|it| listed_for_another(it))
}
