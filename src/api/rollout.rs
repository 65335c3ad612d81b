//! How a ChatUI's changes reach its pods.

use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{duration::parse_duration, window::Window};

/// An annotation. On a ChatUI, a new value starts a rollout at once and retries failed changes. On
/// an MCPServer, the status repeats the value once the server's Secrets have been read again.
pub const REQUESTED_AT: &str = "core.navique.com/requested-at";

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    /// The minimum time between two rollouts, such as `10m`. If unset, three rollouts may follow
    /// each other, and then one every two minutes.
    #[schemars(length(max = 32))]
    pub min_interval: Option<String>,
    /// How long a new pod may run without becoming available before its revision is rolled back.
    /// Defaults to `5m`.
    #[schemars(length(max = 32))]
    pub timeout: Option<String>,
    /// Set to true to pause rollouts. Rollbacks still happen, and a server that an admin takes
    /// away is still removed.
    pub paused: Option<bool>,
    /// If any are given, changes start only while one of these windows is open. Rollbacks and
    /// revocations do not wait for one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 16))]
    pub windows: Vec<Window>,
}

impl Rollout {
    pub fn min_interval(&self) -> Option<Duration> {
        parse_duration(self.min_interval.as_ref()?)
    }

    pub fn timeout(&self) -> Duration {
        let written = self.timeout.as_deref().and_then(parse_duration);
        written.filter(|timeout| !timeout.is_zero()).unwrap_or(DEFAULT_TIMEOUT)
    }

    pub fn is_paused(&self) -> bool {
        self.paused == Some(true)
    }
}

/// One rollout that the operator has started.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct RolloutRecord {
    /// When it started.
    pub time: Time,
    /// The revision that was rolled out.
    pub revision: String,
    /// `Progressing` until there is a verdict, and then `Succeeded` or `Failed`. `Superseded` means
    /// that another revision replaced it first.
    pub result: RolloutResult,
    /// What differs from the revision before.
    pub changes: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum RolloutResult {
    Progressing,
    Succeeded,
    Failed,
    Superseded,
}
