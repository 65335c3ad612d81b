//! The fields that we apply to a Deployment.

use std::collections::BTreeMap;

use k8s_openapi::{api::core::v1::PodTemplateSpec, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use serde_json::{Value, json};

use super::{
    environment::{CONFIG_PATH, REUSE_TOKENS},
    names::{CHECKSUM, MOUNT_PATH, VOLUME, config_path},
    target::{Target, TokenReuse},
};
use crate::{policy::VARIABLE_PREFIX, render::subset::contains, text::digest::short_digest};

/// What pods are given.
#[derive(Default)]
pub struct PodConfig<'a> {
    /// The name of the ConfigMap, and of the Secret if there are variables.
    pub object_name: String,
    /// `None` for a base config that is kept without a ChatUI.
    pub checksum: Option<&'a str>,
    /// The names of the variables that carry Secrets' values.
    pub variables: Vec<&'a str>,
    pub settings: BTreeMap<String, String>,
}

#[derive(Debug)]
pub struct Fields {
    pub manifest: Value,
    /// Applying the manifest would change nothing.
    pub are_applied: bool,
    /// The pod template has the file and the credentials, so at most the settings differ.
    pub has_config: bool,
    /// The owner's variables that do not suit the wired servers, each with what to do.
    pub disagreements: Vec<String>,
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

impl Target {
    pub fn fields(&self, config: &PodConfig) -> Fields {
        let (mut settings, mut disagreements) = (Vec::new(), Vec::new());
        for (name, needed) in &config.settings {
            match self.supplied(name) {
                None if name == REUSE_TOKENS && self.token_reuse() == TokenReuse::Unsafe => {}
                None => settings.push((name.as_str(), needed.as_str())),
                Some(supplied) if supplied.trim().eq_ignore_ascii_case(needed) => {}
                Some(_) => {
                    disagreements.push(format!("the Deployment sets {name}; set it to {needed}"))
                }
            }
        }
        let (stored, manifest) = (json!(*self.deployment), self.manifest(config, &settings));
        let names = config.variables.iter().copied().chain(settings.iter().map(|(name, _)| *name));
        let are_applied =
            self.ownership.ours_are(names.chain([CONFIG_PATH])) && contains(&stored, &manifest);
        let has_config = are_applied || contains(&stored, &self.manifest(config, &[]));
        Fields { manifest, are_applied, has_config, disagreements }
    }

    fn manifest(&self, config: &PodConfig, settings: &[(&str, &str)]) -> Value {
        let mut env = vec![json!({"name": CONFIG_PATH, "value": config_path()})];
        env.extend(settings.iter().map(|(name, value)| json!({"name": name, "value": value})));
        env.extend(config.variables.iter().map(|name| {
            // Optional, because an entry that another manager has copied outlives its Secret.
            let key = json!({"name": config.object_name, "key": name, "optional": true});
            json!({"name": name, "valueFrom": {"secretKeyRef": key}})
        }));
        let mut manifest = empty_manifest(&self.deployment.metadata);
        manifest["spec"]["template"]["spec"] = json!({
            "volumes": [{"name": VOLUME, "configMap": {"name": config.object_name}}],
            "containers": [{
                "name": self.container.name,
                "volumeMounts": [{"name": VOLUME, "mountPath": MOUNT_PATH, "readOnly": true}],
                "env": env,
            }],
        });
        if let Some(checksum) = config.checksum {
            manifest["spec"]["template"]["metadata"] = json!({"annotations": {CHECKSUM: checksum}});
        }
        manifest
    }

    /// A digest of the pod template without our fields, which changes only when its owner edits it.
    pub fn owners_template(&self) -> String {
        let template = self.deployment.spec.as_ref().map(|spec| spec.template.clone());
        let PodTemplateSpec { metadata, spec } = template.unwrap_or_default();
        let (mut metadata, mut pod) = (metadata.unwrap_or_default(), spec.unwrap_or_default());
        metadata.annotations.get_or_insert_default().remove(CHECKSUM);
        pod.volumes.get_or_insert_default().retain(|volume| volume.name != VOLUME);
        for container in pod.containers.iter_mut().filter(|it| it.name == self.container.name) {
            container.volume_mounts.get_or_insert_default().retain(|mount| mount.name != VOLUME);
            // By name too: in a Deployment that is restored from a copy, another manager shares them.
            container.env.get_or_insert_default().retain(|it| {
                self.ownership.is_owners(&it.name) && !it.name.starts_with(VARIABLE_PREFIX)
            });
        }
        short_digest([&*json!([metadata, pod]).to_string()])
    }
}
