//! Names for the imported servers: one for Kubernetes, and one that keeps their tools' names.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    librechat::{is_object_property, tool_suffix},
    policy::server_name_problem,
    yaml::Entry,
};

/// Leaves room for a numeric suffix that makes a name unique.
const MAX_LENGTH: usize = 48;

pub struct Names {
    /// `metadata.name`
    pub object: String,
    /// The key under `mcpServers`.
    pub server: String,
}

/// One pair for each entry, in order.
pub fn assign(entries: &[Entry]) -> Vec<Names> {
    let suffixes: Vec<_> = entries.iter().map(|entry| tool_suffix(&entry.key)).collect();
    // As in LibreChat, a key that needs no normalizing wins over one that is normalized to the same
    // name. Keys that must be renamed anyway go last, so that they cannot take a name that another
    // server could keep.
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&i| {
        (server_name_problem(&suffixes[i]).is_some(), *suffixes[i] != *entries[i].key)
    });
    let (mut objects, mut servers) = (UniqueNames::default(), UniqueNames::default());
    let mut names = BTreeMap::new();
    for index in order {
        let suffix = &suffixes[index];
        let server =
            if server_name_problem(suffix).is_none() { suffix.clone() } else { slug(suffix) };
        names.insert(
            index,
            Names { object: objects.claim(slug(suffix)), server: servers.claim(server) },
        );
    }
    names.into_values().collect()
}

pub fn slug(suffix: &str) -> String {
    let words: Vec<_> =
        suffix.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let slug =
        if words.is_empty() { "server".into() } else { words.join("-").to_ascii_lowercase() };
    let suffix = if is_object_property(&slug) { "-server" } else { "" };
    format!("{}{suffix}", shortened(&slug))
}

fn shortened(name: &str) -> &str {
    name.get(..MAX_LENGTH).unwrap_or(name).trim_end_matches('-')
}

#[derive(Default)]
struct UniqueNames {
    names: BTreeSet<String>,
    /// The last number that was added to each name.
    numbers: BTreeMap<String, usize>,
}

impl UniqueNames {
    fn claim(&mut self, wanted: String) -> String {
        let stem = shortened(&wanted).to_owned();
        let mut name = wanted;
        while !self.names.insert(name.clone()) {
            let number = self.numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }
}
