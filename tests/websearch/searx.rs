//! Commands, failing engines and logs, against a real searx.

use axum::Json;
use http::StatusCode;
use serde_json::json;

use crate::harness::{Searx, Server, Site, assert_contains};

const DEFAULT_LOGGING: &str = r#"{"version": 1}"#;
const DEPLOYED_LOGGING: &str = include_str!("../../src/catalog/searxng-logging.json");

/// Serves an engine that finds nothing, and returns its URL.
fn empty_engine(site: &Site, path: &str) -> String {
    site.put(path, Json(json!({"results": []})))
}

#[test]
fn the_engine_receives_every_word_of_the_query() {
    let site = Site::new();
    let searx = Searx::start(&empty_engine(&site, "/engine"));
    let server = Server::start(&searx.url, "");
    let unchanged = ["!= vs !== javascript", "<div>", "css !important :hover ::before"];
    // Unescaped, searx would take all but the last word out of this query.
    let commands = (
        "!fx !fixture !general !!g :de :german <3 tides",
        r#""!fx" "!fixture" "!general" "!!g" ":de" ":german" < 3 tides"#,
    );
    // Unescaped, searx would answer these itself, and ask no engine.
    let answered = [("random string", "Random string"), ("sum 1 2", "Sum 1 2")];
    for (query, sent) in unchanged.map(|it| (it, it)).into_iter().chain([commands]).chain(answered)
    {
        assert_eq!(server.search(query)["text"], format!("No results for: {sent}\n"));
        assert_eq!(site.requests("/engine").pop().unwrap()["q"], sent);
    }
}

#[test]
fn a_search_is_unavailable_only_if_more_engines_failed_than_answered() {
    let site = Site::new();
    let failing = site.put("/failing", StatusCode::INTERNAL_SERVER_ERROR);
    let second = json!({
        "name": "second", "shortcut": "se", "engine": "json_engine", "categories": "general",
        "enable_http": true, "search_url": format!("{failing}?q={{query}}"),
        "results_query": "results", "url_query": "url", "title_query": "title",
        "content_query": "content",
    });
    let engine = empty_engine(&site, "/engine");
    let searx = Searx::start_with(&engine, &format!("  - {second}\n"), DEFAULT_LOGGING);
    let server = Server::start(&searx.url, "");
    assert_eq!(
        server.search("tides")["text"],
        "No results for: tides\nResults may be missing. Engines that failed: 1.\n"
    );

    site.put("/engine", StatusCode::INTERNAL_SERVER_ERROR);
    let error = server.error("search", json!({"query": "tides"}));
    assert_contains(&error, "Web search is unavailable");
    assert_contains(&error, "fixture: ");

    drop(searx);
    assert_contains(&server.error("search", json!({"query": "tides"})), "SearXNG did not answer");
}

#[test]
fn the_deployed_logging_configuration_keeps_queries_out_of_the_log() {
    let site = Site::new();
    let log_with = |logging| {
        let searx = Searx::start_with(&site.url("/engine"), "", logging);
        let server = Server::start(&searx.url, "");
        for status in [StatusCode::INTERNAL_SERVER_ERROR, StatusCode::TOO_MANY_REQUESTS] {
            site.put("/engine", status);
            server.error("search", json!({"query": "confidential"}));
        }
        searx.log()
    };
    assert_contains(&log_with(DEFAULT_LOGGING), "confidential");
    let log = log_with(DEPLOYED_LOGGING);
    assert_contains(&log, "[ERROR] searx.search");
    assert!(!log.contains("confidential"), "{log}");
}
