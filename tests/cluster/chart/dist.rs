//! What `make dist` packages, used outside the checkout.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use super::{HELM, helm};
use crate::harness::{Cluster, documents, objects::server_at, path, repository, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn read_yaml(file: &Path) -> Value {
    documents(&fs::read_to_string(file).unwrap()).remove(0)
}

#[test]
fn the_workflow_runs_the_archived_plugin_and_the_packaged_chart_installs() {
    let (dist, runner) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let search = format!("{}:{}", HELM.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut package = Command::new("manifests/dist.sh");
    package.arg(env!("CARGO_BIN_EXE_kubectl-mcp")).arg(dist.path()).env("PATH", search);
    run(package.arg(format!("file://{}", dist.path().display())), "").ok();
    let checked = run(Command::new("sha256sum").args(["-c", "SHA256SUMS"]).current_dir(&dist), "");
    assert_eq!(checked.ok().lines().count(), 3);

    let krew = &read_yaml(&dist.path().join("mcp.yaml"))["spec"];
    assert_eq!(krew["version"], format!("v{VERSION}"));
    let [url, sum, program] =
        ["uri", "sha256", "bin"].map(|field| krew["platforms"][0][field].as_str().unwrap());
    let workflow = read_yaml(&repository("manifests/examples/github-actions.yaml"));
    let install = |sum: &str| {
        let mut shell = Command::new("bash");
        shell.arg("-ec").arg(workflow["jobs"]["lint"]["steps"][1]["run"].as_str().unwrap());
        shell.env("URL", url).env("SHA256", sum).env("RUNNER_TEMP", runner.path());
        run(shell.env("GITHUB_PATH", runner.path().join("path")).current_dir(&runner), "")
    };
    install(&"0".repeat(64)).failed();
    assert!(!runner.path().join("path").exists());
    install(sum).ok();

    let folder = fs::read_to_string(runner.path().join("path")).unwrap();
    let mut plugin = Command::new(Path::new(folder.trim()).join(program));
    let invalid = server_at("docs", "ftp://docs.example.com").to_string();
    let output = run(plugin.args(["lint", "-"]).env_clear().current_dir(&runner), &invalid);
    assert!(output.code == Some(1) && output.stdout.contains("url-scheme"), "{output:?}");

    let cluster = Cluster::bare();
    let chart = dist.path().join(format!("mcp-gate-{VERSION}.tgz"));
    helm(&cluster, "install", &format!("{} --create-namespace", chart.display())).ok();
    let webhook = cluster.api.get(&(path("Deployment", "navique-system") + "/mcp-webhook")).ok();
    let image = &webhook["spec"]["template"]["spec"]["containers"][0]["image"];
    assert_eq!(*image, format!("mcp-gate:{VERSION}"));
    cluster.api.get(&(path("CustomResourceDefinition", "") + "/chatuis.core.navique.com")).ok();
}
