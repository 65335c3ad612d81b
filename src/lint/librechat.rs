//! Checks a librechat.yaml for what makes LibreChat exit, and for what it silently ignores.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    checks::{
        LIBRECHAT_BLOCKED, LIBRECHAT_COLLISION, LIBRECHAT_IGNORED, LIBRECHAT_REFUSED,
        LIBRECHAT_TRANSPORT, LIBRECHAT_UNEXPANDED,
    },
    place::{Place, locate},
    shape,
};
use crate::{
    endpoint::{Endpoint, UrlError},
    librechat::{
        Transport,
        allowlist::{self, Allowlist, Domain, Route},
        config::{CONFIG_VERSION, SCHEMA, SERVERS, SETTINGS, top_level_keys},
        config_schema::{check, summarized},
        fields::EXPANDED,
        holds_variable, placeholder, public_url_of, tool_suffix, variables,
    },
    policy::{self, Finding},
    text::{likely_meant, nearest, quoted},
    yaml::{Entry, Kind, Node},
};

/// How many declared variables an unknown placeholder is compared with, to suggest one.
const MAX_SUGGESTIONS: usize = 20;

pub fn check_config(config: &Node) -> Vec<Finding> {
    let root = Place::root(config);
    if !config.is_map() {
        let problem = format!("the config is {}", config.type_name());
        return vec![LIBRECHAT_REFUSED.error(&root, problem, "write a mapping that has a version")];
    }
    let (mut found, mut in_sections) = (Vec::new(), Vec::new());
    if config.get("version").is_none() {
        found.push(LIBRECHAT_REFUSED.error(
            &root.missing("version"),
            "is missing",
            format!("add `version: {CONFIG_VERSION}`"),
        ));
    }
    for entry in config.entries() {
        let at = root.value(entry);
        match &*entry.key {
            SERVERS => check_servers(config, &entry.value, &at, &mut found),
            key => match SCHEMA["properties"].get(key) {
                Some(schema) => in_sections.extend(check(schema, &entry.value, &at)),
                None => found.push(unknown_at_top(&root, entry)),
            },
        }
    }
    for mut mismatch in summarized(in_sections) {
        // Other sections change often, so a newer LibreChat may take what this one exits on.
        mismatch.is_ignored |= !mismatch.is_wrong_type && !mismatch.path.starts_with(SETTINGS);
        found.push(shape::finding(mismatch));
    }
    check_allowlists(config, &root.missing(SETTINGS), &mut found);
    let keys = config.entries_of(SERVERS).iter().map(|entry| &*entry.key);
    let unknown = policy::check_server_references(&config.to_value(), &keys.collect());
    found.extend(unknown.into_iter().map(|finding| locate(config, finding)));
    found.extend(template_escapes(config, &root));
    found
}

/// An unknown key that does not look like a typo is only a warning, because a newer LibreChat may
/// have it.
fn unknown_at_top(root: &Place, entry: &Entry) -> Finding {
    let (at, problem) = (root.key(entry), "LibreChat 0.8.8 exits on this top-level key");
    match likely_meant(&entry.key, top_level_keys().chain([SERVERS, SETTINGS])) {
        Some(key) => LIBRECHAT_REFUSED.error(&at, problem, format!("did you mean `{key}`?")),
        None => LIBRECHAT_REFUSED.warning(
            &at,
            problem,
            "remove or indent it, unless your LibreChat is newer",
        ),
    }
}

/// Terraform, Compose and Flux write `$${X}`, and a shell `\${X}`, to get `${X}` into their output.
pub fn template_escapes(node: &Node, at: &Place) -> Vec<Finding> {
    let mut found = Vec::new();
    at.each_string(node, &mut |at, text| {
        if let Some(escape) = ["$${", "\\${"].into_iter().find(|escape| text.contains(escape)) {
            let problem = format!(
                "`{escape}...}}` is a templating tool's escape, which LibreChat does not \
                 understand"
            );
            found.push(LIBRECHAT_UNEXPANDED.warning(
                at,
                problem,
                "use the template's output, or write `${...}`",
            ));
        }
    });
    found
}

