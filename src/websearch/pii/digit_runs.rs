//! Finds the places in a text where a card or phone number could be.
//!
//! A run of digits can hold more than the number, such as a card and then its expiry date. So every
//! sequence of whole digit groups is a candidate, and the longest is tried first.

use std::ops::Range;

use crate::websearch::text::patterns;

patterns! {
    RUN = r"\(?\+? ?\(?[0-9]+(?:\)? {0,2}[./-]? ?\(?[0-9]+)*";
    GROUP = r"(?:\(?\+ ?)?\(?[0-9]+";
    SUFFIX = r"^(?i:ext|exp|cv[cv])";
}

const MAX_DIGITS: usize = 19;

/// A sequence of whole digit groups.
pub struct Candidate<'a> {
    /// With its separators and brackets.
    pub written: &'a str,
    pub digits: &'a str,
    pub text_before: &'a str,
    pub text_after: &'a str,
    /// False if it is part of a longer token, such as a version or a decimal fraction.
    pub stands_alone: bool,
}

impl Candidate<'_> {
    pub fn groups(&self) -> Vec<&str> {
        self.written.split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty()).collect()
    }

    /// Whether a digit and then this separator come right before it.
    pub fn follows_digit_and(&self, separator: char) -> bool {
        let rest = self.text_before.strip_suffix(separator);
        rest.is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
    }
}

/// The candidates for which `classify` returns a value, with that value. They do not overlap.
pub fn find<T>(text: &str, classify: impl Fn(&Candidate) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let mut found = Vec::new();
    for run in RUN.find_iter(text) {
        let groups: Vec<_> = GROUP
            .find_iter(run.as_str())
            .map(|group| run.start() + group.start()..run.start() + group.end())
            .collect();
        let mut done = 0;
        for (index, first) in groups.iter().enumerate() {
            if first.start >= done
                && let Some((range, class)) = longest(text, &groups[index..], &classify)
            {
                done = range.end;
                found.push((range, class));
            }
        }
    }
    found
}

/// The longest accepted candidate that starts with the first group.
fn longest<T>(
    text: &str,
    groups: &[Range<usize>],
    classify: impl Fn(&Candidate) -> Option<T>,
) -> Option<(Range<usize>, T)> {
    let first = groups.first()?.start;
    let mut digits = String::new();
    let mut ends = Vec::new();
    for group in groups {
        digits.extend(text[group.clone()].chars().filter(char::is_ascii_digit));
        if digits.len() > MAX_DIGITS {
            break;
        }
        ends.push((group.end, digits.len()));
    }
    ends.into_iter().rev().find_map(|(end, length)| {
        // A bracket that the number does not close belongs to the sentence.
        let brackets = |bracket| text[first..end].matches(bracket).count();
        let is_unclosed = text[first..].starts_with('(') && brackets('(') > brackets(')');
        let start = first + usize::from(is_unclosed);
        let (text_before, written, after) = (&text[..start], &text[start..end], &text[end..]);
        // A letter after it makes it part of a hash or a code, unless it starts a known suffix.
        let text_after = if SUFFIX.is_match(after) { "" } else { after };
        if text_after.starts_with(|c: char| c.is_ascii_alphabetic() && c != 'x') {
            return None;
        }
        let stands_alone =
            !continues_token(text_before.chars().rev()) && !continues_token(text_after.chars());
        let digits = &digits[..length];
        let class = classify(&Candidate { written, digits, text_before, text_after, stands_alone });
        Some((start..end, class?))
    })
}

/// Whether the characters next to a candidate, read away from it, belong to the same token.
fn continues_token(mut neighbours: impl Iterator<Item = char>) -> bool {
    match neighbours.next() {
        Some('.' | '-') => neighbours.next().is_some_and(|next| next.is_ascii_digit()),
        Some(next) => next.is_ascii_alphabetic() && next != 'x',
        None => false,
    }
}
