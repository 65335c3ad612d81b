//! Which hosts and addresses a probe may dial: those that pass the rule `host-forbidden`.

use std::net::IpAddr;

use url::Url;

use super::{failure::Failure, target::Target};
use crate::endpoint::{Forbidden, Host};

#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub allow_loopback: bool,
    /// The Kubernetes API's Service, which a name can point at and the rule cannot know.
    pub api_address: Option<IpAddr>,
}

impl Guard {
    /// Why a probe would say nothing about this server, although the rules accept it.
    pub(super) fn declines(&self, target: &Target) -> Option<&'static str> {
        let dialled = target.proxy.as_ref().unwrap_or(&target.url);
        [&target.url, dialled].into_iter().find_map(|url| match host_of(url)?.forbidden()? {
            Forbidden::Loopback if !self.allow_loopback => {
                Some("loopback is LibreChat's own pod, where no probe can go")
            }
            Forbidden::Catalog => Some(
                "a bundled server admits only the namespaces that use it; the Ready condition \
                 says whether it runs",
            ),
            _ => None,
        })
    }

    pub(super) fn check_host(&self, host: &Host) -> Result<(), Failure> {
        match host.forbidden() {
            Some(Forbidden::Loopback) if self.allow_loopback => Ok(()),
            Some(kind) => Err(Failure::Forbidden(kind)),
            None => Ok(()),
        }
    }

    pub fn allows(&self, address: IpAddr) -> bool {
        self.check_addresses(&[address]).is_ok()
    }

    /// One forbidden address refuses them all, since LibreChat may pick any.
    pub(super) fn check_addresses(&self, addresses: &[IpAddr]) -> Result<(), Failure> {
        addresses.iter().try_for_each(|address| {
            if self.api_address == Some(address.to_canonical()) {
                return Err(Failure::Forbidden(Forbidden::KubernetesApi));
            }
            self.check_host(&Host::from(*address))
        })
    }
}

pub(super) fn host_of(url: &Url) -> Option<Host> {
    Host::parse(url.host_str()?)
}
