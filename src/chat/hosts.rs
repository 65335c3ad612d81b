//! Which hosts go on a shared chat's `allowedAddresses`.
//!
//! LibreChat calls every server from its own pod, and refuses a private address unless its host is
//! on that list. So a host that a team wrote gets there only if the team is entitled to it.

use std::collections::BTreeSet;

use super::{
    grant::Grant,
    objects::{Lookup, Reader},
};
use crate::{
    api::{NamespacedName, is_dns_label},
    endpoint::{Endpoint, Host},
    librechat::proxy::EnvProxy,
    policy::{Proxy, Reason, Remote, Unwired},
    text::quoted,
};

const ASK_FOR_HOST: &str =
    "or ask the ChatUI's admin to add that host to spec.allowedServers[].hosts";
const URL: &str = "spec.external.url";

/// What a host is to a team.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// One of its Services, or a host that the admin has listed.
    Entitled,
    /// It can only be one of its Services, and there is none of that name.
    MissingService,
    /// LibreChat checks its address.
    Public,
}

#[derive(Default)]
pub(super) struct Hosts {
    /// The entries for `allowedAddresses`.
    pub addresses: BTreeSet<String>,
    /// See `Part::team_hosts`.
    pub entitled: BTreeSet<String>,
    /// See `Part::proxied`.
    pub proxied: Option<String>,
    /// Each `host:port` that must not be on the list.
    pub checked: Vec<String>,
}

/// The Service that a host would name if it were looked up in the cluster's DNS.
pub(super) fn service_named_by(host: &Host) -> Option<NamespacedName> {
    let labels: Vec<_> = host.name()?.split('.').collect();
    // A name with a final dot is not completed with the cluster's domain.
    let is_relative = !host.to_string().ends_with('.');
    let (service, namespace) = match labels[..] {
        [.., service, namespace, "svc", "cluster", "local"] if labels.len() <= 6 => {
            (service, namespace)
        }
        [service, namespace] | [service, namespace, "svc"] | [_, service, namespace, "svc"]
            if is_relative =>
        {
            (service, namespace)
        }
        _ => return None,
    };
    Some(NamespacedName::new(namespace, service))
}

/// For a server that the ChatUI's admin has chosen, or a bundled one.
pub(super) fn of_trusted(remote: &Remote, proxy: Option<&EnvProxy>) -> Hosts {
    let url = &remote.endpoint;
    // LibreChat cannot resolve a name behind a proxy, so it treats the name as private.
    let is_private =
        remote.in_cluster || remote.proxy.is_some() || proxy.is_some_and(|it| it.carries(url));
    let urls = remote.oauth_urls().chain([url]).filter(|it| it.host().is_private_to_librechat());
    let addresses = urls.chain(is_private.then_some(url)).filter_map(Endpoint::private_address);
    Hosts { addresses: addresses.collect(), ..Hosts::default() }
}

pub(super) struct Team<'a> {
    pub grant: &'a Grant,
    pub reader: &'a Reader<'a>,
}

