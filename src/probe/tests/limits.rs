//! Paging, and servers that send too much or never stop.

use std::{convert::Infallible, io::Write, time::Duration};

use axum::{
    body::Body,
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::fixture::*;
use crate::probe::{Listing, Outcome, Reason::*};

/// A probe of a server whose pages are a function of the cursor.
async fn paged(page: fn(Option<&str>) -> Value) -> Outcome {
    let server = Server::start(move |seen| {
        seen.calls("tools/list").then(|| seen.result(page(seen.body["params"]["cursor"].as_str())))
    });
    probe(server.await.spec()).await
}

fn names(listing: &Listing) -> Vec<&str> {
    listing.tools.iter().map(|tool| tool.name.as_str()).collect()
}

#[tokio::test]
async fn the_order_and_the_paging_of_tools_change_nothing() {
    let whole = paged(|_| json!({"tools": [tool("a"), tool("b")]})).await;
    let reversed = paged(|cursor| match cursor {
        None => json!({"tools": [tool("b")], "nextCursor": ""}),
        Some(_) => json!({"tools": [tool("a")]}),
    });
    assert_eq!(reversed.await, whole);
    assert_eq!(names(&whole.listing.unwrap()), ["a", "b"]);
}

#[tokio::test]
async fn stops_paging_where_librechat_does() {
    let endless = paged(|cursor| {
        let next = format!("{}x", cursor.unwrap_or_default());
        json!({"tools": [tool(&next)], "nextCursor": next})
    });
    let listing = endless.await.listing.unwrap();
    assert_eq!(listing.tools.len(), 50);
    assert_eq!(listing.problems, ["LibreChat reads only the first 50 pages of its tools"]);

    let many =
        paged(|_| json!({"tools": Vec::from_iter((0..1500).map(|n| tool(&format!("t{n}"))))}));
    let listing = many.await.listing.unwrap();
    assert_eq!(listing.tools.len(), 1000);
    assert_eq!(listing.problems[0], "LibreChat reads only its first 1000 tools");

    let large = paged(|_| {
        let mut large = tool("a");
        large["description"] = json!("a".repeat(1 << 20));
        json!({"tools": vec![large; 5]})
    });
    let listing = large.await.listing.unwrap();
    assert_eq!(listing.tools.len(), 4);
    assert_eq!(listing.problems[0], "LibreChat reads only the first 5 MiB of its tools");

    let circling = paged(|_| json!({"tools": [], "nextCursor": "same"}));
    expect(circling.await, NotMcp, "repeats a cursor");
}

fn endless(media_type: &'static str, chunk: String, pause: Duration) -> Option<Response> {
    let chunks = stream::repeat(chunk).then(move |chunk| async move {
        tokio::time::sleep(pause).await;
        Ok::<_, Infallible>(chunk)
    });
    Some(([("content-type", media_type)], Body::from_stream(chunks)).into_response())
}

#[tokio::test]
async fn cuts_off_a_server_that_streams_without_end() {
    let probe = Probe { max_bytes: Some(100_000), ..Probe::default() };
    for (transport, media_type, chunk) in [
        ("streamable-http", "application/json", " "),
        ("streamable-http", "text/event-stream", "data: {}\n\n"),
        ("streamable-http", "text/event-stream", "one line "),
        ("sse", "text/event-stream", ": comment\n"),
    ] {
        let answer = move |_: &Seen| endless(media_type, chunk.repeat(5000), Duration::ZERO);
        let outcome = probe.run(Server::start(answer).await.with(json!({"type": transport}))).await;
        assert!(outcome.was_cut_off);
        expect(outcome, NotMcp, "more than LibreChat would read");
    }
    let tiny =
        |seen: &Seen| seen.calls("tools/list").then(|| seen.result(json!({"tools": vec![0; 500]})));
    assert!(probe.run(Server::start(tiny).await.spec()).await.was_cut_off);
    let bomb = |_: &Seen| {
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&[b' '; 1 << 20]).unwrap();
        let headers = [("content-type", "application/json"), ("content-encoding", "gzip")];
        Some((headers, packed.finish().unwrap()).into_response())
    };
    assert!(probe.run(Server::start(bomb).await.spec()).await.was_cut_off);
    let trickle = |_: &Seen| endless("text/event-stream", ":\n".into(), Duration::from_millis(10));
    let spec = Server::start(trickle).await.with(json!({"initTimeoutMs": 200}));
    expect(probe.run(spec).await, Timeout, "200ms");
}

#[tokio::test]
async fn refuses_a_faulty_websocket_handshake_and_a_huge_frame() {
    let huge_frame: &[u8] = &[0x81, 127, 0, 0, 1, 0, 0, 0, 0, 0];
    for (key_suffix, protocol, words) in [
        ("wrong", "mcp", "faulty websocket handshake"),
        ("", "chat", "subprotocol `mcp`"),
        ("", "mcp", "more than LibreChat would read"),
    ] {
        let (socket, port) = listen().await;
        tokio::spawn(async move {
            let (mut client, _) = socket.accept().await.unwrap();
            drop(socket);
            let mut request = vec![0; 1024];
            let length = client.read(&mut request).await.unwrap();
            let request = String::from_utf8_lossy(&request[..length]);
            let key = request.lines().find_map(|line| line.strip_prefix("sec-websocket-key: "));
            let response = format!(
                "HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: upgrade\r\n\
                 Sec-WebSocket-Accept: {}{key_suffix}\r\nSec-WebSocket-Protocol: {protocol}\r\n\r\n",
                derive_accept_key(key.unwrap().as_bytes())
            );
            client.write_all(&[response.as_bytes(), huge_frame].concat()).await.unwrap();
            client.read_to_end(&mut Vec::new()).await
        });
        expect(probe(json!({"url": format!("ws://mcp.example.com:{port}")})).await, NotMcp, words);
    }
}
