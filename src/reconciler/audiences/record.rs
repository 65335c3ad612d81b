//! Which overrides a ChatUI may have written. A key is recorded before it is written, and forgotten
//! only after every pod has been told to remove it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{overrides::Principal, wanted::Version};
use crate::api::NamespacedName;

/// It is stored, so every later version must be able to read it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Record {
    /// The Deployment through which they were written.
    pub deployment: String,
    /// By server name.
    pub servers: BTreeMap<String, Written>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Written {
    /// The MCPServer.
    pub server: NamespacedName,
    pub principals: BTreeSet<Principal>,
    /// What every pod has been given. `None` while a change is under way.
    pub version: Option<Version>,
    /// Why some or all of that version's audience do not have it.
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Problem {
    pub reason: Reason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Reason {
    #[serde(rename = "AdminAPIFailed")]
    AdminApiFailed,
    AudienceNotFound,
    AudienceAmbiguous,
}

impl Reason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AdminApiFailed => "AdminAPIFailed",
            Self::AudienceNotFound => "AudienceNotFound",
            Self::AudienceAmbiguous => "AudienceAmbiguous",
        }
    }
}

impl Problem {
    pub fn failed(message: impl Into<String>) -> Self {
        Self { reason: Reason::AdminApiFailed, message: message.into() }
    }
}

impl Record {
    pub fn set(&mut self, name: &str, written: Option<Written>) {
        match written {
            Some(written) => self.servers.insert(name.into(), written),
            None => self.servers.remove(name),
        };
    }

    /// The servers that may have an override.
    pub fn in_use(&self) -> impl Iterator<Item = (&String, &Written)> {
        self.servers.iter().filter(|(_, written)| !written.principals.is_empty())
    }
}