impl Team<'_> {
    /// `secret_proxy` is the URL in `proxySecretRef`, and `env` the Deployment's proxy, if they have
    /// been read.
    pub fn hosts(
        &self,
        remote: &Remote,
        secret_proxy: Option<&Endpoint>,
        env: Option<&EnvProxy>,
    ) -> Result<Hosts, Unwired> {
        let refuse =
            |field, fault| Unwired::new(Reason::HostOutsideNamespace, format!("{field}: {fault}"));
        let mut hosts = Hosts::default();
        let oauth = remote.oauth_urls().map(|url| ("spec.external.oauth.interactive", url));
        for (field, url) in [(URL, &remote.endpoint)].into_iter().chain(oauth) {
            let (host, is_server) = (url.host(), field == URL);
            match self.standing(host).map_err(|fault| refuse(field, fault))? {
                Standing::Entitled => {
                    hosts.addresses.extend(url.private_address());
                    hosts.entitled.insert(host.to_string());
                }
                Standing::MissingService => {}
                Standing::Public if is_server && remote.in_cluster && !host.is_in_cluster() => {
                    return Err(refuse(field, self.outside(host)));
                }
                Standing::Public if is_server && remote.proxy.is_some() => {
                    let fault = format!(
                        "LibreChat checks no address behind a proxy; remove the proxy, {ASK_FOR_HOST}"
                    );
                    return Err(refuse(field, fault));
                }
                Standing::Public if is_server && env.is_some_and(|env| env.carries(url)) => {
                    hosts.addresses.extend(url.private_address());
                    hosts.proxied = Some(url.origin());
                }
                // A proxy may carry it.
                Standing::Public
                    if is_server && env.is_none() && host.is_private_to_librechat() => {}
                Standing::Public if host.is_private_to_librechat() && !host.is_in_cluster() => {
                    let fault = format!(
                        "LibreChat mistakes a name that starts with `fc` or `fd` for a private \
                         address; use another name, {ASK_FOR_HOST}"
                    );
                    return Err(refuse(field, fault));
                }
                Standing::Public => hosts.checked.extend(url.private_address()),
            }
        }
        hosts.checked.retain(|address| !hosts.addresses.contains(address));

        let (field, proxy) = match &remote.proxy {
            Some(Proxy::Literal(url)) => ("spec.external.proxy", Some(url)),
            _ => ("spec.external.proxySecretRef", secret_proxy),
        };
        let Some(proxy) = proxy else { return Ok(hosts) };
        // No message may quote a Secret's proxy.
        if let Ok(Standing::Entitled | Standing::MissingService) = self.standing(proxy.host()) {
            hosts.entitled.insert(proxy.host().to_string());
            return Ok(hosts);
        }
        let fault = format!(
            "LibreChat does not check a proxy's address, and this is not a Service with pods in this \
             namespace; write it as `<service>.<namespace>.svc`, {ASK_FOR_HOST}"
        );
        Err(refuse(field, fault))
    }

    /// The team's own Service that a host names.
    pub fn service(&self, host: &Host) -> Option<NamespacedName> {
        service_named_by(host).filter(|service| service.namespace == self.grant.namespace)
    }

    /// Fails with the problem and its remedy.
    pub fn standing(&self, host: &Host) -> Result<Standing, String> {
        if host.is_listed_in(&self.grant.hosts) {
            return Ok(Standing::Entitled);
        }
        let Some(key) = self.service(host) else {
            let is_private = host.is_in_cluster() || has_cluster_zone(host);
            return if is_private { Err(self.outside(host)) } else { Ok(Standing::Public) };
        };
        let service = match self.reader.service(&key) {
            Lookup::Found(service) => service.spec.clone().unwrap_or_default(),
            Lookup::NotRead if host.is_in_cluster() => return Ok(Standing::Entitled),
            // Without the Service, a name of two labels is looked up outside the namespace.
            _ if !host.is_service() => return Ok(Standing::Public),
            _ => return Ok(Standing::MissingService),
        };
        let own_pods = format!("use a Service with pods of its own, {ASK_FOR_HOST}");
        // Kubernetes stores this field for any type, and ignores it for the others.
        let is_alias = service.type_.as_deref() == Some("ExternalName");
        match service.external_name.as_ref().filter(|_| is_alias) {
            // Deleting the Service would turn the name into a public one, which anybody can point
            // at a private address.
            _ if !host.is_in_cluster() => Err(format!(
                "{} is both a Service and a public name; write `{}.{}.svc`",
                quoted(&host.to_string()),
                key.name,
                key.namespace
            )),
            Some(alias) if self.lists_alias(alias) => Ok(Standing::Entitled),
            Some(alias) => {
                Err(format!("its Service is an ExternalName for {}; {own_pods}", quoted(alias)))
            }
            None if service.selector.is_none_or(|selector| selector.is_empty()) => Err(format!(
                "its Service has no selector, so it can point at any address; {own_pods}"
            )),
            None => Ok(Standing::Entitled),
        }
    }

    fn lists_alias(&self, alias: &str) -> bool {
        Host::parse(alias)
            .is_some_and(|it| it.forbidden().is_none() && it.is_listed_in(&self.grant.hosts))
    }

    fn outside(&self, host: &Host) -> String {
        let (shown, namespace) = (quoted(&host.to_string()), &self.grant.namespace);
        match host.name().filter(|name| is_dns_label(name)) {
            Some(service) => {
                format!(
                    "{shown} would be looked up in LibreChat's namespace; write `{service}.{namespace}.svc`"
                )
            }
            None => format!(
                "{shown} is not a Service of this namespace; use `<service>.{namespace}.svc`, {ASK_FOR_HOST}"
            ),
        }
    }
}

/// Whether a name has the form of one in the cluster's DNS, whose domain may be a public one.
fn has_cluster_zone(host: &Host) -> bool {
    host.name().is_some_and(|name| name.split('.').skip(2).any(|it| matches!(it, "svc" | "pod")))
}

pub(super) fn listed_for_another(address: &str) -> Unwired {
    let message = format!(
        "{} is allowed a private address for another of the ChatUI's servers; use another host, {ASK_FOR_HOST}",
        quoted(address)
    );
    Unwired::new(Reason::HostOutsideNamespace, message)
}
