//! The command line.

use std::{env, net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::Context;
use clap::ArgAction;
use ipnet::IpNet;
use jiff::SignedDuration;
use phonenumber::country;
use url::Url;

use super::web::pdf;
use crate::runtime::service::ServiceArgs;

/// An MCP server that searches the web through SearXNG and reads pages, without personal data
#[derive(Debug, clap::Parser)]
// A repeated flag overrides the earlier one, so an admin can replace the catalog's flags.
#[command(
    name = "mcp-websearch",
    version,
    args_override_self = true,
    subcommand_negates_reqs = true
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Address of /mcp
    #[arg(long, env = "MCP_GATE_LISTEN", default_value = "[::]:8080")]
    pub listen: SocketAddr,

    /// Where SearXNG is, such as http://searxng:8080
    #[arg(long, env = "MCP_GATE_SEARXNG_URL", required = true, value_parser = http_url)]
    pub searxng_url: Option<Url>,

    /// How passages are ranked
    #[arg(long, env = "MCP_GATE_FOOTPRINT", default_value = "full")]
    pub footprint: Footprint,

    /// Folder of the models; missing ones are downloaded into it [default: ~/.cache/mcp-websearch]
    #[arg(long, env = "MCP_GATE_MODEL_DIR", global = true, value_name = "DIR")]
    model_dir: Option<PathBuf>,

    /// Also remove the names of people, by a model; needs --footprint=full
    #[arg(long, env = "MCP_GATE_REDACT_NAMES")]
    pub redact_names: bool,

    /// Whether returned text is redacted; queries always are
    #[arg(long, env = "MCP_GATE_REDACT_RESULTS", default_value = "true", action = ArgAction::Set)]
    pub redact_results: bool,

    /// Countries whose phone numbers are also recognised without their country code
    #[arg(long, env = "MCP_GATE_PHONE_REGIONS", value_name = "CODES", value_delimiter = ',')]
    #[arg(default_value = "US,GB,DE,FR,CH,PL", value_parser = region)]
    pub phone_regions: Vec<country::Id>,

    /// Ranges that pages may be fetched from although they are not public
    #[arg(long, env = "MCP_GATE_ALLOW_RANGES", value_name = "CIDRS", value_delimiter = ',')]
    #[arg(value_parser = range)]
    pub allow_ranges: Vec<IpNet>,

    /// Ranges that pages are never fetched from, such as a cluster's global IPv6 range
    #[arg(long, env = "MCP_GATE_DENY_RANGES", value_name = "CIDRS", value_delimiter = ',')]
    #[arg(value_parser = range)]
    pub deny_ranges: Vec<IpNet>,

    /// How long `fetch` waits for a page; `search` waits half as long, then uses the snippet
    #[arg(long, env = "MCP_GATE_FETCH_TIMEOUT", value_name = "DURATION", default_value = "10s")]
    #[arg(value_parser = duration)]
    pub fetch_timeout: Duration,

    /// Size of a search reply, and of one page of a fetched document, in characters
    #[arg(long, env = "MCP_GATE_MAX_CHARS", default_value = "12000")]
    #[arg(value_parser = clap::value_parser!(u16).range(4000..))]
    pub max_chars: u16,

    #[command(flatten)]
    pub service: ServiceArgs,
}

#[derive(Clone, Copy, Debug, clap::Subcommand)]
pub enum Command {
    /// Download every model into --model-dir and exit. HF_ENDPOINT names a mirror of the hub
    DownloadModels,
    /// Print the text of the PDF on stdin. The server runs this as a child process
    #[command(name = pdf::SUBCOMMAND, hide = true)]
    ReadPdf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Footprint {
    /// By BM25, without a model
    Minimal,
    /// By BM25 and then a cross-encoder
    Full,
}

impl Args {
    pub fn model_dir(&self) -> anyhow::Result<PathBuf> {
        let cache = || Some(env::home_dir()?.join(".cache/mcp-websearch"));
        self.model_dir.clone().or_else(cache).context("there is no home folder; set --model-dir")
    }
}

fn http_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("write an http or https URL, such as http://searxng:8080")
}

fn region(text: &str) -> Result<country::Id, &'static str> {
    let id = text.trim().to_uppercase().parse().ok();
    id.filter(|id: &country::Id| phonenumber::metadata::DATABASE.by_id(id.as_ref()).is_some())
        .ok_or("write two-letter country codes, such as DE,CH")
}

fn range(text: &str) -> Result<IpNet, &'static str> {
    text.trim().parse().map_err(|_| "write ranges such as 10.1.0.0/16, or 10.1.2.3/32 for one host")
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().filter(SignedDuration::is_positive);
    duration.map(|it| it.unsigned_abs()).ok_or("write a duration above zero, such as 10s")
}
