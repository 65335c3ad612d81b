//! `search`: clean the query, ask SearXNG, read the top pages, rank their passages.

use std::sync::Arc;

use futures::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    error::ToolError,
    steps::{MAX_TITLE_CHARS, Toolbox},
};
use crate::websearch::{
    models::LanguageHint,
    pii::{PiiKinds, describe},
    rank::{MAX_KEPT_CHARS, PageText, RankedPage, rank},
    reply::{SearchReply, SearchResult},
    searxng::{Hit, Query, TimeRange},
    split,
    text::{one_line, patterns},
    web::{Format, PageError},
};

const MAX_QUERY_CHARS: usize = 500;
const DEFAULT_COUNT: usize = 5;
const MAX_COUNT: usize = 20;
/// Even a search for one result chooses among this many pages.
const MIN_CANDIDATES: usize = 10;

// Optional fields are described as plain types: some model providers refuse a nullable one.
#[derive(Deserialize, JsonSchema)]
pub struct SearchRequest {
    /// Keywords or a question.
    #[schemars(length(min = 1, max = MAX_QUERY_CHARS))]
    query: String,
    /// How many results to return; 5 if omitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "usize", range(min = 1, max = MAX_COUNT))]
    count: Option<usize>,
    /// The language of the query and the results, such as `en`, `de` or `de-CH`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    language: Option<String>,
    /// Only pages from the last day, week, month or year.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "TimeRange")]
    time_range: Option<TimeRange>,
}

/// A search hit with the text of its page, or with its snippet if the page could not be read.
struct Candidate {
    hit: Hit,
    text: String,
    fetch_error: Option<PageError>,
}

impl Toolbox {
    pub async fn search(
        self: &Arc<Self>,
        request: SearchRequest,
    ) -> Result<SearchReply, ToolError> {
        let count = request.count.unwrap_or(DEFAULT_COUNT);
        if !(1..=MAX_COUNT).contains(&count) {
            return Err(ToolError::Invalid(format!("`count` must be from 1 to {MAX_COUNT}.")));
        }
        let language = language_tag(request.language.as_deref().unwrap_or_default())?;
        let hint = match language.as_deref().and_then(|tag| tag.split('-').next()) {
            None | Some("en" | "all") => LanguageHint::Unknown,
            Some(_) => LanguageHint::NotEnglish,
        };
        let (query, removed_from_query) =
            self.run_on_worker(move |toolbox| toolbox.redact_query(&request.query, hint)).await?;
        let query = self.searxng.escape_commands(&query).await;

        let time_range = request.time_range;
        let found =
            self.searxng.search(Query { text: &query, language: language.as_deref(), time_range });
        let found = found.await?;
        let hits = found.hits.into_iter().take(count.max(MIN_CANDIDATES));
        let candidates = without_duplicates(join_all(hits.map(|hit| self.candidate(hit))).await);

        self.run_on_worker(move |toolbox| {
            let pages: Vec<_> = candidates.iter().map(Candidate::page_text).collect();
            let ranking =
                rank(&query, language.as_deref(), &pages, toolbox.cross_encoder.as_ref())?;
            let mut removed_from_results = PiiKinds::new();
            let to_result = |it: &RankedPage| {
                toolbox.search_result(&candidates[it.index], it, &mut removed_from_results)
            };
            let results = ranking.iter().take(count).map(to_result).collect::<Result<_, _>>()?;
            toolbox.metrics.redacted("result", &removed_from_results);
            let failed_engines = found.failed_engines;
            let mut reply = SearchReply {
                query,
                removed_from_query,
                removed_from_results,
                failed_engines,
                results,
            };
            reply.fit(toolbox.max_chars);
            Ok(reply)
        })
        .await
    }

    fn redact_query(
        &self,
        query: &str,
        language: LanguageHint,
    ) -> Result<(String, PiiKinds), ToolError> {
        if query.chars().count() > MAX_QUERY_CHARS {
            let advice = format!("`query` must have at most {MAX_QUERY_CHARS} characters.");
            return Err(ToolError::Invalid(advice));
        }
        let mut removed = PiiKinds::new();
        let mut query = one_line(query);
        // Removing one match can join the two halves of another, so repeat until nothing changes.
        loop {
            let cleaner = one_line(&self.redactor.remove(&query, language, &mut removed)?);
            if cleaner == query {
                break;
            }
            query = cleaner;
        }
        self.metrics.redacted("query", &removed);
        match (query.contains(char::is_alphanumeric), removed.is_empty()) {
            (true, _) => Ok((query, removed)),
            (false, true) => Err(ToolError::Invalid("`query` holds no word to search for.".into())),
            (false, false) => Err(ToolError::Invalid(format!(
                "Nothing was searched, since the query holds only personal data: {}.",
                describe(&removed)
            ))),
        }
    }

    async fn candidate(&self, mut hit: Hit) -> Candidate {
        let page = self.read(hit.url.clone(), Format::Plain, self.fetch_timeout / 2).await;
        // A page shorter than its snippet is a cookie wall or needs JavaScript, so use the snippet.
        let says_little = |text: &str| text.len() < hit.snippet.len().min(200);
        match page.and_then(|it| if says_little(&it.text) { Err(PageError::Empty) } else { Ok(it) })
        {
            Ok(page) => {
                if hit.title.is_empty() {
                    hit.title = page.title;
                }
                // Keep only what is ranked: this text stays in memory until the slowest page arrives.
                let text = page.text.chars().take(MAX_KEPT_CHARS).collect();
                Candidate { hit, text, fetch_error: None }
            }
            Err(error) => Candidate { text: hit.snippet.clone(), hit, fetch_error: Some(error) },
        }
    }

    fn search_result(
        &self,
        page: &Candidate,
        ranked: &RankedPage,
        found: &mut PiiKinds,
    ) -> anyhow::Result<SearchResult> {
        let mut passages = Vec::new();
        for passage in ranked.passages.iter().filter(|passage| !passage.range.is_empty()) {
            passages.push(one_line(&self.excerpt(&page.text, passage.range.clone(), found)?));
        }
        Ok(SearchResult {
            title: self.title(&page.hit.title, found)?,
            url: page.hit.url.to_string(),
            published: page.hit.published.clone(),
            score: ranked.passages[0].score,
            passages,
            fetch_error: page.fetch_error.as_ref().map(ToString::to_string),
        })
    }
}

impl Candidate {
    fn page_text(&self) -> PageText<'_> {
        let title = &self.hit.title;
        PageText { title: &title[split::first(title, MAX_TITLE_CHARS)], text: &self.text }
    }
}

/// Drops each page that has the same text as an earlier one, as mirrors and redirects do.
fn without_duplicates(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates {
        if candidate.fetch_error.is_some() || kept.iter().all(|it| it.text != candidate.text) {
            kept.push(candidate);
        }
    }
    kept
}

/// The language code as SearXNG spells it. `None` lets SearXNG detect the language.
fn language_tag(text: &str) -> Result<Option<String>, ToolError> {
    patterns! {
        TAG = "^([a-z]{2,3})(?:[-_]([a-z]{2}))?$";
    }
    let text = text.trim().to_lowercase();
    if matches!(text.as_str(), "" | "auto") {
        return Ok(None);
    }
    let tag = TAG.captures(&text).ok_or_else(|| {
        ToolError::Invalid("`language` must be a code such as `en`, `de` or `de-CH`.".into())
    })?;
    Ok(Some(match tag.get(2) {
        Some(region) => format!("{}-{}", &tag[1], region.as_str().to_uppercase()),
        None => tag[1].to_owned(),
    }))
}
