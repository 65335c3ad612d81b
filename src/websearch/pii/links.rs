//! Tells personal data in a URL from the ids that look like it.
//!
//! The same rules apply to the links in a page and to the URL given to `fetch`, so that the model
//! can follow a link that it was shown.

use std::ops::Range;

use super::kind::PiiKind;
use crate::websearch::text::patterns;

patterns! {
    // A host, the prefix of a DOI or the first segment of a path, and then the rest of the URL.
    LINK = r#"(?x)
        (?: https?://[A-Za-z0-9.:-]+ | (?:[a-z0-9-]+\.)+[a-z]{2,} | (?-u:\b)10\.[0-9]{4,9}
          | (?:^|[\s(`])/[a-z][a-z0-9._-]* )
        [/?] (?: [^\s<>"()\[\]] | \([^\s()]*\) )*"#;
    MAILING_LIST = r"(?i)(?:^|[^a-z])(?:lists?|archives?|mailman|pipermail|hyperkitty|lore)[^a-z]";
    PHONE_KEY = r"(?i)(?:^|[^a-z])(?:tel|telefon|(?:tele)?phone|mobile|call|wa\.me)[/=:]$";
    PHONE_GROUPING = r"[+ ]|^(?:1-)?[0-9]{3}-[0-9]{3}-[0-9]{4}$";
    DOI = r"(?:^|[/=])10\.[0-9]{4,9}/";
}

const SEARCH_PARAMETERS: &[&str] = &["q", "query", "s", "search", "text"];

/// The URLs in a text, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    LINK.find_iter(text).map(|link| link.range()).collect()
}

/// The link that contains the whole range.
pub fn containing<'a>(links: &'a [Range<usize>], range: &Range<usize>) -> Option<&'a Range<usize>> {
    let started = links.partition_point(|link| link.start <= range.start);
    links[..started].last().filter(|link| range.end <= link.end)
}

/// Whether a match inside a link only identifies the page, and is not personal data.
pub fn is_page_id(kind: PiiKind, text: &str, link: &Range<usize>, found: &Range<usize>) -> bool {
    let (before, after) = (&text[link.start..found.start], &text[found.end..link.end]);
    let found = &text[found.clone()];
    let parameter = parameter_name(before).map(str::to_ascii_lowercase);
    match (kind, parameter.as_deref()) {
        (PiiKind::Email, None) => MAILING_LIST.is_match(before),
        (PiiKind::Email, Some(name)) => name == "list",
        (PiiKind::Phone, name) => {
            !PHONE_GROUPING.is_match(found)
                && !PHONE_KEY.is_match(before)
                && !name.is_some_and(|name| SEARCH_PARAMETERS.contains(&name))
        }
        // One id in ten passes the Luhn check, so only the usual lengths count in a path.
        (PiiKind::Card, None) => {
            let is_segment =
                before.ends_with('/') && matches!(after.chars().next(), None | Some('/' | '?'));
            let digits = found.bytes().filter(u8::is_ascii_digit).count();
            !is_segment || !matches!(digits, 15 | 16) || DOI.is_match(before)
        }
        (PiiKind::Card, Some(name)) => name.ends_with("id"),
        (PiiKind::Iban | PiiKind::Name, _) => false,
    }
}

/// The name of the query parameter in whose value this start of a URL ends.
fn parameter_name(url_start: &str) -> Option<&str> {
    let (_, query) = url_start.split_once('?')?;
    Some(query.rsplit('&').next()?.split_once('=')?.0)
}
