//! Finds a server's credentials in the text that it sends back.
//!
//! A server may repeat a part of a credential, or decode or encode it. So text is compared by the
//! runs that it shares with a credential, ignoring case, punctuation and percent-encoding.

use std::{collections::HashSet, ops::Range};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};

use crate::text::digest::hex;

/// A shared run of this many bytes is no accident.
const MIN_RUN: usize = 8;
/// A shorter run of plain words is one, such as a product's name in both a URL and a tool's name.
const MIN_RUN_OF_WORDS: usize = 16;
/// Masking a shorter value would also mask parts of ordinary words, which would reveal the value.
const MIN_MASKED_VALUE: usize = 6;
const MIN_VALUE: usize = 4;
/// Stands for any punctuation.
const SEPARATOR: u8 = b'_';

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Default)]
pub struct Credentials {
    runs: HashSet<[u8; MIN_RUN]>,
    /// Whole passwords, tokens and cookie values that are too short for their runs to find them.
    short_values: HashSet<Vec<u8>>,
}

impl Credentials {
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Self {
        let mut found = Self::default();
        for secret in secrets {
            let plain = percent_encoding::percent_decode_str(secret).decode_utf8_lossy();
            for form in base64_texts(&plain).chain([plain.to_string()]) {
                found.add_runs(&form);
                for value in values(&form) {
                    found.add_value(value);
                }
            }
        }
        found
    }

    fn add_runs(&mut self, text: &str) {
        self.runs.extend(fold(text).0.array_windows());
    }

    fn add_value(&mut self, value: &str) {
        if value.len() < MIN_VALUE {
            return;
        }
        self.add_runs(&hex(value.as_bytes()));
        // Inside a longer text, its base64 depends on where it starts.
        (0..3).for_each(|skipped| self.add_runs(&BASE64.encode(&value.as_bytes()[skipped..])));
        if value.len() < MIN_RUN_OF_WORDS {
            self.short_values.insert(fold(value).0);
        }
    }

    /// Whether the text shares anything with a credential, even by accident.
    pub fn may_be_in(&self, text: &str) -> bool {
        let (folded, _) = fold(text);
        !self.shared_runs(&folded).is_empty() || !self.whole_values(&folded, MIN_VALUE).is_empty()
    }

    /// The parts of the text that come from a credential, in order and apart from each other.
    pub fn spans_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.runs.is_empty() && self.short_values.is_empty() {
            return Vec::new();
        }
        let (folded, offsets) = fold(text);
        let in_text = |span: Range<usize>| {
            text.floor_char_boundary(offsets[span.start])
                ..text.ceil_char_boundary(offsets[span.end])
        };
        let is_words = |span: &Range<usize>| {
            span.len() < MIN_RUN_OF_WORDS
                && folded[span.clone()].iter().all(|b| b.is_ascii_lowercase() || *b == SEPARATOR)
                && !text[in_text(span.clone())].chars().skip(1).any(char::is_uppercase)
        };
        let mut spans = self.shared_runs(&folded);
        spans.retain(|span| !is_words(span));
        spans.extend(self.whole_values(&folded, MIN_MASKED_VALUE));
        spans.sort_by_key(|span| span.start);
        merged(spans.into_iter().map(in_text))
    }

    fn shared_runs(&self, folded: &[u8]) -> Vec<Range<usize>> {
        let runs = folded.array_windows().enumerate().filter(|(_, run)| self.runs.contains(*run));
        merged(runs.map(|(start, _)| start..start + MIN_RUN))
    }

    fn whole_values(&self, folded: &[u8], min_length: usize) -> Vec<Range<usize>> {
        let lengths = (min_length..MIN_RUN_OF_WORDS).filter(|_| !self.short_values.is_empty());
        let spans = lengths.flat_map(|n| (n..=folded.len()).map(move |end| end - n..end));
        spans.filter(|span| self.short_values.contains(&folded[span.clone()])).collect()
    }
}

/// The text, and each value in it: after `Bearer`, after `user:`, and after each `name=`.
fn values(text: &str) -> impl Iterator<Item = &str> {
    let named = text.split([';', ',', '&']).filter_map(|pair| pair.split_once('='));
    let last = [text.rsplit_once(' '), text.split_once(':')].into_iter().flatten();
    named.chain(last).map(|(_, value)| value.trim_matches([' ', '"'])).chain([text])
}

/// The parts of a secret that are text in base64, as Basic credentials and a JWT's claims are.
fn base64_texts(secret: &str) -> impl Iterator<Item = String> {
    let words = secret.split(|c: char| !c.is_ascii_alphanumeric() && !"+/-_".contains(c));
    words.filter_map(|word| {
        let bytes = BASE64.decode(word.replace('-', "+").replace('_', "/")).ok()?;
        String::from_utf8(bytes).ok()
    })
}

/// The bytes to compare, and where each of them starts in the text, followed by the text's length.
fn fold(text: &str) -> (Vec<u8>, Vec<usize>) {
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
    let (mut folded, mut offsets) = (Vec::new(), Vec::new());
    for (offset, byte) in text.bytes().enumerate() {
        folded.push(byte);
        offsets.push(offset);
        // Decoding at the end as bytes arrive also undoes a repeated encoding.
        while let [.., b'%', high, low] = folded[..]
            && let (Some(high), Some(low)) = (digit(high), digit(low))
        {
            folded.truncate(folded.len() - 3);
            folded.push(high << 4 | low);
            offsets.truncate(folded.len());
        }
    }
    for byte in folded.iter_mut().filter(|byte| byte.is_ascii()) {
        *byte = if byte.is_ascii_alphanumeric() { byte.to_ascii_lowercase() } else { SEPARATOR };
    }
    offsets.push(text.len());
    (folded, offsets)
}

/// `spans` is sorted by start.
fn merged(spans: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}
