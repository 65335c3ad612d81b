//! The reconciler's flags, and the settings that they amount to.

use std::{env, time::Duration};

use anyhow::ensure;
use clap::{ArgAction, Parser};

use crate::{
    catalog::ReleaseOptions,
    license::PublicKey,
    probe::Guard,
    runtime::{
        platform::LicenseArgs,
        service::{ServiceArgs, duration},
    },
};

/// Render MCPServers into LibreChat's config, and deploy the bundled servers
#[derive(Debug, Parser)]
#[command(name = "mcp-reconciler", version)]
pub struct Args {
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
    pub lease_duration: Duration,

    /// Probe servers on loopback, for a stack whose processes all run on one machine
    #[arg(long, env = "MCP_GATE_ALLOW_LOOPBACK_PROBES", value_name = "BOOL", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value = "false")]
    allow_loopback_probes: bool,

    /// The image of mcp-websearch
    #[arg(long, env = "MCP_GATE_WEBSEARCH_IMAGE", default_value = ReleaseOptions::DEFAULT_WEBSEARCH_IMAGE)]
    websearch_image: String,

    /// The image of SearXNG
    #[arg(long, env = "MCP_GATE_SEARXNG_IMAGE", default_value = ReleaseOptions::DEFAULT_SEARXNG_IMAGE)]
    searxng_image: String,

    /// More flags for mcp-websearch, separated by spaces
    #[arg(long, env = "MCP_GATE_WEBSEARCH_ARGS", value_name = "FLAGS", allow_hyphen_values = true)]
    websearch_args: Vec<String>,

    /// Name no user or group in the bundled servers' pods, because the platform assigns them, as
    /// OpenShift does
    #[arg(long, env = "MCP_GATE_PLATFORM_ASSIGNS_USERS", value_name = "BOOL", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", default_value = "false")]
    platform_assigns_users: bool,

    #[command(flatten)]
    license: LicenseArgs,

    #[command(flatten)]
    pub service: ServiceArgs,
}

fn lease(text: &str) -> anyhow::Result<Duration> {
    let lease = duration(text)?;
    ensure!((2..=3600).contains(&lease.as_secs()), "it must be from 2s to 1h");
    Ok(lease)
}

/// Fixed for the life of the process.
pub struct Options {
    /// The namespaces to watch. `None` is the whole cluster.
    pub scopes: Vec<Option<String>>,
    pub public_key: Option<PublicKey>,
    pub revocation_delay: Duration,
    pub catalog_linger: Duration,
    pub catalog: ReleaseOptions,
    pub probe_guard: Guard,
}

impl Options {
    pub fn new(args: &Args) -> anyhow::Result<Self> {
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
            probe_guard: Guard {
                allow_loopback: args.allow_loopback_probes,
                api_address: env::var("KUBERNETES_SERVICE_HOST")
                    .ok()
                    .and_then(|it| it.parse().ok()),
            },
            catalog: ReleaseOptions {
                websearch_image: args.websearch_image.clone(),
                searxng_image: args.searxng_image.clone(),
                websearch_args: words.map(str::to_owned).collect(),
                platform_assigns_users: args.platform_assigns_users,
            },
        })
    }

    /// Whether we are limited to some namespaces, and so may read nothing else that teams own.
    pub fn is_confined(&self) -> bool {
        self.scopes != [None]
    }
}
