//! Makes a server's text safe to show in a status, an Event, a log or a terminal.

use std::sync::LazyLock;

use regex::Regex;

/// Masking a shorter value would also mask parts of ordinary words, which would reveal the value.
const SHORTEST_SECRET: usize = 6;

/// Control and format characters, line separators, and the variation selectors that can carry data.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\x{E0000}-\x{E01EF}]").expect("a valid regex")
});

/// Masks the credentials that were sent to a server, because the server may echo them back.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sanitizer {
    secrets: Vec<String>,
}

impl Sanitizer {
    pub fn new(secrets: impl IntoIterator<Item = String>) -> Self {
        let mut secrets: Vec<_> =
            secrets.into_iter().filter(|secret| secret.len() >= SHORTEST_SECRET).collect();
        // Longest first, in case one starts with another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self { secrets }
    }

    /// At most `limit` characters and an ellipsis, with credentials masked and invisible characters
    /// written as escapes.
    pub fn clean(&self, text: &str, limit: usize) -> String {
        let (mut shown, mut length, mut rest) = (String::new(), 0, text);
        while let Some(next) = rest.chars().next() {
            let secret = self.secrets.iter().find(|secret| rest.starts_with(*secret));
            let (taken, after) = rest.split_at(secret.map_or(next.len_utf8(), String::len));
            let piece = match secret {
                Some(_) => "***".to_owned(),
                None if INVISIBLE.is_match(taken) => next.escape_unicode().to_string(),
                None => taken.to_owned(),
            };
            length += piece.chars().count();
            if length > limit {
                return shown + "...";
            }
            shown += &piece;
            rest = after;
        }
        shown
    }
}

/// The first character that a model reads and a person does not see.
pub(super) fn first_hidden(text: &str) -> Option<char> {
    let is_foreign = |neighbour: Option<char>| {
        neighbour.is_some_and(|c| !c.is_ascii() && !matches!(c, '\u{200c}' | '\u{200d}'))
    };
    INVISIBLE.find_iter(text).find_map(|found| match found.as_str().chars().next()? {
        '\n' | '\r' | '\t' => None,
        // Emoji, Persian and the Indic scripts need these two joiners.
        '\u{200c}' | '\u{200d}'
            if is_foreign(text[..found.start()].chars().next_back())
                && is_foreign(text[found.end()..].chars().next()) =>
        {
            None
        }
        hidden => Some(hidden),
    })
}
