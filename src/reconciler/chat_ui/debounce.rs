//! Gathers changes that follow each other quickly into one rollout.

use std::time::Duration;

use tokio::time::Instant;

const QUIET_PERIOD: Duration = Duration::from_secs(2);
const MAX_DELAY: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Debounce {
    config: String,
    /// The first and the last change of a burst that has not been seen to end.
    burst: Option<(Instant, Instant)>,
}

impl Debounce {
    /// Notes the digest of the wanted config, and returns how long to wait for more changes.
    pub fn update(&mut self, config: String, now: Instant) -> Option<Duration> {
        if self.config != config {
            (self.config, self.burst) =
                (config, Some((self.burst.map_or(now, |(first, _)| first), now)));
        }
        let (first, last) = self.burst?;
        let left = (last + QUIET_PERIOD).min(first + MAX_DELAY) - now;
        self.burst.take_if(|_| left.is_zero()).map_or(Some(left), |_| None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How long each reconcile is told to wait, in ms, given when it sees which config.
    fn waits<const N: usize>(reconciles: [(u64, u64); N]) -> [Option<u128>; N] {
        let (start, mut debounce) = (Instant::now(), Debounce::default());
        let at = |ms| start + Duration::from_millis(ms);
        reconciles.map(|(ms, config)| {
            debounce.update(config.to_string(), at(ms)).map(|it| it.as_millis())
        })
    }

    #[test]
    fn a_burst_ends_after_two_quiet_seconds() {
        let waits = waits([(0, 1), (1500, 2), (3000, 2), (3500, 2), (9000, 3)]);
        assert_eq!(waits, [Some(2000), Some(2000), Some(500), None, Some(2000)]);
    }

    #[test]
    fn a_burst_that_never_pauses_ends_after_eight_seconds() {
        let waits = waits([0, 1500, 3000, 4500, 6000, 7500, 8100].map(|ms| (ms, ms)));
        assert_eq!(waits[5..], [Some(500), None]);
    }
}
