//! Checks on the part of librechat.yaml that is not about servers. `lint` and `import` show these
//! findings, and the reconciler reports them without acting on them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{
    librechat::{config::config_version, config_schema, server_references},
    policy::{
        fault::Fault,
        finding::Finding,
        rule::{Rule, Severity},
    },
    text::{nearest, quoted},
};

/// Limits the work: each unknown name is compared with every server to suggest a match.
const MAX_UNKNOWN_SERVERS: usize = 50;

macro_rules! with_base {
    ($config:literal) => {
        concat!(
            "apiVersion: core.navique.com/v1alpha1\nkind: ChatUI\nmetadata: {name: chat}\n",
            "spec: {librechat: {baseConfigRef: {name: base}}}\n",
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: base}\n",
            "data:\n  librechat.yaml: |\n    version: ",
            config_version!(),
            "\n",
            $config
        )
    };
}

pub const BASE_CONFIG: Rule = Rule::lint(
    "base-config",
    "The base config is usable and matches LibreChat's schema",
    "If the operator cannot add servers to this base config, it keeps using the last good one. It \
     does not filter out a value of the wrong type, and LibreChat exits at startup on such a \
     value. An unknown key or value is only a warning, because your LibreChat may be newer than \
     this tool.",
    [with_base!("    mcpServers: {}\n"), with_base!("")],
);

pub const SERVER_UNKNOWN: Rule = Rule::lint(
    "server-unknown",
    "modelSpecs and toolApproval name only servers that exist",
    "A model spec would lack the server's tools, and a tool rule would apply to nothing.",
    [
        with_base!("    endpoints: {agents: {toolApproval: {deny: [delete_mcp_docs]}}}\n"),
        with_base!("    endpoints: {agents: {toolApproval: {deny: [execute_code]}}}\n"),
    ],
);

/// Where `config` differs from LibreChat's schema. Each field is a path in the config.
pub fn check_base_schema(config: &Value) -> Vec<Finding> {
    let findings = config_schema::mismatches(config).into_iter().map(|mismatch| {
        let severity = if mismatch.is_wrong_type { Severity::Error } else { Severity::Warning };
        Finding::new(&BASE_CONFIG, mismatch.path, Fault::new(mismatch.problem, mismatch.remedy))
            .with_severity(severity)
    });
    findings.collect()
}

/// The places in `config` that name a server which is not among `keys`.
pub fn check_server_references(config: &Value, keys: &BTreeSet<&str>) -> Vec<Finding> {
    let unknown = server_references(config).into_iter().filter(|reference| {
        !keys.contains(reference.name) && !keys.iter().any(|key| reference.matches(key))
    });
    let findings = unknown.take(MAX_UNKNOWN_SERVERS).map(|reference| {
        let remedy = match nearest(reference.name, keys.iter().copied()) {
            _ if reference.name.starts_with("mcp:") => {
                "write the pattern as `<tool>_mcp_<server>`".into()
            }
            Some(key) => format!("add the server, or name another such as {}", quoted(key)),
            None => "add the server, or remove this".into(),
        };
        let fault = Fault::new(format!("no server is called {}", quoted(reference.name)), remedy);
        Finding::new(&SERVER_UNKNOWN, reference.path, fault).with_severity(Severity::Warning)
    });
    findings.collect()
}
