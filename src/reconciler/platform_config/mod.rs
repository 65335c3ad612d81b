//! Reconciles what the whole cluster shares: the effective config, the catalog, and the
//! PlatformConfig's status. It also runs while there is no PlatformConfig.

mod apply;
mod catalog;
mod conditions;
mod state;

use std::{sync::Arc, time::Duration};

pub use apply::kinds as catalog_kinds;
use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::{Api, runtime::controller::Action};

use self::{
    catalog::{Catalog, UnusedSince},
    state::StateStore,
};
use super::{
    context::Context,
    kube::{controller::Reconciler, informer::Informer, status},
};
use crate::{
    api::{
        CatalogStatus, DesiredCondition, LicenseStatus, NamespacedName, PLATFORM_CONFIG_NAME,
        PlatformConfig, PlatformConfigStatus,
    },
    catalog::ENTRIES,
    runtime::stored::Stored,
};

/// Licenses expire by the wall clock, which can jump while a timer runs.
const MAX_REQUEUE_DELAY: Duration = Duration::from_secs(300);

pub struct PlatformConfigReconciler {
    context: Arc<Context>,
    state: StateStore,
    unused_since: UnusedSince,
}

impl PlatformConfigReconciler {
    /// Must succeed before any controller starts, or a restart during the revocation delay would
    /// unwire servers.
    pub async fn restore(context: Arc<Context>) -> anyhow::Result<Self> {
        let state = StateStore::load(&context).await?;
        let restored = Self { context, state, unused_since: UnusedSince::default() };
        let key = NamespacedName::new("", PLATFORM_CONFIG_NAME);
        if let Some(config) = restored.informer().get(&key) {
            restored.update_effective_config(&config);
        }
        Ok(restored)
    }

    /// Returns how long the result holds if no object changes.
    fn update_effective_config(&self, config: &Stored<PlatformConfig>) -> Option<Duration> {
        let (context, now) = (&self.context, Timestamp::now());
        let delay = context.options.revocation_delay;
        let license = context.license.lock().clone();
        let mut state = self.state.desired.lock();
        let settings = match &config.spec {
            _ if config.metadata.uid.is_none() => None,
            Ok(spec) => Some(spec.mcp.clone()),
            Err(_) => state.last_settings().cloned(),
        };
        let effective = state.advance(&license, settings.as_ref(), now, delay);
        context.metrics.set_license(&effective.current.license);
        if effective != *context.effective_config() {
            let (license, is_retaining) =
                (&effective.current.license.note, effective.retained.is_some());
            tracing::info!(license, is_retaining, "the license or the settings have changed");
            *context.effective_config.write() = Arc::new(effective);
            context.requeue_all();
        }
        state.next_change(now, delay).map(|moment| moment.duration_since(now).unsigned_abs())
    }

    async fn write_status(
        &self,
        config: &Stored<PlatformConfig>,
        catalog: Vec<CatalogStatus>,
    ) -> anyhow::Result<()> {
        let license = &self.context.effective_config().current.license;
        // An Event on a cluster-scoped object goes to the namespace `default`, where a confined
        // reconciler may not write.
        let is_confined = self.context.options.is_confined();
        let allowed = |it: DesiredCondition| if is_confined { it.without_event() } else { it };
        let conditions = [
            ("Licensed", allowed(conditions::licensed(license))),
            ("Ready", allowed(conditions::ready(&config.spec, license, &catalog))),
        ];
        let new = PlatformConfigStatus {
            license: Some(LicenseStatus {
                state: license.state,
                features: license.features.iter().cloned().collect(),
                expires_at: license.expires_at.map(Time),
                lacks_public_key: license.lacks_public_key().then_some(true),
            }),
            catalog,
            conditions: Vec::new(),
            observed_generation: config.metadata.generation,
        };
        let api = Api::all(self.context.client.clone());
        status::write(api, self.informer(), config, new, &conditions).await
    }
}

impl Reconciler for PlatformConfigReconciler {
    type Object = Stored<PlatformConfig>;
    const NAME: &'static str = "cluster";

    fn informer(&self) -> &Informer<Self::Object> {
        &self.context.platform_config
    }

    async fn report_stalled(&self, config: &Self::Object, error: &str) -> anyhow::Result<()> {
        if config.metadata.uid.is_none() {
            return Ok(());
        }
        let api = Api::all(self.context.client.clone());
        status::write_failure(api, self.informer(), config, "Ready", error).await
    }

    async fn reconcile(&self, config: &Self::Object) -> anyhow::Result<Action> {
        let mut delays = Vec::from_iter(self.update_effective_config(config));
        // Each step runs even if an earlier one has failed. The first error is returned.
        let mut outcome = self.state.save().await;
        let Self { context, state, unused_since } = self;
        let catalog = Catalog { context, state, unused_since };
        let mut statuses = Vec::new();
        for entry in ENTRIES {
            let (status, requeue_after) = catalog.reconcile(entry).await;
            statuses.push(status);
            outcome = outcome.and(requeue_after.map(|delay| delays.extend(delay)));
        }
        if config.metadata.uid.is_some() {
            outcome = outcome.and(self.write_status(config, statuses).await);
        }
        let requeue = |delay: Duration| Action::requeue(delay.min(MAX_REQUEUE_DELAY));
        outcome.map(|()| delays.into_iter().min().map_or(Action::await_change(), requeue))
    }
}
