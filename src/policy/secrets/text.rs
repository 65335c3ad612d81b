//! A value from a Secret.

use std::fmt;

/// The prefix of the environment variables that carry Secrets' values to LibreChat.
pub const VARIABLE_PREFIX: &str = "NAVIQUE_MCP_";

/// A checked, trimmed value of a Secret. It cannot be printed or serialized by accident.
#[derive(Clone, PartialEq, Eq)]
pub struct SecretText {
    pub secret: String,
    pub key: String,
    value: String,
}

impl SecretText {
    pub(super) fn new(secret: &str, key: &str, value: &str) -> Self {
        Self { secret: secret.into(), key: key.into(), value: value.into() }
    }

    pub fn expose(&self) -> &str {
        &self.value
    }
}

impl fmt::Debug for SecretText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(key {} of Secret {})", self.key, self.secret)
    }
}
