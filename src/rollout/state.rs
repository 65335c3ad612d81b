//! The ConfigMap `<name>-mcp-state`: what a ChatUI must remember through a restart and a restore.
//!
//! It is not in the ChatUI's status, because backup tools drop that. Every later version must be
//! able to read it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use jiff::Timestamp;
use k8s_openapi::api::core::v1::ConfigMap;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    pace::{Pace, later},
    queue::Queue,
    wanted::Access,
};
use crate::{
    api::RolloutRecord,
    chat::{Holds, NameHolders},
};

/// On the Secret `<name>-mcp-env`: the random salt of every digest of a Secret's value that is stored.
pub const SALT: &str = "core.navique.com/checksum-salt";

#[skip_serializing_none]
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ChatUiState {
    pub names: Option<NameHolders>,
    pub rollouts: State,
    /// Whether objects of revisions may exist, so that others need not look for them.
    pub has_revisions: bool,
    /// What release 0.2.0 stored, until it has been migrated.
    pub rollout: Option<serde_json::Value>,
}

impl ChatUiState {
    pub const KEY: &str = "state.json";

    pub fn config_map_name(chat_ui: &str) -> String {
        format!("{chat_ui}-mcp-state")
    }

    /// One that is lost or unreadable is rebuilt from the ChatUI's status, its pods and its revisions.
    pub fn read(stored: Option<&ConfigMap>) -> Self {
        let text = stored.and_then(|stored| stored.data.as_ref()?.get(Self::KEY));
        text.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }
}

/// It is saved before the Deployment is changed, so a restart at any step continues from it.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct State {
    /// The Deployment that the rest is about.
    pub deployment: String,
    /// The revision that changes are added to, and that a rollback returns to. Without one, that is
    /// the container's own config.
    pub good: Option<String>,
    /// The revision that waits for a verdict.
    pub trial: Option<String>,
    /// When the current revision became so.
    pub since: Option<Timestamp>,
    /// Set until the Deployment has been given the current revision.
    pub unapplied: Option<Start>,
    /// The last revision that all pods ran.
    pub available: Option<String>,
    pub suspects: Option<Suspects>,
    /// The change that was last held, until a revision without it has started.
    pub blamed: Option<Suspects>,
    pub queue: Queue,
    pub holds: Holds,
    pub pace: Pace,
    /// When a server was last revoked for its tools or its Service.
    pub last_unsafe: Option<Timestamp>,
    /// Since when each deployed server has lacked its object or its Secret.
    pub missing: BTreeMap<String, Timestamp>,
    /// The deployed servers that were refused before the admins' settings last changed.
    pub refused: BTreeSet<String>,
    pub access: Access,
    /// What has changed for the next rollout's record to name, such as the license.
    pub causes: BTreeSet<String>,
    /// The last value of the annotation `requested-at` that we have acted on.
    pub requested_at: Option<String>,
    pub is_requested: bool,
    pub history: Vec<RolloutRecord>,
}

/// What the Event of a rollout says.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub is_rollback: bool,
    pub changes: String,
}

/// The changes of a revision that has failed. They wait until the last good one starts.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Suspects {
    /// Each part's fingerprint, by name.
    pub versions: BTreeMap<String, String>,
    /// Set if all are one namespace's.
    pub owner: Option<String>,
    /// The pod template on which they failed.
    pub template: String,
    /// False once the last good revision has failed to start there too.
    pub is_provable: bool,
}

impl State {
    /// The revision that the Deployment should have.
    pub fn current(&self) -> Option<&str> {
        self.trial.as_deref().or(self.good.as_deref())
    }

    /// When the current revision is overdue. `None` once all pods have run it.
    pub fn deadline(&self, timeout: Duration) -> Option<Timestamp> {
        let since = self.since.filter(|_| self.available.as_deref() != self.current());
        since.map(|since| later(since, timeout))
    }

    pub fn describe_current(&self) -> String {
        self.current().map_or("the container's own config".into(), |id| format!("revision {id}"))
    }

    pub fn revision_ids(&self) -> impl Iterator<Item = &String> {
        self.good.iter().chain(&self.trial)
    }

    /// Starts afresh if the Deployment is another one, or none. The pace and the record carry over.
    pub fn set_deployment(&mut self, name: &str) {
        if self.deployment != name {
            let Self { pace, requested_at, history, .. } = std::mem::take(self);
            *self =
                Self { deployment: name.into(), pace, requested_at, history, ..Self::default() };
        }
    }
}
