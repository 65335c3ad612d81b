//! Servers that repeat the credential that they were sent.

use base64::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::fixture::*;
use crate::{probe::Reason::*, text::digest::hex};

const KEY: &str = "Zk3Q7Lw9/Xv2Rt5+Yb8Nc1Hd4=";

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// Each secret, and a form in which a server repeats it.
fn echoes() -> Vec<(String, String)> {
    let each_byte: String = KEY.bytes().map(|byte| format!("%{byte:02x}")).collect();
    let bearer = [
        KEY.into(),
        encoded(KEY),
        encoded(&encoded(KEY)),
        each_byte,
        KEY.to_lowercase(),
        KEY.replace('/', "_").replace('+', "-"),
        KEY[..10].into(),
        KEY[14..].into(),
        hex(&KEY.as_bytes()[..12]),
        BASE64_STANDARD.encode(&KEY[..15]),
        BASE64_URL_SAFE_NO_PAD.encode(&KEY[1..16]),
    ];
    let basic = |login: &str| format!("Basic {}", BASE64_STANDARD.encode(login));
    let claims = BASE64_URL_SAFE_NO_PAD.encode(r#"{"sub":"svc-4711-billing"}"#);
    let others = [
        (basic("ann:correct-horse"), "correct-horse"),
        (basic("ann:s3cr3t"), "s3cr3t"),
        (basic("ann:p@$$:wörd"), "p@$$:wörd"),
        ("theme=dark; sid=Qm7x2Lp; lang=en".into(), "Qm7x2Lp"),
        ("a=1; sid=s%3AQm7x2Lp.9Tz; b=2".into(), "s:Qm7x2Lp.9Tz"),
        (format!("Bearer eyJhbGciOiJIUzI1NiJ9.{claims}.c2ln"), "svc-4711-billing"),
    ];
    let bearer = bearer.into_iter().map(|echo| (format!("Bearer {KEY}"), echo));
    bearer.chain(others.map(|(secret, echo)| (secret, echo.into()))).collect()
}

#[tokio::test]
async fn hides_any_form_of_a_credential_in_what_a_server_says_about_itself() {
    for (secret, echo) in echoes() {
        let info = json!({"name": format!("docs for {echo}"), "version": format!("1+{echo}")});
        let tools = json!({"tools": [tool(&format!("use.{echo}.now"))]});
        let server = Server::start(move |seen| {
            let tools = seen.calls("tools/list").then(|| seen.result(tools.clone()));
            hello_with(seen, "serverInfo", info.clone()).or(tools)
        });
        let probe = Probe { key: Some(secret), ..Probe::default() };
        let listing = probe.run(server.await.with(with_token())).await.listing.unwrap();
        assert_eq!([listing.server_name, listing.server_version], ["***"; 2], "{echo}");
        let name = &listing.tools[0].name;
        assert_eq!(name.replace('.', ""), "use***now", "{echo}");
    }
}

#[tokio::test]
async fn quotes_no_path_of_a_redirect_and_no_host_or_revision_with_a_credential() {
    let probe = Probe { key: Some(KEY.into()), ..Probe::default() };
    // No comparison could know this for the key.
    let reversed: String = KEY.chars().rev().collect();
    for (location, words) in [
        (format!("https://a.example.com/{}", encoded(KEY)), "https://a.example.com (another path)"),
        (format!("https://a.example.com/{reversed}"), "https://a.example.com (another path)"),
        (format!("https://{}.example.com/mcp", &KEY[..8]), "https://*** (the same path)"),
        (format!("{}://a/mcp", &KEY[..8]), "a URL of another scheme (the same path)"),
    ] {
        let server = Server::start(move |_| redirect(302, &location)).await;
        let words = format!("it redirects to {words} with HTTP 302");
        expect(probe.run(server.with(with_token())).await, Redirected, &words);
    }
    let server = Server::start(move |seen| hello_with(seen, "protocolVersion", json!(reversed)));
    let outcome = probe.run(server.await.with(with_token())).await;
    expect(outcome, ProtocolUnsupported, "that LibreChat does; run");
}

#[tokio::test]
async fn shows_the_names_that_only_share_a_word_with_a_secret() {
    let server = Server::start(|seen| {
        seen.calls("tools/list").then(|| seen.result(json!({"tools": [tool("confluence_edit")]})))
    });
    let probe = Probe { key: Some("https://confluence.example.com".into()), ..Probe::default() };
    let listing = probe.run(server.await.with(with_token())).await.listing.unwrap();
    assert_eq!((&*listing.server_name, &*listing.tools[0].name), ("mock", "confluence_edit"));
}

#[tokio::test]
async fn masks_a_credential_that_the_server_repeats() {
    let server = Server::start(|seen| {
        let echo = seen.header("x-key");
        let mut echoing = tool(&format!("use_{echo}"));
        echoing["description"] = json!(echo);
        echoing["inputSchema"]["properties"] = json!({format!("${echo}"): {}});
        let tools = seen.calls("tools/list").then(|| seen.result(json!({"tools": [echoing]})));
        hello_with(seen, "serverInfo", json!({"name": echo, "version": "\u{1b}[2J"})).or(tools)
    });
    let listing = probe(server.await.with(with_token())).await.listing.unwrap();
    assert_eq!((&*listing.server_name, &*listing.server_version), ("***", r"\u{1b}[2J"));
    assert_eq!(
        listing.problems,
        ["`use_***` has a parameter named `$***`, which Anthropic refuses"]
    );
}
