//! Personal data stays out of queries, URLs, logs and replies.

use serde_json::json;

use crate::harness::{Server, Site, assert_contains};

const PERSONAL: &str =
    "ann_lee@example.com, DE89 3704 0044 0532 0130 00, 4111-1111-1111-1111, +41 44 668 18 00";
const MASKED: &str =
    "[e-mail address removed], [IBAN removed], [card number removed], [phone number removed]";

#[test]
fn a_query_leaves_without_personal_data_and_the_reply_says_what_was_removed() {
    let site = Site::new();
    site.set_results([]);
    let server = Server::start(&site.url(""), "--redact-results=false");
    let reply =
        server.search(&format!("refund 2024 {} order 123456789", PERSONAL.replace(',', "")));
    assert_eq!(reply["removed_from_query"], json!(["email", "iban", "card", "phone"]));
    assert_contains(
        reply["text"].as_str().unwrap(),
        "e-mail address, IBAN, card number, phone number",
    );

    // A removal must not join the halves of a number, or turn the rest of a word into a command.
    server.search("card 4111 1111 ann@example.com 1111 1111");
    server.search("ann@example.com!!g tides");
    let error = server.error("search", json!({"query": "ann@example.com"}));
    assert_contains(&error, "the query holds only personal data: e-mail address");

    let sent: Vec<_> = site.requests("/search").iter().map(|form| form["q"].clone()).collect();
    assert_eq!(sent, ["refund 2024 order 123456789", "card", "\"!!g\" tides"]);
}

#[test]
fn a_url_with_personal_data_is_not_fetched() {
    let site = Site::new();
    let url = site.put("/find", "Found.");
    let server = Server::start(&site.url(""), "");
    for (rest, kind) in [
        ("?q=ann%40example.com", "e-mail address"),
        ("?q=4111+1111+1111+1111", "card number"),
        ("?q=+41446681800", "phone number"),
        ("?to=202-555-0143", "phone number"),
        ("?phone=0446681800", "phone number"),
        ("?q=030+901820", "phone number"),
        ("/tel/0446681800", "phone number"),
        ("/users/ann@example.com/", "e-mail address"),
        ("/list/?email=ann@example.com", "e-mail address"),
        ("/pay/4111111111111111", "card number"),
        ("/DE89370400440532013000", "IBAN"),
    ] {
        assert_contains(
            &server.fetch_error(&format!("{url}{rest}")),
            &format!("personal data: {kind}"),
        );
    }
    assert!(site.requests("/find").is_empty());

    let book = site.put("/dp/0201633612", "A book.");
    assert_eq!(server.fetch(&book)["markdown"], "A book.");
    server.fetch(&format!("{url}?id=1712345678&date=2024-01-02"));
}

#[test]
fn a_link_with_an_id_or_a_mailing_list_is_shown_whole_and_can_be_fetched() {
    let site = Site::new();
    let server = Server::start(&site.url(""), "");
    for path in [
        "/10.1177/0956797612446024",
        "/doi/10.1177/4111111111111111",
        "/archives/list/python-dev@python.org/",
        "/archives/list/python-dev%40python.org/thread/1",
        "/news/story-0446681800.html",
        "/video/6011000990139424009",
        "/npm/lodash@4.17.21.min.js",
    ] {
        let url = site.put(path, "Found.");
        assert_eq!(server.fetch(&url)["markdown"], "Found.");
        let page = site.file("/page", "text/html", format!("<p>Read <a href={url}>this</a> first"));
        assert_eq!(server.fetch(&page)["markdown"], format!("Read [this]({url}) first"));
    }
}

#[test]
fn a_page_keeps_its_file_modes_and_its_crisis_line() {
    let site = Site::new();
    let server = Server::start(&site.url(""), "");
    for text in ["chmod 0755 0644 0600", "In a crisis, call 1-800-273-8255."] {
        let reply = server.fetch(&site.file("/page", "text/html", format!("<p>{text}</p>")));
        assert_eq!(reply["markdown"].as_str().unwrap().replace('\\', ""), text);
    }
}

#[test]
fn returned_text_is_redacted_unless_that_is_switched_off() {
    let site = Site::new();
    let snippet = json!({"url": site.url("/gone"), "content": PERSONAL});
    site.set_results([site.hit("/page", PERSONAL, PERSONAL), snippet]);
    for (flag, expected) in [("", MASKED), ("--redact-results=false", PERSONAL)] {
        let server = Server::start(&site.url(""), flag);
        let (found, page) = (server.search("unrelated"), server.fetch(&site.url("/page")));
        assert_eq!(found["results"][0]["title"], expected);
        assert_eq!(found["results"][0]["passages"][0], expected);
        assert_eq!(found["results"][1]["passages"][0], expected);
        assert_eq!(page["title"], expected);
        assert_eq!(page["markdown"].as_str().unwrap().replace('\\', ""), expected);
        let kinds =
            if flag.is_empty() { json!(["email", "iban", "card", "phone"]) } else { json!([]) };
        assert_eq!([&found["removed_from_results"], &page["removed"]], [&kinds; 2]);
    }
}

#[test]
fn the_most_detailed_log_holds_no_query_url_or_page() {
    let site = Site::new();
    site.set_results([site.hit("/private", "private", "private")]);
    let server = Server::start(&site.url(""), "--log-level=trace,rmcp::service=trace");
    server.search(&format!("private {PERSONAL}"));
    server.fetch(&site.url("/private"));
    server.fetch_error(&site.url("/private/gone"));
    server.error("search", json!({"query": "a", "count": "private"}));
    site.put("/search", (http::StatusCode::BAD_REQUEST, "private"));
    server.error("search", json!({"query": "private"}));

    let log = server.log();
    assert_eq!(log.matches("answered").count(), 4, "{log}");
    for secret in ["private", "ann_lee", "4111-", "3704 ", "668 "] {
        assert!(!log.contains(secret), "{secret} in {log}");
    }
}
