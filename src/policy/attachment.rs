//! Whether a ChatUI admits a namespace, and what a server from there may do.
//!
//! LibreChat calls an attached server from its own pod. So the server must not be able to point
//! LibreChat at anything in the cluster that its team does not own.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::{
    Resource, ResourceExt,
    core::{Selector, SelectorExt},
};

use super::{
    facts::Facts,
    resolved::{Auth, Proxy, Remote, Resolved},
    unwired::{Reason, Unwired},
};
use crate::{
    api::{AllowedServers, ChatUiSpec, NamespacedName, is_dns_label},
    endpoint::{Endpoint, Host},
    text::quoted,
};

const DEFAULT_MAX_SERVERS: usize = 20;
const ASK_FOR_HOST: &str =
    "or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts";
/// The API server gives every namespace this label.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A namespace that is known to exist.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KnownNamespace {
    /// `None` if we may not read them.
    pub labels: Option<BTreeMap<String, String>>,
    pub is_terminating: bool,
}

impl KnownNamespace {
    pub fn of(namespace: &impl Resource) -> Self {
        let is_terminating = namespace.meta().deletion_timestamp.is_some();
        Self { labels: Some(namespace.labels().clone()), is_terminating }
    }
}

/// Looks up a namespace by its name.
pub type Namespaces<'a> = &'a (dyn Fn(&str) -> Option<KnownNamespace> + Sync);

/// What a ChatUI allows the servers of one namespace.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    namespace: String,
    server_names: Vec<String>,
    hosts: Vec<String>,
    pub max_servers: usize,
}

/// The same words whether or not the ChatUI exists, so that a stranger cannot find that out.
pub fn not_allowed(chat_ui: &NamespacedName) -> Unwired {
    let message = format!(
        "there is no ChatUI {} that admits this namespace; check the name, and ask its admin to add \
         this namespace to spec.allowedServers",
        quoted(&chat_ui.to_string())
    );
    Unwired::new(Reason::NotAllowedByChatUi, message)
}

/// Whether a selector needs more of a namespace than its name.
pub fn needs_labels(selector: &LabelSelector) -> bool {
    let matched = selector.match_labels.iter().flat_map(BTreeMap::keys);
    let tested = selector.match_expressions.iter().flatten().map(|test| &test.key);
    matched.chain(tested).any(|key| key != NAME_LABEL)
}

/// `None` if it is invalid.
pub(super) fn parse_selector(selector: &LabelSelector) -> Option<Selector> {
    let is_valid = selector.match_expressions.iter().flatten().all(|test| {
        let has_values = test.values.as_ref().is_some_and(|values| !values.is_empty());
        has_values == matches!(&*test.operator, "In" | "NotIn")
    });
    selector.clone().try_into().ok().filter(|_| is_valid)
}

/// An invalid entry, which audit mode lets in, admits nothing.
fn admits(entry: &AllowedServers, name: &str, namespace: Option<&KnownNamespace>) -> bool {
    match (&entry.namespace, &entry.namespace_selector, namespace) {
        (Some(listed), None, _) => listed == name,
        (None, Some(selector), Some(KnownNamespace { labels, .. })) => {
            let is_decidable = labels.is_some() || !needs_labels(selector);
            let mut labels = labels.clone().unwrap_or_default();
            labels.insert(NAME_LABEL.into(), name.into());
            is_decidable && parse_selector(selector).is_some_and(|it| it.matches(&labels))
        }
        _ => false,
    }
}

impl Grant {
    /// `None` unless the ChatUI admits the namespace.
    pub fn find(spec: &ChatUiSpec, namespace: &str, namespaces: Namespaces) -> Option<Self> {
        let known = namespaces(namespace);
        let entries = spec.allowed_servers.iter();
        let entries: Vec<_> = entries.filter(|it| admits(it, namespace, known.as_ref())).collect();
        if entries.is_empty() || known.is_some_and(|known| known.is_terminating) {
            return None;
        }
        let by_name = entries.iter().filter(|entry| entry.namespace.is_some());
        let limits = entries.iter().filter_map(|entry| entry.max_servers?.try_into().ok());
        Some(Self {
            namespace: namespace.into(),
            server_names: by_name.flat_map(|entry| entry.server_names.clone()).collect(),
            hosts: entries.iter().flat_map(|entry| entry.hosts.clone()).collect(),
            max_servers: limits.max().unwrap_or(DEFAULT_MAX_SERVERS),
        })
    }

