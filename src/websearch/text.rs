//! Regular expressions and whitespace, as several modules need them.

/// Declares statics that hold regular expressions, each compiled on first use.
macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
    )*};
}
pub(super) use patterns;

/// The words of the text, separated by single spaces. SearXNG also splits words at some control
/// characters, so those count as whitespace.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
