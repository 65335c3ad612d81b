//! `mcp-reconciler`: writes statuses, renders each ChatUI, and deploys the catalog.
//!
//! ```text
//! watches ─▶ cache ─▶ readers ─▶ queue ─┬─ cluster   standing, catalog, PlatformConfig status
//!                                       ├─ server    MCPServer status
//!                                       ├─ chat_ui   output, rollout, ChatUI status
//!                                       └─ reports   a namespace's policy report
//! ```
//!
//! Every pass works out the whole result from what is stored, and writes only what differs. What
//! could not be read is never taken for absent: the pass fails, changes nothing, and is retried.

mod cache;
mod catalog;
mod chat_ui;
mod cluster;
mod context;
mod leader;
mod metrics;
mod output;
mod queue;
mod readers;
mod reports;
mod rollout;
mod server;
mod standing;
mod status;
mod term;

use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, ensure};
use clap::Parser;
use kube::{Client, Config};
use prometheus_client::registry::Registry;

use self::{leader::Election, metrics::Metrics};
use crate::{
    catalog::ReleaseOptions,
    license::PublicKey,
    runtime::platform::LicenseArgs,
    runtime::service::{self, ServiceArgs, duration, shutdown_signal},
};

/// Our field manager, Events' source, and value of the label `app.kubernetes.io/managed-by`.
const MANAGER: &str = "mcp-gate";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// Render MCPServers into LibreChat's config, and deploy the bundled servers
#[derive(Debug, Parser)]
#[command(name = "mcp-reconciler", version)]
struct Args {
    /// Serve only these namespaces, instead of all
    #[arg(long, env = "MCP_GATE_WATCH_NAMESPACES", value_name = "NAMES", value_delimiter = ',')]
    watch_namespaces: Vec<String>,

    /// How long accepted servers stay so after the license or the PlatformConfig is deleted
    #[arg(long, env = "MCP_GATE_REVOCATION_DELAY", default_value = "10m", value_parser = duration)]
    revocation_delay: Duration,

    /// How long a bundled server is kept after its last reference is gone
    #[arg(long, env = "MCP_GATE_CATALOG_LINGER", default_value = "60s", value_parser = duration)]
    catalog_linger: Duration,

    /// How long the other replicas wait for a leader that has gone silent
    #[arg(long, env = "MCP_GATE_LEASE_DURATION", default_value = "15s", value_parser = lease)]
    lease_duration: Duration,

    /// The image of mcp-websearch
    #[arg(long, env = "MCP_GATE_WEBSEARCH_IMAGE", default_value = ReleaseOptions::DEFAULT_WEBSEARCH_IMAGE)]
    websearch_image: String,

    /// The image of SearXNG
    #[arg(long, env = "MCP_GATE_SEARXNG_IMAGE", default_value = ReleaseOptions::DEFAULT_SEARXNG_IMAGE)]
    searxng_image: String,

    /// More flags for mcp-websearch, apart by spaces
    #[arg(long, env = "MCP_GATE_WEBSEARCH_ARGS", value_name = "FLAGS", allow_hyphen_values = true)]
    websearch_args: Vec<String>,

    #[command(flatten)]
    license: LicenseArgs,

    #[command(flatten)]
    service: ServiceArgs,
}

fn lease(text: &str) -> anyhow::Result<Duration> {
    let lease = duration(text)?;
    ensure!((2..=3600).contains(&lease.as_secs()), "it must be from 2s to 1h");
    Ok(lease)
}

/// What holds for the life of the process.
struct Options {
    /// Where to watch. `None` is the whole cluster.
    scopes: Vec<Option<String>>,
    public_key: Option<PublicKey>,
    revocation_delay: Duration,
    catalog_linger: Duration,
    sources: ReleaseOptions,
}

impl Options {
    fn new(args: &Args) -> anyhow::Result<Self> {
        let named = args.watch_namespaces.iter().filter(|name| !name.is_empty());
        let mut scopes: Vec<_> = named.cloned().map(Some).collect();
        scopes.sort();
        scopes.dedup();
        let words = args.websearch_args.iter().flat_map(|flags| flags.split_whitespace());
        Ok(Self {
            scopes: if scopes.is_empty() { vec![None] } else { scopes },
            public_key: args.license.public_key()?,
            revocation_delay: args.revocation_delay,
            catalog_linger: args.catalog_linger,
            sources: ReleaseOptions {
                websearch_image: args.websearch_image.clone(),
                searxng_image: args.searxng_image.clone(),
                websearch_args: words.map(str::to_owned).collect(),
            },
        })
    }
}

pub fn main() -> ExitCode {
    service::main(run(Args::parse()))
}

async fn run(args: Args) -> anyhow::Result<()> {
    args.service.init_logging()?;
    let shutdown = shutdown_signal()?;
    let options = Arc::new(Options::new(&args)?);
    let config = Config::infer()
        .await
        .context("cannot find the cluster; run in a pod, or set KUBECONFIG")?;
    let client = Client::try_from(config.clone())?;

    let mut registry = Registry::with_prefix("mcp_gate");
    let metrics = Arc::new(Metrics::new(&mut registry));
    // A standby is ready once it has seen the Lease, and the leader once its watches have synced.
    let is_ready = Arc::new(AtomicBool::new(false));
    let probed = is_ready.clone();
    args.service.serve_probes(registry, move || probed.load(Ordering::Relaxed)).await?;

    let set_ready = |ready| is_ready.store(ready, Ordering::Relaxed);
    let mut election = Election::new(config, args.lease_duration)?;
    let lead = async {
        loop {
            election.win(|| set_ready(true)).await;
            set_ready(false);
            metrics.begin_term();
            let term =
                term::run(client.clone(), options.clone(), metrics.clone(), || set_ready(true));
            tokio::select! {
                () = term => {}
                () = election.lose() => {}
            }
            metrics.end_term();
        }
    };
    shutdown.run_until_cancelled(lead).await;
    election.resign().await;
    Ok(())
}
