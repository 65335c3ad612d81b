//! When a server is probed next, and which failures are reported.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};

use super::job::Job;
use crate::api::{McpServerStatus, REACHABLE};

/// A server that has worked is reported only after this many failures in a row.
const FAILURES_TO_REPORT: u32 = 3;
const FIRST_RETRY: Duration = Duration::from_secs(5);
const BACKOFF: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(FIRST_RETRY).without_max_delay().with_max_times(16);
const MINUTE: Duration = Duration::from_secs(60);

pub struct Pace {
    interval: Duration,
    pub delay: Duration,
    failures: u32,
    /// Whether the server has answered to exactly what we now send it.
    has_worked: bool,
}

impl Pace {
    /// `previous` is the job that this one replaces.
    pub fn new(job: &Job, previous: Option<&Job>, status: &McpServerStatus) -> Self {
        let reachable = status.conditions.iter().find(|it| it.type_ == REACHABLE);
        let reachable = reachable.filter(|it| it.status == "True");
        let has_worked = reachable.is_some_and(|it| match previous {
            Some(previous) => previous.work == job.work,
            None => it.observed_generation == job.generation,
        });
        // A new leader spreads out the servers that are known to work.
        let spread = if has_worked && previous.is_none() { MINUTE } else { Duration::ZERO };
        let delay = spread.min(job.interval).mul_f64(fastrand::f64());
        Self { interval: job.interval, delay, failures: 0, has_worked }
    }

    /// Sets the next delay, and returns whether this result is to be reported.
    pub fn record(&mut self, has_failed: bool) -> bool {
        self.failures = if has_failed { self.failures.saturating_add(1) } else { 0 };
        self.has_worked |= !has_failed;
        let delay = match self.failures {
            0 => self.interval,
            count => {
                let max_delay = (self.interval / 5).max(MINUTE).min(self.interval);
                BACKOFF.build().nth(count as usize - 1).map_or(max_delay, |it| it.min(max_delay))
            }
        };
        self.delay = delay.mul_f64(0.9 + 0.2 * fastrand::f64());
        !has_failed || !self.has_worked || self.failures >= FAILURES_TO_REPORT
    }

    /// For a result that could not be stored.
    pub fn retry_soon(&mut self) {
        self.delay = FIRST_RETRY.min(self.interval);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pace(has_worked: bool) -> Pace {
        Pace { interval: 5 * MINUTE, delay: Duration::ZERO, failures: 0, has_worked }
    }

    #[test]
    fn a_working_server_is_reported_at_its_third_failure_and_a_new_one_at_its_first() {
        let reported =
            |mut pace: Pace| [true, true, false, true, true, true].map(|f| pace.record(f));
        assert_eq!(reported(pace(true)), [false, false, true, false, false, true]);
        assert_eq!(reported(pace(false)), [true, true, true, false, false, true]);
    }

    #[test]
    fn retries_sooner_than_the_interval_for_ever_with_jitter() {
        let mut pace = pace(true);
        let mut delays = std::collections::BTreeSet::new();
        let backoff = [5.0, 10.0, 20.0, 40.0].into_iter().chain([60.0; 100]);
        for (has_failed, seconds) in backoff.map(|it| (true, it)).chain([(false, 300.0)]) {
            pace.record(has_failed);
            assert!(
                (0.9..=1.1).contains(&(pace.delay.as_secs_f64() / seconds)),
                "{:?}",
                pace.delay
            );
            delays.insert(pace.delay);
        }
        assert!(delays.len() > 50);
    }
}
