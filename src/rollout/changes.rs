//! What differs between two revisions, by name and never by value.

use std::{collections::BTreeSet, fmt};

use super::revision::Record;

#[derive(Debug, Default, PartialEq)]
pub struct Changes<'a> {
    pub added: Vec<&'a str>,
    pub removed: Vec<&'a str>,
    pub changed: Vec<&'a str>,
    /// The servers for which a Secret's value has changed.
    pub rotated: Vec<&'a str>,
    pub is_base_changed: bool,
}

impl<'a> Changes<'a> {
    pub fn between(old: &'a Record, new: &'a Record) -> Self {
        let mut changes = Self { is_base_changed: old.base != new.base, ..Self::default() };
        for (name, server) in &new.servers {
            let Some(before) = old.servers.get(name) else {
                changes.added.push(name);
                continue;
            };
            if before.fingerprint.config != server.fingerprint.config {
                changes.changed.push(name);
            }
            if before.fingerprint.credentials != server.fingerprint.credentials {
                changes.rotated.push(name);
            }
        }
        let removed = old.servers.keys().filter(|name| !new.servers.contains_key(*name));
        changes.removed = removed.map(String::as_str).collect();
        changes
    }

    /// The servers that are new, or that differ in any way.
    pub fn added_or_edited(&self) -> impl Iterator<Item = &'a str> {
        self.added.iter().chain(&self.changed).chain(&self.rotated).copied()
    }

    /// Whether these changes edit or remove something that the earlier ones added or edited, and
    /// bring nothing else along that a failure would be blamed on.
    pub fn only_correct(&self, earlier: &Self) -> bool {
        let suspects: BTreeSet<_> = earlier.added_or_edited().collect();
        let corrects = self.is_base_changed
            || self.added_or_edited().chain(self.removed.clone()).any(|it| suspects.contains(it));
        corrects
            && (earlier.is_base_changed || !self.is_base_changed)
            && self.added_or_edited().all(|it| suspects.contains(it))
    }
}

impl fmt::Display for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // An Event's text is cut at 1,024 bytes.
        const BYTES_PER_LIST: usize = 200;
        let mut parts =
            Vec::from_iter(self.is_base_changed.then(|| "the base config changed".into()));
        for (verb, names) in [
            ("added", &self.added),
            ("removed", &self.removed),
            ("changed", &self.changed),
            ("a credential changed for", &self.rotated),
        ] {
            let mut bytes = 0;
            let fits = |name: &&&str| {
                bytes += name.len() + 2;
                bytes <= BYTES_PER_LIST
            };
            let shown = names.iter().take_while(fits).count();
            let list = names[..shown].join(", ");
            match names.len() - shown {
                0 if shown == 0 => {}
                0 => parts.push(format!("{verb} {list}")),
                more => parts.push(format!("{verb} {list} and {more} more")),
            }
        }
        if parts.is_empty() {
            parts.push("no server changed, and neither did the base config".into());
        }
        f.write_str(&parts.join("; "))
    }
}
