//! `make bench`: the operator beside the best that could run in its place, on real control planes.
//!
//! Times differ from run to run, so every comparison is a ratio of arms that took turns in this one.

#![allow(clippy::unwrap_used)]

mod audiences;
mod create;
mod direct;
// The benchmark needs only a part of it.
#[allow(dead_code, unused_imports)]
#[path = "../cluster/harness/mod.rs"]
mod harness;
mod lint;
mod noop;
#[allow(dead_code)]
#[path = "../cluster/reconciler/pods.rs"]
mod pods;
mod probes;
mod report;
mod scale;
mod shared_chat;
mod tenants;

use std::{path::PathBuf, thread::available_parallelism, time::Instant};

use clap::{Parser, ValueEnum};
use serde_json::{Value, json};

use harness::{ALL_FEATURES, Cluster, WEBHOOK, objects::server, repository};

#[derive(Parser)]
#[command(bin_name = "make bench ARGS=")]
struct Args {
    /// What to measure; default: all
    sections: Vec<Section>,
    /// Creates in each arm
    #[arg(long, default_value_t = 1000)]
    rounds: usize,
    /// Direct reviews in each arm, for the throughput
    #[arg(long, default_value_t = 100_000)]
    reviews: usize,
    /// Direct reviews before the memory is read
    #[arg(long, default_value_t = 1_000_000)]
    soak: usize,
    /// Largest reviews that are sent at once
    #[arg(long, default_value_t = 32)]
    largest: usize,
    /// MCPServers for the reconciler, ten to a ChatUI
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..))]
    servers: u32,
    /// MCPServers that attach to one ChatUI, ten from each namespace
    #[arg(long, default_value_t = 1000)]
    attached: usize,
    /// The size of each case of `tenants`, in percent
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100))]
    load: u32,
    /// Edits in each case of `tenants`
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    edits: u32,
    /// Unrelated Secrets of 10 KB
    #[arg(long, default_value_t = 5000)]
    secrets: usize,
    /// MCPServers to probe, a tenth of which hang
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(10..))]
    probed: u32,
    /// Be the no-op webhook, with the certificate in this folder
    #[arg(long, hide = true)]
    noop: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    /// Creates through the API server, and updates that need no call
    Create,
    /// Reviews sent straight to the webhook
    Direct,
    /// The webhook's memory
    Memory,
    /// The reconciler with many servers
    Scale,
    /// One ChatUI with servers from many namespaces
    Shared,
    /// What one team's large or many objects cost another team
    Tenants,
    /// One ChatUI with servers that are limited to groups
    Audiences,
    /// The cost of Secrets that are not ours
    Secrets,
    /// `kubectl mcp lint` on 10,000 manifests
    Lint,
    /// Probes of many servers on loopback
    Probes,
}

fn main() {
    let args = Args::parse();
    if let Some(certificates) = &args.noop {
        return noop::serve(certificates);
    }
    let start = Instant::now();
    let build =
        if cfg!(debug_assertions) { "DEBUG build: no figure counts" } else { "release build" };
    println!("{} cores, {build}", available_parallelism().unwrap());

    let sections =
        if args.sections.is_empty() { Section::value_variants() } else { &args.sections };
    for section in sections {
        match section {
            Section::Create => create::run(args.rounds),
            Section::Direct => direct::throughput(args.reviews),
            Section::Memory => direct::memory(args.soak, args.largest),
            Section::Scale => scale::servers(args.servers as usize),
            Section::Probes => probes::run(args.probed as usize),
            Section::Shared => shared_chat::run(args.attached),
            Section::Tenants => tenants::run(args.load as usize, args.edits as usize),
            Section::Audiences => audiences::run(),
            Section::Lint => lint::run(),
            Section::Secrets => scale::unrelated_secrets(args.secrets),
        }
    }
    println!("\n{} targets missed, in {} s", report::misses(), start.elapsed().as_secs());
}

fn start_cluster(daemons: &str) -> Cluster {
    let policy = repository("tests/bench/audit-policy.yaml");
    let policy = policy.to_str().unwrap();
    Cluster::start_with(&[("STACK_DAEMONS", daemons), ("STACK_AUDIT_POLICY", policy)])
}

/// The webhook alone, with every optional rule turned on.
fn webhook_cluster() -> Cluster {
    let cluster = start_cluster(WEBHOOK);
    cluster.install_license(ALL_FEATURES);
    let exception = json!({
        "namespace": "legacy", "name": "erp", "rules": ["tls-required"],
        "expires": "2999-01-01T00:00:00Z", "reason": "it has no certificate yet",
    });
    cluster.set_platform(json!({
        "security": {"tokenHosts": ["*.example.com"]},
        "policy": {
            "allowedHosts": ["*.example.com"], "requireTLS": true, "maxTimeoutMs": 600_000,
            "exemptOnlyServices": true, "exceptions": [exception],
        },
    }));
    cluster
}

#[derive(Clone, Copy, PartialEq)]
enum Spec {
    Complete,
    NeedsDefaults,
    /// Complete, and it names a ChatUI, which the webhook checks it against.
    Attached,
}

/// A server with three URLs to judge, a licensed feature, a Secret to check access to, a template
/// that uses it, and tool rules.
fn sample(name: &str, spec: Spec) -> Value {
    let mut external = json!({
        "url": "https://mcp.example.com/v1/mcp?tenant={{TENANT}}",
        "oauth": {"interactive": {
            "authorizationURL": "https://login.example.com/oauth2/authorize",
            "tokenURL": "https://login.example.com/oauth2/token",
            "scopes": ["mcp_api", "refresh_token"],
            "clientSecretRef": {"name": "example-oauth"},
        }},
    });
    if spec != Spec::NeedsDefaults {
        external["type"] = json!("streamable-http");
        external["timeoutMs"] = json!(60000);
    }
    let mut fields = json!({
        "mode": "external",
        "external": external,
        "secretVars": {"TENANT": {"name": "example-oauth", "key": "tenant"}},
        "tools": {"deny": ["delete_*"]},
    });
    if spec == Spec::Attached {
        fields["chatUIRefs"] = json!([{"namespace": "chat", "name": "main"}]);
    }
    server(name, fields)
}
