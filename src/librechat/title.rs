//! Converts a display name to a valid `title`. LibreChat exits at startup if a title has even one
//! unsupported character, such as a bracket.

use std::sync::LazyLock;

use regex::Regex;

use super::version::Version;

/// The Node.js that LibreChat runs on may not recognize letters that were added after Unicode 15.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{L}\p{N}'’\-&&\p{Age=15.0}][\p{L}\p{M}\p{N}'’\-&&\p{Age=15.0}]*")
        .expect("the pattern is valid")
});

const PUNCTUATION: [char; 3] = ['-', '\'', '’'];

/// Replaces each character that this version rejects with a space. Returns `None` if nothing usable
/// is left.
pub fn title(display_name: &str, version: Option<Version>) -> Option<String> {
    let is_full = version >= Some(Version::FULL_TITLES);
    let name =
        if is_full { display_name.to_owned() } else { display_name.replace(PUNCTUATION, " ") };
    // Most names are ASCII, and then the large Unicode pattern is never compiled.
    let words: Vec<&str> = if name.is_ascii() {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && !PUNCTUATION.contains(&c));
        words.filter(|word| !word.is_empty()).collect()
    } else {
        WORD.find_iter(&name).map(|word| word.as_str()).collect()
    };
    let title = words.join(" ");
    let title = title.trim_start_matches(|c: char| !is_first_character(c));
    // An older version accepts only ASCII. Showing the server name is better than a word with
    // missing letters.
    let is_refused = version.is_some() && !is_full && !title.is_ascii();
    (!title.is_empty() && !is_refused).then(|| title.to_owned())
}

/// Whether the newest LibreChat accepts this title as it is.
pub fn is_title(text: &str) -> bool {
    static REST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[\p{L}\p{N}\p{M}'’ -]*$").expect("the pattern is valid"));
    let is_plain = text.bytes().all(|b| b.is_ascii_alphanumeric() || b" '-".contains(&b));
    text.starts_with(is_first_character) && (is_plain || REST.is_match(text))
}

fn is_first_character(c: char) -> bool {
    static FIRST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{L}\p{N}]").expect("the pattern is valid"));
    if c.is_ascii() {
        c.is_ascii_alphanumeric()
    } else {
        FIRST.is_match(c.encode_utf8(&mut [0; 4]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_keep_words_of_letters_and_digits() {
        for (written, shown) in [
            ("Web  Search (EU)", Some("Web Search EU")),
            (" _a.b_ ", Some("a b")),
            ("⚙️ Tools ⚙️", Some("Tools")),
            ("हिन्दी Łódź", Some("हिन्दी Łódź")),
            ("(!)", None),
        ] {
            assert_eq!(title(written, None).as_deref(), shown);
        }
    }

    #[test]
    fn titles_follow_the_version() {
        for (written, shown) in [
            ("Read-only l'outil", ["Read only l outil", "Read only l outil", "Read-only l'outil"]),
            ("- Zoë’s docs (EU) - 2", ["Zoë s docs EU 2", "", "Zoë’s docs EU - 2"]),
            ("-\u{301}a", ["a", "a", "a"]),
        ] {
            let versions = [None, Version::parse("v0.8.8-rc1"), Version::parse("v0.8.8-rc2")];
            assert_eq!(versions.map(|version| title(written, version).unwrap_or_default()), shown);
        }
    }
}
