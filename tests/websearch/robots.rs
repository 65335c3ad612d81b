//! Both tools obey robots.txt.

use http::StatusCode;
use serde_json::json;

use crate::harness::{Server, Site, assert_contains, result_fields};

const REFUSAL: &str = "robots.txt does not allow";

#[test]
fn a_disallowed_page_is_requested_neither_directly_nor_by_a_redirect_or_a_search() {
    let (site, other) = (Site::new(), Site::new());
    site.put("/robots.txt", "User-agent: *\nDisallow: /private\nAllow: /private/open\n");
    let private = site.put("/private/page", "Private.");
    site.set_results([json!({"url": private, "content": "A snippet."})]);
    let server = Server::start(&site.url(""), "");

    assert_contains(&server.fetch_error(&private), REFUSAL);
    assert_contains(&server.fetch_error(&other.redirect("/hop", &private)), REFUSAL);
    assert_eq!(result_fields(&server.search("a"), "passages"), [&json!(["A snippet."])]);
    assert!(site.requests("/private/page").is_empty());

    assert_eq!(server.fetch(&site.put("/private/open", "Open."))["markdown"], "Open.");
    assert_eq!(site.requests("/robots.txt").len(), 1);
}

#[test]
fn rules_for_our_name_replace_those_for_everybody() {
    let site = Site::new();
    site.redirect("/robots.txt", "/moved.txt");
    site.put(
        "/moved.txt",
        "User-agent: *\nDisallow: /a\n\nUser-agent: MCP-Websearch\nDisallow: /b",
    );
    let server = Server::start(&site.url(""), "");
    assert_eq!(server.fetch(&site.put("/a", "Open."))["markdown"], "Open.");
    assert_contains(&server.fetch_error(&site.put("/b", "Closed.")), REFUSAL);
}

#[test]
fn a_server_error_allows_nothing_until_it_ends_and_a_missing_file_allows_everything() {
    let site = Site::new();
    let (page, server) = (site.put("/page", "Open."), Server::start(&site.url(""), ""));
    for status in [StatusCode::SERVICE_UNAVAILABLE, StatusCode::TOO_MANY_REQUESTS] {
        site.put("/robots.txt", status);
        assert_contains(&server.fetch_error(&page), "robots.txt could not be read");
    }
    assert!(site.requests("/page").is_empty());
    site.put("/robots.txt", StatusCode::FORBIDDEN);
    assert_eq!(server.fetch(&page)["markdown"], "Open.");
}

#[test]
fn a_redirect_of_robots_txt_does_not_leave_the_allow_list() {
    let (site, outside) = (Site::new(), Site::at("127.0.0.2"));
    site.redirect("/robots.txt", &outside.put("/secret", "Internal."));
    let server = Server::start(&site.url(""), "");
    assert_contains(&server.fetch_error(&site.put("/page", "Open.")), "not public");
    assert!(outside.requests("/secret").is_empty());
}
