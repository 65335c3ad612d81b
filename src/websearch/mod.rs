//! mcp-websearch: the catalog's MCP server, with the tools `search` and `fetch`.
//!
//! It is stateless. Queries, URLs and pages are private to the user, so they are never logged.

mod args;
mod causes;
mod metrics;
mod models;
mod pii;
mod rank;
mod reply;
mod searxng;
mod split;
mod text;
mod toolbox;
mod tools;
mod web;
mod workers;

use std::{process::ExitCode, sync::Arc, time::Duration};

use anyhow::{Context, ensure};
use clap::Parser;
use prometheus_client::registry::Registry;

use self::{
    args::{Args, Command, Footprint},
    metrics::Metrics,
    models::{CrossEncoder, NameFinder},
    pii::Redactor,
    searxng::Searxng,
    toolbox::Toolbox,
    web::{AddressGuard, Fetcher},
    workers::Workers,
};
use crate::runtime::{
    listener::{self, Listener},
    service::shutdown_signal,
};

const MAX_CONNECTIONS: usize = 512;

pub fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.command {
        Some(Command::ReadPdf) => web::pdf::run_child(),
        Some(Command::DownloadModels) => run(&args, download_models(&args)),
        None => run(&args, serve(&args)),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mcp-websearch: {error:#}");
            ExitCode::FAILURE
        }
    }
}

// These threads only wait for the network. One for each core of a large node would cost memory.
#[tokio::main(worker_threads = 2)]
async fn run(args: &Args, command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    args.service.init_logging()?;
    // The default hook prints the message, which can quote a query or a page.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(location = panic.location().map(ToString::to_string), "panicked");
    }));
    command.await
}

async fn download_models(args: &Args) -> anyhow::Result<()> {
    models::download_all(&args.model_dir()?).await
}

async fn serve(args: &Args) -> anyhow::Result<()> {
    let mut registry = Registry::with_prefix("mcp_gate_websearch");
    let toolbox = toolbox(args, Metrics::register(&mut registry)).await?;
    let shutdown = shutdown_signal()?;
    let socket = listener::bind(args.listen)
        .await
        .with_context(|| format!("cannot listen on {}; choose another --listen", args.listen))?;
    // Ready even while SearXNG is down: `fetch` still works, and `search` can say what is wrong.
    let stopping = shutdown.clone();
    args.service.serve_probes(registry, move || !stopping.is_cancelled()).await?;
    tracing::info!(address = %socket.local_addr()?, "serving");
    let routes = tools::routes(Arc::new(toolbox));
    let listener = Listener { socket, tls: None, routes, max_connections: MAX_CONNECTIONS };
    listener.serve(shutdown, Duration::ZERO).await;
    Ok(())
}

async fn toolbox(args: &Args, metrics: Metrics) -> anyhow::Result<Toolbox> {
    let searxng = Searxng::new(args.searxng_url.as_ref().context("--searxng-url is missing")?)?;
    ensure!(
        args.footprint == Footprint::Full || !args.redact_names,
        "--redact-names needs a model; set --footprint=full, or drop the flag"
    );
    let cross_encoder = match args.footprint {
        Footprint::Full => Some(CrossEncoder::load(&args.model_dir()?).await?),
        Footprint::Minimal => None,
    };
    let names =
        if args.redact_names { Some(NameFinder::load(&args.model_dir()?).await?) } else { None };
    let guard =
        AddressGuard { allowed: args.allow_ranges.clone(), denied: args.deny_ranges.clone() };
    Ok(Toolbox {
        searxng,
        fetcher: Fetcher::new(guard).context("cannot set up the fetcher")?,
        redactor: Redactor::new(args.phone_regions.clone(), names),
        cross_encoder,
        workers: Workers::new(),
        metrics,
        redact_results: args.redact_results,
        max_chars: args.max_chars.into(),
        fetch_timeout: args.fetch_timeout,
    })
}
