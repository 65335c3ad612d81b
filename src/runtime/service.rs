//! What every long-running binary needs: JSON logs, probes, metrics and a shutdown signal.

use std::{
    net::SocketAddr, process::ExitCode, sync::Arc, thread::available_parallelism, time::Duration,
};

use anyhow::Context;
use axum::{
    Router,
    http::{StatusCode, header},
    routing::get,
};
use jiff::SignedDuration;
use prometheus_client::{encoding::text::encode, registry::Registry};
use tokio::{
    runtime,
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;
use tracing::Metadata;
use tracing_subscriber::{EnvFilter, filter::filter_fn, prelude::*};

use crate::runtime::listener::{self, Listener};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Use few threads: each has its own malloc arena, and the API server is the bottleneck.
const MAX_THREADS: usize = 4;

pub fn main(run: impl Future<Output = anyhow::Result<()>>) -> ExitCode {
    let threads = available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
    let runtime = runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build();
    match runtime.context("cannot start").and_then(|runtime| runtime.block_on(run)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// Reads a flag such as `90s` or `1h30m`.
pub fn duration(text: &str) -> Result<Duration, jiff::Error> {
    text.parse::<SignedDuration>()?.try_into()
}

#[derive(Debug, clap::Args)]
pub struct ServiceArgs {
    /// Plain HTTP address of /healthz, /readyz and /metrics
    #[arg(long, env = "MCP_GATE_PROBE_LISTEN", default_value = "[::]:8081")]
    pub probe_listen: SocketAddr,

    /// A level, or a filter such as `info,mcp_gate=debug`
    #[arg(long, env = "MCP_GATE_LOG_LEVEL", default_value = "info")]
    pub log_level: String,
}

impl ServiceArgs {
    /// Logs only our own events. Libraries log the bodies that they cannot parse, Secrets' too.
    pub fn init_logging(&self) -> anyhow::Result<()> {
        let filter = EnvFilter::try_new(&self.log_level).context("cannot read --log-level")?;
        let logs = tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_span_list(false)
            .with_env_filter(filter);
        // kube's controller has a span for each reconcile, which names only the object.
        let is_shown = |it: &Metadata| {
            it.target().starts_with(env!("CARGO_CRATE_NAME"))
                || (it.is_span() && it.target() == "kube_runtime::controller")
        };
        logs.finish().with(filter_fn(is_shown)).init();
        Ok(())
    }

    /// Binds the probe port, then serves it in the background for the life of the process.
    pub async fn serve_probes(
        &self,
        registry: Registry,
        is_ready: impl Fn() -> bool + Clone + Send + Sync + 'static,
    ) -> anyhow::Result<()> {
        let registry = Arc::new(registry);
        let readiness = move || async move {
            if is_ready() {
                (StatusCode::OK, "ok\n")
            } else {
                (StatusCode::SERVICE_UNAVAILABLE, "not ready\n")
            }
        };
        let metrics = move || async move {
            let mut text = String::new();
            encode(&mut text, &registry)
                .map(|()| ([(header::CONTENT_TYPE, OPEN_METRICS)], text))
                .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
        };
        let routes = Router::new()
            .route("/healthz", get(|| async { "ok\n" }))
            .route("/readyz", get(readiness))
            .route("/metrics", get(metrics));
        let socket = listener::bind(self.probe_listen).await.with_context(|| {
            format!("cannot listen on {}; choose another --probe-listen", self.probe_listen)
        })?;
        let listener = Listener { socket, tls: None, routes, max_connections: 128 };
        tokio::spawn(listener.serve(CancellationToken::new(), Duration::ZERO));
        Ok(())
    }
}

/// A token that is cancelled by SIGTERM or SIGINT.
pub fn shutdown_signal() -> anyhow::Result<CancellationToken> {
    let mut terminate = signal(SignalKind::terminate()).context("cannot handle SIGTERM")?;
    let mut interrupt = signal(SignalKind::interrupt()).context("cannot handle SIGINT")?;
    let shutdown = CancellationToken::new();
    let trigger = shutdown.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        tracing::info!("shutting down");
        trigger.cancel();
    });
    Ok(shutdown)
}
