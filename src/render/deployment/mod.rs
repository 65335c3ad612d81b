//! The fields that hand a rendered config to a LibreChat Deployment, for server-side apply.
//!
//! The Deployment is somebody else's. We add fields under a manager of our own, and take none of theirs.

mod ownership;

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Container, EnvVar, VolumeMount},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use ownership::EnvOwnership;
pub use ownership::{field_manager, handover, is_held_by};
use serde_json::{Value, json};

use super::{Rendered, digest::hex_digest};
use crate::{
    api::CONFIG_KEY,
    policy::{Auth, Chat, VARIABLE_PREFIX},
    text::quoted,
};

/// The owner's consent: this annotation, with the ChatUI's name.
pub const CONSENT: &str = "core.navique.com/chat-ui";
const CHECKSUM: &str = "core.navique.com/config-checksum";
const VOLUME: &str = "mcp-gate-config";
const MOUNT_PATH: &str = "/etc/mcp-gate";
const CONFIG_PATH: &str = "CONFIG_PATH";
const DOMAIN_SERVER: &str = "DOMAIN_SERVER";
const REUSE_TOKENS: &str = "OPENID_REUSE_TOKENS";
const SETTINGS: [&str; 3] = [CONFIG_PATH, DOMAIN_SERVER, REUSE_TOKENS];
/// Where LibreChat looks without `CONFIG_PATH`.
const DEFAULT_CONFIG_FILE: &str = "/app/librechat.yaml";

pub fn config_map_name(chat_ui: &str) -> String {
    format!("{chat_ui}-librechat")
}

pub fn secret_name(chat_ui: &str) -> String {
    format!("{chat_ui}-mcp-env")
}

pub fn has_consented(deployment: &Deployment, chat_ui: &str) -> bool {
    let consent = deployment.metadata.annotations.as_ref().and_then(|all| all.get(CONSENT));
    consent.is_some_and(|name| name == chat_ui)
}

/// Whether a field, as a conflict names it, can only have come from us. `kubectl rollout undo`
/// and a restore from a copy put such fields under another manager.
pub fn is_our_field(path: &str) -> bool {
    path.ends_with(CHECKSUM) || path.contains(&format!("[name=\"{VARIABLE_PREFIX}"))
}

/// Applying this removes every field that we manage. The uid keeps it from creating a Deployment.
pub fn empty_manifest(deployment: &ObjectMeta) -> Value {
    let metadata = json!({"name": deployment.name, "uid": deployment.uid});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata})
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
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

impl Refusal {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::ConsentRequired(_) => "ConsentRequired",
            Self::ContainerNotFound(_) => "ContainerNotFound",
            Self::BaseConfigRequired => "BaseConfigRequired",
        }
    }
}

/// An object that a container takes variables from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EnvSource {
    ConfigMap(String),
    Secret(String),
}

/// The data of those sources that exist. Not `Debug`, since it holds Secrets' values.
#[derive(Default)]
pub struct EnvSources(pub BTreeMap<EnvSource, BTreeMap<String, String>>);

/// What a ChatUI has rendered and stored.
pub struct Output<'a> {
    pub chat: &'a Chat,
    pub rendered: &'a Rendered,
    /// Whether the config holds a base of the user's.
    pub has_base: bool,
    /// Goes into the checksum, so that a reader of the Deployment cannot use it to guess a Secret.
    pub salt: &'a str,
}

#[derive(Debug)]
pub struct Plan {
    pub manifest: Value,
    /// Applying the manifest would change nothing.
    pub is_current: bool,
    /// The owner's variables that do not suit the wired servers, each with what to do.
    pub disagreements: Vec<String>,
}

/// LibreChat's container in a Deployment that has consented.
pub struct Target<'a> {
    chat_ui: &'a str,
    deployment: &'a Deployment,
    container: &'a Container,
    ownership: EnvOwnership,
}

