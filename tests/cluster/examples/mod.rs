//! manifests/examples. Neither Argo CD, GitHub Actions nor a network plugin runs here.

mod argocd;
mod egress;

use std::fs;

use serde_json::Value;

use crate::harness::{documents, objects::server_at, repository, run};

fn example(name: &str) -> Vec<Value> {
    documents(&fs::read_to_string(repository("manifests/examples").join(name)).unwrap())
}

/// `make check` runs actionlint on it too.
#[test]
fn the_workflow_lints_into_the_file_that_it_may_upload() {
    let workflow = example("github-actions.yaml").remove(0);
    assert_eq!(workflow["permissions"]["actions"], "read");
    assert_eq!(workflow["permissions"]["security-events"], "write");

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deploy")).unwrap();
    let server = server_at("docs", "ftp://docs.example.com");
    fs::write(folder.path().join("deploy/docs.yaml"), server.to_string()).unwrap();
    let steps = &workflow["jobs"]["lint"]["steps"];
    let lint = steps[2]["run"].as_str().unwrap();
    let lint = lint.replace("kubectl-mcp", &format!("'{}'", env!("CARGO_BIN_EXE_kubectl-mcp")));
    let output = run(std::process::Command::new("sh").current_dir(&folder), &lint);
    assert_eq!(output.code, Some(1), "{output:?}");

    let file = folder.path().join(steps[3]["with"]["sarif_file"].as_str().unwrap());
    let log: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert_eq!(log["runs"][0]["results"][0]["ruleId"], "url-scheme");
}
