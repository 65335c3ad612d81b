//! How a ChatUI's changes reach its pods.

use std::time::Duration;

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// An annotation on a ChatUI. Changing its value starts a rollout immediately, and retries changes
/// that were rolled back.
pub const REQUESTED_AT: &str = "core.navique.com/requested-at";

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rollout {
    /// The minimum time between two rollouts, such as `10m`. If unset, there are at most five
    /// rollouts in any ten minutes.
    #[schemars(length(max = 32))]
    pub min_interval: Option<String>,
    /// How long a new revision may go without an available pod before it is rolled back. Defaults
    /// to `5m`.
    #[schemars(length(max = 32))]
    pub timeout: Option<String>,
    /// Set to true to pause rollouts. The pods keep their current revision regardless of any
    /// change.
    pub paused: Option<bool>,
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

/// Parses a duration such as `90s` or `1h30m`, of at most a year.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let duration = text.parse::<SignedDuration>().ok()?;
    duration.try_into().ok().filter(|_| duration <= SignedDuration::from_hours(366 * 24))
}
