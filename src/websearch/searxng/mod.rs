//! A client for SearXNG's JSON API.

mod commands;
mod config;

use std::{collections::HashSet, time::Duration};

use anyhow::Context;
use reqwest::{Client, StatusCode, header::HeaderMap, redirect::Policy};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use self::config::InstanceConfig;
use super::{causes::root_cause, web::read_at_most};

const TIMEOUT: Duration = Duration::from_secs(15);
const CONFIG_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_BYTES: usize = 4 << 20;
/// A result with a longer URL is dropped, because the model could not cite it.
const MAX_URL_LENGTH: usize = 1000;

pub struct Searxng {
    client: Client,
    search_url: Url,
    config_url: Url,
}

#[derive(Serialize)]
pub struct Query<'a> {
    #[serde(rename = "q")]
    pub text: &'a str,
    pub language: Option<&'a str>,
    pub time_range: Option<TimeRange>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum TimeRange {
    Day,
    Week,
    Month,
    Year,
}

pub struct Hit {
    pub url: Url,
    pub title: String,
    pub snippet: String,
    pub published: Option<String>,
}

pub struct SearchHits {
    /// In SearXNG's order, without duplicates.
    pub hits: Vec<Hit>,
    pub failed_engines: usize,
}

/// Why SearXNG gave no usable answer. No message contains the query, so they may be logged.
#[derive(Debug, thiserror::Error)]
pub enum Outage {
    #[error("SearXNG did not answer: {0}")]
    Unreachable(String),
    #[error("SearXNG refuses JSON; its admin must add `json` to `search.formats`")]
    JsonDisabled,
    #[error("SearXNG refused the request; try again without `language` and `time_range`")]
    BadRequest,
    #[error("SearXNG answered {0}")]
    Status(StatusCode),
    #[error("the answer is not SearXNG's JSON; its admin must check --searxng-url")]
    Unreadable,
    #[error("its engines failed: {0:.300}")]
    Engines(String),
}

#[derive(Deserialize)]
struct JsonResponse {
    results: Vec<JsonResult>,
    /// Each is a name and a reason.
    #[serde(default)]
    unresponsive_engines: Vec<Vec<String>>,
}

/// Each engine fills in different fields, so all are optional.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonResult {
    url: Option<String>,
    title: Option<String>,
    content: Option<String>,
    published_date: Option<String>,
}

impl Searxng {
    pub fn new(base: &Url) -> anyhow::Result<Self> {
        let root = base.path().trim_end_matches('/').trim_end_matches("/search");
        let [search_url, config_url] = ["search", "config"].map(|route| {
            let mut url = base.clone();
            url.set_path(&format!("{root}/{route}"));
            url
        });
        // SearXNG only redirects to other sites, which must not receive the query.
        let client = Client::builder().redirect(Policy::none()).no_proxy().timeout(TIMEOUT).build();
        Ok(Self {
            client: client.context("cannot set up the SearXNG client")?,
            search_url,
            config_url,
        })
    }

    /// Escapes the words that this SearXNG would take for commands. They must be separated by
    /// single spaces.
    pub async fn escape_commands(&self, query: &str) -> String {
        let config = if commands::may_pick_engine(query) { self.config().await } else { None };
        commands::escape(query, config.map(InstanceConfig::into_names).as_ref())
    }

    async fn config(&self) -> Option<InstanceConfig> {
        let request = self.client.get(self.config_url.clone()).timeout(CONFIG_TIMEOUT);
        let body = read_at_most(MAX_BYTES, request.send().await.ok()?).await.ok()?;
        serde_json::from_slice(&body.bytes).ok()
    }

