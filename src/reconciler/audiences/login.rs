//! When the next login may be tried. LibreChat allows 7 in 5 minutes from one address, whether they
//! succeed or not.

use std::{collections::VecDeque, time::Duration};

use tokio::time::Instant;

use super::admin_api::Error;

const WINDOW: Duration = Duration::from_secs(5 * 60);
const MAX_LOGINS: usize = 6;
/// Long enough that a corrected password still finds room in the window.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(75);

#[derive(Default)]
pub struct LoginLimit {
    attempts: VecDeque<Instant>,
    paused_until: Option<Instant>,
}

impl LoginLimit {
    pub fn allows(&self, now: Instant) -> bool {
        let recent = self.attempts.iter().filter(|time| now < **time + WINDOW).count();
        recent < MAX_LOGINS && self.paused_until.is_none_or(|time| now >= time)
    }

    /// Call this when the attempt has ended.
    pub fn count(&mut self, now: Instant, error: Option<&Error>) {
        if error == Some(&Error::Unreachable) {
            return;
        }
        self.attempts.push_front(now);
        self.attempts.truncate(MAX_LOGINS);
        let pause = match error {
            Some(Error::Status { retry_after: Some(pause), .. }) => WINDOW.min(*pause),
            Some(Error::Status { status, .. }) if status.is_client_error() => PAUSE_AFTER_REFUSAL,
            Some(Error::SecondFactor) => PAUSE_AFTER_REFUSAL,
            _ => Duration::ZERO,
        };
        self.paused_until = Some(now + pause);
    }

    /// Other credentials may be tried at once.
    pub fn end_pause(&mut self) {
        self.paused_until = None;
    }
}

#[cfg(test)]
mod tests {
    use http::StatusCode;

    use super::*;

    /// The seconds at which a caller that always fails in this way gets to try.
    fn attempts(error: &Error, limit: &mut LoginLimit, start: Instant, seconds: u64) -> Vec<u64> {
        let tries = |second: &u64| {
            let now = start + Duration::from_secs(*second);
            limit.allows(now).then(|| limit.count(now, Some(error))).is_some()
        };
        (0..seconds).filter(tries).collect()
    }

    fn status(status: StatusCode, retry_after: Option<u64>) -> Error {
        Error::Status { status, retry_after: retry_after.map(Duration::from_secs) }
    }

    #[test]
    fn no_failure_leads_past_librechats_limit() {
        for (error, expected) in [
            (Error::TimedOut, &[0, 1, 2, 3, 4, 5, 300, 301][..]),
            (status(StatusCode::NOT_FOUND, None), &[0, 75, 150, 225, 300]),
            (status(StatusCode::TOO_MANY_REQUESTS, Some(200)), &[0, 200]),
            (status(StatusCode::TOO_MANY_REQUESTS, Some(u64::MAX)), &[0, 300]),
        ] {
            assert_eq!(attempts(&error, &mut LoginLimit::default(), Instant::now(), 302), expected);
        }
    }

    #[test]
    fn a_corrected_password_and_a_pod_that_was_down_do_not_wait() {
        for (error, seconds) in
            [(status(StatusCode::NOT_FOUND, None), 1000), (Error::Unreachable, 20)]
        {
            let (mut limit, start) = (LoginLimit::default(), Instant::now());
            attempts(&error, &mut limit, start, seconds);
            limit.end_pause();
            assert!(limit.allows(start + Duration::from_secs(seconds)));
        }
    }
}