    /// A namespace's name has no underscore, so two namespaces cannot arrive at the same result.
    pub fn server_name(&self, own_name: &str) -> String {
        if self.server_names.iter().any(|granted| granted == own_name) {
            own_name.into()
        } else {
            format!("{}_{own_name}", self.namespace)
        }
    }

    /// Whether [`Self::server_name`] can give this name.
    pub(super) fn covers(&self, server_name: &str) -> bool {
        self.server_names.iter().any(|granted| granted == server_name)
            || server_name.split_once('_').is_some_and(|(prefix, _)| prefix == self.namespace)
    }

    pub(super) fn check(
        &self,
        server: &Resolved,
        facts: Facts,
        namespaces: Namespaces,
    ) -> Result<(), Unwired> {
        let Some(remote) = server.remote() else {
            return Err(Unwired::new(
                Reason::StdioNotAttachable,
                "a stdio server would run inside the shared LibreChat's pod; run it as a Service \
                 in this namespace, and use mode external",
            ));
        };
        if server.catalog.is_some() {
            return Ok(());
        }
        for (field, url, is_marked_in_cluster) in urls(remote) {
            if let Some(fault) = self.host_fault(url, is_marked_in_cluster, namespaces) {
                return Err(Unwired::new(
                    Reason::HostOutsideNamespace,
                    format!("{field}: {fault}"),
                ));
            }
        }
        check_token_hosts(remote, facts)
    }

    /// The namespace's Services that a server's URLs name, each with its field. Any of them may be
    /// an ExternalName, so give them to [`Self::check_alias`]. Fails if a proxy in a Secret is
    /// outside the namespace.
    pub fn services_of(
        &self,
        server: &Resolved,
        secret_proxy: Option<&Endpoint>,
        namespaces: Namespaces,
    ) -> Result<Vec<(&'static str, NamespacedName)>, Unwired> {
        const FIELD: &str = "spec.external.proxySecretRef";
        if secret_proxy.is_some_and(|proxy| self.host_fault(proxy, false, namespaces).is_some()) {
            let message = format!(
                "{FIELD}: the proxy is not a Service of this namespace; write it as \
                 `<service>.<namespace>.svc`, {ASK_FOR_HOST}"
            );
            return Err(Unwired::new(Reason::HostOutsideNamespace, message));
        }
        let urls = server.remote().map(urls).unwrap_or_default().into_iter();
        let urls = urls.chain(secret_proxy.map(|proxy| (FIELD, proxy, false)));
        Ok(urls
            .filter_map(|(field, url, _)| Some((field, self.own_service(url.host())?)))
            .collect())
    }

    /// Whether the Service that `field` names may be an ExternalName for this host.
    pub fn check_alias(&self, field: &str, external_name: &str) -> Result<(), Unwired> {
        let is_allowed = Host::parse(external_name).is_some_and(|host| {
            let is_public = !host.is_in_cluster() && !has_cluster_zone(&host);
            host.forbidden().is_none() && (is_public || host.is_listed_in(&self.hosts))
        });
        if is_allowed {
            return Ok(());
        }
        let message = format!(
            "{field}: its Service is an ExternalName for {}, which is inside the cluster; use a \
             Service with pods of its own, {ASK_FOR_HOST}",
            quoted(external_name)
        );
        Err(Unwired::new(Reason::HostOutsideNamespace, message))
    }

