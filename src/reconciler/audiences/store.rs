//! The ConfigMap `<name>-mcp-overrides`, which holds a ChatUI's [`Record`] while that is not empty.
//!
//! It has no owner reference. If overrides cannot be removed, it outlives the ChatUI, and the next
//! ChatUI with that name removes them.

use anyhow::{Context as _, ensure};
use k8s_openapi::api::core::v1::ConfigMap;
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, PostParams},
};

use super::record::Record;
use crate::{
    api::NamespacedName,
    reconciler::{
        context::Context,
        kube::ownership::{MANAGED_BY, MANAGER},
    },
    runtime::tolerant::Tolerant,
};

const KEY: &str = "overrides.json";

pub struct Store {
    api: Api<Tolerant<ConfigMap>>,
    pub name: String,
}

impl Store {
    pub fn new(context: &Context, chat_ui: &NamespacedName) -> Self {
        let api = context.api(Some(&chat_ui.namespace));
        Self { api, name: format!("{}-mcp-overrides", chat_ui.name) }
    }

    pub async fn load(&self) -> anyhow::Result<Record> {
        let data = self.get().await?.filter(is_ours).and_then(|stored| stored.data);
        // The entries' own marks make up for a record that somebody has damaged.
        Ok(data.and_then(|data| serde_json::from_str(data.get(KEY)?).ok()).unwrap_or_default())
    }

    /// Writes only if the stored record differs.
    pub async fn save(&self, record: &Record) -> anyhow::Result<()> {
        let (name, old) = (&self.name, self.get().await?);
        ensure!(
            old.as_ref().is_none_or(is_ours),
            "ConfigMap {name} exists and is not this ChatUI's"
        );
        let mut new = old.clone().unwrap_or_default();
        new.metadata.name = Some(name.clone());
        new.labels_mut().insert(MANAGED_BY.into(), MANAGER.into());
        new.data = Some([(KEY.into(), serde_json::to_string(record)?)].into());

        let parameters = PostParams { field_manager: Some(MANAGER.into()), dry_run: false };
        let written = match (old, record.servers.is_empty()) {
            (None, true) => Ok(()),
            (Some(_), true) => self.api.delete(name, &DeleteParams::default()).await.map(drop),
            (None, false) => self.api.create(&parameters, &Tolerant(new)).await.map(drop),
            (Some(old), false) if old == new => Ok(()),
            (Some(_), false) => self.api.replace(name, &parameters, &Tolerant(new)).await.map(drop),
        };
        written.with_context(|| format!("cannot write ConfigMap {name}"))
    }

    async fn get(&self) -> anyhow::Result<Option<ConfigMap>> {
        let found = self.api.get_opt(&self.name).await;
        Ok(found.with_context(|| format!("cannot read ConfigMap {}", self.name))?.map(|it| it.0))
    }
}

fn is_ours(config_map: &ConfigMap) -> bool {
    config_map.labels().get(MANAGED_BY).is_some_and(|manager| manager == MANAGER)
}
