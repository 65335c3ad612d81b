//! The fields that hand a revision to a LibreChat Deployment, for server-side apply.
//!
//! The Deployment is somebody else's. We add fields under a manager of our own, and take none of theirs.

mod environment;
mod ownership;

use std::collections::{BTreeMap, BTreeSet};

use environment::{
    CONFIG_PATH, DOMAIN_SERVER, EXTRA_CA_CERTS, OPENID_SCOPE, REUSE_TOKENS, USE_REDIS,
};
pub use environment::{EnvSource, EnvValues};
use k8s_openapi::{
    api::{
        apps::v1::Deployment,
        core::v1::{Container, PodTemplateSpec, VolumeMount},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use ownership::EnvOwnership;
pub use ownership::{field_manager, handover, is_held_by};
use serde_json::{Value, json};

use super::subset::contains;
use crate::{
    api::{CA_BUNDLE_KEY, CONFIG_KEY},
    librechat::Version,
    policy::{Auth, Chat, Resolved, TokenReuse, VARIABLE_PREFIX},
    text::quoted,
};

/// The owner's consent: this annotation, with the ChatUI's name.
pub const CONSENT: &str = "core.navique.com/chat-ui";
const CHECKSUM: &str = "core.navique.com/config-checksum";
const VOLUME: &str = "mcp-gate-config";
const MOUNT_PATH: &str = "/etc/mcp-gate";
/// Where LibreChat looks without `CONFIG_PATH`.
const DEFAULT_CONFIG_FILE: &str = "/app/librechat.yaml";

pub fn config_map_name(chat_ui: &str) -> String {
    format!("{chat_ui}-librechat")
}

pub fn secret_name(chat_ui: &str) -> String {
    format!("{chat_ui}-mcp-env")
}

/// The data of a ConfigMap that pods mount.
pub fn files(config: &str, ca_bundle: Option<&str>) -> BTreeMap<String, String> {
    let files =
        [(CONFIG_KEY, config)].into_iter().chain(ca_bundle.map(|text| (CA_BUNDLE_KEY, text)));
    files.map(|(name, text)| (name.into(), text.into())).collect()
}

pub fn has_consented(deployment: &Deployment, chat_ui: &str) -> bool {
    let consent = deployment.metadata.annotations.as_ref().and_then(|all| all.get(CONSENT));
    consent.is_some_and(|name| name == chat_ui)
}

/// The ConfigMap that our volume in a pod template names.
pub fn mounted_config_map(template: &PodTemplateSpec) -> Option<&str> {
    let ours = template.spec.as_ref()?.volumes.as_ref()?.iter().find(|it| it.name == VOLUME)?;
    Some(&ours.config_map.as_ref()?.name)
}

/// Whether we may take over a field that a conflict names.
pub fn may_force(path: &str) -> bool {
    // These can only have come from us. `kubectl rollout undo` and a restore from a copy put them
    // under another manager.
    let is_ours = path.ends_with(CHECKSUM)
        || path.contains(&format!("[name=\"{VARIABLE_PREFIX}"))
        || path.contains(&format!(".volumes[name=\"{VOLUME}\"]"));
    // A conflict on a whole list means that its owner has left it empty, as a chart does with a bare
    // `volumes:`. Adding to it takes nothing away, and Helm's next upgrade still works.
    let lists = [".spec.volumes", "].volumeMounts", "].env", ".template.metadata.annotations"];
    is_ours || lists.iter().any(|list| path.ends_with(list))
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

/// What the pods of one revision are given.
pub struct PodConfig<'a> {
    /// The name of the revision's ConfigMap and of its Secret.
    pub object_name: String,
    pub checksum: &'a str,
    /// The names of the variables that carry Secrets' values.
    pub variables: Vec<&'a str>,
    /// See [`needed_settings`].
    pub settings: &'a BTreeMap<String, String>,
}

/// What these servers' OAuth flows, and a CA bundle, need of LibreChat's environment.
pub fn needed_settings<'a>(
    chat: &Chat,
    servers: impl Iterator<Item = &'a Resolved>,
    has_ca_bundle: bool,
) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    if has_ca_bundle {
        settings.insert(EXTRA_CA_CERTS.into(), format!("{MOUNT_PATH}/{CA_BUNDLE_KEY}"));
    }
    for server in servers {
        if let (Auth::Interactive(_), Some(url)) = (server.auth(), chat.public_url()) {
            settings.insert(DOMAIN_SERVER.into(), url);
        }
        if chat.reuses_tokens_for(server) {
            settings.insert(REUSE_TOKENS.into(), "true".into());
        }
    }
    settings
}

