//! The environment variables that carry Secrets' values, so that the config file holds none.

use std::collections::BTreeMap;

use crate::policy::{SecretText, VARIABLE_PREFIX};
use crate::text::digest::hex_digest;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables(BTreeMap<String, SecretText>);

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
        self.0.insert(name, text.clone());
        reference
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// In bytes, with what each variable adds to the Deployment.
    pub(super) fn size(&self) -> usize {
        self.exposed().map(|(name, value)| 3 * name.len() + value.len() + 200).sum()
    }

    /// The names and plain-text values. Use this only to write the env Secret.
    pub fn exposed(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, text)| (name.as_str(), text.expose()))
    }
}
