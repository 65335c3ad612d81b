//! Durations as a spec writes them.

use std::time::Duration;

use jiff::SignedDuration;

/// Parses a duration such as `90s` or `1h30m`, of at most a year.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let duration = text.parse::<SignedDuration>().ok()?;
    duration.try_into().ok().filter(|_| duration <= SignedDuration::from_hours(366 * 24))
}
