//! A release is the one installation of a bundled server that the whole cluster shares.

use std::collections::BTreeSet;

use crate::api::Footprint;

/// Every object of a release carries this label, with the entry's key as its value.
pub const LABEL: &str = "core.navique.com/catalog";

/// Where the release's Secret holds its generated value.
pub const SECRET_KEY: &str = "secret";

/// The reconciler's flags for bundled servers.
///
/// There is no setting for models. The websearch image carries them, so a cluster that can pull
/// it can start either footprint, with or without internet.
#[derive(Clone, Debug)]
pub struct ReleaseOptions {
    /// `--websearch-image`: built from the Dockerfile's `websearch` target.
    pub websearch_image: String,
    /// `--searxng-image`: SearXNG's official image, or a mirror of it.
    pub searxng_image: String,
    /// `--websearch-args`: further flags for mcp-websearch, such as `--phone-regions=DE,CH`.
    pub websearch_args: Vec<String>,
    /// `--platform-assigns-users`: OpenShift refuses a pod that names a user outside the range of
    /// its namespace.
    pub platform_assigns_users: bool,
}

impl ReleaseOptions {
    pub const DEFAULT_WEBSEARCH_IMAGE: &str =
        concat!("mcp-gate-websearch:", env!("CARGO_PKG_VERSION"));
    /// With its registry, since CRI-O refuses short names.
    pub const DEFAULT_SEARXNG_IMAGE: &str = "docker.io/searxng/searxng:2026.11.23-a7163d091";
}

/// Everything that a release's objects depend on. Not `Debug`, since it holds a secret.
pub struct Release {
    pub footprint: Footprint,
    pub sources: ReleaseOptions,
    /// The namespaces that refer to the entry. Only they may connect.
    pub namespaces: BTreeSet<String>,
    /// A random value, generated once and then read back from the release's Secret.
    pub secret: String,
}
