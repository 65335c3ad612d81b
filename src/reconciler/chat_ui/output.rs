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
        Base, Rendered,
        deployment::{config_map_name, files, secret_name},
    },
    runtime::random_hex,
    text::digest::hex_digest,
};

/// On the Secret: the random salt of the Deployment's checksum.
const SALT: &str = "core.navique.com/checksum-salt";
/// On the ConfigMap: whether it holds a base of the user's.
const HAS_BASE: &str = "core.navique.com/has-base";
/// On the ConfigMap: see `Rendered::base_tool_approval`.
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
        let (ctx, key) = (owner.ctx, owner.ctx.key());
        let keys = (key.sibling(&config_map_name(&key.name)), key.sibling(&secret_name(&key.name)));
        let (config_map, secret) = tokio::try_join!(ctx.config_map(&keys.0), ctx.secret(&keys.1))?;
        let salt = secret.as_ref().and_then(|secret| secret.annotations().get(SALT).cloned());
        Ok(Self { config_map, secret, salt: salt.map_or_else(random_hex, Ok)? })
    }

    pub fn ensure_owned(&self, owner: &Owner) -> Result<(), Blocked> {
        owner.ensure_owns(self.config_map.as_ref())?;
        owner.ensure_owns(self.secret.as_ref())
    }

    /// Whether both exist with what we need of them.
    pub fn are_whole(&self) -> bool {
        self.config().is_some()
            && self.secret.as_ref().is_some_and(|secret| secret.annotations().contains_key(SALT))
    }

    /// The stored librechat.yaml, unless somebody has edited it.
    pub fn config(&self) -> Option<&str> {
        let config_map = self.config_map.as_ref()?;
        let file = config_map.data.as_ref()?.get(CONFIG_KEY)?;
        (*config_map.annotations().get(DIGEST)? == digest(file, self.ca_bundle())).then_some(file)
    }

    fn ca_bundle(&self) -> Option<&str> {
        self.config_map.as_ref()?.data.as_ref()?.get(CA_BUNDLE_KEY).map(String::as_str)
    }

    /// The base of the stored file, and whether that is the user's.
    pub fn last_good_base(&self) -> Option<(Base, bool)> {
        let annotations = self.config_map.as_ref()?.annotations();
        let tool_approval = annotations.get(BASE_TOOL_APPROVAL).map(String::as_str);
        let base = Base::recover(self.config()?, tool_approval)?
            .with_ca_bundle(self.ca_bundle().map(str::to_owned));
        Some((base, annotations.get(HAS_BASE).is_some_and(|mark| mark == "true")))
    }

    /// New variables are added before the file changes, and old ones are removed after. So a pod
    /// that mounts these objects finds every variable of its file, whichever write fails.
    pub async fn write(
        &self,
        owner: &Owner<'_>,
        rendered: &Rendered,
        has_base: bool,
    ) -> anyhow::Result<()> {
        let chat_ui = &owner.ctx.key().name;
        let values = rendered.variables.exposed();
        let wanted: BTreeMap<_, _> =
            values.map(|(k, v)| (k.into(), ByteString(v.into()))).collect();
        let set = |data: BTreeMap<String, ByteString>| {
            |secret: &mut Secret| {
                secret.annotations_mut().insert(SALT.into(), self.salt.clone());
                secret.data = (!data.is_empty()).then_some(data);
            }
        };

        let mut both = self.secret.as_ref().and_then(|it| it.data.clone()).unwrap_or_default();
        let file = self.config().unwrap_or_default();
        both.retain(|name, _| !wanted.contains_key(name) && file.contains(name));
        both.extend(wanted.clone());
        let secret = owner.write(&secret_name(chat_ui), self.secret.as_ref(), set(both)).await?;

        let set_file = |config_map: &mut ConfigMap| {
            let ca_bundle = rendered.ca_bundle.as_deref();
            config_map.data = Some(files(&rendered.yaml, ca_bundle));
            let annotations = config_map.annotations_mut();
            annotations.insert(HAS_BASE.into(), has_base.to_string());
            annotations.insert(DIGEST.into(), digest(&rendered.yaml, ca_bundle));
            match rendered.base_tool_approval.clone() {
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
