//! `mcp-reconciler`: writes statuses, renders each ChatUI, and deploys the catalog.
//!
//! ```text
//! watches ─▶ informers ─────────┬─▶ platform_config   effective config, catalog, its own status
//!        └─▶ dependency index ──┼─▶ mcp_server        status; hands each server to probes
//!                               ├─▶ chat_ui           output, Deployment, status; hands overrides to audiences
//!                               └─▶ policy_report     one report for each namespace
//! ```
//!
//! Each reconcile computes the whole desired state and writes only what differs. A failed read is
//! never treated as a missing object: the reconcile fails and is retried.

mod audiences;
mod chat_ui;
mod context;
mod effective_config;
mod kube;
mod manager;
mod mcp_server;
mod metrics;
mod options;
mod platform_config;
mod policy_report;
mod probes;
mod reconcile_context;
mod server_usage;
mod watches;
mod wiring_index;

use std::{
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use ::kube::Config;
use anyhow::Context as _;
use clap::Parser;
use prometheus_client::registry::Registry;
use tokio_util::task::AbortOnDropHandle;

use self::{
    context::Context,
    kube::leader::Election,
    metrics::Metrics,
    options::{Args, Options},
};
use crate::runtime::service::{self, shutdown_signal};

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

    let mut registry = Registry::with_prefix("mcp_gate");
    let metrics = Arc::new(Metrics::new(&mut registry));
    // A standby is ready once it has seen the Lease, and the leader once its watches have synced.
    let is_ready = Arc::new(AtomicBool::new(false));
    let probed = is_ready.clone();
    args.service.serve_probes(registry, move || probed.load(Ordering::Relaxed)).await?;

    let set_ready = move |ready| is_ready.store(ready, Ordering::Relaxed);
    let mut election = Election::new(config, args.lease_duration)?;
    // The Lease is renewed on this task and the controllers run on others, so that a renewal does
    // not queue behind their work.
    let lead = async {
        loop {
            let leadership = election.acquire(|| set_ready(true)).await;
            set_ready(false);
            metrics.start_leading();
            let context =
                Context::new(election.client(&leadership)?, options.clone(), metrics.clone());
            let set_ready = set_ready.clone();
            let controllers = manager::run(Arc::new(context), move || set_ready(true));
            let mut controllers = AbortOnDropHandle::new(tokio::spawn(controllers));
            tokio::select! {
                ended = &mut controllers => return ended.context("the controllers have stopped"),
                () = election.renew(&leadership) => controllers.abort(),
            }
            // Wait for the abort, or a last watch event could set a gauge again.
            drop(controllers.await);
            metrics.stop_leading();
        }
    };
    let outcome = shutdown.run_until_cancelled(lead).await;
    election.release().await;
    outcome.unwrap_or(Ok(()))
}
