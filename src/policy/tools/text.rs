//! Makes a server's text safe to show in a status, an Event, a log or a terminal.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::credentials::Credentials;

const MASK: &str = "***";
/// Only the start of a long text is shown, so only this much of it is searched.
const MAX_SEARCHED_BYTES: usize = 2048;
const MAX_LABEL_LENGTH: usize = 80;
/// A longer word in a server's name, version or host is more likely a token.
const MAX_LABEL_WORD: usize = 24;

/// Control and format characters, line separators, and the variation selectors that can carry data.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\x{E0000}-\x{E01EF}]").expect("a valid regex")
});

/// Masks the credentials that were sent to a server, because the server may echo them back.
#[derive(Default)]
pub struct Sanitizer {
    credentials: Option<Credentials>,
}

impl Sanitizer {
    pub fn new(secrets: &[String]) -> Self {
        let credentials = || Credentials::new(secrets.iter().map(String::as_str));
        Self { credentials: (!secrets.is_empty()).then(credentials) }
    }

    /// For a text that nobody depends on, such as a server's version. It is hidden as a whole if
    /// any part of it could come from a credential.
    pub fn label(&self, text: &str) -> String {
        let start = &text[..text.floor_char_boundary(MAX_SEARCHED_BYTES)];
        let is_token = |word: &str| word.len() > MAX_LABEL_WORD;
        let mut words = start.split(|c: char| !c.is_ascii_alphanumeric() && !"%+=".contains(c));
        match &self.credentials {
            Some(credentials) if words.any(is_token) || credentials.may_be_in(start) => MASK.into(),
            _ => self.clean(text, MAX_LABEL_LENGTH),
        }
    }

    /// At most `limit` characters and an ellipsis, with credentials masked and invisible characters
    /// written as escapes.
    pub fn clean(&self, text: &str, limit: usize) -> String {
        let start = &text[..text.floor_char_boundary(MAX_SEARCHED_BYTES)];
        let masked = self.mask(start);
        let escape = |found: &Captures| found[0].escape_unicode().to_string();
        let shown = INVISIBLE.replace_all(&masked, escape);
        match shown.char_indices().nth(limit) {
            Some((end, _)) => format!("{}...", &shown[..end]),
            None if start.len() < text.len() => format!("{shown}..."),
            None => shown.into_owned(),
        }
    }

    fn mask(&self, text: &str) -> String {
        let (mut shown, mut done) = (String::new(), 0);
        for span in self.credentials.iter().flat_map(|credentials| credentials.spans_in(text)) {
            shown.extend([&text[done..span.start], MASK]);
            done = span.end;
        }
        shown + &text[done..]
    }
}

pub(super) fn is_masked(shown: &str) -> bool {
    shown.contains(MASK)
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
