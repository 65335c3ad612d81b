//! Digests, as text for names and annotations.

use aws_lc_rs::digest::{Context, SHA256};

/// SHA-256 of a list of texts. Each is prefixed by its length, so no two lists read the same.
pub fn hex_digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.len() as u64).to_be_bytes());
        context.update(part.as_bytes());
    }
    hex(context.finish().as_ref())
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// The first 48 bits of [`hex_digest`]: enough to tell two versions of one thing apart.
pub fn short_digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    hex_digest(parts)[..12].into()
}
