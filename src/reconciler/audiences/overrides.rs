//! What LibreChat knows: its groups and roles, and the config overrides that they have.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::Audience,
    text::{printable, quoted},
};

/// Whom an override is for, as in LibreChat's routes: `group/ID`, `role/NAME` or `user/ID`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Principal(String);

impl Principal {
    pub fn new(kind: &str, id: &str) -> Self {
        Self(format!("{kind}/{id}"))
    }

    pub fn kind_and_id(&self) -> (&str, &str) {
        self.0.split_once('/').unwrap_or_default()
    }
}

impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0))
    }
}

/// One group or role of an audience, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Group(String),
    Role(String),
}

impl Term {
    pub fn all(audience: &Audience) -> impl Iterator<Item = Self> {
        let groups = audience.groups.iter().cloned().map(Self::Group);
        groups.chain(audience.roles.iter().cloned().map(Self::Role))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Group(name) => write!(f, "group {}", quoted(name)),
            Self::Role(name) => write!(f, "role {}", quoted(name)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Lookup {
    Found(Principal),
    NotFound,
    Ambiguous,
    /// With the message.
    Failed(String),
}

#[derive(Debug, Default)]
pub struct Overrides {
    /// The entries of `mcpServers`, by server name.
    pub by_server: BTreeMap<String, BTreeMap<Principal, Value>>,
    /// Those whose config an admin has switched off.
    pub inactive: BTreeSet<Principal>,
}
