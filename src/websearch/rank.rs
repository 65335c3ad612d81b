//! Orders pages by their best passage: by BM25, and then by the cross-encoder if there is one.

use std::{collections::HashSet, ops::Range};

use bm25::{DefaultTokenizer, Language, SearchEngineBuilder, Tokenizer};

use super::{models::CrossEncoder, split};

/// About 130 tokens of English, near what the cross-encoder was trained on.
const MAX_PASSAGE_CHARS: usize = 600;
/// Text past this many passages of a page is not ranked.
const MAX_PASSAGES: usize = 100;
const MAX_PASSAGES_PER_PAGE: usize = 3;
/// How many passages the cross-encoder scores. Its time is proportional to this.
const MAX_RERANKED: usize = 20;
/// How much of a page a search keeps: the text that is ranked, and context for redacting it.
pub const MAX_KEPT_CHARS: usize = 2 * MAX_PASSAGES * MAX_PASSAGE_CHARS;

pub struct PageText<'a> {
    pub title: &'a str,
    pub text: &'a str,
}

pub struct RankedPage {
    /// The position of the page in the input.
    pub index: usize,
    /// Best first, and never empty.
    pub passages: Vec<Passage>,
}

pub struct Passage {
    pub range: Range<usize>,
    pub score: f32,
}

/// Sorts the pages, best first. Pages with the same score keep their order.
pub fn rank(
    query: &str,
    language: Option<&str>,
    pages: &[PageText],
    cross_encoder: Option<&CrossEncoder>,
) -> anyhow::Result<Vec<RankedPage>> {
    let language = language.and_then(|tag| tag.split('-').next()).filter(|code| *code != "all");
    let mut ranking = by_bm25(query, language, pages);
    // The model knows only English.
    if let Some(model) = cross_encoder.filter(|_| language.is_none_or(|code| code == "en")) {
        let per_page = (MAX_RERANKED / pages.len().max(1)).clamp(1, MAX_PASSAGES_PER_PAGE);
        ranking.iter_mut().for_each(|page| page.passages.truncate(per_page));
        let scores = model.score(query, &texts(&ranking, pages).collect::<Vec<_>>())?;
        apply_scores(&mut ranking, scores);
    }
    Ok(ranking)
}

fn by_bm25(query: &str, language: Option<&str>, pages: &[PageText]) -> Vec<RankedPage> {
    let mut ranking: Vec<_> = pages.iter().enumerate().map(unranked).collect();
    let tokenizer = tokenizer(language);
    let terms: Vec<_> = texts(&ranking, pages).map(|text| tokenizer.tokenize(&text)).collect();
    let average = terms.iter().map(Vec::len).sum::<usize>() as f32 / terms.len().max(1) as f32;
    let mut engine =
        SearchEngineBuilder::<usize, u32, WhitespaceTokenizer>::with_avgdl(average).build();
    for (id, terms) in terms.iter().enumerate() {
        engine.upsert(bm25::Document::new(id, terms.join(" ")));
    }
    let mut scores = vec![0.0; terms.len()];
    for found in engine.search(&tokenizer.tokenize(query).join(" "), None) {
        scores[found.document.id] = found.score;
    }
    apply_scores(&mut ranking, scores);
    ranking.iter_mut().for_each(|page| page.passages.truncate(MAX_PASSAGES_PER_PAGE));
    ranking
}

fn unranked((index, page): (usize, &PageText)) -> RankedPage {
    let mut seen = HashSet::new();
    let mut passages: Vec<_> = split::pieces(page.text, MAX_PASSAGE_CHARS)
        .take(MAX_PASSAGES)
        .filter(|range| seen.insert(page.text[range.clone()].trim()))
        .map(|range| Passage { range, score: 0.0 })
        .collect();
    if passages.is_empty() {
        passages.push(Passage { range: 0..0, score: 0.0 });
    }
    RankedPage { index, passages }
}

/// The text to score for each passage. It starts with the page's title, which names the subject.
fn texts(ranking: &[RankedPage], pages: &[PageText]) -> impl Iterator<Item = String> {
    ranking.iter().flat_map(|page| {
        let PageText { title, text } = pages[page.index];
        page.passages.iter().map(move |it| format!("{title}\n{}", &text[it.range.clone()]))
    })
}

/// Takes scores in the order of [`texts`], and sorts by them.
fn apply_scores(ranking: &mut [RankedPage], scores: Vec<f32>) {
    for (passage, score) in ranking.iter_mut().flat_map(|page| &mut page.passages).zip(scores) {
        passage.score = score;
    }
    for page in ranking.iter_mut() {
        page.passages.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    ranking.sort_by(|a, b| b.passages[0].score.total_cmp(&a.passages[0].score));
}

/// Splits terms that are already stemmed. The default tokenizer would stem every passage twice.
#[derive(Default)]
struct WhitespaceTokenizer;

impl Tokenizer for WhitespaceTokenizer {
    fn tokenize(&self, text: &str) -> Vec<String> {
        text.split_whitespace().map(String::from).collect()
    }
}

fn tokenizer(language: Option<&str>) -> DefaultTokenizer {
    DefaultTokenizer::new(match language {
        Some("ar") => Language::Arabic,
        Some("da") => Language::Danish,
        Some("de") => Language::German,
        Some("el") => Language::Greek,
        Some("es") => Language::Spanish,
        Some("fr") => Language::French,
        Some("hu") => Language::Hungarian,
        Some("it") => Language::Italian,
        Some("nb" | "no") => Language::Norwegian,
        Some("nl") => Language::Dutch,
        Some("pt") => Language::Portuguese,
        Some("ro") => Language::Romanian,
        Some("ru") => Language::Russian,
        Some("sv") => Language::Swedish,
        Some("ta") => Language::Tamil,
        Some("tr") => Language::Turkish,
        _ => Language::English,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(query: &str, language: Option<&str>, texts: &[&str]) -> Vec<usize> {
        let pages: Vec<_> = texts.iter().map(|text| PageText { title: "", text }).collect();
        rank(query, language, &pages, None).unwrap().iter().map(|page| page.index).collect()
    }

    #[test]
    fn pages_without_a_match_follow_in_the_order_of_the_engine() {
        assert_eq!(order("running", None, &["Cats.", "", "She runs.", "Dogs."]), [2, 0, 1, 3]);
    }

    #[test]
    fn stems_in_the_language_of_the_search() {
        let texts = ["Ein Hund.", "Die Zeitungen."];
        assert_eq!(order("Zeitung", Some("de-CH"), &texts), [1, 0]);
        assert_eq!(order("Zeitung", None, &texts), [0, 1]);
    }
}
