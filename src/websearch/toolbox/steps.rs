//! The parts that the tools work with, and the steps that both tools take.

use std::{ops::Range, sync::Arc, time::Duration};

use tokio::time::timeout;
use url::Url;

use super::error::ToolError;
use crate::websearch::{
    metrics::Metrics,
    models::CrossEncoder,
    pii::{PiiKinds, Redactor},
    searxng::Searxng,
    split,
    text::one_line,
    web::{Fetcher, Format, Page, PageError, extract},
    workers::Workers,
};

pub const MAX_TITLE_CHARS: usize = 150;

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

impl Toolbox {
    pub(super) async fn read(
        &self,
        url: Url,
        format: Format,
        limit: Duration,
    ) -> Result<Page, PageError> {
        let read = async {
            let download = self.fetcher.download(url, &self.workers).await?;
            let page = self.workers.run(move || extract(download, format)).await;
            page.unwrap_or(Err(PageError::Empty))
        };
        let page = timeout(limit, read).await.unwrap_or(Err(PageError::TimedOut(limit)));
        self.metrics.page(page.as_ref().map_or_else(PageError::label, |_| "ok"));
        page
    }

    /// Runs a CPU-heavy step off the async threads.
    pub(super) async fn run_on_worker<T: Send + 'static>(
        self: &Arc<Self>,
        step: impl FnOnce(&Self) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let toolbox = self.clone();
        self.workers.run(move || step(&toolbox)).await.map_err(anyhow::Error::from)?
    }

    /// A part of a page's text, redacted unless `--redact-results` is off.
    pub(super) fn excerpt(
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

    pub(super) fn title(&self, title: &str, found: &mut PiiKinds) -> anyhow::Result<String> {
        let title = one_line(title);
        Ok(one_line(&self.excerpt(&title, split::first(&title, MAX_TITLE_CHARS), found)?))
    }
}
