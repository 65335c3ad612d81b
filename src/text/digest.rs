//! Digests, as text for names and annotations.

use aws_lc_rs::digest::{Context, Digest, SHA256};

/// SHA-256 of a list of texts. Each is prefixed by its length, so no two lists read the same.
pub fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> Digest {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_be_bytes());
        context.update(part.as_bytes());
    }
    context.finish()
}

pub fn hex_digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    hex(digest(parts).as_ref())
}

pub fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(2 * bytes.len());
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.for_each(|digit| text.push(DIGITS[usize::from(digit)].into()));
    text
}

/// The first 48 bits of [`hex_digest`]: enough to tell two versions of one thing apart.
pub fn short_digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    hex(&digest(parts).as_ref()[..6])
}
