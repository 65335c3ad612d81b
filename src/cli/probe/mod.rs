//! `kubectl mcp probe`: connects to servers as LibreChat would, from where the command runs.

mod candidates;
mod show;

use std::path::PathBuf;

use anyhow::ensure;
use futures::{StreamExt, stream};

use self::{candidates::Candidate, show::Probed};
use super::{
    cluster::ClusterArgs,
    files::{Files, PathArgs},
    output::Outcome,
    report::Report,
};
use crate::probe::{Guard, MAX_BYTES, Prober};

const PROBES_AT_ONCE: usize = 16;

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
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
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
        let (candidates, sources) = match &self.cluster {
            Some(name) => {
                let client = self.kubeconfig.connect().await?;
                let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
                let stored =
                    candidates::stored(&client, namespace, name, self.allow_loopback, &mut report);
                (vec![stored.await?], Vec::new())
            }
            None => {
                let files = Files::read(
                    &PathArgs { paths: self.paths, namespace: self.namespace },
                    &mut report,
                )?;
                (candidates::in_files(&files, self.allow_loopback, &mut report), files.sources)
            }
        };
        ensure!(
            !candidates.is_empty() || report.outcome() == Outcome::Errors,
            "found no MCPServer; pass the file that declares it, or use `kubectl mcp import` first"
        );

        let prober = Prober::new(Guard { allow_loopback: self.allow_loopback, api_address: None });
        let probes = stream::iter(candidates).map(async |candidate: Candidate| {
            let outcome = match &candidate.target {
                Ok((target, trust)) => prober.probe(target, trust, MAX_BYTES).await,
                Err(outcome) => outcome.clone(),
            };
            Probed { candidate, outcome }
        });
        let probed: Vec<_> = probes.buffered(PROBES_AT_ONCE).collect().await;

        if self.output == Format::Json {
            show::json(&probed, &mut report, &sources)?;
        } else {
            report.print_to_stderr(&sources);
            if self.pin { show::pins(&probed)? } else { show::text(&probed)? }
        }
        let has_failed = probed.iter().any(|server| server.has_failed(self.pin));
        Ok(if has_failed { Outcome::Errors } else { report.outcome() })
    }
}
