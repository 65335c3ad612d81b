//! The implementation of the two tools, and the steps that they share.

mod fetch;
mod search;

use std::{ops::Range, sync::Arc, time::Duration};

pub use fetch::FetchRequest;
pub use search::SearchRequest;
use tokio::time::timeout;
use url::Url;

use super::{
    metrics::Metrics,
    models::CrossEncoder,
    one_line,
    pii::{PiiKinds, Redactor},
    searxng::{Outage, Searxng},
    split,
    web::{Fetcher, Format, Page, PageError, extract},
    workers::Workers,
};

const TITLE_CHARS: usize = 150;

pub struct Toolbox {
    pub searxng: Searxng,
    pub fetcher: Fetcher,
    pub redactor: Redactor,
    pub cross_encoder: Option<CrossEncoder>,
    pub workers: Workers,
    pub metrics: Metrics,
    pub redact_results: bool,
    pub max_chars: usize,
    pub fetch_timeout: Duration,
}

/// Why a call failed. The model reads these messages.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("{0}")]
    Invalid(String),
    #[error("Web search is unavailable, which does not mean that there are no results: {0}.")]
    Outage(#[from] Outage),
    #[error("The page could not be read: {0}.")]
    Page(#[from] PageError),
    #[error("The server is too busy to answer. Try again later.")]
    Busy,
    #[error("The server failed. Its log says why.")]
    Internal(#[from] anyhow::Error),
}

impl ToolError {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid",
            Self::Outage(_) => "outage",
            Self::Page(_) => "unreadable",
            Self::Busy => "busy",
            Self::Internal(_) => "error",
        }
    }
}

impl Toolbox {
    async fn read(&self, url: Url, format: Format, limit: Duration) -> Result<Page, PageError> {
        let read = async {
            let download = self.fetcher.download(url).await?;
            let page = self.workers.run(move || extract(download, format)).await;
            page.unwrap_or(Err(PageError::Empty))
        };
        let page = timeout(limit, read).await.unwrap_or(Err(PageError::TimedOut(limit)));
        self.metrics.page(page.as_ref().map_or_else(PageError::label, |_| "ok"));
        page
    }

    /// Runs a CPU-heavy step off the async threads.
    async fn run_on_worker<T: Send + 'static>(
        self: &Arc<Self>,
        step: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let toolbox = self.clone();
        self.workers.run(move || step(&toolbox)).await.map_err(anyhow::Error::from)?
    }

    /// A part of a page's text, redacted unless `--redact-results` is off.
    fn excerpt(
        &self,
        text: &str,
        part: Range<usize>,
        found: &mut PiiKinds,
    ) -> anyhow::Result<String> {
        if self.redact_results {
            self.redactor.mask(text, part, found)
        } else {
            Ok(text[part].into())
        }
    }

    fn title(&self, title: &str, found: &mut PiiKinds) -> anyhow::Result<String> {
        let title = one_line(title);
        Ok(one_line(&self.excerpt(&title, split::first(&title, TITLE_CHARS), found)?))
    }
}
