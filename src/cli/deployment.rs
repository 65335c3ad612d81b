//! A ChatUI's Deployment among files, as the reconciler would see it.

use super::{
    files::{Files, Manifest},
    objects::Id,
};
use crate::{
    api::ChatUiSpec,
    render::deployment::{EnvSource, Target},
};

pub struct Found<'a> {
    pub manifest: &'a Manifest,
    pub target: Target<'a>,
    /// Whether the files have every ConfigMap and Secret that could set a variable of interest.
    pub is_environment_known: bool,
}

pub fn find<'a>(files: &'a Files, chat_ui: &'a Id, spec: &ChatUiSpec) -> Option<Found<'a>> {
    let reference = spec.deployment_ref()?;
    let (manifest, deployment) =
        files.deployments.get(&chat_ui.sibling("Deployment", &reference.name))?;
    let mut target = Target::new(&chat_ui.name, deployment, reference.container.as_deref()).ok()?;
    let mut is_environment_known = true;
    for (source, keys) in target.wanted_keys() {
        let (config_map, secret) = match &source {
            EnvSource::ConfigMap(name) => {
                (files.config_maps.get(&chat_ui.sibling("ConfigMap", name)), None)
            }
            EnvSource::Secret(name) => (None, files.secrets_in(&chat_ui.namespace).get(name)),
        };
        is_environment_known &= config_map.is_some() || secret.is_some();
        for key in keys {
            let bytes = secret.and_then(|secret| secret.data.as_ref()?.get(&key));
            let value = config_map
                .and_then(|it| it.data(&key))
                .or(bytes.and_then(|it| str::from_utf8(&it.0).ok()));
            target.values.0.extend(value.map(|value| ((source.clone(), key), value.to_owned())));
        }
    }
    Some(Found { manifest, target, is_environment_known })
}
