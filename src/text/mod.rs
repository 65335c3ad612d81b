//! Puts users' text into messages safely, and finds the name that a typo was meant to be.

pub mod digest;

const MAX_QUOTED_CHARS: usize = 80;

/// Shortens the text and escapes control characters: the API server drops a warning that has one.
pub fn printable(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => escaped(&text[..end]) + "...",
        None => escaped(text),
    }
}

/// The whole text on one line, with no character that a terminal would act on.
pub fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A user's word for use in a message: short, and on one line.
pub fn quoted(text: &str) -> String {
    format!("`{}`", printable(text))
}

/// The path of a map's entry.
pub fn entry(map: &str, key: &str) -> String {
    format!("{map}[{}]", printable(key))
}

/// The candidate most like `word`, ignoring case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Both are shortened first, because a comparison costs the product of their lengths.
    let comparable = |text: &str| printable(text).to_lowercase().replace(['.', '-', ' '], "_");
    let word = comparable(word);
    let likeness = |candidate| strsim::sorensen_dice(&word, &comparable(candidate));
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, best)| best)
}

/// The candidate that `word` is probably a misspelling of.
pub fn likely_meant<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let bare = |text: &str| printable(text).to_lowercase().replace(['_', '-'], "");
    let word = bare(word);
    let scored = candidates.into_iter().filter_map(|candidate| {
        let name = bare(candidate);
        let slips = strsim::damerau_levenshtein(&word, &name);
        let is_cut_short = word.len() > 3 && name.starts_with(&word);
        (slips <= name.len().div_ceil(4) || is_cut_short).then_some((slips, candidate))
    });
    scored.min_by_key(|(slips, _)| *slips).map(|(_, candidate)| candidate)
}
