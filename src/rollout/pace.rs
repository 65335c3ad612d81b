//! How often rollouts may start, and at which times.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::api::Rollout;

/// Without `minInterval`, this many rollouts may follow each other, and then one in each interval.
pub const BURST: u32 = 3;
pub const INTERVAL: Duration = Duration::from_secs(120);

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Pace {
    pub last: Option<Timestamp>,
    /// When a whole burst is allowed again.
    refilled_at: Option<Timestamp>,
}

impl Pace {
    pub fn allows_at(&self, rollout: &Rollout) -> Option<Timestamp> {
        match rollout.min_interval() {
            Some(interval) => self.last.map(|last| later(last, interval)),
            None => self.refilled_at?.checked_sub(INTERVAL * (BURST - 1)).ok(),
        }
    }

    pub fn record(&mut self, now: Timestamp) {
        // Rollouts that ignored the pace leave no more than one burst to make up for.
        let most = later(now, INTERVAL * (BURST - 1));
        self.refilled_at = Some(later(self.refilled_at.unwrap_or(now).clamp(now, most), INTERVAL));
        self.last = Some(now);
    }
}

/// When the next window opens, unless one is open or there are none.
pub fn closed_until(rollout: &Rollout, now: Timestamp) -> Option<Timestamp> {
    let openings = rollout.windows.iter().filter_map(|window| window.parse()?.opens_at(now));
    openings.min().filter(|opening| *opening > now)
}

pub fn later(time: Timestamp, by: Duration) -> Timestamp {
    time.checked_add(by).unwrap_or(Timestamp::MAX)
}
