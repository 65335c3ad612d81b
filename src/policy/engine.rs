//! Runs the rules over a spec.

use super::{
    facts::Facts,
    fault::Faults,
    finding::Finding,
    resolved::Resolved,
    rule::{Check, Class, Severity},
    rules::{LICENSE_CATALOG, RULES},
    subject::{Subject, UrlField, extra_origins},
    unwired::{Reason, Unwired},
};
use crate::{
    api::{ChatUiSpec, McpServerSpec},
    endpoint::Endpoint,
    text::printable,
};

/// Every finding on an MCPServer, in the order of [`RULES`]. Defaults need not have been applied.
pub fn check_server(name: &str, spec: &McpServerSpec, facts: Facts) -> Vec<Finding> {
    check_subject(&Subject::new(name, spec, facts), |_| true)
}

/// The server in the form that rendering takes. A spec, security or license error refuses it,
/// whatever the admission mode. A policy error does not.
pub fn resolve(name: &str, spec: &McpServerSpec, facts: Facts) -> Result<Resolved, Unwired> {
    let server = Subject::new(name, spec, facts);
    let refuses = |class| matches!(class, Class::Spec | Class::Security | Class::License);
    let errors = check_subject(&server, refuses);
    // License rules run last, so the reason is a license reason only if nothing else is wrong.
    let reason = match errors.first().map(|error| error.rule) {
        None => {
            let incomplete = || Unwired::new(Reason::InvalidSpec, "the spec is incomplete");
            return Resolved::new(&server).ok_or_else(incomplete);
        }
        Some(rule) if rule.class != Class::License => Reason::InvalidSpec,
        Some(rule) if *rule == LICENSE_CATALOG => Reason::CatalogUnlicensed,
        Some(_) => Reason::OAuthUnlicensed,
    };
    Err(Unwired::new(reason, Finding::summarize(&Vec::from_iter(&errors))))
}

fn check_subject(server: &Subject, is_checked: fn(Class) -> bool) -> Vec<Finding> {
    let mut findings = run_rules(is_checked, |check, faults| match check {
        Check::Server(check) => check(server, faults),
        Check::Template(check) => {
            for template in &server.templates {
                if let Some(fault) = check(template, server) {
                    faults.add(&template.path, fault);
                }
            }
        }
        _ => check_urls(check, &server.urls, server.facts, faults),
    });
    findings
        .iter_mut()
        .filter(|it| it.rule.class == Class::Policy)
        .for_each(|it| apply_exception(it, server));
    findings
}

/// An exception makes the finding a warning, so that the server's owners see when it will become an
/// error again.
fn apply_exception(finding: &mut Finding, server: &Subject) {
    let exceptions = server.facts.settings.policy.exceptions.iter();
    let covering =
        exceptions.filter(|it| it.covers(server.facts.namespace, server.name, finding.rule.id));
    if let Some(exception) = covering.max_by_key(|exception| exception.expires_at()) {
        finding.severity = Severity::Warning;
        finding.problem +=
            &format!(", but an exception allows it until {}", printable(&exception.expires));
    }
}

/// Every finding on a ChatUI's own fields. `chat::plan` adds those on its references.
pub fn check_chat_ui(spec: &ChatUiSpec, facts: Facts) -> Vec<Finding> {
    let origins = extra_origins(spec);
    run_rules(
        |_| true,
        |check, faults| match check {
            Check::ChatUi(check) => check(spec, faults),
            _ => check_urls(check, &origins, facts, faults),
        },
    )
}

/// Audit mode admits invalid ones, and they count as unset.
pub fn usable_extra_origins(spec: &ChatUiSpec, facts: Facts) -> Vec<Endpoint> {
    let origins = extra_origins(spec).into_iter();
    let usable = origins.filter(|url| !check_url(url, facts).iter().any(Finding::is_error));
    usable.filter_map(|url| url.parsed.ok()).collect()
}

/// Every finding on one URL that is not part of a spec.
pub(super) fn check_url(url: &UrlField, facts: Facts) -> Vec<Finding> {
    run_rules(|_| true, |check, faults| check_urls(check, std::slice::from_ref(url), facts, faults))
}

fn check_urls(check: Check, urls: &[UrlField], facts: Facts, faults: &mut Faults) {
    let Check::Url(check) = check else { return };
    for url in urls {
        if let Some(fault) = check(url, facts) {
            faults.add(&*url.path, fault);
        }
    }
}

fn run_rules(is_checked: fn(Class) -> bool, run: impl Fn(Check, &mut Faults)) -> Vec<Finding> {
    let (mut findings, mut faults) = (Vec::new(), Faults::default());
    for rule in RULES.iter().filter(|rule| is_checked(rule.class)) {
        rule.checks.iter().for_each(|check| run(*check, &mut faults));
        if !faults.0.is_empty() {
            findings.extend(faults.0.drain(..).map(|(field, it)| Finding::new(rule, field, it)));
        }
    }
    findings
}
