//! One immutable version of a ChatUI's config, and the objects that store it.

use std::collections::BTreeMap;

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use k8s_openapi::{
    ByteString,
    api::core::v1::{ConfigMap, Secret},
};
use serde::{Deserialize, Serialize};

use crate::{
    render::{
        BasePart, Config, Fingerprint,
        deployment::{PodConfig, files, with_suffix},
    },
    text::digest::hex_digest,
};

const PARTS_KEY: &str = "parts.json.gz";
const ID_LENGTH: usize = 10;

/// The name of the base among [`Parts`]. No server can have it.
pub const BASE: &str = "";

/// A config as rollouts see it: the version of the base and of each server.
pub type Parts = BTreeMap<String, Version>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Version {
    /// The namespace that answers for it. Empty for the base.
    pub owner: String,
    pub fingerprint: Fingerprint,
    /// For the base, a digest of only what its admin wrote.
    pub source: String,
    pub file_bytes: usize,
    pub variable_bytes: usize,
}

pub fn is_same(one: Option<&Version>, other: Option<&Version>) -> bool {
    one.map(|it| &it.fingerprint) == other.map(|it| &it.fingerprint)
}

pub fn are_same(one: &Parts, other: &Parts) -> bool {
    one.len() == other.len() && one.iter().all(|(name, it)| is_same(Some(it), other.get(name)))
}

pub fn parts_of(config: &Config, salt: &str) -> Parts {
    let written = BasePart { base: config.base.base.clone(), ..BasePart::default() };
    let base = Version {
        fingerprint: config.base.fingerprint(),
        source: written.fingerprint().config,
        file_bytes: config.base.file_bytes(),
        ..Version::default()
    };
    let servers = config.servers.iter().map(|(name, part)| {
        let version = Version {
            owner: part.server.namespace.clone(),
            fingerprint: part.fingerprint(salt),
            source: String::new(),
            file_bytes: part.file_bytes,
            variable_bytes: part.variables.bytes(),
        };
        (name.clone(), version)
    });
    servers.chain([(BASE.into(), base)]).collect()
}

/// It reveals nothing about a Secret's value, since the fingerprints are salted.
pub fn id_of(parts: &Parts) -> String {
    let texts = parts
        .iter()
        .flat_map(|(name, it)| [name, &it.fingerprint.config, &it.fingerprint.credentials]);
    hex_digest(texts.map(String::as_str))[..ID_LENGTH].into()
}

/// The id at the start of a pod's checksum annotation.
pub fn id_in_checksum(checksum: &str) -> Option<&str> {
    checksum.get(..ID_LENGTH).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The id of the ChatUI's revision whose objects have this name.
pub fn id_in_name<'a>(chat_ui: &str, name: &'a str) -> Option<&'a str> {
    id_in_checksum(name.rsplit_once('-')?.1).filter(|id| object_name(chat_ui, id) == name)
}

/// The name of the ConfigMap and the Secret that pods use.
pub fn object_name(chat_ui: &str, id: &str) -> String {
    with_suffix(chat_ui, id)
}

/// The name of the Secret from which later revisions are put together.
pub fn parts_name(chat_ui: &str, id: &str) -> String {
    with_suffix(chat_ui, &format!("{id}-parts"))
}

/// By id.
pub type Revisions = BTreeMap<String, Revision>;

/// It is stored, so every later version must be able to read it.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Revision {
    /// The pods' annotation, which starts with the id.
    pub checksum: String,
    pub config: Config,
}

/// The parts are apart from the variables, because both together may not fit in one Secret.
#[derive(Default)]
pub struct RevisionObjects {
    pub files: Option<ConfigMap>,
    pub variables: Option<Secret>,
    pub parts: Option<Secret>,
}

pub(super) fn text_of(secret: &Secret) -> BTreeMap<String, String> {
    let data = secret.data.iter().flatten();
    data.map(|(key, value)| (key.clone(), String::from_utf8_lossy(&value.0).into())).collect()
}

impl Revision {
    /// Takes each part from the first of `sources` that has it in this version.
    pub fn compose(id: &str, parts: &Parts, sources: &[(&Config, &Parts)]) -> Option<Self> {
        let source = |name: &str| {
            let found = sources.iter().find(|(_, its)| is_same(its.get(name), parts.get(name)));
            found.map(|(config, _)| *config)
        };
        let names = parts.keys().filter(|name| *name != BASE);
        let servers =
            names.map(|name| Some((name.clone(), source(name)?.servers.get(name)?.clone())));
        let servers: BTreeMap<_, _> = servers.collect::<Option<_>>()?;
        let has_members = sources.first()?.0.has_members || !servers.is_empty();
        let config = Config { base: source(BASE)?.base.clone(), has_members, servers };
        Some(Self { checksum: id.into(), config })
    }

    pub fn pod_config(&self, chat_ui: &str) -> PodConfig<'_> {
        // Sorted, as every release has applied them.
        let variables = BTreeMap::from_iter(self.config.exposed_variables());
        PodConfig {
            object_name: object_name(chat_ui, id_in_checksum(&self.checksum).unwrap_or_default()),
            checksum: Some(&self.checksum),
            variables: variables.into_keys().collect(),
            settings: self.config.settings(),
        }
    }

    /// `None` unless both Secrets are whole.
    pub fn read(objects: &RevisionObjects) -> Option<Self> {
        let packed = objects.parts.as_ref()?.data.as_ref()?.get(PARTS_KEY)?;
        let text = std::io::read_to_string(GzDecoder::new(&*packed.0)).ok()?;
        let mut revision: Self = serde_json::from_str(&text).ok()?;
        let values = text_of(objects.variables.as_ref()?);
        revision.config.servers.values_mut().try_for_each(|part| part.variables.fill(&values))?;
        Some(revision)
    }

    /// Without metadata.
    pub fn files(&self) -> ConfigMap {
        let files = files(&self.config.file(), self.config.base.base.ca_bundle.as_deref());
        ConfigMap { data: Some(files), immutable: Some(true), ..ConfigMap::default() }
    }

    pub fn variables(&self) -> Secret {
        secret(self.config.exposed_variables().map(|(name, value)| (name, value.into())))
    }

    pub fn parts(&self) -> std::io::Result<Secret> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        std::io::Write::write_all(&mut packed, &serde_json::to_vec(self)?)?;
        Ok(secret([(PARTS_KEY, packed.finish()?)].into_iter()))
    }
}

fn secret<'a>(data: impl Iterator<Item = (&'a str, Vec<u8>)>) -> Secret {
    let data = data.map(|(key, value)| (key.into(), ByteString(value))).collect();
    Secret { data: Some(data), immutable: Some(true), ..Secret::default() }
}
