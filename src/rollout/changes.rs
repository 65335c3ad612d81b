//! What differs between two revisions, by name and never by value.

use std::collections::BTreeSet;

use super::revision::{BASE, Parts, is_same};

/// An Event's text is cut at 1,024 bytes.
const MAX_LIST_BYTES: usize = 200;

/// The parts that are new in `new`, or that differ.
pub fn edits<'a>(old: &'a Parts, new: &'a Parts) -> impl Iterator<Item = &'a String> {
    new.iter().filter(|(name, it)| !is_same(old.get(*name), Some(it))).map(|(name, _)| name)
}

/// `causes` says what else has changed, such as the license.
pub fn describe(old: &Parts, new: &Parts, causes: &BTreeSet<String>) -> String {
    let mut texts = Vec::from_iter(causes.iter().cloned());
    let (before, after) = (old.get(BASE), new.get(BASE));
    if before.is_none() && after.is_some() {
        texts.push("the first config".into());
    } else if before.map(|it| &it.source) != after.map(|it| &it.source) {
        texts.push("the base config changed".into());
    } else if !is_same(before, after) && causes.is_empty() {
        texts.push("the ChatUI's allowlist changed".into());
    }
    let [mut added, mut changed, mut rotated] = [const { Vec::new() }; 3];
    for name in edits(old, new).filter(|name| *name != BASE) {
        let Some((before, after)) = old.get(name).zip(new.get(name)) else {
            added.push(name);
            continue;
        };
        changed.extend((before.fingerprint.config != after.fingerprint.config).then_some(name));
        rotated.extend(
            (before.fingerprint.credentials != after.fingerprint.credentials).then_some(name),
        );
    }
    let removed = old.keys().filter(|name| *name != BASE && !new.contains_key(*name)).collect();
    let lists = [
        ("added", added),
        ("removed", removed),
        ("changed", changed),
        ("a credential changed for", rotated),
    ];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    texts.extend(lists.map(|(verb, names)| format!("{verb} {}", list(&names))));
    texts.join("; ")
}

pub fn list(names: &[impl AsRef<str>]) -> String {
    let mut bytes = 0;
    let fitting = names.iter().map(AsRef::as_ref).take_while(|name| {
        bytes += name.len() + 2;
        bytes <= MAX_LIST_BYTES
    });
    let shown = Vec::from_iter(fitting);
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