fn check_allowlists(config: &Node, at: &Place, found: &mut Vec<Finding>) {
    let list = at.missing("allowedAddresses");
    for (index, item) in allowlist::entries(config, "allowedAddresses").iter().enumerate() {
        if let Some(Err((problem, remedy))) = item.as_str().map(allowlist::parse_address) {
            found.push(LIBRECHAT_REFUSED.error(&list.item(index, item), problem, remedy));
        }
    }
    let list = at.missing("allowedDomains");
    for (index, item) in allowlist::entries(config, "allowedDomains").iter().enumerate() {
        if let Some(Err((problem, remedy))) = item.as_str().map(Domain::parse) {
            found.push(LIBRECHAT_IGNORED.warning(&list.item(index, item), problem, remedy));
        }
    }
}

fn check_servers(config: &Node, servers: &Node, at: &Place, found: &mut Vec<Finding>) {
    if !servers.is_map() {
        let problem = format!("is {}", servers.type_name());
        return found.push(LIBRECHAT_REFUSED.error(
            at,
            problem,
            "write a mapping of servers, or remove it",
        ));
    }
    let allowlist = Allowlist::of(config);
    let mut holders = BTreeMap::new();
    for entry in servers.entries() {
        let (server, at) = (&entry.value, at.key(entry));
        let suffix = tool_suffix(&entry.key);
        if let Some(other) = holders.insert(suffix.clone(), &entry.key) {
            let problem = format!(
                "this key and {} collide: both name their tools {}",
                quoted(other),
                quoted(&suffix)
            );
            found.push(LIBRECHAT_COLLISION.warning(&at, problem, "rename one"));
        }
        let (transport, faults) = check_shape(server, &at);
        // A url beside a command gets a finding of its own.
        let is_url = |fault: &Finding| {
            *fault.rule == LIBRECHAT_IGNORED && fault.field == at.missing("url").field
        };
        found.extend(faults.into_iter().filter(|fault| !is_url(fault)));
        check_expansion(server, &at, found);
        found.extend(surprising_transport(server, &at));
        found.extend(incomplete_settings(server, &at));
        if transport != Some(Transport::Stdio) {
            found.extend(blocked(server, &at, &allowlist));
        }
    }
}

/// LibreChat's schema is a union: an entry with no `type` passes if it fits any transport.
fn check_shape(server: &Node, at: &Place) -> (Option<Transport>, Vec<Finding>) {
    let by_command = server.get("command").map(|_| Transport::Stdio);
    let by_url = server.get("url").map(|url| Transport::inferred_from(url.as_str().unwrap_or("")));
    let check = |transport| (Some(transport), shape::check_server(transport, server, at));
    let passes = |(_, found): &(_, Vec<Finding>)| !found.iter().any(Finding::is_error);
    match (Transport::declared(server), by_command, by_url) {
        (None, Some(first), Some(second)) => match (check(first), check(second)) {
            (first, second) if !passes(&first) && passes(&second) => second,
            (first, _) => first,
        },
        (declared, by_command, by_url) => match declared.or(by_command).or(by_url) {
            Some(transport) => check(transport),
            None if server.is_map() => {
                (None, vec![LIBRECHAT_REFUSED.error(at, "has neither url nor command", "add one")])
            }
            None => check(Transport::Sse),
        },
    }
}

fn surprising_transport(server: &Node, at: &Place) -> Option<Finding> {
    let url = server.text("url")?;
    let (problem, remedy) = if server.get("command").is_some() {
        (
            "has both url and command, so LibreChat runs the command and ignores url and type",
            "keep one",
        )
    } else if server.get("type").is_none()
        && Transport::inferred_from(url) == Transport::Sse
        && url.split('?').next()?.trim_end_matches('/').ends_with("/mcp")
    {
        (
            "has no type, so LibreChat uses sse although the path ends in /mcp",
            "set type to streamable-http or sse",
        )
    } else if !url.contains("://") && !url.contains("${") && url::Url::parse(url.trim()).is_ok()
        || Endpoint::parse(url.trim()).is_ok_and(|url| !url.is_http() && !url.is_websocket())
    {
        ("has a url that LibreChat cannot connect to", "start it with http:// or https://")
    } else {
        return None;
    };
    Some(LIBRECHAT_TRANSPORT.warning(at, problem, remedy))
}

