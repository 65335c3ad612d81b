//! Reads and writes a ChatUI's [`ChatUiState`].

use k8s_openapi::api::core::v1::ConfigMap;

use super::owned::Owner;
use crate::{api::ChatUiStatus, rollout::ChatUiState};

pub async fn read(
    owner: &Owner<'_>,
    status: &ChatUiStatus,
    config: Option<&str>,
) -> anyhow::Result<ChatUiState> {
    let key = owner.ctx.key();
    let stored =
        owner.ctx.config_map(&key.sibling(&ChatUiState::config_map_name(&key.name))).await?;
    Ok(ChatUiState::new(stored, &key.namespace, status, config))
}

/// Writes only if something has changed.
pub async fn save(owner: &Owner<'_>, state: &mut ChatUiState) -> anyhow::Result<()> {
    let name = ChatUiState::config_map_name(&owner.ctx.key().name);
    let data = [(ChatUiState::KEY.into(), serde_json::to_string(state)?)].into();
    let edit = |config_map: &mut ConfigMap| config_map.data = Some(data);
    state.stored = Some(owner.write(&name, state.stored.as_ref(), edit).await?);
    Ok(())
}
