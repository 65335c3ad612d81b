//! The environment variables that carry Secrets' values, so that the config file holds none.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    policy::{SecretText, VARIABLE_PREFIX},
    text::digest::{hex_digest, short_digest},
};

/// Only the names are printed or serialized. [`Self::fill`] puts the values back.
#[derive(Clone, Default, PartialEq)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Adds a server's value, and returns the `${NAME}` that stands for it.
    pub(super) fn refer(&mut self, server_name: &str, text: &SecretText) -> String {
        let word = |text: &str| {
            let text = text.chars().take(64).map(|c| c.to_ascii_uppercase());
            text.map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect::<String>()
        };
        // The words only make the name readable. The digest makes it unique, even for `a-b` and
        // `a_b`, so that no team can pick a name that gives it another team's value.
        let digest = hex_digest([server_name, &text.secret, &text.key]).to_ascii_uppercase();
        let name =
            format!("{VARIABLE_PREFIX}{}_{}_{}", word(server_name), word(&text.key), &digest[..16]);
        let reference = format!("${{{name}}}");
        self.0.insert(name, text.expose().into());
        reference
    }

    pub(super) fn value_of(&self, reference: &str) -> Option<&str> {
        self.0.get(reference.strip_prefix("${")?.strip_suffix('}')?).map(String::as_str)
    }

    /// Returns each `${NAME}` as it was and as it is now.
    pub(super) fn append_to_names(&mut self, suffix: &str) -> Vec<(String, String)> {
        let mut references = Vec::new();
        for (name, value) in std::mem::take(&mut self.0) {
            references.push((format!("${{{name}}}"), format!("${{{name}_{suffix}}}")));
            self.0.insert(format!("{name}_{suffix}"), value);
        }
        references
    }

    /// Fails if a value is missing.
    pub fn fill(&mut self, values: &BTreeMap<String, String>) -> Option<()> {
        self.0
            .iter_mut()
            .try_for_each(|(name, value)| values.get(name).map(|it| value.clone_from(it)))
    }

    /// With what each variable adds to the Deployment.
    pub fn bytes(&self) -> usize {
        self.exposed().map(|(name, value)| 3 * name.len() + value.len() + 200).sum()
    }

    /// Empty if there are none. The salt keeps a reader from guessing a value.
    pub fn digest(&self, salt: &str) -> String {
        match self.0.is_empty() {
            true => String::new(),
            false => short_digest([salt].into_iter().chain(self.0.values().map(String::as_str))),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The names and plain-text values. Use this only to write a Secret, or to probe.
    pub fn exposed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

impl FromIterator<String> for Variables {
    fn from_iter<I: IntoIterator<Item = String>>(names: I) -> Self {
        Self(names.into_iter().map(|name| (name, String::new())).collect())
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_iter)
    }
}
