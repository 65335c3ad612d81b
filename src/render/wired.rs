//! The input of rendering.

use crate::policy::{Credentials, Facts, Resolved, Secrets, Unwired};

/// An accepted server together with the values of its Secrets.
#[derive(Clone, Debug, PartialEq)]
pub struct Wired {
    pub server: Resolved,
    pub(super) credentials: Credentials,
}

impl Wired {
    pub fn new(server: Resolved, secrets: &Secrets, facts: Facts) -> Result<Self, Unwired> {
        Credentials::read(&server, secrets, facts).map(|credentials| Self { server, credentials })
    }

    /// Values of the server's Secrets that are probably mistakes.
    pub fn warnings(&self) -> &[String] {
        &self.credentials.warnings
    }
}