    pub async fn search(&self, query: Query<'_>) -> Result<SearchHits, Outage> {
        #[derive(Serialize)]
        struct Form<'a> {
            format: &'a str,
            #[serde(flatten)]
            query: Query<'a>,
        }
        let unreachable = |error| Outage::Unreachable(root_cause(error));
        // A POST keeps the query out of access logs.
        let request =
            self.client.post(self.search_url.clone()).form(&Form { format: "json", query });
        let response = request.send().await.map_err(unreachable)?;
        match response.status() {
            StatusCode::OK => {}
            StatusCode::BAD_REQUEST => return Err(Outage::BadRequest),
            StatusCode::FORBIDDEN => return Err(Outage::JsonDisabled),
            status => return Err(Outage::Status(status)),
        }
        let timed_engines = timed_engines(response.headers());
        let body = read_at_most(MAX_BYTES, response).await.map_err(unreachable)?;
        let response: JsonResponse =
            serde_json::from_slice(&body.bytes).map_err(|_| Outage::Unreadable)?;
        let failures = response.unresponsive_engines;
        let mut seen = HashSet::new();
        let hits = response.results.into_iter().filter_map(JsonResult::into_hit);
        let hits: Vec<_> = hits.filter(|hit| seen.insert(dedup_key(&hit.url))).collect();
        // SearXNG answers 200 even when every engine failed.
        if hits.is_empty() && self.most_engines_failed(&failures, timed_engines).await {
            let failures: Vec<_> = failures.iter().map(|it| it.join(": ")).collect();
            return Err(Outage::Engines(failures.join(", ")));
        }
        Ok(SearchHits { hits, failed_engines: failures.len() })
    }

    /// One engine that answered is not enough to trust an empty result, because Wikipedia and
    /// similar engines answer most queries with nothing.
    async fn most_engines_failed(&self, failures: &[Vec<String>], mut timed: Vec<String>) -> bool {
        if failures.is_empty() {
            return false;
        }
        // searx, which SearXNG was forked from, also times the engines that failed, by shortcut.
        let config = self.config().await;
        for name in failures.iter().filter_map(|failure| failure.first()) {
            let shortcut = config.as_ref().and_then(|config| config.shortcut_of(name));
            timed.retain(|engine| engine != name && Some(engine.as_str()) != shortcut);
        }
        failures.len() > timed.len()
    }
}

/// The engines in the Server-Timing header, whose entries look like `total_0_bing;dur=212`. The JSON
/// does not name the engines that answered with no results, but this header does.
fn timed_engines(headers: &HeaderMap) -> Vec<String> {
    let header = headers.get("server-timing").map(|it| String::from_utf8_lossy(it.as_bytes()));
    let engine = |entry: &str| {
        let (_, rest) = entry.trim().strip_prefix("total_")?.split_once('_')?;
        Some(rest.split_once(';')?.0.to_owned())
    };
    header.unwrap_or_default().split(',').filter_map(engine).collect()
}

impl JsonResult {
    fn into_hit(self) -> Option<Hit> {
        let url = Url::parse(&self.url?).ok()?;
        let is_citable =
            matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_LENGTH;
        let date = self.published_date.and_then(|it| it.parse::<jiff::civil::Date>().ok());
        is_citable.then(|| Hit {
            url,
            title: self.title.unwrap_or_default(),
            snippet: self.content.unwrap_or_default(),
            published: date.map(|date| date.to_string()),
        })
    }
}

/// A key that is the same for different URLs of one page.
fn dedup_key(url: &Url) -> String {
    let is_tracking = |name: &str| name.starts_with("utm_") || matches!(name, "gclid" | "fbclid");
    let mut query: Vec<_> = url.query_pairs().filter(|(name, _)| !is_tracking(name)).collect();
    query.sort();
    let site = url.authority().trim_start_matches("www.");
    format!("{site}{}{query:?}", url.path().trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_page_share_a_key() {
        let of = |text| dedup_key(&Url::parse(text).unwrap());
        let page = of("https://example.com/a?x=1&y=2");
        assert_eq!(of("http://WWW.example.com/a/?y=2&utm_source=z&x=1#top"), page);
        assert_ne!(of("https://example.com/a?x=1&y=3"), page);
        assert_ne!(of("https://example.com:8443/a?x=1&y=2"), page);
    }
}
