//! The limits that every page is held to, whatever its format.

use std::time::Duration;

pub const MAX_REDIRECTS: usize = 5;
/// Counted after decompression.
pub const MAX_BYTES: usize = 2 << 20;
/// Catches input that the other limits miss, such as one tag that never ends.
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(5);
