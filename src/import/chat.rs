//! The ChatUI for the imported servers, and the conversion of `mcpSettings`.

use std::collections::BTreeSet;

use super::{
    draft::Draft,
    note::{Level, Note},
    options::Options,
};
use crate::{
    api::{BaseConfigRef, ChatUiSpec, DeploymentRef, Ingress, LibreChat, McpRef, OAuth, Sso},
    detector::{self, Context},
    endpoint::Endpoint,
    librechat::{
        Version,
        allowlist::{self, Allowlist, Domain},
        callback_url,
        config::ALLOWLISTS,
        placeholder, public_url_of, title,
    },
    lint::{Place, librechat::blocked},
    policy::{is_ingress_host, is_public_url},
    text::quoted,
    yaml::Node,
};

pub fn chat_ui(
    config: &Node,
    drafts: &mut [Draft],
    options: &Options,
    notes: &mut Vec<Note>,
) -> ChatUiSpec {
    let extra_allowed_origins = convert_allowlist(config, drafts, notes);
    if !drafts.is_sorted_by_key(|draft| &draft.names.server) {
        let text = "servers are rendered in the order of their names, which may change their order in LibreChat's menus";
        notes.push(Note::general(Level::Note, text));
    }
    let (ingress, public_url) = public_address(drafts, options, notes);
    let spec = ChatUiSpec {
        allowed_servers: Vec::new(),
        blocked_servers: Vec::new(),
        approved_servers: Vec::new(),
        mcp_refs: drafts.iter().map(|draft| McpRef { name: draft.names.object.clone() }).collect(),
        ingress,
        sso: sso(drafts, options, notes),
        librechat: Some(LibreChat {
            base_config_ref: Some(BaseConfigRef { name: options.base_name(), key: None }),
            deployment_ref: options
                .deployment
                .map(|name| DeploymentRef { name: name.into(), container: None }),
            extra_allowed_origins,
            public_url,
            ..LibreChat::default()
        }),
    };
    notes.extend(punctuated_titles(drafts));
    let text = match options.deployment {
        None => "to have the operator mount the config into LibreChat, pass --deployment".into(),
        Some(name) => format!(
            "Deployment {name} must consent with the annotation core.navique.com/chat-ui: {}",
            options.name
        ),
    };
    notes.push(Note::general(Level::Note, text));
    spec
}

/// In-cluster servers rarely use OAuth, so they get a separate note and the public ones stand out.
pub fn undetected_oauth(drafts: &[Draft]) -> impl Iterator<Item = Note> {
    [(Level::Note, true), (Level::Warning, false)].into_iter().filter_map(|(level, is_private)| {
        let is_listed = |draft: &Draft| {
            draft.relies_on_detection
                && endpoint(draft).is_some_and(|url| url.host().is_in_cluster() == is_private)
        };
        let text = format!(
            "LibreChat will not detect whether these servers need OAuth: {}; run `kubectl mcp probe` \
             on them, and add `oauth: {{interactive: {{}}}}` to each that reports OAuthRequired",
            keys_of(drafts, is_listed)?
        );
        Some(Note::general(level, text))
    })
}

fn keys_of(drafts: &[Draft], applies: impl Fn(&Draft) -> bool) -> Option<String> {
    let keys: Vec<_> = drafts
        .iter()
        .filter(|draft| applies(draft))
        .map(|draft| quoted(&draft.entry.key))
        .collect();
    (!keys.is_empty()).then(|| keys.join(", "))
}

fn oauth<'a>(draft: &'a Draft) -> Option<&'a OAuth> {
    draft.spec.external.as_ref()?.oauth.as_deref()
}

fn endpoint(draft: &Draft) -> Option<Endpoint> {
    Endpoint::parse(&draft.spec.external.as_ref()?.url).ok()
}

