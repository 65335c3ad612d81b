//! How LibreChat chooses the transport of an entry of `mcpServers`.

use serde_json::Value;

use super::config::{SCHEMA, SERVERS};
use crate::yaml::Node;

/// The problem and the remedy for a `type` that is none of the transports.
pub const UNKNOWN_TYPE: (&str, &str) =
    ("this value is not supported", "write one of stdio, websocket, sse, streamable-http");

/// In the order of the alternatives in LibreChat's schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    Websocket,
    Sse,
    StreamableHttp,
}

impl Transport {
    /// The JSON Schema of an entry with this transport.
    pub fn schema(self) -> &'static Value {
        &SCHEMA["properties"][SERVERS]["additionalProperties"]["anyOf"][self as usize]
    }

    /// What `type` says, if it says anything that LibreChat knows.
    pub fn declared(server: &Node) -> Option<Self> {
        match server.text("type")? {
            "stdio" => Some(Self::Stdio),
            "websocket" => Some(Self::Websocket),
            "sse" => Some(Self::Sse),
            "streamable-http" | "http" => Some(Self::StreamableHttp),
            _ => None,
        }
    }

    /// The transport that LibreChat infers from a URL when `type` is not set.
    pub fn inferred_from(url: &str) -> Self {
        let scheme = url.trim().split(':').next().unwrap_or_default().to_ascii_lowercase();
        if matches!(&*scheme, "ws" | "wss") { Self::Websocket } else { Self::Sse }
    }
}
