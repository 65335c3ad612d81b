//! References to Secrets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::NAME;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretRef {
    /// The name of a Secret in the same namespace. The user who creates or changes the spec needs
    /// the `get` permission on it.
    #[schemars(length(max = NAME))]
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct SecretKeyRef {
    /// The name of a Secret in the same namespace. The user who creates or changes the spec needs
    /// the `get` permission on it.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// The key that holds the value.
    #[schemars(length(max = NAME))]
    pub key: String,
}
