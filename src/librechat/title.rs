//! Fits a display name to LibreChat's `title`, where one stray bracket makes it exit.

use std::sync::LazyLock;

use regex::Regex;

/// Characters newer than Unicode 15 are no letters to the Node.js that LibreChat may run on.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{L}\p{N}&&\p{Age=15.0}][\p{L}\p{M}\p{N}&&\p{Age=15.0}]*")
        .expect("the pattern is valid")
});

/// The name's words with one space between them, unless it has none.
pub fn title(display_name: &str) -> Option<String> {
    // Most names are ASCII, and then the large Unicode pattern is never compiled.
    let words: Vec<&str> = if display_name.is_ascii() {
        let words = display_name.split(|c: char| !c.is_ascii_alphanumeric());
        words.filter(|word| !word.is_empty()).collect()
    } else {
        WORD.find_iter(display_name).map(|word| word.as_str()).collect()
    };
    (!words.is_empty()).then(|| words.join(" "))
}
