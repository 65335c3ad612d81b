//! Who may use a server, and the account with which the reconciler tells LibreChat.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{schema::NAME, secret_ref::SecretRef};

/// Each group and role costs a call to every pod.
const MAX_PRINCIPALS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub struct Audience {
    /// LibreChat groups, each by its name or its id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_PRINCIPALS), inner(length(max = NAME)))]
    pub groups: Vec<String>,
    /// LibreChat roles, such as `ADMIN`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_PRINCIPALS), inner(length(max = NAME)))]
    pub roles: Vec<String>,
}

impl std::fmt::Display for Audience {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let groups = self.groups.iter().map(|name| format!("group:{}", name.escape_debug()));
        let roles = self.roles.iter().map(|name| format!("role:{}", name.escape_debug()));
        f.write_str(&Vec::from_iter(BTreeSet::from_iter(groups.chain(roles))).join(","))
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AdminApi {
    /// A Secret with the keys `email` and `password` of a LibreChat account.
    pub credentials_secret_ref: SecretRef,
    /// The port on which LibreChat's pods listen. Defaults to 3080.
    #[schemars(range(min = 1, max = 65535))]
    pub port: Option<i64>,
}
