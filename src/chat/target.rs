//! Finds the container that a ChatUI wires.

use std::sync::Arc;

use k8s_openapi::api::apps::v1::Deployment;
use kube::ResourceExt;

use super::objects::{Lookup, Reader};
use crate::{
    api::{ChatUiSpec, NamespacedName},
    render::deployment::{CONSENT, EnvSource, Target},
    text::quoted,
};

/// Why a ChatUI has no container to wire.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoTarget {
    #[error("set spec.librechat.deploymentRef, or mount the output yourself")]
    NoDeploymentRef,
    #[error("there is no Deployment {}; create it, or change deploymentRef", quoted(.0))]
    DeploymentNotFound(String),
    #[error("the Deployment has not consented; have its owner annotate it with {CONSENT}={0}")]
    ConsentRequired(String),
    #[error("set spec.librechat.deploymentRef.container to one of the Deployment's: {0}")]
    ContainerNotFound(String),
    #[error(
        "the container has a librechat.yaml of its own, which ours would replace; put that file in \
         a ConfigMap, less its MCP servers, and name it in spec.librechat.baseConfigRef"
    )]
    BaseConfigRequired,
}

impl NoTarget {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::NoDeploymentRef => "NoDeploymentRef",
            Self::DeploymentNotFound(_) => "DeploymentNotFound",
            Self::ConsentRequired(_) => "ConsentRequired",
            Self::ContainerNotFound(_) => "ContainerNotFound",
            Self::BaseConfigRequired => "BaseConfigRequired",
        }
    }
}

pub fn target(
    chat_ui: &NamespacedName,
    spec: &ChatUiSpec,
    reader: &Reader,
) -> Result<Target, NoTarget> {
    let reference = spec.deployment_ref().ok_or(NoTarget::NoDeploymentRef)?;
    let Lookup::Found(deployment) = reader.deployment(&chat_ui.sibling(&reference.name)) else {
        return Err(NoTarget::DeploymentNotFound(reference.name.clone()));
    };
    if deployment.annotations().get(CONSENT) != Some(&chat_ui.name) {
        return Err(NoTarget::ConsentRequired(chat_ui.name.clone()));
    }
    container(chat_ui, deployment, reference.container.as_deref(), reader)
}

/// LibreChat's container, with the values of the variables that matter to us.
pub fn container(
    chat_ui: &NamespacedName,
    deployment: Arc<Deployment>,
    name: Option<&str>,
    reader: &Reader,
) -> Result<Target, NoTarget> {
    let mut target = Target::new(deployment, name).map_err(NoTarget::ContainerNotFound)?;
    for (source, keys) in target.wanted_keys() {
        for key in keys {
            let value = match &source {
                EnvSource::ConfigMap(name) => {
                    let config_map = reader.config_map(&chat_ui.sibling(name)).found();
                    config_map.and_then(|it| it.data.as_ref()?.get(&key).cloned())
                }
                EnvSource::Secret(name) => {
                    let secret = reader.secret(&chat_ui.sibling(name), Some(&key)).found();
                    secret.and_then(|it| {
                        Some(String::from_utf8_lossy(&it.data.as_ref()?.get(&key)?.0).into())
                    })
                }
            };
            target.values.0.extend(value.map(|value| ((source.clone(), key), value)));
        }
    }
    Ok(target)
}
