//! Normalizes digits, dashes and spaces for the patterns, and maps matches back to the original.

use std::{iter, ops::Range};

pub struct Normalized {
    text: String,
    /// For each byte of `text`, the bytes of the original character that it comes from.
    origins: Vec<Range<usize>>,
}

impl Normalized {
    pub fn new(original: &str) -> Self {
        let mut normalized = Self { text: String::new(), origins: Vec::new() };
        for (start, character) in original.char_indices() {
            if let Some(plain) = normalize(character) {
                normalized.text.push(plain);
                let origin = start..start + character.len_utf8();
                normalized.origins.extend(iter::repeat_n(origin, plain.len_utf8()));
            }
        }
        normalized
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Overwrites a non-empty range with newlines, and returns its position in the original text.
    pub fn blank(&mut self, range: Range<usize>) -> Range<usize> {
        self.text.replace_range(range.clone(), &"\n".repeat(range.len()));
        self.origins[range.start].start..self.origins[range.end - 1].end
    }
}

fn normalize(character: char) -> Option<char> {
    let from = |first: char, to: char| char::from_u32(character as u32 - first as u32 + to as u32);
    match character {
        // Markdown's escape character, and the invisible characters of pasted text.
        '\\' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => None,
        '\u{2060}'..='\u{2069}' | '\u{feff}' => None,
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        // Full-width forms, then Arabic and Persian digits.
        '\u{ff01}'..='\u{ff5e}' => from('\u{ff01}', '!'),
        '\u{660}'..='\u{669}' => from('\u{660}', '0'),
        '\u{6f0}'..='\u{6f9}' => from('\u{6f0}', '0'),
        '\n' => Some('\n'),
        _ if character.is_whitespace() => Some(' '),
        _ => Some(character),
    }
}
