//! `mcpSettings`: LibreChat's two lists against server-side request forgery.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::{
    endpoint::Endpoint,
    policy::{Auth, Chat, Resolved},
};

/// The lists, if LibreChat would block a server without them.
pub fn settings<'a>(
    chat: &Chat,
    servers: impl Iterator<Item = &'a Resolved>,
) -> Option<Map<String, Value>> {
    let mut lists = Lists { is_needed: !chat.extra_origins.is_empty(), ..Lists::default() };
    chat.extra_origins.iter().for_each(|origin| lists.add(origin, origin.host().is_in_cluster()));
    for remote in servers.filter_map(Resolved::remote) {
        lists.add(&remote.endpoint, remote.in_cluster);
        // LibreChat cannot resolve a name behind a proxy, so it treats the name as private.
        lists.is_needed |= remote.proxy.is_some();
        if let Auth::Interactive(sign_in) = &remote.auth {
            sign_in
                .configured_endpoints()
                .for_each(|url| lists.add(url, url.host().is_in_cluster()));
        }
    }
    lists.is_needed.then(|| {
        let mut settings = Map::from_iter([("allowedDomains".into(), json!(lists.domains))]);
        if !lists.addresses.is_empty() {
            settings.insert("allowedAddresses".into(), json!(lists.addresses));
        }
        settings
    })
}

#[derive(Default)]
struct Lists {
    /// Once this list has an entry, LibreChat blocks every server that is not on it.
    domains: BTreeSet<String>,
    addresses: BTreeSet<String>,
    is_needed: bool,
}

impl Lists {
    fn add(&mut self, endpoint: &Endpoint, in_cluster: bool) {
        let is_private = endpoint.host().is_private_to_librechat();
        self.is_needed |= in_cluster || is_private;
        self.domains.insert(endpoint.origin());
        // A private websocket must be on both lists.
        if in_cluster || (is_private && endpoint.is_websocket()) {
            self.addresses.extend(endpoint.private_address());
        }
    }
}
