//! What a probe sends, and how it diagnoses each answer.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use axum::response::{Html, IntoResponse, Response};
use http::StatusCode;
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::fixture::*;
use crate::probe::Reason::{self, *};

#[tokio::test]
async fn has_librechats_conversation_and_ends_its_session() {
    let server = Server::working().await;
    let listing = probe(server.with(with_token())).await.listing.unwrap();
    assert_eq!((&*listing.server_name, &*listing.protocol_version), ("mock", "2025-06-18"));

    let seen = server.seen.lock();
    let line = |seen: &Seen| {
        let (session, revision) =
            (seen.header("mcp-session-id"), seen.header("mcp-protocol-version"));
        format!("{} {} {session} {revision}", seen.method, seen.body["method"])
    };
    let expected = [
        r#"POST "initialize"  "#,
        r#"POST "notifications/initialized" s1 2025-06-18"#,
        "GET null s1 2025-06-18",
        r#"POST "ping" s1 2025-06-18"#,
        r#"POST "tools/list" s1 2025-06-18"#,
        "DELETE null s1 2025-06-18",
    ];
    assert_eq!(Vec::from_iter(seen.iter().map(line)), expected);
    assert!(seen.iter().all(|seen| seen.header("x-key") == TOKEN));
    let params = &seen[0].body["params"];
    assert_eq!(
        (&params["protocolVersion"], &params["capabilities"]),
        (&json!("2025-11-25"), &json!({}))
    );
}

fn events(text: &'static str) -> Option<Response> {
    Some(([("content-type", "text/event-stream")], text).into_response())
}

type Answer = fn(&Seen) -> Option<Response>;

#[tokio::test]
async fn diagnoses_each_answer_and_clears_when_the_server_is_fixed() {
    let cases: [(Answer, Reason, &str); 16] = [
        (|_| status(403), Unauthorized, "carries it. If it checks the Host header, add this host"),
        (|_| status(401), Unauthorized, "check the key or token"),
        (|seen| status(403).filter(|_| seen.calls("tools/list")), Unauthorized, "HTTP 403"),
        (|_| status(404), NotMcp, "the URL's path"),
        (|_| status(421), NotMcp, "allowed hosts"),
        (|_| status(503), ConnectionFailed, "HTTP 503"),
        (
            |_| redirect(301, "https://www.example.com/"),
            Redirected,
            "https://www.example.com (another path) with",
        ),
        (|_| Some(Html(TOKEN).into_response()), NotMcp, "not with a JSON-RPC reply"),
        (|_| Some(axum::Json(json!({"ok": true})).into_response()), NotMcp, "JSON-RPC reply"),
        (|_| events("data: {}\n\n"), NotMcp, "without an answer"),
        (|seen| hello_with(seen, "serverInfo", json!(null)), NotMcp, "`initialize`"),
        (
            |seen| seen.calls("tools/list").then(|| seen.error(-32603).into_response()),
            NotMcp,
            "`tools/list` with the JSON-RPC error -32603",
        ),
        (
            |seen| seen.calls("tools/list").then(|| seen.result(json!({"tools": 1}))),
            NotMcp,
            "`tools/list` that is not valid",
        ),
        (
            |seen| hello_with(seen, "protocolVersion", json!("2026-07-28")),
            ProtocolUnsupported,
            "it offers `2026-07-28`",
        ),
        (
            |seen| Some((StatusCode::BAD_REQUEST, seen.error(-32022)).into_response()),
            ProtocolUnsupported,
            "accepts 2025-11-25",
        ),
        (
            |seen| match seen.header("mcp-method") {
                "server/discover" => {
                    Some(seen.result(json!({"supportedVersions": ["2026-07-28"]})))
                }
                _ => status(400),
            },
            ProtocolUnsupported,
            "no revision",
        ),
    ];
    for (answer, reason, words) in cases {
        let is_fixed = Arc::new(AtomicBool::new(false));
        let switch = is_fixed.clone();
        let server =
            Server::start(move |seen| answer(seen).filter(|_| !switch.load(Relaxed))).await;
        expect(probe(server.with(with_token())).await, reason, words);
        is_fixed.store(true, Relaxed);
        expect_connected(probe(server.with(with_token())).await);
    }
}

#[tokio::test]
async fn diagnoses_a_wrong_name_port_or_transport() {
    let server = Server::working().await;
    let at =
        |port| json!({"url": format!("http://mcp.example.com:{port}/mcp"), "initTimeoutMs": 300});
    expect(probe(json!({"url": server.url("dosc")})).await, NameNotResolved, "dosc");

    // It holds the port, and does not listen on it.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = closed.local_addr().unwrap().port();
    expect(probe(at(port)).await, ConnectionFailed, &format!("{port} refuses the connection"));

    let (_silent, port) = listen().await;
    expect(probe(at(port)).await, Timeout, "within 300ms");

    let (socket, port) = listen().await;
    tokio::spawn(async move {
        let (mut client, _) = socket.accept().await.unwrap();
        assert!(client.read(&mut [0; 1024]).await.unwrap() > 0);
        client.write_all(b"-ERR unknown command\r\n").await.unwrap();
        client.read_to_end(&mut Vec::new()).await
    });
    let spec = json!({"url": format!("http://mcp.example.com:{port}/mcp")});
    expect(probe(spec).await, NotMcp, "does not answer in HTTP");

    expect(probe(server.with(json!({"type": "sse"}))).await, WrongTransport, "to streamable-http");
    let spec = json!({"url": server.url("mcp.example.com").replace("http", "ws")});
    expect(probe(spec).await, WrongTransport, "scheme to http or https");
    expect_connected(probe(server.spec()).await);
}

#[tokio::test]
async fn posts_nothing_to_a_message_endpoint_on_another_origin() {
    let stream = "event: endpoint\ndata: http://other.example.com/message\n\n";
    let (server, probe) = (Server::start(move |_| events(stream)).await, Probe::default());
    expect(probe.run(server.with(json!({"type": "sse"}))).await, NotMcp, "another origin");
    assert_eq!(probe.dialled(), ["203.0.113.1"]);
}

#[tokio::test]
async fn a_server_without_tools_is_connected() {
    let server = Server::start(|seen| {
        let refusal = seen.calls("tools/list").then(|| seen.error(-32601).into_response());
        hello_with(seen, "capabilities", json!({})).or(refusal)
    });
    expect(probe(server.await.spec()).await, Connected, "0 tools");
}
