//! The address guard checks every connection. These tests use only loopback addresses, and the
//! guard's unit tests cover the other ranges.

use std::{future::pending, thread, time::Duration};

use serde_json::json;

use crate::harness::{RUNTIME, Server, Site, assert_contains, command, eventually, result_fields};

const REFUSAL: &str = "an address that is not public";

#[test]
fn without_an_allow_list_loopback_is_refused_in_every_spelling() {
    let site = Site::new();
    site.put("/secret", "Internal.");
    let args = format!("--footprint=minimal --searxng-url={}", site.url(""));
    let server = Server::run(&mut command(&args));
    for host in
        ["127.0.0.1", "localhost", "127.1", "2130706433", "0x7f.1", "[::ffff:7f00:1]", "[::1]"]
    {
        let url = format!("http://{host}:{}/secret", site.address.port());
        assert_contains(&server.fetch_error(&url), REFUSAL);
    }
    assert!(site.requests("/secret").is_empty());
}

#[test]
fn a_name_is_checked_by_the_address_that_it_resolves_to() {
    let (site, other) = (Site::new(), Site::at("127.0.0.2"));
    site.put("/page", "Reached.");
    let by_name = format!("http://localhost:{}/page", site.address.port());
    let server = Server::start(&site.url(""), "");
    assert_eq!(server.fetch(&by_name)["markdown"], "Reached.");

    let ranges = "--allow-ranges=127.0.0.0/8 --deny-ranges=127.0.0.1/32";
    let server = Server::start(&site.url(""), ranges);
    assert_contains(&server.fetch_error(&other.redirect("/hop", &by_name)), REFUSAL);
    assert_eq!((other.requests("/hop").len(), site.requests("/page").len()), (1, 1));
}

#[test]
fn neither_a_redirect_nor_a_search_result_leaves_the_allow_list() {
    let (site, outside) = (Site::new(), Site::at("127.0.0.2"));
    let secret = outside.put("/secret", "Internal.");
    site.redirect("/second", &secret);
    let first = site.redirect("/first", "/second");
    site.set_results([&secret, &first].map(|url| json!({"url": url, "content": "A snippet."})));
    let server = Server::start(&site.url(""), "");

    assert_contains(&server.fetch_error(&first), REFUSAL);
    assert_eq!(result_fields(&server.search("a"), "passages"), [&json!(["A snippet."]); 2]);
    assert!(outside.requests("/secret").is_empty());
}

#[test]
fn a_proxy_in_the_environment_does_not_bypass_the_guard() {
    let (site, proxy) = (Site::new(), Site::at("127.0.0.2"));
    proxy.put("/page", "By proxy.");
    let args =
        format!("--footprint=minimal --allow-ranges=127.0.0.1/32 --searxng-url={}", site.url(""));
    let server = Server::run(command(&args).env("http_proxy", proxy.url("")));
    assert_eq!(server.fetch(&site.put("/page", "Direct."))["markdown"], "Direct.");
}

#[test]
fn only_http_urls_without_credentials_are_fetched() {
    let site = Site::new();
    let server = Server::start(&site.url(""), "");
    let with_password = format!("http://user:password@{}/page", site.address);
    for url in ["file:///dev/null", &format!("ftp://{}/", site.address), &with_password] {
        assert_contains(&server.fetch_error(url), "only http and https URLs");
        assert_contains(
            &server.fetch_error(&site.redirect("/hop", url)),
            "only http and https URLs",
        );
    }
    assert_contains(&server.fetch_error("/page"), "`url` must be a whole URL");
}

#[test]
fn no_more_than_64_pages_are_downloaded_at_once() {
    let site = Site::new();
    let url = site.handle("/held", pending::<()>);
    site.set_results((0..20).map(|n| json!({"url": format!("{url}?n={n}")})));
    let server = Server::start(&site.url(""), "--fetch-timeout=10m");
    for _ in 0..5 {
        let call = json!({"name": "search", "arguments": {"query": "a", "count": 20}});
        let request = server.request("tools/call", call);
        RUNTIME.spawn(async { request.send().await });
    }
    eventually("every search has its hits", || {
        (site.requests("/search").len() == 5 && site.requests("/held").len() >= 64).then_some(())
    });
    thread::sleep(Duration::from_millis(500));
    assert_eq!(site.requests("/held").len(), 64);
}
