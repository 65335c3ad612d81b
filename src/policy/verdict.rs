//! Decides whether an MCPServer may be wired.

use super::{
    engine::check_parsed_server,
    facts::Facts,
    finding::Finding,
    resolved::Resolved,
    rule::Class,
    rules::LICENSE_CATALOG,
    subject::Subject,
    unwired::{Reason, Unwired},
};
use crate::api::McpServerSpec;

#[derive(Clone, Debug)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// Refused for a spec, security or license error, whatever the admission mode.
    pub accepted: Result<Resolved, Unwired>,
}

impl Verdict {
    pub fn unreadable(finding: &Finding) -> Self {
        let refusal = Unwired::new(Reason::InvalidSpec, finding.to_string());
        Self { findings: vec![finding.clone()], accepted: Err(refusal) }
    }
}

/// Checks an MCPServer and, if it may be wired, gives it in the form that rendering takes.
pub fn resolve(name: &str, spec: &McpServerSpec, facts: Facts) -> Verdict {
    let server = Subject::new(name, spec, facts);
    let findings = check_parsed_server(&server);
    let accepted = match refusal(&findings) {
        Some(refusal) => Err(refusal),
        None => Resolved::new(&server)
            .ok_or_else(|| Unwired::new(Reason::InvalidSpec, "the spec is incomplete")),
    };
    Verdict { findings, accepted }
}

/// Spec, security and license errors keep a server out of the config. Policy errors do not.
fn refusal(findings: &[Finding]) -> Option<Unwired> {
    let refuses = |class| matches!(class, Class::Spec | Class::Security | Class::License);
    let refusing: Vec<_> = findings.iter().filter(|found| refuses(found.rule.class)).collect();
    // License rules run last, so the reason is a license reason only if nothing else is wrong.
    let reason = match refusing.first()?.rule {
        rule if rule.class != Class::License => Reason::InvalidSpec,
        rule if *rule == LICENSE_CATALOG => Reason::CatalogUnlicensed,
        _ => Reason::OAuthUnlicensed,
    };
    Some(Unwired::new(reason, Finding::summarize(&refusing)))
}
