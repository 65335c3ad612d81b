//! The `fetch` tool: encodings, media types, paging and limits.

use std::{convert::Infallible, future::pending, process::Command, time::Duration};

use axum::{body::Body, response::Html};
use encoding_rs::{GBK, KOI8_R, SHIFT_JIS, WINDOWS_1252};
use futures::stream;
use http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use serde_json::{Value, json};

use crate::harness::{Server, Site, article, assert_contains, result_fields};

fn start(args: &str) -> (Site, Server) {
    let site = Site::new();
    let server = Server::start(&site.url(""), args);
    (site, server)
}

fn markdown(reply: &Value) -> &str {
    reply["markdown"].as_str().unwrap()
}

#[test]
fn returns_the_article_as_markdown_without_the_clutter() {
    let (site, server) = start("");
    let prose = "The tide comes in twice a day, and goes out as often. ".repeat(12);
    let body = format!(
        "{prose}</p><h2>Causes</h2><ul><li>the <b>moon</b></li></ul>\
         <p><img alt=chart src='data:image/png;base64,{}'>",
        "A".repeat(5000)
    );
    site.put("/new", Html(article("Tides", &body)));
    let reply = server.fetch(&site.redirect("/old", "new"));
    assert_eq!([&reply["title"], &reply["url"]], ["Tides", &site.url("/new")]);
    assert_eq!(markdown(&reply), format!("{}\n\n## Causes\n\n- the **moon**", prose.trim()));
}

#[test]
fn the_pages_of_a_long_document_add_up_to_it() {
    let (site, server) = start("--max-chars=4000");
    let text: String = (0..900).map(|n| format!("Zeile {n} ist schön.\n")).collect();
    let url = site.put("/long", text.clone());
    let first = server.fetch(&url);
    assert_contains(
        first["text"].as_str().unwrap(),
        "Page 1 of 5. For more, fetch it again with page 2.",
    );
    let page = |number| server.ok("fetch", json!({"url": url, "page": number}));
    assert_eq!((1..=5).map(|n| markdown(&page(n)).to_owned()).collect::<String>(), text.trim());
    for number in [0, 6] {
        assert_contains(&server.error("fetch", json!({"url": url, "page": number})), "from 1 to 5");
    }
}

