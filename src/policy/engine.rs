//! Runs the rules over a spec.

use super::{
    facts::Facts,
    fault::Faults,
    finding::Finding,
    rule::Check,
    rules::RULES,
    subject::{Server, UrlField, extra_origins},
};
use crate::api::{ChatUiSpec, McpServerSpec};

/// Every finding on an MCPServer, in the order of [`RULES`]. Defaults need not have been applied.
pub fn check_server(name: &str, spec: &McpServerSpec, facts: Facts) -> Vec<Finding> {
    check_parsed_server(&Server::new(name, spec, facts))
}

pub(super) fn check_parsed_server(server: &Server) -> Vec<Finding> {
    run_rules(|check, faults| match check {
        Check::Server(check) => check(server, faults),
        Check::Template(check) => {
            for template in &server.templates {
                if let Some(fault) = check(template, server) {
                    faults.add(&template.path, fault);
                }
            }
        }
        _ => check_urls(check, &server.urls, server.facts, faults),
    })
}

/// Every finding on a ChatUI's own fields. `unwired_references` adds those on its references.
pub fn check_chat_ui(spec: &ChatUiSpec, facts: Facts) -> Vec<Finding> {
    let origins = extra_origins(spec);
    run_rules(|check, faults| match check {
        Check::ChatUi(check) => check(spec, faults),
        _ => check_urls(check, &origins, facts, faults),
    })
}

/// Every finding on one URL that is not part of a spec.
pub(super) fn check_url(url: &UrlField, facts: Facts) -> Vec<Finding> {
    run_rules(|check, faults| check_urls(check, std::slice::from_ref(url), facts, faults))
}

fn check_urls(check: Check, urls: &[UrlField], facts: Facts, faults: &mut Faults) {
    let Check::Url(check) = check else { return };
    for url in urls {
        if let Some(fault) = check(url, facts) {
            faults.add(&*url.path, fault);
        }
    }
}

fn run_rules(run: impl Fn(Check, &mut Faults)) -> Vec<Finding> {
    let (mut findings, mut faults) = (Vec::new(), Faults::default());
    for rule in RULES {
        rule.checks.iter().for_each(|check| run(*check, &mut faults));
        findings.extend(faults.0.drain(..).map(|(field, fault)| Finding::new(rule, field, fault)));
    }
    findings
}
