//! Finds personal data in text, and removes it.
//!
//! Regular expressions find candidates. A checksum, a numbering plan or the words around each one
//! then decide, so that ordinary numbers are kept.

mod accounts;
mod cards;
mod digit_runs;
mod kind;
mod links;
mod normalized;
mod phone_context;
mod phones;

use std::{iter, ops::Range};

use phonenumber::country;

pub use self::kind::{PiiKind, PiiKinds, describe};
use self::normalized::Normalized;
use super::models::{LanguageHint, NameFinder};

/// How many bytes around an excerpt are searched too. No match is longer than this.
const MARGIN_BYTES: usize = 320;

struct Span {
    kind: PiiKind,
    range: Range<usize>,
}

pub struct Redactor {
    phone_regions: Vec<country::Id>,
    names: Option<NameFinder>,
}

impl Redactor {
    pub fn new(phone_regions: Vec<country::Id>, names: Option<NameFinder>) -> Self {
        Self { phone_regions, names }
    }

    /// Replaces each match with a space. This is for queries, where a marker would be searched for.
    pub fn remove(
        &self,
        text: &str,
        language: LanguageHint,
        found: &mut PiiKinds,
    ) -> anyhow::Result<String> {
        let spans = self.find(text, 0..text.len(), language)?;
        found.extend(spans.iter().map(|span| span.kind));
        Ok(replace(text, 0..text.len(), &spans, |_| " ".into()))
    }

    /// Returns a part of the text with a marker for each match, even one that is only half inside.
    pub fn mask(
        &self,
        text: &str,
        part: Range<usize>,
        found: &mut PiiKinds,
    ) -> anyhow::Result<String> {
        let spans = self.find(text, part.clone(), LanguageHint::Unknown)?;
        found.extend(spans.iter().map(|span| span.kind));
        Ok(replace(text, part, &spans, |kind| format!("[{} removed]", kind.noun())))
    }

    /// The kinds of personal data in a percent-decoded URL. Names are not looked for.
    pub fn kinds_in_url(&self, url: &str) -> PiiKinds {
        let spans = self.find_by_pattern(url, |url| iter::once(0..url.len()).collect());
        spans.iter().map(|span| span.kind).collect()
    }

    /// The matches that overlap that part of the text, sorted and merged.
    fn find(
        &self,
        text: &str,
        part: Range<usize>,
        language: LanguageHint,
    ) -> anyhow::Result<Vec<Span>> {
        let shifted = |range: Range<usize>, by| range.start + by..range.end + by;
        let start = text.floor_char_boundary(part.start.saturating_sub(MARGIN_BYTES));
        let with_margin = &text[start..text.ceil_char_boundary(part.end + MARGIN_BYTES)];
        let mut spans = self.find_by_pattern(with_margin, links::find);
        spans.iter_mut().for_each(|span| span.range = shifted(span.range.clone(), start));
        spans.retain(|span| span.range.start < part.end && part.start < span.range.end);
        if let Some(names) = &self.names {
            let excerpt = &text[part.clone()];
            let links = links::find(excerpt);
            for word in names.find(excerpt, language)? {
                if links::containing(&links, &word).is_none() {
                    spans.push(Span { kind: PiiKind::Name, range: shifted(word, part.start) });
                }
            }
        }
        Ok(merged(text, spans))
    }

    fn find_by_pattern(&self, text: &str, find_links: fn(&str) -> Vec<Range<usize>>) -> Vec<Span> {
        let mut remaining = Normalized::new(text);
        let whole = remaining.text().to_owned();
        let links = find_links(&whole);
        let mut spans = Vec::new();
        let mut search = |kind, find: &dyn Fn(&str) -> Vec<Range<usize>>| {
            for found in find(remaining.text()) {
                let link = links::containing(&links, &found);
                let is_page_id = link.is_some_and(|it| links::is_page_id(kind, &whole, it, &found));
                // Each match is blanked, so that the digits of an IBAN do not also match as a card.
                let range = remaining.blank(found);
                if !is_page_id {
                    spans.push(Span { kind, range });
                }
            }
        };
        search(PiiKind::Email, &accounts::emails);
        search(PiiKind::Iban, &accounts::ibans);
        search(PiiKind::Card, &cards::find);
        search(PiiKind::Phone, &|text| phones::find(text, &self.phone_regions));
        spans
    }
}

/// Joins spans that overlap, and the words of one name.
fn merged(text: &str, mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| (span.range.start, span.kind));
    spans.dedup_by(|next, kept| {
        let joins = next.range.start < kept.range.end
            || (kept.kind, next.kind) == (PiiKind::Name, PiiKind::Name)
                && matches!(&text[kept.range.end..next.range.start], "" | " ");
        if joins {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        joins
    });
    spans
}

fn replace(text: &str, part: Range<usize>, spans: &[Span], with: fn(PiiKind) -> String) -> String {
    let mut result = String::new();
    let mut done = part.start;
    for span in spans {
        result += &text[done..span.range.start.max(done)];
        result += &with(span.kind);
        done = span.range.end.min(part.end);
    }
    result + &text[done..part.end]
}

#[cfg(test)]
mod tests;
