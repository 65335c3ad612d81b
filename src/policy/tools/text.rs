//! Makes a server's text safe to show in a status, an Event, a log or a terminal.

use std::sync::LazyLock;

use regex::{Captures, Match, Regex};
use serde_json::{Map, Value};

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

/// The flags of England, Scotland and Wales, the only emoji that are written with tag characters.
const FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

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

    /// A whole value for a person to review, with credentials masked and hidden characters written
    /// as escapes. Nothing is cut.
    pub fn reveal(&self, value: &Value) -> Value {
        let reveal = |text: &str| {
            let (masked, mut shown, mut done) = (self.mask(text), String::new(), 0);
            // A carriage return is harmless to a model, but lets a terminal overwrite a line.
            let is_shown = |found: &Match| found.as_str() != "\r" && !is_hidden(&masked, found);
            for found in INVISIBLE.find_iter(&masked).filter(|found| !is_shown(found)) {
                shown += &masked[done..found.start()];
                shown.extend(found.as_str().escape_unicode());
                done = found.end();
            }
            shown + &masked[done..]
        };
        match value {
            Value::String(text) => reveal(text).into(),
            Value::Array(items) => items.iter().map(|item| self.reveal(item)).collect(),
            Value::Object(fields) => {
                let mut shown = Map::new();
                for (key, value) in fields {
                    // Two keys may look the same now, and neither value must hide the other.
                    let mut key = reveal(key);
                    if shown.contains_key(&key) {
                        key = format!("{key} ({})", shown.len());
                    }
                    while shown.contains_key(&key) {
                        key.push('\'');
                    }
                    shown.insert(key, self.reveal(value));
                }
                shown.into()
            }
            _ => value.clone(),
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
    INVISIBLE.find_iter(text).find(|found| is_hidden(text, found))?.as_str().chars().next()
}

/// Whether an invisible character of the text does nothing that a person sees.
fn is_hidden(text: &str, found: &Match) -> bool {
    let is_foreign = |neighbour: Option<char>| {
        neighbour.is_some_and(|c| !c.is_ascii() && !matches!(c, '\u{200c}' | '\u{200d}'))
    };
    match found.as_str() {
        "\n" | "\r" | "\t" => false,
        // Emoji, Persian and the Indic scripts need these two joiners.
        "\u{200c}" | "\u{200d}" => {
            !is_foreign(text[..found.start()].chars().next_back())
                || !is_foreign(text[found.end()..].chars().next())
        }
        _ => !FLAGS.iter().any(|flag| {
            let starts = flag.char_indices().filter_map(|(at, _)| found.start().checked_sub(at));
            starts.filter_map(|start| text.get(start..)).any(|rest| rest.starts_with(flag))
        }),
    }
}
