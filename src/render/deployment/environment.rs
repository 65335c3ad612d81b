//! The variables that a Deployment's owner gives LibreChat's container.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{Container, EnvVar};

use super::ownership::EnvOwnership;
use crate::librechat::proxy;

pub const CONFIG_PATH: &str = "CONFIG_PATH";
pub const DOMAIN_SERVER: &str = "DOMAIN_SERVER";
pub const REUSE_TOKENS: &str = "OPENID_REUSE_TOKENS";
pub const OPENID_SCOPE: &str = "OPENID_SCOPE";
pub const USE_REDIS: &str = "USE_REDIS";
pub const EXTRA_CA_CERTS: &str = "NODE_EXTRA_CA_CERTS";
/// The variables that a config override may refer to, in versions after v0.8.8.
pub const OVERRIDE_VARIABLES: &str = "CONFIG_OVERRIDE_ENV_ALLOWLIST";

/// The variables that we look at.
fn names() -> impl Iterator<Item = &'static str> {
    let set_by_us = [CONFIG_PATH, EXTRA_CA_CERTS, DOMAIN_SERVER, REUSE_TOKENS, OVERRIDE_VARIABLES];
    set_by_us.into_iter().chain([OPENID_SCOPE, USE_REDIS]).chain(proxy::VARIABLES)
}

/// An object that a container takes variables from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EnvSource {
    ConfigMap(String),
    Secret(String),
}

/// The values that we look at, of those sources that exist. Not `Debug`: they may be a Secret's.
#[derive(Default)]
pub struct EnvValues(pub BTreeMap<(EnvSource, String), String>);

/// The keys of each source from which one of our variables could come.
pub fn wanted_keys(container: &Container) -> BTreeMap<EnvSource, BTreeSet<String>> {
    let named = container.env.iter().flatten().filter(|it| names().any(|name| name == it.name));
    let whole = whole_sources(container).flat_map(|(source, prefix)| {
        let keys = names().filter_map(move |name| name.strip_prefix(prefix));
        keys.map(move |key| (source.clone(), key))
    });
    let mut keys = BTreeMap::<_, BTreeSet<_>>::new();
    for (source, key) in named.filter_map(key_source).chain(whole) {
        keys.entry(source).or_default().insert(key.to_owned());
    }
    keys
}

/// The value that the owner gives a variable, by `env` or `envFrom`.
pub fn supplied(
    container: &Container,
    ownership: &EnvOwnership,
    values: &EnvValues,
    name: &str,
) -> Option<String> {
    let value_in = |source, key: &str| values.0.get(&(source, key.to_owned())).cloned();
    let mut env = container.env.iter().flatten();
    if let Some(variable) = env.find(|it| it.name == name && ownership.is_owners(name)) {
        let referred = || key_source(variable).and_then(|(source, key)| value_in(source, key));
        return Some(variable.value.clone().or_else(referred).unwrap_or_default());
    }
    let sources = whole_sources(container);
    sources.filter_map(|(source, prefix)| value_in(source, name.strip_prefix(prefix)?)).last()
}

/// Each `envFrom` source with its prefix.
fn whole_sources(container: &Container) -> impl Iterator<Item = (EnvSource, &str)> {
    container.env_from.iter().flatten().filter_map(|from| {
        let config_map = from.config_map_ref.as_ref().map(|r| EnvSource::ConfigMap(r.name.clone()));
        let secret = from.secret_ref.as_ref().map(|r| EnvSource::Secret(r.name.clone()));
        Some((config_map.or(secret)?, from.prefix.as_deref().unwrap_or_default()))
    })
}

fn key_source(variable: &EnvVar) -> Option<(EnvSource, &str)> {
    let from = variable.value_from.as_ref()?;
    let config_map = from.config_map_key_ref.as_ref();
    let config_map = config_map.map(|r| (EnvSource::ConfigMap(r.name.clone()), r.key.as_str()));
    let secret = from.secret_key_ref.as_ref();
    config_map.or(secret.map(|r| (EnvSource::Secret(r.name.clone()), r.key.as_str())))
}
