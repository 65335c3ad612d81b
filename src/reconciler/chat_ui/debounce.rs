//! Gathers changes that follow each other quickly into one rollout.

use std::time::Duration;

use tokio::time::Instant;

const QUIET_PERIOD: Duration = Duration::from_secs(2);
const MAX_DELAY: Duration = Duration::from_secs(8);

/// A change to a Deployment that is waiting for further changes.
pub struct RolloutDebounce {
    revision: String,
    first_change: Instant,
    last_change: Instant,
}

impl RolloutDebounce {
    /// Starts the wait, or extends it if the wanted revision has changed again.
    pub fn update(previous: Option<Self>, revision: &str, now: Instant) -> Self {
        match previous {
            Some(previous) if previous.revision == revision => previous,
            previous => {
                let first_change = previous.map_or(now, |previous| previous.first_change);
                Self { revision: revision.into(), first_change, last_change: now }
            }
        }
    }

    pub fn ends_at(&self) -> Instant {
        (self.last_change + QUIET_PERIOD).min(self.first_change + MAX_DELAY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a burst ends, in ms, given the times at which a reconcile sees each revision.
    fn end_of(reconciles: impl IntoIterator<Item = (u64, u64)>) -> u128 {
        let start = Instant::now();
        let burst = reconciles.into_iter().fold(None, |burst, (ms, revision)| {
            Some(RolloutDebounce::update(
                burst,
                &revision.to_string(),
                start + Duration::from_millis(ms),
            ))
        });
        (burst.unwrap().ends_at() - start).as_millis()
    }

    #[test]
    fn a_burst_ends_after_two_quiet_seconds() {
        assert_eq!(end_of([(0, 1), (1500, 2), (3000, 2)]), 3500);
    }

    #[test]
    fn a_burst_that_never_pauses_ends_after_eight_seconds() {
        assert_eq!(end_of((0..8).map(|second| (second * 1000, second))), 8000);
    }
}
