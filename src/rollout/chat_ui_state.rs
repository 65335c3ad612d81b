//! The ConfigMap `<name>-mcp-state`: what a ChatUI must remember through a restart and a restore.
//!
//! It is not in the ChatUI's status, because backup tools drop that.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ConfigMap;
use serde::{Deserialize, Serialize};

use super::state::RolloutState;
use crate::{
    api::{ChatUiSpec, ChatUiStatus},
    librechat::{config::SERVERS, placeholder},
    policy::{Chat, Facts, NameHolders, TokenReuse},
    render::deployment::Target,
    yaml,
};

/// It is stored, so every later version must be able to read it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ChatUiState {
    pub names: NameHolders,
    pub rollout: RolloutState,
    /// See `Chat::sso_exempt`.
    sso_exempt: BTreeSet<String>,
    /// Pods that release 0.1.0 wired may still mount the mutable ConfigMap.
    pub has_unrevisioned_pods: bool,
    #[serde(skip)]
    pub stored: Option<ConfigMap>,
}

impl ChatUiState {
    pub const KEY: &str = "state.json";

    pub fn config_map_name(chat_ui: &str) -> String {
        format!("{chat_ui}-mcp-state")
    }

    /// If there is none yet, as after an upgrade, it is worked out from the ChatUI's status and its
    /// rendered config.
    pub fn new(
        stored: Option<ConfigMap>,
        namespace: &str,
        status: &ChatUiStatus,
        config: Option<&str>,
    ) -> Self {
        let text = stored.as_ref().and_then(|stored| stored.data.as_ref()?.get(Self::KEY));
        let state = text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| Self {
            names: NameHolders::from_status(namespace, &status.servers),
            sso_exempt: config.map(servers_with_tokens).unwrap_or_default(),
            ..Self::default()
        });
        Self { stored, ..state }
    }

    /// What the ChatUI and its Deployment offer to servers. Once that includes SSO tokens, no
    /// server is exempt from needing them.
    pub fn describe_chat(
        &mut self,
        spec: &ChatUiSpec,
        facts: Facts,
        target: Option<&Target>,
    ) -> Chat {
        let mut chat = Chat::new(spec, facts);
        chat.image_version = target.and_then(Target::image_version);
        chat.token_reuse = target.map(Target::token_reuse).unwrap_or_default();
        if spec.has_sso() && chat.token_reuse != TokenReuse::Unsafe {
            self.sso_exempt.clear();
        }
        chat.sso_exempt.clone_from(&self.sso_exempt);
        chat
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
