//! Mock MCP servers on one loopback port, each under its own path. Unlike real ones they can change
//! their tools or break on demand. tests/cli/probe.rs probes real servers.

use std::{collections::HashMap, convert::Infallible, future::pending, sync::Arc};

use axum::{
    Json, Router,
    body::Body,
    response::{IntoResponse, Response},
};
use futures::stream;
use http::{HeaderMap, StatusCode, Uri};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::TcpSocket;

use super::api::block_on;

#[derive(Clone)]
pub enum Behaviour {
    /// Lists these tools, and calls itself what the header `X-Key` holds.
    Lists(Vec<Value>),
    /// Answers 401 unless the header `X-Key` has this value.
    NeedsKey(&'static str),
    /// Answers 503 this many times, and then lists no tools.
    Fails(usize),
    Hangs,
    StreamsWithoutEnd,
}

#[derive(Default)]
struct Server {
    behaviour: Option<Behaviour>,
    handshakes: usize,
}

#[derive(Clone)]
pub struct MockServers {
    port: u16,
    servers: Arc<Mutex<HashMap<String, Server>>>,
}

pub fn mcp_tool(name: &str, description: &str) -> Value {
    let schema = json!({"type": "object", "properties": {"query": {"type": "string"}}});
    json!({"name": name, "description": description, "inputSchema": schema})
}

impl MockServers {
    pub fn start() -> Self {
        block_on(async {
            let socket = TcpSocket::new_v4().unwrap();
            socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
            let socket = socket.listen(1024).unwrap();
            let mocks = Self { port: socket.local_addr().unwrap().port(), servers: Arc::default() };
            let serving = mocks.clone();
            let handler = async move |uri: Uri, headers: HeaderMap, body: String| {
                let key = headers.get("x-key").map_or("none", |key| key.to_str().unwrap());
                let call = serde_json::from_str(&body).unwrap_or_default();
                serving.answer(&uri.path()[1..], key, &call).await
            };
            tokio::spawn(axum::serve(socket, Router::new().fallback(handler)).into_future());
            mocks
        })
    }

    /// Returns the server's URL.
    pub fn set(&self, name: &str, behaviour: Behaviour) -> String {
        self.servers.lock().entry(name.into()).or_default().behaviour = Some(behaviour);
        format!("http://127.0.0.1:{}/{name}", self.port)
    }

    /// How often it has been sent `initialize`.
    pub fn handshakes(&self, name: &str) -> usize {
        self.servers.lock().get(name).map_or(0, |server| server.handshakes)
    }

    fn behaviour_for(&self, name: &str, call: &Value) -> Option<Behaviour> {
        let mut servers = self.servers.lock();
        let server = servers.get_mut(name)?;
        server.handshakes += usize::from(call["method"] == "initialize");
        let behaviour = server.behaviour.clone();
        if let Some(Behaviour::Fails(left)) = &mut server.behaviour {
            *left = left.saturating_sub(1);
        }
        behaviour
    }

    async fn answer(&self, name: &str, key: &str, call: &Value) -> Response {
        let tools = match self.behaviour_for(name, call) {
            None => return StatusCode::NOT_FOUND.into_response(),
            Some(Behaviour::Lists(tools)) => tools,
            Some(Behaviour::NeedsKey(expected)) if key != expected => {
                return (StatusCode::UNAUTHORIZED, format!("{key} is wrong")).into_response();
            }
            Some(Behaviour::Fails(1..)) => return StatusCode::SERVICE_UNAVAILABLE.into_response(),
            Some(Behaviour::NeedsKey(_) | Behaviour::Fails(0)) => Vec::new(),
            Some(Behaviour::Hangs) => pending().await,
            Some(Behaviour::StreamsWithoutEnd) => {
                let spaces = stream::repeat(Ok::<_, Infallible>(" ".repeat(1 << 16)));
                let headers = [("content-type", "application/json")];
                return (headers, Body::from_stream(spaces)).into_response();
            }
        };
        let result = match call["method"].as_str() {
            Some("initialize") => json!({
                "protocolVersion": "2025-11-25",
                "capabilities": {"tools": {}},
                "serverInfo": {"name": key, "version": "1"},
            }),
            Some("tools/list") => json!({"tools": tools}),
            Some("ping") => json!({}),
            _ => return StatusCode::ACCEPTED.into_response(),
        };
        Json(json!({"jsonrpc": "2.0", "id": call["id"], "result": result})).into_response()
    }
}
