//! Puts the values of `secretVars` into the texts that use them.
//!
//! The result keeps text and values apart, since a value reaches LibreChat only as a `${VARIABLE}`.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::text::SecretText;
use crate::{
    librechat::{
        placeholder::{self, Token},
        variables::is_read_as_one_name,
    },
    policy::fault::Fault,
    text::quoted,
};

/// Linux limits one variable or argument to 128 KiB, and a single text could use this whole budget.
const BUDGET_BYTES: usize = 120 << 10;
/// Everything but the unreserved characters of RFC 3986.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Written into the config as it is. LibreChat's own placeholders are part of it.
    Text(String),
    Secret(SecretText),
}

impl Piece {
    pub fn expose(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Secret(value) => value.expose(),
        }
    }
}

/// Fills the texts of one server.
pub struct Filler<'a> {
    values: &'a BTreeMap<&'a str, SecretText>,
    bytes_left: usize,
}

/// The Secret value that caused the problem, and the problem.
pub type FillError<'a> = (&'a SecretText, Fault);

impl<'a> Filler<'a> {
    pub fn new(values: &'a BTreeMap<&'a str, SecretText>) -> Self {
        Self { values, bytes_left: BUDGET_BYTES }
    }

    /// Gives no pieces for a text that uses none of the values.
    pub fn fill(&mut self, template: &str, is_url: bool) -> Result<Vec<Piece>, FillError<'a>> {
        let template = trimmed(template);
        let (mut pieces, mut last_value) = (Vec::new(), None);
        // The text after expansion in the worst case, where all of LibreChat's own placeholders are
        // empty.
        let (mut expanded, mut has_placeholder) = (String::new(), false);
        for token in placeholder::tokens(template) {
            pieces.push(match token {
                Token::Text(text) => {
                    expanded.push_str(text);
                    Piece::Text(text.into())
                }
                Token::Placeholder(name) => match self.values.get(name) {
                    Some(value) => {
                        last_value = Some(value);
                        let value = self.take(value, is_url)?;
                        expanded.push_str(value.expose());
                        Piece::Secret(value)
                    }
                    None => {
                        has_placeholder = true;
                        Piece::Text(format!("{{{{{name}}}}}"))
                    }
                },
            });
        }
        let Some(last_value) = last_value else { return Ok(Vec::new()) };
        if expanded.split_once("{{").is_some_and(|(_, rest)| rest.contains("}}")) {
            let problem = "forms a `{{placeholder}}` together with the braces next to it";
            return Err(fill_error(last_value, problem, "put a space between them"));
        }
        // LibreChat could not expand this text, so put all of it into one variable. If it also had
        // one of LibreChat's placeholders, the rule `secret-var` would have rejected it.
        if !has_placeholder && would_not_expand(template, |name| self.values.contains_key(name)) {
            return Ok(vec![Piece::Secret(SecretText::new("", template, &expanded))]);
        }
        Ok(pieces)
    }

    fn take(&mut self, value: &'a SecretText, is_url: bool) -> Result<SecretText, FillError<'a>> {
        if is_url && matches!(value.expose(), "." | "..") {
            return Err(fill_error(
                value,
                "is `.` or `..`, which a URL treats as a relative path",
                "change it",
            ));
        }
        let taken = if is_url {
            // The encoded value needs its own variable. Secret keys cannot contain a slash, so this
            // name cannot collide with a real key.
            let encoded = utf8_percent_encode(value.expose(), ENCODED).to_string();
            SecretText::new(&value.secret, &format!("{}/url", value.key), &encoded)
        } else {
            value.clone()
        };
        self.bytes_left = self.bytes_left.checked_sub(taken.expose().len()).ok_or_else(|| {
            fill_error(
                value,
                "makes the server's secretVars larger than 120 KiB in total",
                "shorten it, or use it less often",
            )
        })?;
        Ok(taken)
    }
}

/// Whether LibreChat would misread the text if each secret in it were a `${VARIABLE}` of its own.
pub fn would_not_expand(template: &str, is_secret: impl Fn(&str) -> bool) -> bool {
    let written = placeholder::tokens(trimmed(template)).into_iter().map(|token| match token {
        Token::Text(text) => text,
        Token::Placeholder(name) if is_secret(name) => "${SECRET}",
        Token::Placeholder(_) => "{{PLACEHOLDER}}",
    });
    is_read_as_one_name(&written.collect::<String>())
}

/// LibreChat trims a text before it expands it.
fn trimmed(template: &str) -> &str {
    template.trim_matches(|c: char| (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}')
}

fn fill_error<'a>(value: &'a SecretText, problem: &str, remedy: &str) -> FillError<'a> {
    let problem =
        format!("key {} of Secret {} {problem}", quoted(&value.key), quoted(&value.secret));
    (value, Fault::new(problem, remedy))
}