impl<'a> Target<'a> {
    pub fn new(
        chat_ui: &'a str,
        deployment: &'a Deployment,
        container: Option<&str>,
    ) -> Result<Self, Refusal> {
        if !has_consented(deployment, chat_ui) {
            return Err(Refusal::ConsentRequired(chat_ui.into()));
        }
        let pod = deployment.spec.as_ref().and_then(|spec| spec.template.spec.as_ref());
        let all = pod.map_or(&[][..], |pod| &pod.containers);
        let found = match container {
            Some(name) => all.iter().find(|container| container.name == name),
            None if all.len() == 1 => all.first(),
            // A sidecar that is added later must not unwire the container that we have.
            None => all.iter().find(|it| mounts(it).any(|mount| mount.name == VOLUME)),
        };
        let container = found.ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|container| quoted(&container.name)).collect();
            Refusal::ContainerNotFound(names.join(", "))
        })?;
        let ownership = EnvOwnership::new(&deployment.metadata, chat_ui, &container.name);
        Ok(Self { chat_ui, deployment, container, ownership })
    }

    /// The objects that [`Self::plan`] needs to see.
    pub fn sources(&self) -> BTreeSet<EnvSource> {
        let named = self.env().filter(|variable| SETTINGS.contains(&variable.name.as_str()));
        let named = named.filter_map(|variable| Some(key_source(variable)?.0));
        self.whole_sources().map(|(source, _)| source).chain(named).collect()
    }

    pub fn plan(&self, output: &Output, sources: &EnvSources) -> Result<Plan, Refusal> {
        let our_file = format!("{MOUNT_PATH}/{CONFIG_KEY}");
        // By value, since a Deployment that is restored from a copy has lost its field managers.
        let has_own_config =
            self.supplied(CONFIG_PATH, sources).is_some_and(|path| path != our_file)
                || mounts(self.container).any(|mount| mount.mount_path == DEFAULT_CONFIG_FILE);
        if has_own_config && !output.has_base {
            return Err(Refusal::BaseConfigRequired);
        }

        let mut env = vec![json!({"name": CONFIG_PATH, "value": our_file})];
        let mut disagreements = Vec::new();
        for (name, needed) in needed_settings(output) {
            let Some(supplied) = self.supplied(name, sources) else {
                env.push(json!({"name": name, "value": needed}));
                continue;
            };
            if !supplied.trim().eq_ignore_ascii_case(&needed) {
                disagreements.push(format!("the Deployment sets {name}; set it to {needed}"));
            }
        }
        env.extend(output.rendered.variables.names().map(|name| {
            // Optional, so that an old pod can still restart once its key is gone.
            let key = json!({"name": secret_name(self.chat_ui), "key": name, "optional": true});
            json!({"name": name, "valueFrom": {"secretKeyRef": key}})
        }));

        let mut manifest = empty_manifest(&self.deployment.metadata);
        manifest["spec"] = json!({"template": {
            "metadata": {"annotations": {CHECKSUM: checksum(output)}},
            "spec": {
                "volumes": [{"name": VOLUME, "configMap": {"name": config_map_name(self.chat_ui)}}],
                "containers": [{
                    "name": self.container.name,
                    "volumeMounts": [{"name": VOLUME, "mountPath": MOUNT_PATH, "readOnly": true}],
                    "env": env,
                }],
            },
        }});
        let names = env.iter().filter_map(|variable| variable["name"].as_str());
        let is_current =
            self.ownership.ours_are(names) && super::contains(&json!(self.deployment), &manifest);
        Ok(Plan { manifest, is_current, disagreements })
    }

    fn env(&self) -> impl Iterator<Item = &'a EnvVar> + use<'a> {
        self.container.env.iter().flatten()
    }

    /// Each `envFrom` source with its prefix.
    fn whole_sources(&self) -> impl Iterator<Item = (EnvSource, &'a str)> + use<'a> {
        self.container.env_from.iter().flatten().filter_map(|from| {
            let config_map =
                from.config_map_ref.as_ref().map(|r| EnvSource::ConfigMap(r.name.clone()));
            let secret = from.secret_ref.as_ref().map(|r| EnvSource::Secret(r.name.clone()));
            Some((config_map.or(secret)?, from.prefix.as_deref().unwrap_or_default()))
        })
    }

    /// The value that the Deployment's owner gives a variable, by `env` or `envFrom`.
    fn supplied(&self, name: &str, sources: &EnvSources) -> Option<String> {
        let value_in = |source, key: &str| sources.0.get(&source)?.get(key).cloned();
        if let Some(variable) =
            self.env().find(|v| v.name == name && self.ownership.is_owners(name))
        {
            let referred = || key_source(variable).and_then(|(source, key)| value_in(source, key));
            return Some(variable.value.clone().or_else(referred).unwrap_or_default());
        }
        let values = self.whole_sources();
        values.filter_map(|(source, prefix)| value_in(source, name.strip_prefix(prefix)?)).last()
    }
}

fn mounts(container: &Container) -> impl Iterator<Item = &VolumeMount> {
    container.volume_mounts.iter().flatten()
}

/// What the wired servers' OAuth flows need of LibreChat's environment.
fn needed_settings(output: &Output) -> BTreeMap<&'static str, String> {
    let needs = output.rendered.servers().filter_map(|server| match server.auth() {
        Auth::None => None,
        Auth::Interactive(_) => Some((DOMAIN_SERVER, output.chat.public_url()?)),
        Auth::OnBehalfOf { .. } => Some((REUSE_TOKENS, "true".into())),
    });
    needs.collect()
}

/// LibreChat reads its config once, so a new checksum on the pod template restarts it.
fn checksum(output: &Output) -> String {
    let values = output.rendered.variables.exposed().map(|(_, value)| value);
    hex_digest([output.salt, &output.rendered.yaml].into_iter().chain(values))
}

fn key_source(variable: &EnvVar) -> Option<(EnvSource, &str)> {
    let from = variable.value_from.as_ref()?;
    let config_map = from.config_map_key_ref.as_ref();
    let config_map = config_map.map(|r| (EnvSource::ConfigMap(r.name.clone()), r.key.as_str()));
    let secret = from.secret_key_ref.as_ref();
    config_map.or(secret.map(|r| (EnvSource::Secret(r.name.clone()), r.key.as_str())))
}