#[test]
fn reads_a_page_in_the_encoding_that_it_declares() {
    let (site, server) = start("");
    let http_equiv = "<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=koi8-r'>";
    for (encoding, media_type, head, text) in [
        (WINDOWS_1252, "text/html; charset=ISO-8859-1", "<meta charset=utf-8>", "Grüße für 5 €"),
        (SHIFT_JIS, "text/html", r#"<meta charset="Shift_JIS">"#, "日本語のページ"),
        (KOI8_R, "text/html; charset=unknown", http_equiv, "Русский текст"),
        (GBK, "application/xhtml+xml", r#"<?xml version="1.0" encoding="gb2312"?>"#, "中文网页"),
    ] {
        let html = format!("{head}<p>{text}</p>");
        let url = site.file("/page", media_type, encoding.encode(&html).0);
        assert_eq!(markdown(&server.fetch(&url)), text);
    }
    let utf16: Vec<u8> = "\u{feff}<p>Żółć</p>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(markdown(&server.fetch(&site.file("/page", "text/html", utf16))), "Żółć");
}

#[test]
fn reads_text_and_names_what_is_not_text() {
    let (site, server) = start("");
    for media_type in ["text/plain", "text/csv", "application/json", "application/atom+xml"] {
        assert_eq!(markdown(&server.fetch(&site.file("/a", media_type, "<a>\r\n1"))), "<a>\n1");
    }
    for (media_type, bytes, cause) in [
        ("image/png", &b"\x89PNG"[..], "it is image/png, and only HTML, text and PDF"),
        ("application/octet-stream", b"MZ", "it is application/octet-stream"),
        ("text/html", b"PK\x03\x04\0\0", "it is binary data"),
        ("text/html", b"<script>render()</script>", "no readable text"),
        ("text/plain", b"", "no readable text"),
    ] {
        assert_contains(&server.fetch_error(&site.file("/a", media_type, bytes)), cause);
    }
}

#[test]
fn an_endless_page_and_a_gzip_bomb_are_cut_at_two_mebibytes() {
    let (site, server) = start("");
    let chunks = || stream::repeat(Ok::<_, Infallible>("word ".repeat(10_000)));
    let endless = site.handle("/endless", move || async move {
        ([(CONTENT_TYPE, "text/plain")], Body::from_stream(chunks()))
    });
    let gzip = Command::new("sh").args(["-c", "yes word | head -c 100000000 | gzip"]).output();
    let headers = [(CONTENT_TYPE, "text/plain"), (CONTENT_ENCODING, "gzip")];
    let bomb = site.put("/bomb", (headers, gzip.unwrap().stdout));
    for url in [endless, bomb] {
        let reply = server.fetch(&url);
        assert_eq!(reply["pages"], (2usize << 20).div_ceil(12_000));
        assert_contains(reply["text"].as_str().unwrap(), "only its beginning was read");
    }
}

#[test]
fn markup_that_would_exhaust_a_parser_gives_its_beginning() {
    let (site, server) = start("");
    let formatting: String = (0..200).map(|n| format!("<b id={n}>")).collect();
    for markup in [
        "<div>".repeat(300_000),
        // Every paragraph reopens all the formatting that the first left open.
        format!("<p>{formatting}{}", "<p>x".repeat(400_000)),
        (0..250_000).fold("<p".into(), |tag: String, n| tag + &format!(" a{n}")),
    ] {
        let reply = server.fetch(&site.put("/a", Html(format!("<p>The beginning.</p>{markup}"))));
        assert_contains(markdown(&reply), "The beginning.");
        assert_eq!(reply["truncated"], true);
    }
}

#[test]
fn markup_that_would_grow_huge_as_markdown_is_read_as_plain_text() {
    let (site, server) = start("");
    let (long, links) = ("a".repeat(500_000), "<p>See <a href=x>this</a>.".repeat(300));
    for markup in [
        format!("<base href=/{long}/>{links}"),
        format!("<p><a href={long}>{}", "<p>Again.".repeat(300)),
        format!("{}<pre>{}.", "<blockquote>".repeat(50), "\n".repeat(500_000)),
    ] {
        let reply = server.fetch(&site.put("/a", Html(format!("{markup}<p><b>The end.</b>"))));
        let last = server.ok("fetch", json!({"url": reply["url"], "page": reply["pages"]}));
        assert!(reply["pages"].as_u64() < Some(50), "{}", reply["pages"]);
        assert!(markdown(&last).ends_with("The end."));
    }
}

#[test]
fn a_silent_page_and_a_dripping_one_time_out() {
    let (site, server) = start("--fetch-timeout=400ms");
    let drip = || {
        stream::unfold((), async |()| {
            tokio::time::sleep(Duration::from_millis(20)).await;
            Some((Ok::<_, Infallible>("drip "), ()))
        })
    };
    let urls = [
        site.handle("/silent", pending::<()>),
        site.handle("/drip", move || async move { Body::from_stream(drip()) }),
    ];
    for url in &urls {
        assert_contains(&server.fetch_error(url), "it did not arrive within 400ms");
    }
    site.set_results(urls.map(|url| json!({"url": url, "content": "A snippet."})));
    assert_eq!(
        result_fields(&server.search("a"), "fetch_error"),
        ["it did not arrive within 200ms"; 2]
    );
}

#[test]
fn a_redirect_loop_ends_after_five_redirects() {
    let (site, server) = start("");
    let error = server.fetch_error(&site.redirect("/loop", "/loop"));
    assert_eq!(error, "The page could not be read: it redirects more than 5 times.");
    assert_eq!(site.requests("/loop").len(), 6);
}