/// LibreChat's public URL, as `ingress.host` if it is https with no path, and otherwise as
/// `publicURL`.
fn public_address(
    drafts: &[Draft],
    options: &Options,
    notes: &mut Vec<Note>,
) -> (Option<Ingress>, Option<String>) {
    let is_interactive =
        |draft: &Draft| oauth(draft).is_some_and(|oauth| oauth.interactive.is_some());
    let Some(servers) = keys_of(drafts, is_interactive) else { return (None, None) };
    // LibreChat itself uses DOMAIN_SERVER, and ignores redirect_uri.
    let callbacks = drafts.iter().filter_map(|draft| public_url_of(draft.redirect_uri.as_deref()?));
    let urls = options.environment.get("DOMAIN_SERVER").into_iter().chain(callbacks);
    let urls = urls.map(|url| url.trim().trim_end_matches('/')).filter(|url| is_public_url(url));
    // Prefer a real address to a localhost one that is left over from development.
    let is_local =
        |url: &&str| Endpoint::parse(url).is_ok_and(|url| url.host().forbidden().is_some());
    let url = urls.min_by_key(is_local);
    for draft in drafts {
        let Some(written) = &draft.redirect_uri else { continue };
        let callback = callback_url(url.unwrap_or("https://<ingress.host>"), &draft.names.server);
        if *written != callback {
            let text = format!("becomes {callback}; register that URL with the OAuth provider");
            notes.push(Note::new(Level::Warning, &draft.place("oauth.redirect_uri"), text));
        }
    }
    let Some(url) = url else {
        let text = format!(
            "you still need to set the ChatUI's spec.ingress.host; until then these servers are \
             left out of the config: {servers}"
        );
        notes.push(Note::general(Level::Warning, text));
        return (None, None);
    };
    let host = url.strip_prefix("https://").filter(|host| is_ingress_host(host));
    let (field, value) = host.map_or(("librechat.publicURL", url), |host| ("ingress.host", host));
    let text = format!(
        "the ChatUI's spec.{field} is set to {value}; check that users reach LibreChat there"
    );
    notes.push(Note::general(Level::Note, text));
    (host.map(|host| Ingress { host: Some(host.into()) }), host.is_none().then(|| url.into()))
}

/// The version is left to the user, because a stated one overrides the image's tag, also after an upgrade.
fn punctuated_titles(drafts: &[Draft]) -> Option<Note> {
    let needs_version = |name: &str| title(name, Some(Version::FULL_TITLES)) != title(name, None);
    let servers =
        keys_of(drafts, |draft| draft.entry.value.text("title").is_some_and(needs_version))?;
    let text = format!(
        "the titles of {servers} show a space for - and '. To keep those, set the ChatUI's \
         spec.librechat.version to the version that you run, and update it with each upgrade"
    );
    Some(Note::general(Level::Warning, text))
}

/// Whether the server gets the user's SSO token, through on-behalf-of OAuth or a placeholder.
fn uses_sso_token(draft: &Draft) -> bool {
    let Some(external) = &draft.spec.external else { return false };
    let headers = external.headers.values().chain(external.request_headers.values());
    oauth(draft).is_some_and(|oauth| oauth.on_behalf_of.is_some())
        || headers.chain([&external.url]).any(|text| placeholder::holds_token(text))
}

fn sso(drafts: &[Draft], options: &Options, notes: &mut Vec<Note>) -> Option<Sso> {
    let servers = keys_of(drafts, uses_sso_token)?;
    let issuer = options
        .environment
        .get("OPENID_ISSUER")
        .filter(|url| detector::find(Context::Text, url).is_empty());
    let (level, text) = match issuer {
        Some(_) => (Level::Note, "the ChatUI's spec.sso.issuer is set from OPENID_ISSUER".into()),
        None => (
            Level::Warning,
            format!(
                "you still need to set the ChatUI's spec.sso.issuer; until then these servers are \
                 left out of the config: {servers}"
            ),
        ),
    };
    notes.push(Note::general(level, text));
    issuer.map(|issuer| Sso { issuer: Some(issuer.to_owned()), ..Sso::default() })
}

