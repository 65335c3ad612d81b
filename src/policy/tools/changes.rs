//! How one list of tools differs from another.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use super::text::is_masked;
use crate::text::quoted;

/// How a digest starts. 64 hexadecimal digits follow.
pub const DIGEST_PREFIX: &str = "sha256:";
/// In place of a digest, it approves every definition of a tool.
pub const ANY_DIGEST: &str = "any";

const NAMES_SHOWN: usize = 10;

pub fn is_digest(text: &str) -> bool {
    let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix(DIGEST_PREFIX).is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_digit))
}

#[derive(Debug, Default, PartialEq)]
pub struct Changes<'a> {
    added: BTreeSet<&'a str>,
    changed: BTreeSet<&'a str>,
    removed: BTreeSet<&'a str>,
}

impl<'a> Changes<'a> {
    /// Each list has pairs of a name and a digest, and may hold a name twice.
    pub fn between(
        before: impl IntoIterator<Item = (&'a String, &'a String)>,
        after: impl IntoIterator<Item = (&'a String, &'a String)>,
    ) -> Self {
        let mut known = BTreeMap::<&str, BTreeSet<&str>>::new();
        let mut names = BTreeMap::<&str, &str>::new();
        for (name, digest) in before {
            known.entry(name).or_default().insert(digest);
            names.insert(digest, name);
        }
        let mut changes = Self { removed: known.keys().copied().collect(), ..Self::default() };
        for (name, digest) in after {
            // A digest covers the real name. The name that we show changes with what is masked in it.
            let earlier = names.get(digest.as_str()).filter(|it| is_masked(it) || is_masked(name));
            let name = earlier.copied().unwrap_or(name);
            changes.removed.remove(name);
            match known.get(name) {
                None => changes.added.insert(name),
                Some(digests) if digests.contains(ANY_DIGEST) => false,
                Some(digests) => !digests.contains(digest.as_str()) && changes.changed.insert(name),
            };
        }
        changes
    }

    pub fn is_empty(&self) -> bool {
        !self.has_new_definitions() && self.removed.is_empty()
    }

    /// Whether the model would read anything that it did not before. A removal adds nothing.
    pub fn has_new_definitions(&self) -> bool {
        !self.added.is_empty() || !self.changed.is_empty()
    }
}

/// Such as ``added `a`, `b`; removed `c` ``.
impl fmt::Display for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let groups =
            [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)];
        let groups = groups.into_iter().filter(|(_, names)| !names.is_empty());
        let described = groups.map(|(verb, names)| {
            let shown = names.iter().take(NAMES_SHOWN).map(|name| quoted(name));
            let shown = Vec::from_iter(shown).join(", ");
            match names.len().saturating_sub(NAMES_SHOWN) {
                0 => format!("{verb} {shown}"),
                more => format!("{verb} {shown} and {more} more"),
            }
        });
        f.write_str(&Vec::from_iter(described).join("; "))
    }
}
