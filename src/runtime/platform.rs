//! Watches of the two objects that hold the cluster's settings: the license and the PlatformConfig.
//!
//! A stream's first item means that it has synced. A failed watch yields nothing, so its reader
//! keeps what it last knew.

use std::{fs, path::PathBuf};

use anyhow::Context;
use futures::{Stream, StreamExt};
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client};

use super::{stored::Stored, tolerant::Tolerant, watch};
use crate::{
    api::{OPERATOR_NAMESPACE, PLATFORM_CONFIG_NAME, PlatformConfig},
    license::{self, PublicKey},
};

#[derive(Debug, clap::Args)]
pub struct LicenseArgs {
    /// The PEM key that licenses are verified against; without one, no licensed feature works
    #[arg(long, env = "MCP_GATE_LICENSE_PUBLIC_KEY", value_name = "FILE")]
    license_public_key: Option<PathBuf>,
}

impl LicenseArgs {
    pub fn public_key(&self) -> anyhow::Result<Option<PublicKey>> {
        let Some(path) = &self.license_public_key else { return Ok(None) };
        let read = || anyhow::Ok(PublicKey::from_pem(&fs::read(path)?)?);
        let key =
            read().with_context(|| format!("cannot use --license-public-key {}", path.display()));
        key.map(Some)
    }
}

/// Yields the license's Secret, or `None` once the API server has said that there is none.
pub fn watch_license(client: Client) -> impl Stream<Item = Option<Secret>> + Send {
    watch::object(Api::namespaced(client, OPERATOR_NAMESPACE), license::SECRET_NAME)
        .map(|secret| secret.map(|Tolerant(secret)| secret))
}

pub fn watch_config(client: Client) -> impl Stream<Item = Option<Stored<PlatformConfig>>> + Send {
    watch::object(Api::all(client), PLATFORM_CONFIG_NAME)
}
