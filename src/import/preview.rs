//! The findings that a librechat.yaml's servers would get as MCPServers, at the lines of that file.
//!
//! They are all warnings: LibreChat loads the file whatever this operator's rules say.

use std::collections::BTreeSet;

use super::{
    draft::Draft,
    names,
    secrets::UNKNOWN_ORIGIN,
    verify::{lenient_settings, stored},
};
use crate::{
    api::Settings,
    detector::{self, Context},
    librechat::{config::SERVERS, fields, holds_variable, tool_suffix},
    license::License,
    lint::{LIBRECHAT_TRANSPORT, LIBRECHAT_UNEXPANDED, Place},
    policy::{self, Credentials, Facts, Finding, INLINE_CREDENTIAL},
    yaml::Node,
};

/// Where the MCPServers would go.
#[derive(Clone, Copy)]
pub struct Cluster<'a> {
    pub namespace: &'a str,
    /// Without a PlatformConfig, the one that `import` would print is assumed.
    pub settings: Option<&'a Settings>,
    pub license: &'a License,
}

/// `reported` has the findings on the file itself. A finding that would only repeat one of them is
/// dropped.
pub fn preview(text: &str, config: &Node, cluster: Cluster, reported: &[Finding]) -> Vec<Finding> {
    let fields_with = |is_wanted: fn(&Finding) -> bool| {
        BTreeSet::from_iter(reported.iter().filter(|it| is_wanted(it)).map(|it| &*it.field))
    };
    let refused = fields_with(Finding::is_error);
    let unexpanded = fields_with(|it| *it.rule == LIBRECHAT_UNEXPANDED);
    let wrong_transport = fields_with(|it| *it.rule == LIBRECHAT_TRANSPORT);

    let servers = config.entries_of(SERVERS);
    let parent = Place::root(config).missing(SERVERS);
    let mut found = Vec::new();
    for (entry, names) in servers.iter().zip(names::assign(servers)) {
        let at = parent.key(entry);
        found.extend(literal_credentials(&entry.value, &at));
        let Ok(draft) = Draft::new(text, entry, at.clone(), names, None) else { continue };
        let is_repeated = |finding: &Finding| match finding.rule.id {
            _ if refused.contains(&*finding.field) => true,
            "placeholder-unknown" | "placeholder-syntax" | "secret-var" => {
                unexpanded.contains(&*finding.field)
            }
            "transport-mismatch" | "url-invalid" | "url-scheme" => {
                wrong_transport.contains(&*at.field)
            }
            _ => false,
        };
        found.extend(
            findings_of(draft, cluster).into_iter().filter(|finding| !is_repeated(finding)),
        );
    }
    found
}

fn findings_of(
    mut draft: Draft,
    Cluster { namespace, settings, license }: Cluster,
) -> Vec<Finding> {
    // Check the original name, so that the user learns that `import` would have to change it.
    draft.spec.server_name = Some(tool_suffix(&draft.entry.key));
    if draft.entry.value.get("title").is_none() {
        draft.spec.display_name = None;
    }
    let lenient = lenient_settings(&draft.spec, namespace);
    let facts = Facts { namespace, settings: settings.unwrap_or(&lenient), license };

    let is_host_unknown =
        draft.spec.external.as_ref().is_some_and(|it| it.url.starts_with(UNKNOWN_ORIGIN));
    let mut found = policy::check_server(&draft.names.object, &draft.spec, facts);
    found.retain(|finding| match finding.rule.id {
        "url-scheme" | "host-not-allowed" | "token-forwarding" => !is_host_unknown,
        _ => *finding.rule != INLINE_CREDENTIAL,
    });
    found.iter_mut().for_each(|finding| finding.field = origin_of(&finding.field));
    if let Ok(server) = &policy::resolve(&draft.names.object, &draft.spec, facts) {
        // The value of a variable is not known here.
        let known = draft.secrets.iter().filter(|(name, values)| {
            !(name.ends_with("-proxy") && values.values().any(|url| holds_variable(url)))
        });
        let secrets = known.map(|(name, values)| (name.clone(), stored(values.clone()))).collect();
        found.extend(Credentials::check(server, &secrets, facts).into_iter().filter_map(
            |mut finding| {
                finding.field = draft.secret_origins.get(finding.secret.as_ref()?)?.clone();
                finding.problem.insert_str(0, "once imported, ");
                Some(finding)
            },
        ));
    }
    found
        .iter()
        .map(|it| it.rule.warning(&draft.place(&it.field), &it.problem, remedy_in_config(it)))
        .collect()
}

/// The remedy with librechat.yaml's keys, for rules whose own remedy names fields of an MCPServer.
fn remedy_in_config(finding: &Finding) -> &str {
    match finding.rule.id {
        "server-name" => "change the key to a short name of letters, digits and dashes",
        "server-name-long" => "use a shorter key",
        "command-arguments" => "move them to args",
        "desktop-host" if finding.field == "command" => {
            "run the server in a pod of its own, and give its url"
        }
        "timeout-ignored" => "set timeout instead",
        "body-placeholder" => "send it in requestHeaders",
        "oauth-headers-shared" => "set authorization_url, token_url and client_id under oauth",
        "oauth-endpoints-unused" => "set client_id, or remove both URLs",
        _ => &finding.remedy,
    }
}

fn origin_of(field: &str) -> String {
    let field = fields::key_of(field.strip_prefix("spec.").unwrap_or(field));
    match field.strip_suffix(']').and_then(|field| field.split_once('[')) {
        Some((map, key)) if key.parse::<usize>().is_err() => format!("{map}.{key}"),
        _ => field,
    }
}

/// Warns about credentials that are written in the file, where anyone can read them.
fn literal_credentials(server: &Node, at: &Place) -> Vec<Finding> {
    let mut places = Vec::new();
    let has_one = |context, node: &Node| {
        node.as_str().is_some_and(|text| !detector::find(context, text).is_empty())
    };
    for (path, context) in [
        ("url", Context::ServerUrl),
        ("command", Context::Text),
        ("proxy", Context::Text),
        ("oauth.authorization_url", Context::Text),
        ("oauth.token_url", Context::Text),
        ("oauth.revocation_endpoint", Context::Text),
        ("apiKey.key", Context::Named("key")),
        ("oauth.client_secret", Context::Named("secret")),
    ] {
        let node = path.split('.').try_fold(server, |node, key| node.get(key));
        places.extend(node.filter(|node| has_one(context, node)).map(|_| at.below(server, path)));
    }
    for map in ["headers", "requestHeaders", "oauth_headers", "env"] {
        let entries = server.entries_of(map).iter();
        places.extend(
            entries
                .filter(|entry| has_one(Context::Named(&entry.key), &entry.value))
                .map(|entry| at.missing(map).value(entry)),
        );
    }
    let mut previous = "";
    for (index, argument) in server.get("args").map_or(&[][..], Node::items).iter().enumerate() {
        if has_one(Context::Argument { previous }, argument) {
            places.push(at.missing("args").item(index, argument));
        }
        previous = argument.as_str().unwrap_or_default();
    }
    let remedy = "write `${NAME}`, and set that variable in LibreChat's environment";
    places
        .iter()
        .map(|at| INLINE_CREDENTIAL.warning(at, "this looks like a credential", remedy))
        .collect()
}
