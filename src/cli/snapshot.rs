//! Our resources and settings as a cluster has them.

use std::collections::{BTreeMap, BTreeSet};

use anstream::eprintln;
use anyhow::Context;
use futures::TryStreamExt;
use jiff::Timestamp;
use k8s_openapi::api::core::v1::{Namespace, Secret};
use kube::{Api, Client, ResourceExt};

use super::{
    args::LicenseArgs,
    cluster::{cause, list, platform_config},
    evaluator::Server,
    id::Id,
    related::Related,
};
use crate::{
    api::{ChatUi, LicenseStatus, McpServer, OPERATOR_NAMESPACE, Settings},
    license::{Claims, Installed, License, NO_PUBLIC_KEY, SECRET_KEY, SECRET_NAME},
    policy::attachment::KnownNamespace,
    rollout::ChatUiState,
    runtime::{
        stored::{self, Stored},
        tolerant::{MetadataOnly, Tolerant},
    },
};

pub struct Snapshot {
    pub servers: BTreeMap<Id, Stored<McpServer>>,
    pub chat_uis: BTreeMap<Id, Stored<ChatUi>>,
    pub settings: Settings,
    pub license: License,
    /// Only the namespaces. The caller adds what else it needs.
    pub related: Related,
}

impl Snapshot {
    /// Reads some namespaces, or all.
    pub async fn read(
        client: &Client,
        namespaces: Option<&BTreeSet<String>>,
        license: &LicenseArgs,
    ) -> anyhow::Result<Self> {
        let scopes =
            namespaces.map_or(vec![None], |all| all.iter().map(|it| Some(&**it)).collect());
        let (mut servers, mut chat_uis) = (BTreeMap::new(), BTreeMap::new());
        for scope in scopes {
            servers.extend(list::<McpServer>(client, "MCPServer", scope).await?);
            chat_uis.extend(list::<ChatUi>(client, "ChatUI", scope).await?);
        }
        let platform = platform_config(client).await?;
        let (settings, status) =
            platform.map(|config| (config.spec.mcp, config.status)).unwrap_or_default();
        let mut conditions = status.iter().flat_map(|status| &status.conditions);
        let lacks_public_key = conditions.any(|it| it.message.starts_with(NO_PUBLIC_KEY));
        let license = match license.assumed() {
            Some(assumed) => assumed,
            None if lacks_public_key => Installed::Unverifiable.at(Timestamp::now()),
            None => read_license(client, status.and_then(|status| status.license)).await?,
        };
        let mut related = Related::default();
        related.namespaces = read_namespaces(client).await?;
        for id in servers.keys().chain(chat_uis.keys()) {
            related.namespaces.entry(id.namespace.clone()).or_default();
        }
        let settings = settings.at(Timestamp::now()).into_owned();
        Ok(Self { servers, chat_uis, settings, license, related })
    }

    /// Each ChatUI's state, from its ConfigMap if that has been read, or else from its status.
    pub fn states(&self) -> BTreeMap<Id, ChatUiState> {
        let states = self.chat_uis.iter().map(|(id, chat_ui)| {
            let name = ChatUiState::config_map_name(&id.name);
            let stored = self.related.config_maps.get(&id.sibling("ConfigMap", &name)).cloned();
            (id.clone(), ChatUiState::new(stored, &id.namespace, &chat_ui.status, None))
        });
        states.collect()
    }
}

impl From<&Stored<McpServer>> for Server {
    fn from(stored: &Stored<McpServer>) -> Self {
        Self {
            spec: stored.spec.clone().ok(),
            created: stored.creation_timestamp().map(|time| time.0),
            probe: stored.status.probe.clone(),
        }
    }
}

/// Empty if the user may not list them.
async fn read_namespaces(client: &Client) -> anyhow::Result<BTreeMap<String, KnownNamespace>> {
    let listed = stored::list(Api::<MetadataOnly<Namespace>>::all(client.clone()));
    match listed.map_ok(|it| (it.name_any(), KnownNamespace::of(&it))).try_collect().await {
        Err(kube::Error::Api(status)) if status.code == 403 => Ok(BTreeMap::new()),
        listed => listed.map_err(cause).context("cannot list namespaces"),
    }
}

/// The operator's own verdict if it has published one. Only it has the key to verify the Secret.
async fn read_license(
    client: &Client,
    published: Option<LicenseStatus>,
) -> anyhow::Result<License> {
    if let Some(LicenseStatus { state, features, expires_at }) = published {
        let note = format!("the license is in state {state:?}");
        return Ok(License {
            state,
            features: features.into_iter().collect(),
            expires_at: expires_at.map(|time| time.0),
            note,
        });
    }
    let secret = match Api::<Tolerant<Secret>>::namespaced(client.clone(), OPERATOR_NAMESPACE)
        .get_opt(SECRET_NAME)
        .await
    {
        Err(kube::Error::Api(status)) if status.code == 403 => {
            eprintln!(
                "warning: you may not read the license, so its rules are off; --license-features turns them on"
            );
            return Ok(License::unrestricted());
        }
        secret => secret.map_err(cause).context("cannot read the license")?,
    };
    let Some(Tolerant(secret)) = secret else { return Ok(Installed::Absent.at(Timestamp::now())) };
    eprintln!("note: no PlatformConfig reports on the license, so its signature is taken on trust");
    let token = secret.data.unwrap_or_default().remove(SECRET_KEY).unwrap_or_default();
    Ok(Claims::unverified(&token.0)
        .map_or_else(Installed::Invalid, Installed::Verified)
        .at(Timestamp::now()))
}
