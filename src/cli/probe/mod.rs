//! `kubectl mcp probe`: connects to servers as LibreChat would, from where the command runs.

mod candidates;
mod show;

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::ensure;
use futures::{StreamExt, stream};

use self::{candidates::Candidate, show::Probed};
use super::{
    cluster::ClusterArgs,
    files::{Files, PathArgs},
    id::Id,
    output::{Outcome, TextOrJson},
    report::{Located, Report},
    snapshot::Snapshot,
};
use crate::{
    policy::tools::Detail,
    probe::{Guard, MAX_BYTES, Prober},
};

const MAX_PROBES_AT_ONCE: usize = 16;

/// Connect to servers as LibreChat would, and list their tools
///
/// Probes the MCPServers in manifest files, using the Secrets and any ChatUI in the same files.
/// With --cluster, it probes one MCPServer from the cluster instead. It connects from this machine
/// and sends each server its credentials, but never calls a tool. The exit status is 1 if a server
/// is unreachable, or if its tools are unusable or differ from the approved ones.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp probe deploy/
  kubectl mcp probe --cluster docs -n team-a
  kubectl mcp probe docs.yaml --definitions
  kubectl mcp probe docs.yaml --pin
  kubectl mcp probe local.yaml --allow-loopback -o json")]
pub struct Command {
    /// Files, directories (searched for *.yaml, *.yml and *.json), or - for standard input
    #[arg(required_unless_present = "cluster", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Probe the MCPServer with this name in the cluster, using its Secrets
    #[arg(long, value_name = "NAME", conflicts_with = "paths")]
    cluster: Option<String>,
    /// The namespace of the --cluster server, or the default for manifests that do not set one
    #[arg(short, long, value_parser = super::args::dns_label)]
    namespace: Option<String>,
    #[command(flatten)]
    kubeconfig: ClusterArgs,
    /// Allow servers on localhost, such as a forwarded port
    #[arg(long)]
    allow_loopback: bool,
    /// Print a `spec.tools.approved` block that approves the server's current tools
    #[arg(long, conflicts_with = "output")]
    pin: bool,
    /// Print each tool's whole definition, to review it before you pin it
    #[arg(long, conflicts_with_all = ["output", "pin"])]
    definitions: bool,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: TextOrJson,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(self.probe());
        // A DNS lookup that has timed out may still be running.
        runtime.shutdown_background();
        outcome
    }

    async fn probe(self) -> anyhow::Result<Outcome> {
        let mut report = Report::default();
        let (candidates, snapshot, sources) = match &self.cluster {
            Some(name) => {
                let client = self.kubeconfig.connect().await?;
                let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
                let stored =
                    candidates::stored(&client, namespace, name, self.allow_loopback, &mut report);
                let (candidate, snapshot) = stored.await?;
                (vec![candidate], snapshot, Vec::new())
            }
            None => {
                let files = Files::read(
                    &PathArgs { paths: self.paths, namespace: self.namespace },
                    &mut report,
                )?;
                let (candidates, snapshot) =
                    candidates::in_files(&files, self.allow_loopback, &mut report);
                (candidates, snapshot, files.sources)
            }
        };
        ensure!(
            !candidates.is_empty() || report.outcome() == Outcome::Errors,
            "found no MCPServer; pass the file that declares it, or use `kubectl mcp import` first"
        );

        let guard = Guard { allow_loopback: self.allow_loopback, api_address: None };
        let prober = Prober::new(guard, Detail::Definitions);
        let probes = stream::iter(candidates).map(async |candidate: Candidate| {
            let outcome = match &candidate.target {
                Ok((target, trust)) => prober.probe(target, trust, MAX_BYTES).await,
                Err(outcome) => outcome.clone(),
            };
            Probed { candidate, outcome }
        });
        let probed: Vec<_> = probes.buffered(MAX_PROBES_AT_ONCE).collect().await;
        check_model_specs(&snapshot, &probed, &mut report);

        if self.output == TextOrJson::Json {
            show::json(&probed, &mut report, &sources)?;
        } else {
            report.print_to_stderr(&sources);
            if self.pin {
                show::pins(&probed)?;
            } else {
                show::text(
                    &probed,
                    if self.definitions { show::definitions } else { show::summaries },
                )?;
            }
        }
        let has_failed = probed.iter().any(|server| server.has_failed(self.pin));
        Ok(if has_failed { Outcome::Errors } else { report.outcome() })
    }
}

fn check_model_specs(snapshot: &Snapshot, probed: &[Probed], report: &mut Report) {
    let counts = probed.iter().filter_map(|server| {
        Some((server.candidate.id.key(), server.outcome.listing.as_ref()?.tools.len()))
    });
    let counts = BTreeMap::from_iter(counts);
    for planned in snapshot.chat_uis.keys().filter_map(|key| snapshot.plan(key, None)) {
        let object = Some(Id::new("ChatUI", planned.input.chat_ui.clone()));
        for finding in planned.plan.model_spec_findings(&counts) {
            report.push(Located { file: None, object: object.clone(), finding });
        }
    }
}