/// Settings that do nothing, or stop LibreChat, unless another one is set too.
fn incomplete_settings(server: &Node, at: &Place) -> Vec<Finding> {
    let mut found = Vec::new();
    let has = |block: &str, key: &str| {
        let value = server.get(block).and_then(|block| block.get(key));
        value.is_some_and(|value| value.as_str() != Some(""))
    };
    let mut ignored = |field, problem, remedy| {
        found.push(LIBRECHAT_IGNORED.warning(&at.below(server, field), problem, remedy));
    };
    if server.get("apiKey").and_then(|key| key.text("source")) == Some("admin")
        && !has("apiKey", "key")
    {
        ignored("apiKey", "LibreChat sends nothing without a key", "add `key: ${VAR}`");
    }
    let is_off =
        matches!(server.get("requiresOAuth").map(|flag| &flag.kind), Some(Kind::Bool(false)));
    if is_off && server.get("oauth").is_some() {
        ignored("oauth", "`requiresOAuth: false` turns this off", "remove one of the two");
    }
    let redirect_uri = server.get("oauth").and_then(|oauth| oauth.text("redirect_uri"));
    if redirect_uri.is_some_and(|url| !holds_variable(url) && public_url_of(url).is_none()) {
        ignored(
            "oauth.redirect_uri",
            "this is not LibreChat's callback, which is always <DOMAIN_SERVER>/api/mcp/<key>/oauth/callback",
            "register that URL with the OAuth provider, instead of an address of the MCP server",
        );
    }
    let needed = ["client_id", "authorization_url", "token_url"];
    let missing: Vec<_> = needed.into_iter().filter(|key| !has("oauth", key)).collect();
    if has("oauth", "client_secret") && !missing.is_empty() {
        let problem = format!("also requires {}", missing.join(" and "));
        let at = at.below(server, "oauth.client_secret");
        found.push(LIBRECHAT_REFUSED.error(&at, problem, "add what is missing, or remove it"));
    }
    found
}

fn check_expansion(server: &Node, at: &Place, found: &mut Vec<Finding>) {
    let declared = server.entries_of("customUserVars");
    let known: BTreeSet<_> =
        declared.iter().map(|entry| &*entry.key).chain(placeholder::built_in()).collect();
    for entry in
        server.entries().iter().filter(|e| EXPANDED.contains(&&*e.key) || &*e.key == "proxy")
    {
        at.value(entry).each_string(&entry.value, &mut |at, text| {
            if let Some((problem, remedy)) = variables::fault(text) {
                found.push(LIBRECHAT_UNEXPANDED.warning(at, problem, remedy));
            }
            let is_expanded = |name: &str| &*entry.key != "proxy" && known.contains(name);
            let Some(name) =
                placeholder::scan(text).names.into_iter().find(|name| !is_expanded(name))
            else {
                return;
            };
            let candidates = declared.iter().take(MAX_SUGGESTIONS).map(|entry| &*entry.key);
            let remedy = match nearest(name, candidates.chain(placeholder::built_in())) {
                Some(near) if &*entry.key != "proxy" => {
                    format!(
                        "declare it in customUserVars, or use a known placeholder such as \
                         {{{{{near}}}}}"
                    )
                }
                _ => "in a proxy URL, only ${VAR} is expanded".into(),
            };
            let problem =
                format!("the placeholder {} is unknown here", quoted(&format!("{{{{{name}}}}}")));
            found.push(LIBRECHAT_UNEXPANDED.warning(at, problem, remedy));
        });
    }
}

/// The findings on a remote server's URLs that the allowlist blocks.
pub fn blocked(server: &Node, at: &Place, allowlist: &Allowlist) -> Vec<Finding> {
    let route = if server.get("proxy").is_some() { Route::Proxied } else { Route::Direct };
    let of_oauth = |key| server.get("oauth").and_then(|oauth| oauth.text(key));
    let urls = [
        ("url", server.text("url"), route),
        ("oauth.authorization_url", of_oauth("authorization_url"), Route::OAuth),
        ("oauth.token_url", of_oauth("token_url"), Route::OAuth),
    ];
    let check = |(field, url, route): (_, Option<&str>, _)| {
        let (problem, remedy) = match Endpoint::parse(url?.trim()) {
            Ok(url) if url.is_http() || url.is_websocket() => allowlist.blocks(&url, route)?,
            Err(UrlError::VariableInOrigin | UrlError::PlaceholderInOrigin)
                if allowlist.is_strict() && route != Route::OAuth =>
            {
                let problem = "LibreChat may compare this with allowedDomains before it expands it, and so block it";
                (problem, "use a literal scheme, host and port".into())
            }
            _ => return None,
        };
        Some(LIBRECHAT_BLOCKED.warning(&at.below(server, field), problem, remedy))
    };
    urls.into_iter().filter_map(check).collect()
}
