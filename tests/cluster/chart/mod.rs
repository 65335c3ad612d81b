//! The Helm chart and the kustomize base. tests/pods runs what they install.

mod dist;
mod monitoring;
mod permissions;
mod platforms;
mod release;
mod rendering;
mod secret_path;

use std::{path::PathBuf, sync::LazyLock};

use crate::harness::{Cluster, Output, run, tool};

static HELM: LazyLock<PathBuf> = LazyLock::new(|| tool("helm"));

const CHART: &str = "manifests/chart";

/// A Helm command for the release `mcp-gate`. Arguments are split at spaces.
fn helm(cluster: &Cluster, command: &str, args: &str) -> Output {
    let mut helm = cluster.command(&*HELM);
    helm.args([command, "mcp-gate", "--namespace", "navique-system"]);
    run(helm.args(args.split_whitespace()), "")
}

/// No pod runs here, so the API server must not try to call the webhook's Service.
fn remove_hooks(cluster: &Cluster) {
    let kinds = "mutatingwebhookconfiguration,validatingwebhookconfiguration";
    cluster.kubectl(&["delete", kinds, "mcp-gate"], "").ok();
}
