//! Credentials in free text, such as a command line or a line of a file.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::words::{is_credential_name, is_generated, is_literal, is_token, span_of};
use crate::{
    librechat::placeholder::{self, Token},
    yaml::Span,
};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid regex")
}

/// A URL's user info, even if a slash in the password makes the URL invalid, or a token in a
/// well-known format.
static EVIDENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"://([^/\s"']+|[^/\s"':\[]+:[0-9]*[^\s"'/0-9][^\s"']*)@"#,
        r"|(?-u:\b)[Bb]earer +([A-Za-z0-9._~+/=-]{8,})",
        r"|(?-u:\b)((?:sk-|ghp_|github_pat_|glpat-|xox[abp]-)[A-Za-z0-9_-]{8,})",
    ))
});

/// The values that follow a credential's name, such as `token=`, unless they start with one of `skipped`.
fn assigned(text: &str, skipped: &[char]) -> Vec<Span> {
    // The start of `name=value`, `name: value` or `--name value`, and the quote that opens the value.
    // A flag and its value may also be two items of a YAML list.
    let assignment = regex!(r#"(/?[A-Za-z0-9_-]+)["']?(=|: *|\s*,\s*| *[\r\n]+ *- +| +)(["']?)"#);
    let mut end = 0;
    let values = assignment.captures_iter(text).filter_map(|found| {
        let (_, [name, sign, quote]) = found.extract();
        let start = found.get_match().end();
        let rest = &text[start..];
        // A host and its port, an image and its tag, or a nested mapping.
        let is_other = (sign == ":" && name.starts_with('/'))
            || (quote.is_empty() && rest.starts_with(['{', '[']))
            || rest.starts_with(skipped);
        let is_prose =
            !sign.starts_with(['=', ':']) && (!name.starts_with("--") || rest.starts_with('-'));
        if start < end || is_other || is_prose || !is_credential_name(name.trim_start_matches('/'))
        {
            return None;
        }
        let stops = match (quote, sign) {
            ("", _) if sign.starts_with(':') => ",}\"'\n",
            ("", _) if sign.contains(',') => ",]\n",
            ("", _) => "&\"' \n",
            (quote, _) => quote,
        };
        end = start + rest.find(|c| stops.contains(c)).unwrap_or(rest.len());
        Some(start..end)
    });
    values.collect()
}

/// The parts that are credentials by their context.
fn marked(text: &str) -> Vec<Span> {
    /// How a nested document and a file's path start.
    const OTHER_STARTS: [char; 5] = ['{', '[', '/', '.', '~'];
    // Every pattern needs some other character, and most paths have none.
    if text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'/' || b == b'.') {
        return Vec::new();
    }
    let evident =
        EVIDENT.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
    let is_value = |span: &Span| {
        let part = &text[span.clone()];
        !(matches!(part.trim(), "" | "true" | "false" | "none" | "oauth")
            || part.contains("{{")
            || part.contains("${"))
    };
    evident.map(|part| part.range()).chain(assigned(text, &OTHER_STARTS)).filter(is_value).collect()
}

/// What `find` reports when it is given a line's name and value apart.
fn in_named_values(text: &str) -> impl Iterator<Item = Span> {
    assigned(text, &[]).into_iter().flat_map(|span| match &text[span.clone()] {
        value if is_literal(value) => vec![span],
        value if value.contains("{{") => {
            let words = beside_placeholders(value).into_iter();
            words.map(|word| span.start + word.start..span.start + word.end).collect()
        }
        _ => Vec::new(),
    })
}

/// Like [`marked`], without fillers and without a bare user name, as in `ssh://git@host`.
pub fn credentials(text: &str) -> Vec<Span> {
    let mut spans = marked(text);
    spans.retain(|span| {
        let part = &text[span.clone()];
        let is_user_name =
            text[span.end..].starts_with('@') && !part.contains(':') && !is_generated(part);
        is_literal(part) && !is_user_name
    });
    spans
}

/// The words next to placeholders that look like keys. Labels such as `Bearer` or `session=` do
/// not.
pub fn beside_placeholders(text: &str) -> Vec<Span> {
    let literals = placeholder::tokens(text).into_iter().filter_map(|token| match token {
        Token::Text(literal) if !literal.contains("${") => Some(literal),
        _ => None,
    });
    let is_key = |word: &&str| {
        is_token(word) || (word.len() > 6 && word.contains(|c: char| c.is_ascii_digit()))
    };
    let words = literals.flat_map(|literal| literal.split([' ', ':', ';', ',', '=']));
    words.filter(is_key).map(|word| span_of(word, text)).collect()
}

/// Long words with digits in them: tokens, but also ids and digests.
pub fn long_words(text: &str) -> impl Iterator<Item = Span> {
    let word_pattern = regex!("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[A-Za-z0-9]{16,}");
    let is_mixed = |word: &str| word.bytes().filter(u8::is_ascii_digit).count() > 1;
    word_pattern
        .find_iter(text)
        .filter(move |word| is_mixed(word.as_str()))
        .map(|word| word.range())
}

/// The text with a star for each byte of a possible credential, so that byte offsets stay valid.
pub fn masked(text: &str) -> String {
    // User info in a URL that lacks its scheme. An image with a tag and a digest looks the same.
    let bare_user_info = regex!(r#"([^\s"'/:]+:[^\s"'/]+)@"#);
    let mut bytes = text.as_bytes().to_vec();
    let user_info =
        bare_user_info.captures_iter(text).filter_map(|found| Some(found.get(1)?.range()));
    let words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "-_".contains(c)));
    let generated = words.filter(|word| is_generated(word)).map(|word| span_of(word, text));
    marked(text)
        .into_iter()
        .chain(in_named_values(text))
        .chain(long_words(text))
        .chain(generated)
        .chain(user_info)
        .for_each(|span| bytes[span].fill(b'*'));
    String::from_utf8_lossy(&bytes).into_owned()
}
