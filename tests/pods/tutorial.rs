//! Runs docs/tutorial.md as a reader would: it saves each `yaml` block, runs each `sh` block, and
//! compares each `console` block with what its command prints.
//!
//! A test cluster can pull nothing, so `chat-chart` stands in for LibreChat's chart and image.
//! [`REPLACED`] and [`LEFT_OUT`] are the only differences from the page. The MCP server is the real one.

use std::{env, fs, os::unix::fs::symlink, path::Path};

use regex::Regex;
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    harness::{Cluster, Image, Namespace, Run, ensure, eventually, kubectl},
    team::in_pod,
};

const PAGE: &str = include_str!("../../docs/tutorial.md");
const NODE_IMAGE: &str = "node:test";

const REPLACED: [(&str, &str); 5] = [
    // The harness has installed the chart with a local image.
    ("--set image.repository=registry.example.com/mcp-gate", "--reuse-values"),
    (
        "oci://ghcr.io/librechat-ai/librechat-chart/librechat --version 2.0.17",
        "tests/pods/chat-chart",
    ),
    ("librechat-librechat", "chat"),
    ("docker.io/library/node:22-alpine", NODE_IMAGE),
    (
        r#"npx, --yes, "@modelcontextprotocol/server-everything@2026.8.31""#,
        "node, /node_modules/@modelcontextprotocol/server-everything/dist/index.js",
    ),
];

/// The blocks that hold one of these need a container engine, or a person with a browser.
const LEFT_OUT: [&str; 2] = ["docker build", "port-forward"];

#[test]
fn the_tutorial_leads_to_a_working_server_in_the_chats_pod() {
    let mut page = PAGE.to_owned();
    for (written, used) in REPLACED {
        assert!(page.contains(written), "the tutorial no longer has {written}");
        page = page.replace(written, used);
    }
    for text in LEFT_OUT {
        assert_eq!(page.matches(text).count(), 1, "{text} must leave out exactly one block");
    }
    let (steps, cleanup) = page.split_once("\n## Clean up\n").unwrap();

    load_node_image();
    let _cluster = Cluster::install(&[]);
    // The tutorial creates them. These show their state if it fails, and delete them.
    let [chat, team] = ["librechat", "team-a"].map(|name| Namespace { name: name.into() });
    let reader = Reader::new();
    reader.follow(steps);

    let secret = team.kubectl("get secret everything-auth --output");
    let header = secret.arg("go-template={{.data.Authorization | base64decode}}").ok();
    let config = eventually("one pod is left", || in_pod(&chat, r#"cat "$CONFIG_PATH""#));
    for text in ["Welcome to the shared chat", "Demo Tools", "everything.team-a.svc:3001/mcp"] {
        assert!(config.contains(text), "{text} is not in {config}");
    }
    assert!(header.starts_with("Bearer ") && !config.contains(&header));
    assert!(in_pod(&chat, "printenv").unwrap().contains(&header));

    let servers = team.list("mcpservers");
    assert_eq!(servers.len(), 1, "the leaky server was stored");
    let tools = servers[0]["status"]["probe"]["tools"].as_array().unwrap();
    assert!(tools.iter().any(|tool| tool["name"] == "get-sum"), "{tools:?}");

    // The stand-in's chart ignores the values, so compare the consent that it gives with theirs.
    let values = fs::read_to_string(reader.0.path().join("librechat-values.yaml")).unwrap();
    let values: Value = serde_saphyr::from_str(&values).unwrap();
    let (deployment, consent) = (chat.list("deployments").remove(0), "core.navique.com/chat-ui");
    assert_eq!(
        values["deploymentAnnotations"][consent],
        deployment["metadata"]["annotations"][consent]
    );

    reader.follow(cleanup);
    assert!(chat.list("chatuis").is_empty() && team.list("mcpservers").is_empty());
}

/// A folder that looks like a checkout, with a kubeconfig that has only the test's context.
struct Reader(TempDir);

impl Reader {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["manifests", "tests"] {
            symlink(env::current_dir().unwrap().join(name), folder.path().join(name)).unwrap();
        }
        let kubeconfig = kubectl("config view --minify --flatten").ok();
        fs::write(folder.path().join("kubeconfig"), kubeconfig).unwrap();
        Self(folder)
    }

    fn follow(&self, markdown: &str) {
        for block in markdown.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                _ if LEFT_OUT.iter().any(|text| block.contains(text)) => {}
                ("yaml", text) => {
                    let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
                    let name = name.expect("a YAML block starts with its file's name");
                    fs::write(self.0.path().join(name), text).unwrap();
                }
                ("sh", script) => drop(self.shell(script).ok()),
                ("console", text) => self.compare(text),
                (language, _) => panic!("cannot follow a block of {language:?}"),
            }
        }
    }

    /// Each word that is shown must be printed, in that order, except for `...` and an age.
    fn compare(&self, block: &str) {
        let (command, shown) = block.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
        let varies = Regex::new(r"^(\.\.\.|\d+m)$").unwrap();
        eventually(&format!("`{command}` prints {shown}"), || {
            // A denial is shown too, so the exit status does not count.
            let output = self.shell(&format!("{command} 2>&1 || true")).ok();
            let mut printed = output.split_whitespace();
            let mut words = shown.split_whitespace().filter(|word| !varies.is_match(word));
            ensure(words.all(|word| printed.any(|it| it == word)), &output)
        });
    }

    fn shell(&self, script: &str) -> Run {
        let kubeconfig = format!("KUBECONFIG={}", self.0.path().join("kubeconfig").display());
        let env = Run::new("env").args("-u HELM_KUBECONTEXT").arg(kubeconfig);
        env.args("bash -euo pipefail -c").arg(script).dir(self.0.path())
    }
}

/// This machine's Node.js, with the package that `npx` would download.
fn load_node_image() {
    let programs = Run::new("tests/stack/tools.sh").arg("mcp-servers").ok();
    let modules = Path::new(programs.trim_end()).with_file_name("mcp-everything/node_modules");
    let image = Image::with_programs(&["node"]);
    Run::new("cp").arg("-R").arg(modules).arg(image.root.path()).ok();
    image.load(NODE_IMAGE, &[]);
}
