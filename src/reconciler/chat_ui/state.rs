//! The ConfigMap `<name>-mcp-state`: what a ChatUI must remember through a restart and a restore.
//!
//! It is not in the ChatUI's status, because backup tools drop that.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ConfigMap;
use serde::{Deserialize, Serialize};

use super::owned::Owner;
use crate::{
    api::ChatUiStatus,
    librechat::{config::SERVERS, placeholder},
    policy::NameHolders,
    rollout::RolloutState,
    yaml,
};

const KEY: &str = "state.json";

/// It is stored, so every later version must be able to read it.
#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ChatUiState {
    pub names: NameHolders,
    pub rollout: RolloutState,
    /// See `Chat::sso_exempt`.
    pub sso_exempt: BTreeSet<String>,
    /// Pods that release 0.1.0 wired may still mount the mutable ConfigMap.
    pub has_unrevisioned_pods: bool,
    #[serde(skip)]
    stored: Option<ConfigMap>,
}

impl ChatUiState {
    /// If there is none yet, as after an upgrade, it is worked out from the status and the config.
    pub async fn read(
        owner: &Owner<'_>,
        status: &ChatUiStatus,
        config: Option<&str>,
    ) -> anyhow::Result<Self> {
        let key = owner.ctx.key();
        let stored = owner.ctx.config_map(&key.sibling(&Self::name(owner))).await?;
        let text = stored.as_ref().and_then(|stored| stored.data.as_ref()?.get(KEY));
        let state = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| Self {
            names: NameHolders::from_status(&key.namespace, &status.servers),
            sso_exempt: config.map(servers_with_tokens).unwrap_or_default(),
            ..Self::default()
        });
        Ok(Self { stored, ..state })
    }

    /// Writes only if something has changed.
    pub async fn save(&mut self, owner: &Owner<'_>) -> anyhow::Result<()> {
        let data = [(KEY.into(), serde_json::to_string(self)?)].into();
        let edit = |config_map: &mut ConfigMap| config_map.data = Some(data);
        self.stored = Some(owner.write(&Self::name(owner), self.stored.as_ref(), edit).await?);
        Ok(())
    }

    fn name(owner: &Owner) -> String {
        format!("{}-mcp-state", owner.ctx.key().name)
    }
}

fn servers_with_tokens(config: &str) -> BTreeSet<String> {
    let config = yaml::read_librechat(config).unwrap_or_default();
    let servers = config[SERVERS].as_object().into_iter().flatten();
    let with_tokens = servers.filter(|(_, entry)| {
        let headers = entry["headers"].as_object().into_iter().flat_map(|it| it.values());
        headers.chain([&entry["url"]]).filter_map(|it| it.as_str()).any(placeholder::holds_token)
    });
    with_tokens.map(|(name, _)| name.clone()).collect()
}
