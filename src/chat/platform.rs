//! The license and the settings that servers are checked against.

use super::objects::Server;
use crate::{
    api::Settings,
    license::License,
    policy::{self, Facts, Permit, Reason, Verdict},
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

    /// Whether a server that has been wired may keep this.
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
        let facts = self.facts(server.metadata.namespace.as_deref().unwrap_or_default());
        check(facts)
            .or_else(|error| self.retained_facts(server).and_then(|it| check(it).ok()).ok_or(error))
    }

    fn retained_facts(self, server: &'a Server) -> Option<Facts<'a>> {
        let (settings, license) = self.retained.filter(|_| was_accepted(server))?;
        Some(Facts { namespace: server.metadata.namespace.as_deref()?, settings, license })
    }

    /// The findings use the current facts, even if only the retained ones accept the server.
    pub fn resolve(self, server: &'a Server) -> Verdict {
        let spec = match &server.spec {
            Ok(spec) => spec,
            Err(unreadable) => return Verdict::unreadable(unreadable),
        };
        let key = server.key();
        let mut verdict = policy::resolve(&key.name, spec, self.facts(&key.namespace));
        verdict.accepted = verdict.accepted.or_else(|refusal| {
            let retained =
                self.retained_facts(server).map(|it| policy::resolve(&key.name, spec, it));
            retained.and_then(|verdict| verdict.accepted.ok()).ok_or(refusal)
        });
        verdict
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