/// The operator builds LibreChat's allowlists from the servers, so the file's own lists are
/// dropped. This preserves the one thing that the operator cannot work out: that a public host name
/// may have a private address. Returns the ChatUI's `extraAllowedOrigins`.
fn convert_allowlist(config: &Node, drafts: &mut [Draft], notes: &mut Vec<Note>) -> Vec<String> {
    let allowlist = Allowlist::of(config);
    if let Some(settings) = config.entry("mcpSettings") {
        let at = Place::root(config).key(settings);
        notes.push(Note::new(
            Level::Note,
            &at,
            "its allowlists are not copied, because the operator builds them from the servers",
        ));
        let urls: Vec<_> = drafts.iter().filter_map(endpoint).collect();
        report_unused(config, &settings.value, &at, &urls, notes);
        for draft in drafts.iter().filter(|draft| endpoint(draft).is_some()) {
            for fault in blocked(&draft.entry.value, &draft.at, &allowlist) {
                notes.push(Note::new(
                    Level::Note,
                    &Place::of(&fault),
                    "mcpSettings did not allow this URL, but the allowlist that the operator \
                     builds will",
                ));
            }
        }
    }
    mark_private_hosts(config, drafts);
    let (mut listed, mut is_in_force) = (BTreeSet::new(), false);
    for draft in drafts {
        let (Some(url), Some(external)) = (endpoint(draft), &draft.spec.external) else {
            continue;
        };
        is_in_force |= url.host().is_in_cluster() || external.in_cluster.is_some();
        listed.extend(allowlist.lists_domain(&url).then(|| url.origin()));
    }
    // A single extra origin makes the operator write the allowlists, which then include every
    // server.
    let extra = listed.pop_first().filter(|_| !is_in_force);
    if let Some(origin) = &extra {
        let text = format!(
            "{origin} is added to extraAllowedOrigins so that the operator still writes \
             allowedDomains, in case a listed host resolves to a private address"
        );
        notes.push(Note::general(Level::Note, text));
    }
    Vec::from_iter(extra)
}

/// A public name under `allowedAddresses` resolves to a private address.
pub fn mark_private_hosts(config: &Node, drafts: &mut [Draft]) {
    let allowlist = Allowlist::of(config);
    for draft in drafts {
        if let (Some(url), Some(external)) = (endpoint(draft), &mut draft.spec.external)
            && !url.host().is_in_cluster()
            && allowlist.lists_address(&url)
        {
            external.in_cluster = Some(true);
        }
    }
}

fn report_unused(
    config: &Node,
    settings: &Node,
    at: &Place,
    urls: &[Endpoint],
    notes: &mut Vec<Note>,
) {
    let addresses: BTreeSet<_> = urls.iter().filter_map(Endpoint::private_address).collect();
    let domains: BTreeSet<_> = urls.iter().flat_map(Domain::matching).collect();
    for entry in settings.entries().iter().filter(|entry| ALLOWLISTS.contains(&&*entry.key)) {
        let is_used = |text: &str| match &*entry.key {
            "allowedDomains" => Domain::parse(text).is_ok_and(|domain| domains.contains(&domain)),
            _ => addresses.contains(&text.to_lowercase()),
        };
        let items = allowlist::entries(config, &entry.key).iter().filter_map(Node::as_str);
        let unused: Vec<_> = items
            .filter(|text| !is_used(text))
            .map(|text| quoted(&detector::masked(text)))
            .collect();
        if !unused.is_empty() {
            let why = format!(
                "no imported server's URL matches {}; if LibreChat finds a private OAuth provider there, add it to the ChatUI's spec.librechat.extraAllowedOrigins",
                unused.join(", ")
            );
            notes.push(Note::dropped(&at.key(entry), why));
        }
    }
}
