//! Watches of the two objects that hold the cluster's settings: the license and the PlatformConfig.
//!
//! A stream's first item says that it has synced. A failed watch or a malformed object yields
//! nothing, so its reader keeps what it last knew: "could not read" is never "absent". The streams
//! never end, and may repeat an item after a new list.

use std::{fmt::Debug, fs, future::ready, path::PathBuf};

use anyhow::Context;
use futures::{Stream, StreamExt};
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api, Client, Resource,
    core::DeserializeGuard,
    runtime::{WatchStreamExt, watcher::watch_object},
};
use serde::de::DeserializeOwned;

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
    watch(Api::namespaced(client, OPERATOR_NAMESPACE), license::SECRET_NAME)
}

pub fn watch_config(client: Client) -> impl Stream<Item = Option<PlatformConfig>> + Send {
    watch(Api::all(client), PLATFORM_CONFIG_NAME)
}

/// Selects by name, which lets RBAC grant `list` and `watch` on this one object.
fn watch<K>(
    api: Api<DeserializeGuard<K>>,
    name: &'static str,
) -> impl Stream<Item = Option<K>> + Send
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send + 'static,
{
    watch_object(api, name).default_backoff().filter_map(move |event| {
        let kind = &*K::kind(&());
        ready(match event {
            Ok(Some(DeserializeGuard(Ok(object)))) => Some(Some(object)),
            Ok(None) => Some(None),
            Ok(Some(DeserializeGuard(Err(error)))) => {
                tracing::error!(kind, name, %error, "ignoring a malformed object");
                None
            }
            Err(error) => {
                tracing::warn!(kind, name, %error, "watch failed; retrying");
                None
            }
        })
    })
}