/// Something about the Deployment that is reported, and does not keep it from being wired.
pub struct Advice {
    pub reason: &'static str,
    pub problem: &'static str,
    pub remedy: &'static str,
}

#[derive(Debug)]
pub struct Plan {
    pub manifest: Value,
    /// Applying the manifest would change nothing.
    pub is_current: bool,
    /// The pod template has the file and the credentials, so at most the settings differ.
    pub has_config: bool,
    /// The owner's variables that do not suit the wired servers, each with what to do.
    pub disagreements: Vec<String>,
}

/// LibreChat's container in a Deployment that has consented.
pub struct Target<'a> {
    chat_ui: &'a str,
    pub deployment: &'a Deployment,
    container: &'a Container,
    ownership: EnvOwnership,
    /// The caller fills this in from [`Self::wanted_keys`].
    pub values: EnvValues,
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
            None => all.iter().find(|container| is_wired(container)),
        };
        let container = found.ok_or_else(|| {
            let names: Vec<_> = all.iter().map(|container| quoted(&container.name)).collect();
            Refusal::ContainerNotFound(names.join(", "))
        })?;
        let ownership = EnvOwnership::new(&deployment.metadata, chat_ui, &container.name);
        Ok(Self { chat_ui, deployment, container, ownership, values: EnvValues::default() })
    }

    pub fn wanted_keys(&self) -> BTreeMap<EnvSource, BTreeSet<String>> {
        environment::wanted_keys(self.container)
    }

    /// Whether the container has a librechat.yaml that is not ours.
    pub fn has_own_config(&self) -> bool {
        // By value, since a Deployment that is restored from a copy has lost its field managers.
        self.supplied(CONFIG_PATH).is_some_and(|path| path != config_path())
            || mounts(self.container).any(|mount| mount.mount_path == DEFAULT_CONFIG_FILE)
    }

    /// The checksum of the config that the pod template names.
    pub fn checksum(&self) -> Option<&'a str> {
        let annotations = self.template()?.metadata.as_ref()?.annotations.as_ref()?;
        annotations.get(CHECKSUM).map(String::as_str)
    }

    /// Whether it is wired as release 0.1.0 did that: to the ChatUI's mutable ConfigMap and Secret.
    pub fn has_no_revision_yet(&self) -> bool {
        self.template().and_then(mounted_config_map) == Some(&config_map_name(self.chat_ui))
    }

    pub fn image_version(&self) -> Option<Version> {
        Version::of_image(self.container.image.as_deref()?)
    }

    pub fn token_reuse(&self) -> TokenReuse {
        let lacks_scope =
            |scope: String| !scope.split_whitespace().any(|it| it == "offline_access");
        match self.supplied(REUSE_TOKENS) {
            Some(value) if is_true(&value) => TokenReuse::EnabledByOwner,
            None if !self.sets(REUSE_TOKENS)
                && self.supplied(OPENID_SCOPE).is_some_and(lacks_scope) =>
            {
                TokenReuse::Unsafe
            }
            _ => TokenReuse::Settable,
        }
    }

    /// What the owner should change, for these settings.
    pub fn advice(&self, settings: &BTreeMap<String, String>) -> Vec<Advice> {
        let mut advice = Vec::new();
        let probe = self.container.readiness_probe.as_ref();
        let path = probe.and_then(|probe| probe.http_get.as_ref()?.path.as_deref());
        if path.is_some_and(|path| path.trim_end_matches('/').ends_with("/health")) {
            advice.push(Advice {
                reason: "ReadinessProbeTooEarly",
                problem: "the readiness probe asks /health, which answers up to 30 seconds before \
                          chats work",
                remedy: "use /readyz",
            });
        }
        let replicas = self.deployment.spec.as_ref().and_then(|spec| spec.replicas);
        let has_redis = self.supplied(USE_REDIS).is_some_and(|value| is_true(&value));
        if settings.contains_key(DOMAIN_SERVER) && replicas > Some(1) && !has_redis {
            advice.push(Advice {
                reason: "RedisRequired",
                problem: "an OAuth sign-in fails if its callback reaches another replica",
                remedy: "set up Redis and USE_REDIS=true, or run one replica",
            });
        }
        advice
    }

    pub fn plan(&self, config: &PodConfig) -> Plan {
        let (mut settings, mut disagreements) = (Vec::new(), Vec::new());
        for (name, needed) in config.settings {
            match self.supplied(name) {
                None if name == REUSE_TOKENS && self.token_reuse() == TokenReuse::Unsafe => {}
                None => settings.push((name.as_str(), needed.as_str())),
                Some(supplied) if supplied.trim().eq_ignore_ascii_case(needed) => {}
                Some(_) => {
                    disagreements.push(format!("the Deployment sets {name}; set it to {needed}"))
                }
            }
        }
        let manifest = self.manifest(config, &settings, &config.object_name, &config.object_name);
        let has = |settings: &[(&str, &str)], config_map: &str, secret: &str| {
            contains(&json!(self.deployment), &self.manifest(config, settings, config_map, secret))
        };
        let (is_current, has_config) = if self.has_no_revision_yet() {
            // Upgrading the operator must restart nothing, so only a real change counts.
            settings.retain(|(name, _)| *name != REUSE_TOKENS || self.sets(name));
            let (config_map, secret) = (config_map_name(self.chat_ui), secret_name(self.chat_ui));
            (has(&settings, &config_map, &secret), has(&[], &config_map, &secret))
        } else {
            let is_current = self.has(&manifest);
            (is_current, is_current || has(&[], &config.object_name, &config.object_name))
        };
        Plan { manifest, is_current, has_config, disagreements }
    }

    fn manifest(
        &self,
        config: &PodConfig,
        settings: &[(&str, &str)],
        config_map: &str,
        secret: &str,
    ) -> Value {
        let mut env = vec![json!({"name": CONFIG_PATH, "value": config_path()})];
        env.extend(settings.iter().map(|(name, value)| json!({"name": name, "value": value})));
        env.extend(config.variables.iter().map(|name| {
            // Optional, because an entry that another manager has copied outlives its Secret.
            let key = json!({"name": secret, "key": name, "optional": true});
            json!({"name": name, "valueFrom": {"secretKeyRef": key}})
        }));
        let mut manifest = empty_manifest(&self.deployment.metadata);
        manifest["spec"] = json!({"template": {
            "metadata": {"annotations": {CHECKSUM: config.checksum}},
            "spec": {
                "volumes": [{"name": VOLUME, "configMap": {"name": config_map}}],
                "containers": [{
                    "name": self.container.name,
                    "volumeMounts": [{"name": VOLUME, "mountPath": MOUNT_PATH, "readOnly": true}],
                    "env": env,
                }],
            },
        }});
        manifest
    }

    /// Whether applying the manifest would change nothing.
    fn has(&self, manifest: &Value) -> bool {
        let env = manifest["spec"]["template"]["spec"]["containers"][0]["env"].as_array();
        let names = env.into_iter().flatten().filter_map(|variable| variable["name"].as_str());
        self.ownership.ours_are(names) && contains(&json!(self.deployment), manifest)
    }

    fn template(&self) -> Option<&'a PodTemplateSpec> {
        Some(&self.deployment.spec.as_ref()?.template)
    }

    fn sets(&self, name: &str) -> bool {
        self.container.env.iter().flatten().any(|variable| variable.name == name)
    }

    fn supplied(&self, name: &str) -> Option<String> {
        environment::supplied(self.container, &self.ownership, &self.values, name)
    }
}

fn config_path() -> String {
    format!("{MOUNT_PATH}/{CONFIG_KEY}")
}

/// As LibreChat reads a switch.
fn is_true(value: &str) -> bool {
    value.trim().eq_ignore_ascii_case("true")
}

/// Either sign is enough, since Helm 3 can remove our mount and leave our variables.
fn is_wired(container: &Container) -> bool {
    let mut env = container.env.iter().flatten();
    mounts(container).any(|mount| mount.name == VOLUME)
        || env.any(|it| it.name == CONFIG_PATH && it.value == Some(config_path()))
}

fn mounts(container: &Container) -> impl Iterator<Item = &VolumeMount> {
    container.volume_mounts.iter().flatten()
}
