//! The built-in objects that a ChatUI's config depends on, from files or from a cluster.

use std::collections::BTreeMap;

use k8s_openapi::{
    ByteString,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret},
    },
};

use super::id::Id;
use crate::{
    api::{ChatUiSpec, McpServerSpec},
    policy::{self, Secrets, attachment::KnownNamespace},
    render::{
        ca_bundle,
        deployment::{EnvSource, Target},
    },
};

#[derive(Clone, Default)]
pub struct Related {
    pub namespaces: BTreeMap<String, KnownNamespace>,
    pub config_maps: BTreeMap<Id, ConfigMap>,
    pub deployments: BTreeMap<Id, Deployment>,
    /// Each Service, with its target if it is an ExternalName.
    pub services: BTreeMap<Id, Option<String>>,
    /// By namespace.
    secrets: BTreeMap<String, Secrets>,
}

impl Related {
    pub fn add_secret(&mut self, id: Id, secret: Secret) {
        self.secrets.entry(id.namespace).or_default().insert(id.name, secret);
    }

    /// Adds the other's objects, which replace those of the same name.
    pub fn overlay(&mut self, other: &Self) {
        let Self { namespaces, config_maps, deployments, services, secrets } = other.clone();
        for (name, namespace) in namespaces {
            // As with `kubectl apply`, labels that the manifest does not name stay.
            let known = self.namespaces.entry(name).or_default();
            if let Some(labels) = namespace.labels {
                known.labels.get_or_insert_default().extend(labels);
            }
        }
        self.config_maps.extend(config_maps);
        self.deployments.extend(deployments);
        self.services.extend(services);
        for (namespace, secrets) in secrets {
            self.secrets.entry(namespace).or_default().extend(secrets);
        }
    }

    pub fn secrets_in(&self, namespace: &str) -> &Secrets {
        static NONE: Secrets = Secrets::new();
        self.secrets.get(namespace).unwrap_or(&NONE)
    }

    /// A server's Secrets, with a placeholder for each one that is missing.
    pub fn assume_secrets(&self, namespace: &str, spec: &McpServerSpec) -> Secrets {
        let mut secrets = Secrets::new();
        for used in policy::secret_uses(spec) {
            if let Some(secret) = self.secrets_in(namespace).get(used.name) {
                secrets.insert(used.name.into(), secret.clone());
                continue;
            }
            let (key, value) = match used.field.rsplit('.').next() {
                Some("proxySecretRef") => ("", "https://assumed-proxy.example.com"),
                Some("clientSecretRef") => ("client-id", "assumed"),
                _ => ("ASSUMED", "assumed"),
            };
            let data = secrets.entry(used.name.into()).or_default().data.get_or_insert_default();
            data.insert(used.key.unwrap_or(key).into(), ByteString(value.into()));
        }
        secrets
    }

    pub fn config_map_value(&self, id: &Id, key: &str) -> Option<&str> {
        self.config_maps.get(id)?.data.as_ref()?.get(key).map(String::as_str)
    }

    /// None if the ChatUI names no bundle, or its ConfigMap is not here.
    pub fn ca_bundle(
        &self,
        chat_ui: &Id,
        spec: &ChatUiSpec,
    ) -> Option<Result<String, ca_bundle::Error>> {
        let reference = spec.ca_bundle_ref()?;
        let config_map = self.config_maps.get(&chat_ui.sibling("ConfigMap", &reference.name))?;
        Some(ca_bundle::in_config_map(reference, Some(config_map)))
    }

    /// LibreChat's container, if the ChatUI's Deployment is here and has consented.
    pub fn target<'a>(&'a self, chat_ui: &'a Id, spec: &ChatUiSpec) -> Option<Target<'a>> {
        let reference = spec.deployment_ref()?;
        let deployment = self.deployments.get(&chat_ui.sibling("Deployment", &reference.name))?;
        let mut target =
            Target::new(&chat_ui.name, deployment, reference.container.as_deref()).ok()?;
        for (source, keys) in target.wanted_keys() {
            let id = source_id(chat_ui, &source);
            for key in keys {
                let value = match &source {
                    EnvSource::ConfigMap(_) => self.config_map_value(&id, &key),
                    EnvSource::Secret(_) => self.secret_value(&id, &key),
                };
                target.values.0.extend(value.map(|value| ((source.clone(), key), value.into())));
            }
        }
        Some(target)
    }

    /// Whether a ConfigMap or a Secret is here.
    pub fn has(&self, id: &Id) -> bool {
        match id.kind {
            "Secret" => self.secrets_in(&id.namespace).contains_key(&id.name),
            _ => self.config_maps.contains_key(id),
        }
    }

    fn secret_value(&self, id: &Id, key: &str) -> Option<&str> {
        let bytes = self.secrets_in(&id.namespace).get(&id.name)?.data.as_ref()?.get(key)?;
        str::from_utf8(&bytes.0).ok()
    }
}

/// The ConfigMaps and Secrets that could set one of the container's variables that matter here.
pub fn env_sources(chat_ui: &Id, target: &Target) -> Vec<Id> {
    target.wanted_keys().keys().map(|source| source_id(chat_ui, source)).collect()
}

fn source_id(chat_ui: &Id, source: &EnvSource) -> Id {
    match source {
        EnvSource::ConfigMap(name) => chat_ui.sibling("ConfigMap", name),
        EnvSource::Secret(name) => chat_ui.sibling("Secret", name),
    }
}
