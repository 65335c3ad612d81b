//! What an accepted server relies on the license and the PlatformConfig for.
//!
//! A revision stores these with each server. So an admin can take one away from the version that
//! the pods run, even though its spec has been edited since.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    facts::Facts,
    resolved::{Auth, Proxy, Resolved},
};
use crate::{
    endpoint::{Endpoint, Forbidden, Host},
    license::Feature,
};

/// It is stored, so every later version must be able to read it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Permit {
    Feature(String),
    Loopback,
    Stdio,
    /// This host must be in `tokenHosts`.
    TokenHost(String),
    /// The same, unless that list is empty.
    ExchangeHost(String),
}

impl Permit {
    /// `secret_proxy` is the URL in `proxySecretRef`.
    pub fn needed_by(
        server: &Resolved,
        secret_proxy: Option<&Endpoint>,
        is_attached: bool,
    ) -> BTreeSet<Self> {
        let Some(remote) = server.remote() else { return [Self::Stdio].into() };
        let feature = |feature: Feature| Self::Feature(feature.as_str().into());
        let mut permits = BTreeSet::from_iter(server.catalog.map(|_| feature(Feature::Catalog)));
        permits.extend((remote.auth != Auth::None).then(|| feature(Feature::OAuth)));

        let proxy = match &remote.proxy {
            Some(Proxy::Literal(url)) => Some(url),
            _ => secret_proxy,
        };
        let receivers = || [&remote.endpoint].into_iter().chain(proxy).map(Endpoint::host);
        let mut hosts = receivers().chain(remote.oauth_urls().map(Endpoint::host));
        let is_on_loopback = hosts.any(|host| host.forbidden() == Some(Forbidden::Loopback));
        permits.extend(is_on_loopback.then_some(Self::Loopback));

        let is_exchange = matches!(remote.auth, Auth::OnBehalfOf { .. });
        if server.forwards_token() || (is_exchange && is_attached) {
            permits.extend(receivers().map(|host| Self::TokenHost(host.to_string())));
        } else if is_exchange {
            permits.extend(receivers().map(|host| Self::ExchangeHost(host.to_string())));
        }
        permits
    }

    pub fn is_granted(&self, Facts { namespace, settings, license }: Facts) -> bool {
        let security = &settings.security;
        match self {
            Self::Feature(name) => license.features.contains(name),
            Self::Loopback => security.allow_loopback,
            Self::Stdio => security.stdio_namespaces.iter().any(|it| it == namespace),
            Self::ExchangeHost(_) if security.token_hosts.is_empty() => true,
            Self::TokenHost(host) | Self::ExchangeHost(host) => {
                Host::parse(host).is_some_and(|host| host.is_listed_in(&security.token_hosts))
            }
        }
    }
}
