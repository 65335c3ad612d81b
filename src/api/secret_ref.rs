//! References to Secrets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::NAME;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretRef {
    /// A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
    #[schemars(length(max = NAME))]
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretKeyRef {
    /// A Secret in the same namespace. Whoever changes the spec must be allowed to get it.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// The key that holds the value.
    #[schemars(length(max = NAME))]
    pub key: String,
}
