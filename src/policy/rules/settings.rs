//! A PlatformConfig's values that fit its schema and still cannot work.

use super::RULES;
use crate::{
    api::{Settings, is_dns_label, is_dns_name},
    endpoint::Host,
    policy::{
        fault::Fault,
        finding::Finding,
        rule::{Class, Rule, Severity},
    },
    text::entry,
};

macro_rules! settings {
    ($settings:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: PlatformConfig\n",
            "metadata: {name: default}\nspec:\n  mcp: ",
            $settings,
            "\n"
        )
    };
}

pub const SETTING_UNUSABLE: Rule = Rule::lint(
    "setting-unusable",
    "Every host, namespace, limit and exception in a PlatformConfig is valid",
    "The webhook does not validate a PlatformConfig. An invalid entry is stored and matches \
     nothing, so the servers that it was meant to allow are denied. The PlatformConfig's status \
     then has the reason `SettingsUnusable`.",
    [
        settings!("{policy: {allowedHosts: ['https://docs.example.com']}}"),
        settings!("{policy: {allowedHosts: [docs.example.com]}}"),
    ],
);

pub fn check_settings(settings: &Settings) -> Vec<Finding> {
    let Settings { admission, security, policy, .. } = settings;
    let mut found = Vec::new();
    let mut warn = |field: String, problem, remedy| {
        let finding = Finding::new(
            &SETTING_UNUSABLE,
            format!("spec.mcp.{field}"),
            Fault::new(problem, remedy),
        );
        found.push(finding.with_severity(Severity::Warning));
    };
    let with_own_mode =
        admission.namespaces.keys().map(|name| (entry("admission.namespaces", name), name));
    for (field, name) in
        with_own_mode.chain(indexed("security.stdioNamespaces", &security.stdio_namespaces))
    {
        if !is_dns_label(name) {
            warn(field, "matches no namespace", "write one namespace's exact name");
        }
    }
    for (field, name) in indexed("probes.namespaces", &settings.probes.namespaces) {
        if name != "*" && !is_dns_label(name) {
            warn(field, "matches no namespace", "write one namespace's exact name, or `*` for all");
        }
    }
    let token_hosts = indexed("security.tokenHosts", &security.token_hosts);
    for (field, pattern) in token_hosts.chain(indexed("policy.allowedHosts", &policy.allowed_hosts))
    {
        if !Host::is_pattern(pattern) {
            let remedy = "write a host with no scheme, port or path, or a domain as *.example.com";
            warn(field, "matches no host", remedy);
        }
    }
    if policy.max_timeout_ms.is_some_and(|limit| limit < 1) {
        let remedy = "raise it, or remove it to have no limit";
        warn("policy.maxTimeoutMs".into(), "no server's timeout can be this low", remedy);
    }
    for (index, exception) in policy.exceptions.iter().enumerate() {
        let path = format!("policy.exceptions[{index}]");
        if !is_dns_label(&exception.namespace) {
            warn(
                format!("{path}.namespace"),
                "matches no namespace",
                "write one namespace's exact name",
            );
        }
        if exception.name.as_ref().is_some_and(|name| !is_dns_name(name)) {
            warn(
                format!("{path}.name"),
                "matches no server",
                "write one server's exact name, or remove it",
            );
        }
        if exception.expires_at().is_none() {
            warn(
                format!("{path}.expires"),
                "is not a valid time",
                "write one like 2030-03-01T00:00:00Z",
            );
        }
        for (field, id) in indexed(&format!("{path}.rules"), &exception.rules) {
            if !RULES.iter().any(|rule| rule.id == id && rule.class == Class::Policy) {
                warn(
                    field,
                    "is not the id of a rule of the class policy",
                    "`kubectl mcp explain` lists the rules with their classes",
                );
            }
        }
    }
    found
}

fn indexed<'a>(field: &str, list: &'a [String]) -> impl Iterator<Item = (String, &'a String)> {
    list.iter().enumerate().map(move |(index, item)| (format!("{field}[{index}]"), item))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_each_value_that_cannot_work_and_no_other() {
        let good = [
            "a.example.com",
            "*.Example.com",
            "bücher.example",
            "10.0.0.1",
            "fd00::1",
            "[fd00::1]",
        ];
        let settings = json!({
            "admission": {"namespaces": {"team-a": "warn", "team-*": "audit"}},
            "security": {"stdioNamespaces": ["tools", "*"], "tokenHosts": good},
            "probes": {"namespaces": ["*", "team-a", "team-*"]},
            "policy": {
                "allowedHosts": ["https://a.example.com", "a.example.com:443", "*", "*.10.0.0.1", ""],
                "maxTimeoutMs": 0,
            },
        });
        let found = check_settings(&serde_json::from_value(settings).unwrap());
        let fields = found.iter().map(|it| it.field.trim_start_matches("spec.mcp."));
        assert_eq!(
            Vec::from_iter(fields),
            [
                "admission.namespaces[team-*]",
                "security.stdioNamespaces[1]",
                "probes.namespaces[2]",
                "policy.allowedHosts[0]",
                "policy.allowedHosts[1]",
                "policy.allowedHosts[2]",
                "policy.allowedHosts[3]",
                "policy.allowedHosts[4]",
                "policy.maxTimeoutMs",
            ]
        );
    }
}
