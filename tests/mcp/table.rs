//! Runs the servers of table.mjs, and compares the probe's verdict on each with another client's.

use std::{
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The providers' limit.
const MAX_NAME_LENGTH: usize = 64;
/// A context of 200,000 tokens.
const MAX_CONTEXT_BYTES: usize = 800_000;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub name: String,
    pub r#type: String,
    pub url: String,
    pub headers: Value,
    pub init_timeout_ms: u64,
    pub oauth: bool,
    tool_count: usize,
    verdict: String,
    words: String,
}

/// What a user of the other client got from a server.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Experience {
    /// The URL to which they were sent to sign in.
    pub sign_in: Option<String>,
    /// The tools' names, as the model sees them.
    pub names: Vec<String>,
    /// The size of the tools and instructions that the model was sent.
    pub context_bytes: usize,
    /// The result of calling the tool `now`.
    pub result: Option<String>,
    /// Only for the message of a failed test.
    pub error: Option<String>,
}

impl Experience {
    fn is_good(&self, row: &Row) -> bool {
        self.sign_in.is_some()
            || self.result.as_deref() == Some("noon")
                && self.names.len() == row.tool_count
                && self.names.iter().all(|name| name.len() <= MAX_NAME_LENGTH)
                && self.context_bytes <= MAX_CONTEXT_BYTES
    }
}

pub struct Table {
    pub rows: Vec<Row>,
    process: Child,
    folder: TempDir,
}

impl Table {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mcp/table-servers.mjs");
        let mut node = Command::new("node");
        node.arg(script).arg(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let (mut process, mut line) = (node.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Self { rows: serde_json::from_str(&line).unwrap(), process, folder }
    }

    pub fn ca_bundle(&self) -> PathBuf {
        self.folder.path().join("bundle.pem")
    }

    /// The report of `kubectl mcp probe`, for a LibreChat of this version.
    fn probe(&self, version: &str) -> Value {
        let resource = |kind: &str, name: &str, spec: Value| {
            let api_version = "core.navique.com/v1alpha1";
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
        };
        let servers = self.rows.iter().map(|row| {
            let mut external = json!({
                "type": row.r#type, "url": row.url, "headers": row.headers,
                "initTimeoutMs": row.init_timeout_ms,
            });
            if row.oauth {
                external["oauth"] = json!({"interactive": {}});
            }
            let spec =
                json!({"mode": "external", "external": external, "serverInstructions": true});
            resource("MCPServer", &row.name, spec)
        });
        let references = Value::from_iter(self.rows.iter().map(|row| json!({"name": row.name})));
        let librechat = json!({
            "version": version,
            "publicURL": "https://chat.example.com",
            "caBundleRef": {"name": "bundle", "key": "ca.crt"},
        });
        let chat =
            resource("ChatUI", "chat", json!({"mcpRefs": references, "librechat": librechat}));
        let bundle = json!({
            "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "bundle"},
            "data": {"ca.crt": std::fs::read_to_string(self.ca_bundle()).unwrap()},
        });
        let documents = servers.chain([chat, bundle]).map(|object| format!("---\n{object}\n"));
        let manifests = self.folder.path().join("manifests.yaml");
        std::fs::write(&manifests, String::from_iter(documents)).unwrap();
        let mut probe = Command::new(env!("CARGO_BIN_EXE_kubectl-mcp"));
        probe.args(["probe", "--allow-loopback", "-o", "json"]).arg(manifests);
        let output = probe.output().unwrap();
        serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
    }

    /// The probe must say what the row expects. Unless that is `Unknown`, it must also pass exactly
    /// the servers that gave the other client's user all of their tools.
    pub fn assert_agreement(&self, version: &str, experiences: &[Experience]) {
        let report = self.probe(version);
        assert_eq!(experiences.len(), self.rows.len());
        let mut differences = Vec::new();
        for (row, theirs) in self.rows.iter().zip(experiences) {
            let own = |list: &str| {
                let object = format!("MCPServer/default/{}", row.name);
                report[list].as_array().unwrap().iter().find(|it| it["object"] == object)
            };
            let server = own("servers").unwrap();
            let (verdict, message, passes) = match own("findings") {
                Some(finding) => (&finding["rule"], &finding["message"], Some(false)),
                None if server["reachable"] == true => (&json!("works"), &json!(""), Some(true)),
                None => (&server["reason"], &server["message"], server["reachable"].as_bool()),
            };
            let is_expected = (*verdict == row.verdict || row.verdict == "either")
                && message.as_str().unwrap().contains(&row.words);
            if !is_expected || passes.is_some_and(|passes| passes != theirs.is_good(row)) {
                differences
                    .push(format!("{}: ours: {verdict} {message}\n  theirs: {theirs:?}", row.name));
            } else if passes.is_none() {
                println!("{}: unknown to the probe; it works: {}", row.name, theirs.is_good(row));
            }
        }
        assert!(differences.is_empty(), "{}", differences.join("\n"));
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}
