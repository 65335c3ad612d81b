//! What a site's robots.txt allows us (RFC 9309).

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use quick_cache::{Weighter, sync::Cache};
use texting_robots::Robot;
use url::Url;

use super::error::PageError;

/// The name to use after `User-agent:`.
pub const AGENT: &str = "mcp-websearch";
/// The RFC lets a reader ignore the rest of a longer file.
pub const MAX_BYTES: usize = 500 << 10;
/// Each rule with a `$` is compiled to a regular expression of up to 42 kB.
const MAX_ANCHORED_RULES: usize = 500;
const CACHE_TTL: Duration = Duration::from_secs(3600);
const MAX_CACHE_BYTES: u64 = 8 << 20;

/// The text of a robots.txt. It is parsed for each page, because the parsed form is much larger.
#[derive(Clone, Default)]
pub struct Rules(Arc<[u8]>);

impl Rules {
    pub fn new(text: &[u8]) -> Self {
        let mut anchored = 0;
        let lines = text.split_inclusive(|byte| b"\r\n\0".contains(byte)).take_while(|line| {
            anchored += usize::from(line.contains(&b'$'));
            anchored <= MAX_ANCHORED_RULES
        });
        Self(lines.flatten().copied().collect())
    }

    /// This can take milliseconds.
    pub fn check(&self, url: &Url) -> Result<(), PageError> {
        let robot = Robot::new(AGENT, &self.0)
            .map_err(|_| PageError::RobotsUnavailable("a rule is too complex".into()))?;
        let target = &url[..url::Position::AfterQuery];
        robot.allowed(target).then_some(()).ok_or(PageError::Disallowed)
    }
}

/// The rules of each origin, and when they were downloaded.
pub struct RulesCache(Cache<String, (Rules, Instant), BySize>);

#[derive(Clone)]
struct BySize;

impl Weighter<String, (Rules, Instant)> for BySize {
    fn weight(&self, origin: &String, (rules, _): &(Rules, Instant)) -> u64 {
        (256 + origin.len() + rules.0.len()) as u64
    }
}

impl RulesCache {
    pub fn new() -> Self {
        Self(Cache::with_weighter(256, MAX_CACHE_BYTES, BySize))
    }

    /// Pages of one origin that are read at once share one download. A failure is not cached.
    pub async fn get_or_download(
        &self,
        url: &Url,
        download: impl Future<Output = Result<Rules, PageError>>,
    ) -> Result<Rules, PageError> {
        let origin = url.origin().ascii_serialization();
        self.0.remove_if(&origin, |(_, downloaded_at)| downloaded_at.elapsed() > CACHE_TTL);
        let entry = async { Ok((download.await?, Instant::now())) };
        self.0.get_or_insert_async(&origin, entry).await.map(|(rules, _)| rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(text: &str, path: &str) -> bool {
        let url = Url::parse("https://example.com").unwrap().join(path).unwrap();
        Rules::new(text.as_bytes()).check(&url).is_ok()
    }

    #[test]
    fn a_fragment_does_not_get_around_an_anchored_rule() {
        let text = "User-agent: *\nDisallow: /*.pdf$";
        assert_eq!(
            ["/a.pdf", "/a.pdf#page=2", "/a.pdf.html"].map(|it| allows(text, it)),
            [false, false, true]
        );
    }

    #[test]
    fn only_the_first_anchored_rules_are_compiled() {
        let text: String = (0..30_000).map(|number| format!("Disallow: /{number}$\r")).collect();
        assert!(!allows(&text, &format!("/{}", MAX_ANCHORED_RULES - 1)));
        assert!(allows(&text, &format!("/{MAX_ANCHORED_RULES}")));
    }
}
