//! The input of rendering.

use crate::{
    endpoint::Endpoint,
    policy::{Credentials, Resolved},
};

/// An accepted server together with the values of its Secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct Wired {
    pub server: Resolved,
    pub credentials: Credentials,
}

impl Wired {
    /// The proxy, if a Secret holds its URL. No message may quote it.
    pub fn secret_proxy(&self) -> Option<Endpoint> {
        Endpoint::parse(self.credentials.proxy.as_ref()?.expose()).ok()
    }
}
