//! The license and the settings that servers are checked against.

use super::objects::Server;
use crate::{
    api::Settings,
    license::License,
    policy::{self, Facts, Finding, Permit, Reason, Resolved, Unwired},
};

pub const ACCEPTED: &str = "Accepted";

#[derive(Clone, Copy)]
pub struct Platform<'a> {
    pub settings: &'a Settings,
    pub license: &'a License,
    /// What held before a deletion or an unreadable license. It applies to accepted specs only.
    pub retained: Option<(&'a Settings, &'a License)>,
}

impl<'a> Platform<'a> {
    pub fn new(settings: &'a Settings, license: &'a License) -> Self {
        Self { settings, license, retained: None }
    }

    pub fn facts(self, namespace: &'a str) -> Facts<'a> {
        Facts { namespace, settings: self.settings, license: self.license }
    }

    /// Whether a server that is already wired may keep `permit`.
    pub(super) fn grants(self, permit: &Permit, namespace: &str) -> bool {
        let mut both = [(self.settings, self.license)].into_iter().chain(self.retained);
        both.any(|(settings, license)| permit.is_granted(Facts { namespace, settings, license }))
    }

    /// Tries the current facts, and then the retained ones. It fails with the first error.
    pub(super) fn either<T, E>(
        self,
        server: &'a Server,
        check: impl Fn(Facts<'a>) -> Result<T, E>,
    ) -> Result<T, E> {
        let namespace = server.metadata.namespace.as_deref().unwrap_or_default();
        check(self.facts(namespace)).or_else(|error| {
            let retained = self.retained.filter(|_| was_accepted(server));
            let facts = retained.map(|(settings, license)| Facts { namespace, settings, license });
            facts.and_then(|facts| check(facts).ok()).ok_or(error)
        })
    }

    pub fn resolve(self, server: &'a Server) -> Result<Resolved, Unwired> {
        let unreadable = |why: &Finding| Unwired::new(Reason::InvalidSpec, why.to_string());
        let (spec, name) = (server.spec.as_ref().map_err(unreadable)?, server.key().name);
        self.either(server, |facts| policy::resolve(&name, spec, facts))
    }

    /// Judges by the current settings and license, even if only the retained ones accept it.
    pub fn findings(self, server: &Server) -> Vec<Finding> {
        let key = server.key();
        match &server.spec {
            Ok(spec) => policy::check_server(&key.name, spec, self.facts(&key.namespace)),
            Err(unreadable) => vec![unreadable.clone()],
        }
    }
}

/// Whether the server's status says that this generation of its spec passed the rules.
fn was_accepted(server: &Server) -> bool {
    server.status.conditions.iter().any(|condition| {
        let reason = Reason::parse(&condition.reason);
        condition.type_ == ACCEPTED
            && condition.observed_generation == server.metadata.generation
            && (condition.status == "True"
                || matches!(reason, Some(Reason::InvalidSecret | Reason::ToolsChanged)))
    })
}
