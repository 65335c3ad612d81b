//! Leader election. One replica works; the others hold no cache, and only wait.

use std::{env, time::Duration};

use kube::{Client, Config};
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder, LeaseManagerError};
use tokio::time::sleep;

use crate::{api::OPERATOR_NAMESPACE, runtime::random_hex};

const LEASE: &str = "mcp-reconciler";
const RETRY: Duration = Duration::from_secs(1);

pub struct Election {
    client: Client,
    identity: String,
    duration: Duration,
    /// Set while we lead.
    held: Option<LeaseManager>,
}

impl Election {
    pub fn new(mut config: Config, duration: Duration) -> anyhow::Result<Self> {
        // A renewal that hangs must fail before the Lease runs out, or two replicas would lead.
        let patience = Some(margin(duration));
        (config.connect_timeout, config.read_timeout) = (patience, patience);
        config.reset_reader_on_write = true;
        config.default_retry = false;
        let host = env::var("HOSTNAME").unwrap_or_else(|_| LEASE.into());
        let identity = format!("{host}_{}", &random_hex()?[..8]);
        Ok(Self { client: Client::try_from(config)?, identity, duration, held: None })
    }

    /// Returns once we lead.
    pub async fn win(&mut self, on_contact: impl Fn()) {
        while let Err(error) = self.campaign(&on_contact).await {
            tracing::warn!(%error, "cannot reach the Lease; retrying");
            sleep(RETRY).await;
        }
        tracing::info!(identity = self.identity, "leading");
    }

    async fn campaign(&mut self, on_contact: impl Fn()) -> Result<(), LeaseManagerError> {
        // A new manager each time, since one reports only changes from what it last believed.
        let manager = LeaseManagerBuilder::new(self.client.clone(), LEASE)
            .with_namespace(OPERATOR_NAMESPACE)
            .with_identity(&self.identity)
            .with_field_manager(format!("{LEASE}-{}", &self.identity[self.identity.len() - 8..]))
            .with_duration(self.duration.as_secs())
            .with_grace(margin(self.duration).as_secs())
            .build()
            .await?;
        on_contact();
        while !manager.changed().await? {}
        self.held = Some(manager);
        Ok(())
    }

    /// Renews the Lease, and returns once we cannot be sure that we lead.
    pub async fn lose(&mut self) {
        let Some(manager) = &self.held else { return };
        match manager.changed().await {
            Ok(_) => tracing::warn!("another replica has taken the Lease; standing by"),
            Err(error) => tracing::warn!(%error, "cannot renew the Lease; standing by"),
        }
        self.held = None;
    }

    /// Spares the next leader the wait.
    pub async fn resign(self) {
        if let Some(manager) = self.held
            && let Err(error) = manager.release().await
        {
            tracing::warn!(%error, "cannot release the Lease");
        }
    }
}

/// How long before its end the Lease is renewed.
fn margin(duration: Duration) -> Duration {
    Duration::from_secs((duration.as_secs() / 3).max(1))
}
