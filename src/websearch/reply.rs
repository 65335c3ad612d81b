//! What the tools return: Markdown for the model, and the same as JSON for programs.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::Serialize;

use super::pii::{PiiKinds, describe};

#[derive(Serialize, JsonSchema)]
pub struct SearchReply {
    /// The query as it was sent.
    pub query: String,
    pub removed_from_query: PiiKinds,
    pub removed_from_results: PiiKinds,
    /// How many of SearXNG's engines did not answer.
    pub failed_engines: usize,
    /// Best first.
    pub results: Vec<SearchResult>,
}

#[derive(Serialize, JsonSchema)]
pub struct SearchResult {
    pub title: String,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<String>,
    /// Of the best passage. It compares only with the others of this reply.
    pub score: f32,
    /// Best first.
    pub passages: Vec<String>,
    /// Why the page could not be read, if the passage is the search engine's snippet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetch_error: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct FetchReply {
    pub title: String,
    /// Where the redirects ended.
    pub url: String,
    pub page: usize,
    pub pages: usize,
    /// The document is too large, and its pages hold only its beginning.
    pub truncated: bool,
    pub removed: PiiKinds,
    pub markdown: String,
}

impl SearchReply {
    /// Drops the lowest-ranked passages, and then the lowest-ranked results, until the text fits.
    pub fn fit(&mut self, max_chars: usize) {
        while self.to_string().chars().count() > max_chars {
            // On a tie, `max_by_key` returns the last result, which is the lowest-ranked.
            match self.results.iter_mut().max_by_key(|result| result.passages.len()) {
                Some(result) if result.passages.len() > 1 => drop(result.passages.pop()),
                Some(_) => drop(self.results.pop()),
                None => break,
            }
        }
    }
}

impl Display for SearchReply {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let outcome = if self.results.is_empty() { "No results" } else { "Results" };
        writeln!(f, "{outcome} for: {}", self.query)?;
        note_removed(f, "the query", &self.removed_from_query)?;
        note_removed(f, "the results", &self.removed_from_results)?;
        if self.failed_engines > 0 {
            writeln!(f, "Results may be missing. Engines that failed: {}.", self.failed_engines)?;
        }
        (1..).zip(&self.results).try_for_each(|(number, it)| write!(f, "\n[{number}] {it}"))
    }
}

impl Display for SearchResult {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}\nURL: {}", self.title, self.url)?;
        if let Some(date) = &self.published {
            writeln!(f, "Published: {date}")?;
        }
        if let Some(error) = &self.fetch_error {
            writeln!(f, "Snippet only, since the page could not be read: {error}.")?;
        }
        // Each is one quoted line, so a page cannot pose as another result.
        self.passages.iter().try_for_each(|passage| writeln!(f, "> {passage}"))
    }
}

impl Display for FetchReply {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if !self.title.is_empty() {
            writeln!(f, "Title: {}", self.title)?;
        }
        write!(f, "URL: {}\nPage {} of {}.", self.url, self.page, self.pages)?;
        if self.page < self.pages {
            write!(f, " For more, fetch it again with page {}.", self.page + 1)?;
        }
        if self.truncated {
            write!(f, "\nThe document is too large, so only its beginning was read.")?;
        }
        writeln!(f)?;
        note_removed(f, "the text", &self.removed)?;
        write!(f, "\n{}", self.markdown)
    }
}

fn note_removed(f: &mut Formatter, place: &str, kinds: &PiiKinds) -> fmt::Result {
    if kinds.is_empty() {
        return Ok(());
    }
    writeln!(f, "Personal data removed from {place}: {}.", describe(kinds))
}
