//! Servers that a rollout keeps out although nothing in today's objects is wrong with them.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::policy::{Reason, Unwired};

/// By server name.
pub type Holds = BTreeMap<String, Hold>;

/// It is stored, so every later version must be able to read it.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub reason: Reason,
    /// What is held: the part's fingerprint after a failed rollout, and otherwise the spec's edit.
    pub version: String,
    /// When it ends. It is set once the fault is gone.
    pub until: Option<Timestamp>,
    /// The version of a failed rollout, whose hold returns when this one ends.
    pub failed_version: Option<String>,
    /// Whether the version before stays in use, as it does for a change that release 0.2.0 held.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_earlier: bool,
}

impl Hold {
    pub fn new(reason: Reason, version: String) -> Self {
        Self { reason, version, until: None, failed_version: None, keeps_earlier: false }
    }

    pub(super) fn unwired(&self) -> Unwired {
        let message = match (self.reason, self.until) {
            (Reason::RolloutFailed, _) => {
                "LibreChat did not start with this change; edit the server or its Secret to try again".into()
            }
            (_, until) => format!(
                "the fault is gone, but the server stays out until {}; edit it to bring it back sooner",
                until.map_or("an hour has passed".into(), |time| format!("{time:.0}"))
            ),
        };
        Unwired::new(self.reason, message)
    }
}
