//! The ConfigMap `<name>-librechat` and the Secret `<name>-mcp-env`, which hold what is wanted now.

use std::collections::BTreeMap;

use k8s_openapi::{
    ByteString,
    api::core::v1::{ConfigMap, Secret},
};
use kube::ResourceExt;

use super::owned::{Blocked, Owner};
use crate::{
    api::{CA_BUNDLE_KEY, CONFIG_KEY},
    render::{
        Base, Config,
        deployment::{config_map_name, files, secret_name},
    },
    rollout::SALT,
    runtime::random_hex,
    text::digest::hex_digest,
};

/// On the ConfigMap: whether it holds a base of the user's.
const HAS_BASE: &str = "core.navique.com/has-base";
/// On the ConfigMap: see `Config::base_tool_approval`.
const BASE_TOOL_APPROVAL: &str = "core.navique.com/base-tool-approval";
/// On the ConfigMap: the digest of the files as we wrote them.
const DIGEST: &str = "core.navique.com/config-digest";

/// The two objects as they are stored.
pub struct Outputs {
    config_map: Option<ConfigMap>,
    secret: Option<Secret>,
    /// The stored salt, or a new one.
    pub salt: String,
}

impl Outputs {
    pub async fn read(owner: &Owner<'_>) -> anyhow::Result<Self> {
        let (ctx, chat_ui) = (owner.ctx, &owner.ctx.key().name);
        let names = (config_map_name(chat_ui), secret_name(chat_ui));
        let (config_map, secret) =
            tokio::try_join!(ctx.own_config_map(&names.0), ctx.own_secret(&names.1))?;
        let salt = secret.as_ref().and_then(|secret| secret.annotations().get(SALT).cloned());
        Ok(Self { config_map, secret, salt: salt.map_or_else(random_hex, Ok)? })
    }

    pub fn ensure_owned(&self, owner: &Owner) -> Result<(), Blocked> {
        owner.ensure_owns(self.config_map.as_ref())?;
        owner.ensure_owns(self.secret.as_ref())
    }

    /// The stored librechat.yaml, unless somebody has edited it.
    fn config(&self) -> Option<&str> {
        let config_map = self.config_map.as_ref()?;
        let file = config_map.data.as_ref()?.get(CONFIG_KEY)?;
        (*config_map.annotations().get(DIGEST)? == digest(file, self.ca_bundle())).then_some(file)
    }

    fn ca_bundle(&self) -> Option<&str> {
        self.config_map.as_ref()?.data.as_ref()?.get(CA_BUNDLE_KEY).map(String::as_str)
    }

    /// The base of the stored file.
    pub fn last_good_base(&self) -> Option<Base> {
        let annotations = self.config_map.as_ref()?.annotations();
        let tool_approval = annotations.get(BASE_TOOL_APPROVAL).map(String::as_str);
        let mut base = Base::recover(self.config()?, tool_approval)?;
        base.ca_bundle = self.ca_bundle().map(str::to_owned);
        base.is_users = annotations.get(HAS_BASE).is_some_and(|mark| mark == "true");
        Some(base)
    }

    /// New variables are added before the file changes, and old ones are removed after. So a pod
    /// that mounts these objects finds every variable of its file, whichever write fails.
    pub async fn write(
        &self,
        owner: &Owner<'_>,
        config: &Config,
        file: &str,
    ) -> anyhow::Result<()> {
        let chat_ui = &owner.ctx.key().name;
        let values = config.exposed_variables();
        let wanted: BTreeMap<_, _> =
            values.map(|(k, v)| (k.into(), ByteString(v.into()))).collect();
        let set = |data: BTreeMap<String, ByteString>| {
            |secret: &mut Secret| {
                secret.annotations_mut().insert(SALT.into(), self.salt.clone());
                secret.data = (!data.is_empty()).then_some(data);
            }
        };

        let mut both = self.secret.as_ref().and_then(|it| it.data.clone()).unwrap_or_default();
        let old_file = self.config().unwrap_or_default();
        both.retain(|name, _| !wanted.contains_key(name) && old_file.contains(name));
        both.extend(wanted.clone());
        let secret = owner.write(&secret_name(chat_ui), self.secret.as_ref(), set(both)).await?;

        let set_file = |config_map: &mut ConfigMap| {
            let ca_bundle = config.base.base.ca_bundle.as_deref();
            config_map.data = Some(files(file, ca_bundle));
            let annotations = config_map.annotations_mut();
            annotations.insert(HAS_BASE.into(), config.base.base.is_users.to_string());
            annotations.insert(DIGEST.into(), digest(file, ca_bundle));
            match config.base_tool_approval() {
                Some(own) => annotations.insert(BASE_TOOL_APPROVAL.into(), own),
                None => annotations.remove(BASE_TOOL_APPROVAL),
            };
        };
        owner.write(&config_map_name(chat_ui), self.config_map.as_ref(), set_file).await?;

        owner.write(&secret_name(chat_ui), Some(&secret), set(wanted)).await.map(drop)
    }
}

fn digest(config: &str, ca_bundle: Option<&str>) -> String {
    hex_digest([config].into_iter().chain(ca_bundle))
}
