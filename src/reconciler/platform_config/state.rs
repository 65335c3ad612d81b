//! The ConfigMap `mcp-gate-state`, which holds what must survive a restart.

use anyhow::Context as _;
use k8s_openapi::api::core::v1::ConfigMap;
use kube::{Api, api::PostParams};
use parking_lot::Mutex;
use serde_json::json;

use crate::{
    api::OPERATOR_NAMESPACE,
    reconciler::{
        context::Context,
        effective_config::PersistedState,
        kube::{
            dependencies::Dependency,
            ownership::{MANAGED_BY, MANAGER},
        },
    },
    runtime::tolerant::Tolerant,
};

const NAME: &str = "mcp-gate-state";
const KEY: &str = "state.json";

pub struct StateStore {
    api: Api<Tolerant<ConfigMap>>,
    pub desired: Mutex<PersistedState>,
    saved: Mutex<PersistedState>,
}

impl StateStore {
    pub async fn load(context: &Context) -> anyhow::Result<Self> {
        let api: Api<Tolerant<ConfigMap>> = context.api(Some(OPERATOR_NAMESPACE));
        let stored = api.get_opt(NAME).await;
        let stored = stored.with_context(|| format!("cannot read ConfigMap {NAME}"))?;
        let state = match stored.and_then(|stored| stored.0.data?.remove(KEY)) {
            None => PersistedState::default(),
            Some(text) => serde_json::from_str(&text).unwrap_or_else(|error| {
                tracing::error!(name = NAME, %error, "ignoring a malformed ConfigMap");
                PersistedState::default()
            }),
        };
        context.available_catalog.write().clone_from(&state.available);
        Ok(Self { api, desired: Mutex::new(state.clone()), saved: Mutex::new(state) })
    }

    pub async fn save(&self) -> anyhow::Result<()> {
        let state = self.desired.lock().clone();
        if state == *self.saved.lock() {
            return Ok(());
        }
        let config_map = Tolerant(serde_json::from_value(json!({
            "metadata": {"name": NAME, "labels": {MANAGED_BY: MANAGER}},
            "data": {KEY: serde_json::to_string(&state)?},
        }))?);
        let parameters = PostParams::default();
        let stored = match self.api.replace(NAME, &parameters, &config_map).await {
            Err(kube::Error::Api(status)) if status.is_not_found() => {
                self.api.create(&parameters, &config_map).await
            }
            stored => stored,
        };
        stored.with_context(|| format!("cannot write ConfigMap {NAME}"))?;
        *self.saved.lock() = state;
        Ok(())
    }

    /// Saves before it requeues the servers, so that a restart cannot unwire them again.
    pub async fn set_available(
        &self,
        context: &Context,
        key: &'static str,
        is_available: bool,
    ) -> anyhow::Result<()> {
        let available = {
            let available = &mut self.desired.lock().available;
            available.retain(|other| other != key);
            available.extend(is_available.then(|| key.to_owned()));
            available.clone()
        };
        self.save().await?;
        if available != *context.available_catalog.read() {
            *context.available_catalog.write() = available;
            context.requeue_dependents(&Dependency::CatalogEntry(key));
        }
        Ok(())
    }
}
