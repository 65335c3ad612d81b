//! `mcp-webhook`: fills in defaults at `/mutate`, and applies the rules at `/validate`.
//!
//! ```text
//! listener ─▶ routes ─▶ body ─▶ request ─▶ hooks ─▶ response
//!               └─ caller                    ├─ settings     watched license and PlatformConfig
//!                                            ├─ access       may the requester read a Secret?
//!                                            ├─ chat_uis     watched ChatUIs and Namespaces
//!                                            └─ references   a ChatUI's servers
//! ```
//!
//! Its caches have fixed limits, so users' objects cannot exhaust its memory.

mod access;
mod authority;
mod body;
mod cache;
mod caller;
mod certificate;
mod chat_uis;
mod hooks;
mod metrics;
mod references;
mod request;
mod response;
mod routes;
mod settings;
#[cfg(test)]
mod tests;

use std::{
    net::SocketAddr,
    path::PathBuf,
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, ensure};
use clap::Parser;
use futures::future::join3;
use jiff::SignedDuration;
use kube::Client;
use prometheus_client::registry::Registry;

use self::{
    caller::Callers,
    certificate::{CertificateFiles, ServingCertificate},
    chat_uis::ChatUis,
    hooks::Hooks,
    metrics::Metrics,
    settings::WatchedSettings,
};
use crate::runtime::{
    listener::{self, Listener},
    platform::LicenseArgs,
    service::{self, ServiceArgs, duration, shutdown_signal},
};

const MAX_CONNECTIONS: usize = 512;

/// Default and check MCPServer and ChatUI resources for the API server
#[derive(Debug, Parser)]
#[command(name = "mcp-webhook", version)]
struct Args {
    /// HTTPS address of /mutate and /validate
    #[arg(long, env = "MCP_GATE_LISTEN", default_value = "[::]:8443")]
    listen: SocketAddr,

    /// The PEM certificate chain to serve, reloaded when it changes; without one, the replicas
    /// keep a CA of their own
    #[arg(long, env = "MCP_GATE_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, env = "MCP_GATE_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// How long a certificate from the replicas' own CA is valid
    #[arg(long, env = "MCP_GATE_CERTIFICATE_LIFETIME", default_value = "720h", value_parser = lifetime)]
    certificate_lifetime: SignedDuration,

    /// How long to keep serving after SIGTERM, while the API servers move to other replicas
    #[arg(long, env = "MCP_GATE_SHUTDOWN_DELAY", default_value = "5s", value_parser = duration)]
    shutdown_delay: Duration,

    #[command(flatten)]
    license: LicenseArgs,

    #[command(flatten)]
    service: ServiceArgs,
}

fn lifetime(text: &str) -> anyhow::Result<SignedDuration> {
    let lifetime: SignedDuration = text.parse()?;
    ensure!(lifetime.as_secs() > 0, "it must be at least 1s");
    Ok(lifetime)
}

pub fn main() -> ExitCode {
    service::main(run(Args::parse()))
}

async fn run(args: Args) -> anyhow::Result<()> {
    args.service.init_logging()?;
    let shutdown = shutdown_signal()?;
    let key = args.license.public_key()?;
    let socket = listener::bind(args.listen)
        .await
        .with_context(|| format!("cannot listen on {}; choose another --listen", args.listen))?;
    let client = Client::try_default()
        .await
        .context("cannot find the cluster; run in a pod, or set KUBECONFIG")?;

    let mut registry = Registry::with_prefix("mcp_gate");
    let metrics = Metrics::new(&mut registry);
    let certificate = Arc::new(ServingCertificate::new(&mut registry));
    if let Some((chain, key)) = args.tls_cert.zip(args.tls_key) {
        CertificateFiles { chain, key }.follow(certificate.clone()).await?;
    } else {
        tokio::spawn(authority::run(
            client.clone(),
            args.certificate_lifetime,
            certificate.clone(),
        ));
    }

    let has_synced = Arc::new(AtomicBool::new(false));
    let is_ready = {
        let (has_synced, certificate) = (has_synced.clone(), certificate.clone());
        let shutdown = shutdown.clone();
        move || {
            has_synced.load(Ordering::Relaxed)
                && certificate.is_installed()
                && !shutdown.is_cancelled()
        }
    };
    args.service.serve_probes(registry, is_ready).await?;

    // Wait for the watches, or the first reviews would see no license and no policy.
    let syncing = join3(
        WatchedSettings::follow(client.clone(), key),
        ChatUis::follow(client.clone()),
        Callers::follow(client.clone()),
    );
    let Some((settings, chat_uis, callers)) = shutdown.run_until_cancelled(syncing).await else {
        return Ok(());
    };
    let hooks = Hooks::new(client, settings.context("a watch has ended")?, chat_uis, metrics);
    let listener = Listener {
        socket,
        tls: Some(certificate.acceptor()?),
        routes: routes::router(hooks, callers.context("a watch has ended")?),
        max_connections: MAX_CONNECTIONS,
    };
    tracing::info!(address = %args.listen, "serving");
    has_synced.store(true, Ordering::Relaxed);
    listener.serve(shutdown, args.shutdown_delay).await;
    Ok(())
}
