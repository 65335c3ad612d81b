//! LibreChat's container in a Deployment, and what its owner has given it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::api::{
    apps::v1::Deployment,
    core::v1::{Container, PodSpec},
};

use super::{
    environment::{self, CONFIG_PATH, EnvSource, EnvValues, OPENID_SCOPE, REUSE_TOKENS},
    names::{VOLUME, config_path, kept_base_name},
    ownership::EnvOwnership,
};
use crate::{
    librechat::{Version, proxy::EnvProxy},
    text::quoted,
};

/// Where LibreChat looks without `CONFIG_PATH`.
const DEFAULT_CONFIG_FILE: &str = "/app/librechat.yaml";

/// What LibreChat's Deployment says about `OPENID_REUSE_TOKENS`, which SSO tokens depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenReuse {
    /// We set it if a server needs it.
    Settable,
    /// The Deployment's owner has turned it on, so SSO is set up.
    EnabledByOwner,
    /// `OPENID_SCOPE` lacks `offline_access`, so turning it on could fail every SSO login.
    Unsafe,
}

pub struct Target {
    pub deployment: Arc<Deployment>,
    pub container: Container,
    pub(super) ownership: EnvOwnership,
    /// The caller fills this in from [`Self::wanted_keys`].
    pub values: EnvValues,
}

/// The ConfigMap that our volume names.
pub fn mounted_config_map(pod: &PodSpec) -> Option<&str> {
    let ours = pod.volumes.as_ref()?.iter().find(|it| it.name == VOLUME)?;
    Some(&ours.config_map.as_ref()?.name)
}

impl Target {
    /// Fails with the names of the containers.
    pub fn new(deployment: Arc<Deployment>, container: Option<&str>) -> Result<Self, String> {
        let pod = deployment.spec.as_ref().and_then(|spec| spec.template.spec.as_ref());
        let all = pod.map_or(&[][..], |pod| &pod.containers);
        let found = match container {
            Some(name) => all.iter().find(|container| container.name == name),
            None if all.len() == 1 => all.first(),
            // A sidecar that is added later must not unwire the container that we have.
            None => all.iter().find(|container| is_wired(container)),
        };
        let names = || Vec::from_iter(all.iter().map(|it| quoted(&it.name))).join(", ");
        let container = found.ok_or_else(names)?.clone();
        let ownership = EnvOwnership::new(&deployment.metadata, &container.name);
        Ok(Self { deployment, container, ownership, values: EnvValues::default() })
    }

    pub fn name(&self) -> &str {
        self.deployment.metadata.name.as_deref().unwrap_or_default()
    }

    pub fn wanted_keys(&self) -> BTreeMap<EnvSource, BTreeSet<String>> {
        environment::wanted_keys(&self.container)
    }

    /// Whether the container has a librechat.yaml that is not ours.
    pub fn has_own_config(&self) -> bool {
        let mut mounts = self.container.volume_mounts.iter().flatten();
        // By value, since a Deployment that is restored from a copy has lost its field managers.
        self.supplied(CONFIG_PATH).is_some_and(|path| path != config_path())
            || mounts.any(|mount| mount.mount_path == DEFAULT_CONFIG_FILE)
    }

    pub fn mounted_config_map(&self) -> Option<&str> {
        mounted_config_map(self.deployment.spec.as_ref()?.template.spec.as_ref()?)
    }

    /// Whether it runs on the base config that a ChatUI left behind.
    pub fn has_kept_base(&self) -> bool {
        self.mounted_config_map() == Some(&kept_base_name(self.name()))
    }

    pub fn image_version(&self) -> Option<Version> {
        Version::of_image(self.container.image.as_deref()?)
    }

    pub fn proxy(&self) -> EnvProxy {
        EnvProxy::new(|name| self.supplied(name))
    }

    pub fn token_reuse(&self) -> TokenReuse {
        let lacks_scope =
            |scope: String| !scope.split_whitespace().any(|it| it == "offline_access");
        let is_set = self.supplied(REUSE_TOKENS).is_some()
            || self.container.env.iter().flatten().any(|it| it.name == REUSE_TOKENS);
        if self.is_on(REUSE_TOKENS) {
            TokenReuse::EnabledByOwner
        } else if !is_set && self.supplied(OPENID_SCOPE).is_some_and(lacks_scope) {
            TokenReuse::Unsafe
        } else {
            TokenReuse::Settable
        }
    }

    /// As LibreChat reads a switch.
    pub(super) fn is_on(&self, name: &str) -> bool {
        self.supplied(name).is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
    }

    pub(super) fn supplied(&self, name: &str) -> Option<String> {
        environment::supplied(&self.container, &self.ownership, &self.values, name)
    }
}

/// Either sign is enough, since Helm 3 can remove our mount and leave our variables.
fn is_wired(container: &Container) -> bool {
    let mut env = container.env.iter().flatten();
    container.volume_mounts.iter().flatten().any(|mount| mount.name == VOLUME)
        || env.any(|it| it.name == CONFIG_PATH && it.value == Some(config_path()))
}