    /// The Service of the namespace that a host names, unless `hosts` allows that host anyway.
    fn own_service(&self, host: &Host) -> Option<NamespacedName> {
        let name = host.name().filter(|_| !host.is_listed_in(&self.hosts))?;
        let labels: Vec<_> = name.split('.').collect();
        let (service, namespace) = match labels[..] {
            [.., service, namespace, "svc", "cluster", "local"] if labels.len() <= 6 => {
                (service, namespace)
            }
            [service, namespace] | [service, namespace, "svc"] | [_, service, namespace, "svc"] => {
                (service, namespace)
            }
            _ => return None,
        };
        (namespace == self.namespace).then(|| NamespacedName::new(namespace, service))
    }

    /// The problem and its remedy.
    fn host_fault(
        &self,
        url: &Endpoint,
        is_marked_in_cluster: bool,
        namespaces: Namespaces,
    ) -> Option<String> {
        let (host, namespace) = (url.host(), &self.namespace);
        let is_in_cluster =
            is_marked_in_cluster || host.is_in_cluster() || may_be_a_service(url, namespaces);
        if !is_in_cluster || host.is_listed_in(&self.hosts) || self.own_service(host).is_some() {
            return None;
        }
        let shown = quoted(&host.to_string());
        Some(match host.name().filter(|name| is_dns_label(name)) {
            Some(service) => format!(
                "{shown} would be looked up in LibreChat's namespace; write \
                 `{service}.{namespace}.svc`"
            ),
            None => format!(
                "{shown} is not a Service of this namespace; use `<service>.{namespace}.svc`, \
                 {ASK_FOR_HOST}"
            ),
        })
    }
}

/// Each URL that LibreChat is given, with its field and whether the spec says `inCluster: true`.
fn urls(remote: &Remote) -> Vec<(&'static str, &Endpoint, bool)> {
    let mut urls = vec![("spec.external.url", &remote.endpoint, remote.in_cluster)];
    if let Some(Proxy::Literal(proxy)) = &remote.proxy {
        urls.push(("spec.external.proxy", proxy, false));
    }
    if let Auth::Interactive(sign_in) = &remote.auth {
        let endpoints = sign_in.configured_endpoints();
        urls.extend(endpoints.map(|url| ("spec.external.oauth.interactive", url, false)));
    }
    urls
}

/// A pod tries a short name in the cluster's DNS first, so `mongodb.chat` can be a Service although
/// `.chat` is a public domain. Over TLS such a Service would also need a certificate for that name,
/// which lets us pass `https://mcp.vendor.dev` in a cluster that has a namespace `dev`.
fn may_be_a_service(url: &Endpoint, namespaces: Namespaces) -> bool {
    let Some((rest, last)) = url.host().name().and_then(|name| name.rsplit_once('.')) else {
        return false;
    };
    let is_verified = matches!(url.scheme(), "https" | "wss");
    match (rest.contains('.'), is_verified) {
        _ if has_cluster_zone(url.host()) => true,
        // Also `<pod>.<service>` in LibreChat's own namespace.
        (false, false) => true,
        (false, true) | (true, false) => namespaces(last).is_some(),
        (true, true) => false,
    }
}

/// Whether a name has the form of one in the cluster's DNS, whose domain may be a public one.
fn has_cluster_zone(host: &Host) -> bool {
    host.name().is_some_and(|name| name.split('.').skip(2).any(|it| matches!(it, "svc" | "pod")))
}

/// For a listed server an empty `tokenHosts` allows any host, because its ChatUI's admin chose it.
fn check_token_hosts(remote: &Remote, facts: Facts) -> Result<(), Unwired> {
    // The rule `token-forwarding` has checked the hosts against a list that is not empty.
    if matches!(remote.auth, Auth::OnBehalfOf { .. })
        && facts.settings.security.token_hosts.is_empty()
    {
        let message = format!(
            "on-behalf-of OAuth would send users' tokens to {}; have that host added to the \
             PlatformConfig's security.tokenHosts",
            quoted(&remote.endpoint.host().to_string())
        );
        return Err(Unwired::new(Reason::TokenHostRequired, message));
    }
    Ok(())
}
