//! `mcpSettings`: LibreChat's two lists against server-side request forgery.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    endpoint::Endpoint,
    policy::{Auth, Resolved},
};

pub const DOMAINS: &str = "allowedDomains";
pub const ADDRESSES: &str = "allowedAddresses";

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Allowlist {
    /// Once this list has an entry, LibreChat blocks every other server, and checks no address.
    pub domains: BTreeSet<String>,
    pub addresses: BTreeSet<String>,
    /// Whether LibreChat would block something without the lists.
    pub is_needed: bool,
}

impl Allowlist {
    pub fn of(server: &Resolved) -> Self {
        let Some(remote) = server.remote() else { return Self::default() };
        // LibreChat cannot resolve a name behind a proxy, so it treats the name as private.
        let mut lists = Self { is_needed: remote.proxy.is_some(), ..Self::default() };
        lists.add(&remote.endpoint, remote.in_cluster);
        if let Auth::Interactive(sign_in) = &remote.auth {
            for url in sign_in.configured_endpoints() {
                lists.add(url, url.host().is_in_cluster());
            }
        }
        lists
    }

    pub fn of_origins(origins: &[Endpoint], is_shared: bool) -> Self {
        let mut lists = Self { is_needed: !origins.is_empty(), ..Self::default() };
        origins.iter().for_each(|url| lists.add(url, is_shared || url.host().is_in_cluster()));
        lists
    }

    fn add(&mut self, endpoint: &Endpoint, in_cluster: bool) {
        let is_private = endpoint.host().is_private_to_librechat();
        self.is_needed |= in_cluster || is_private;
        self.domains.insert(endpoint.origin());
        // A private websocket must be on both lists.
        if in_cluster || (is_private && endpoint.is_websocket()) {
            self.addresses.extend(endpoint.private_address());
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.domains.extend(other.domains.iter().cloned());
        self.addresses.extend(other.addresses.iter().cloned());
        self.is_needed |= other.is_needed;
    }

    /// A shared chat gets no `allowedDomains`, so that LibreChat checks the address of every host
    /// that a team names.
    pub fn settings(&self, is_shared: bool) -> Map<String, Value> {
        let domains = (self.is_needed && !is_shared).then_some((DOMAINS, &self.domains));
        let addresses = (!self.addresses.is_empty()).then_some((ADDRESSES, &self.addresses));
        domains.into_iter().chain(addresses).map(|(key, list)| (key.into(), json!(list))).collect()
    }
}
