//! `fetch`: one page of one document. No page is cached, so any replica can serve the next page.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::Deserialize;
use url::{Position, Url};

use super::{error::ToolError, steps::Toolbox};
use crate::websearch::{
    pii::{PiiKinds, describe},
    reply::FetchReply,
    split,
    web::{Format, Page},
};

const MAX_URL_LENGTH: usize = 2000;

#[derive(Deserialize, JsonSchema)]
pub struct FetchRequest {
    /// An http or https URL.
    url: String,
    /// Which page of a long document, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "usize", range(min = 1))]
    page: Option<usize>,
}

impl Toolbox {
    pub async fn fetch(self: &Arc<Self>, request: FetchRequest) -> Result<FetchReply, ToolError> {
        let url = self.run_on_worker(move |toolbox| toolbox.check_url(&request.url)).await?;
        let document = self.read(url, Format::Markdown, self.fetch_timeout).await?;
        let page = request.page.unwrap_or(1);
        self.run_on_worker(move |toolbox| toolbox.page_of(document, page)).await
    }

    /// Refuses a URL with personal data. Removing the data, as from a query, would change the page.
    fn check_url(&self, text: &str) -> Result<Url, ToolError> {
        let url =
            Some(text).filter(|it| it.len() <= MAX_URL_LENGTH).and_then(|it| Url::parse(it).ok());
        let url = url.ok_or_else(|| {
            ToolError::Invalid(format!(
                "`url` must be a whole URL such as https://example.com/page, of at most \
                 {MAX_URL_LENGTH} characters."
            ))
        })?;
        let target = &url[Position::BeforeHost..Position::AfterQuery];
        // In a query string, `+` is a space, unless it starts a phone number.
        let with_spaces = target.replace('+', " ");
        let readings = [with_spaces.as_str(), target];
        let kinds: PiiKinds = readings
            .iter()
            .flat_map(|it| self.redactor.kinds_in_url(&percent_decode_str(it).decode_utf8_lossy()))
            .collect();
        if kinds.is_empty() {
            return Ok(url);
        }
        self.metrics.redacted("query", &kinds);
        Err(ToolError::Invalid(format!(
            "The URL was not fetched, since it would send out personal data: {}.",
            describe(&kinds)
        )))
    }

    fn page_of(&self, document: Page, page: usize) -> Result<FetchReply, ToolError> {
        let parts: Vec<_> = split::pieces(&document.text, self.max_chars).collect();
        let part = page.checked_sub(1).and_then(|index| parts.get(index)).ok_or_else(|| {
            ToolError::Invalid(format!("`page` must be from 1 to {} for this URL.", parts.len()))
        })?;
        let mut removed = PiiKinds::new();
        let title = self.title(&document.title, &mut removed)?;
        let markdown = self.excerpt(&document.text, part.clone(), &mut removed)?;
        // A redirect can lead to a URL of any length.
        let url = document.url.as_str();
        let url = url[..url.floor_char_boundary(MAX_URL_LENGTH)].to_owned();
        self.metrics.redacted("result", &removed);
        let truncated = document.truncated;
        Ok(FetchReply { title, url, page, pages: parts.len(), truncated, removed, markdown })
    }
}
