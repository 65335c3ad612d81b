//! The MCP conversation that LibreChat has when it starts: `initialize`, a GET for the server's
//! event stream, `ping`, and `tools/list`.

use std::{collections::BTreeSet, time::Duration};

use futures::FutureExt;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use tokio::time::timeout;

use super::{
    failure::{Failure, within},
    http::Client,
    outcome::Listing,
    rpc::{Call, FirstItems, present},
    target::Target,
    transport::Connection,
};
use crate::{
    api::{self, MAX_TOOLS, Transport},
    policy::tools::{self, Detail, Naming, Reader, Sanitizer, Shape},
};

/// The revisions that LibreChat's client speaks, newest first.
pub const REVISIONS: [&str; 5] =
    ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];
/// The first revision that has no `initialize`.
const STATELESS_REVISION: &str = "2026-07-28";

// LibreChat's defaults.
const LIST_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_PAGES: u32 = 50;
const MAX_LIST_BYTES: usize = 5 << 20;

/// A refusal comes at once. A working server may send no headers until it has an event.
const STREAM_TIMEOUT: Duration = Duration::from_secs(2);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// About what the result for one tool takes in memory, however short its definition.
const TOOL_BYTES: usize = 512;

pub struct Listed {
    pub listing: Listing,
    /// What failed beside the listing: the GET stream, `ping`, or both.
    pub failures: Vec<Failure>,
}

pub struct Session<'a> {
    pub client: &'a Client<'a>,
    pub target: &'a Target,
    pub sanitizer: &'a Sanitizer,
    pub detail: Detail,
}

impl Session<'_> {
    pub async fn list_tools(&self) -> Result<Listed, Failure> {
        let (Self { client, target, .. }, mut opened) = (self, None);
        let start = async {
            let connection = Connection::open(client, target, target.transport).await?;
            initialize(opened.insert(connection), self.sanitizer).await
        };
        let hello = within(target.init_timeout, start).await;
        let Some(mut connection) = opened else { return hello.and(Err(Failure::Closed)) };
        let listed = async { self.converse(&mut connection, hello?).await }.await;
        drop(timeout(CLOSE_TIMEOUT, connection.close()).await);
        listed
    }

    async fn converse(
        &self,
        connection: &mut Connection<'_>,
        hello: Hello,
    ) -> Result<Listed, Failure> {
        let Hello { mut listing, offers_tools, instructions } = hello;
        let stream = timeout(STREAM_TIMEOUT, connection.await_stream()).await.unwrap_or(Ok(()));
        let pinged = match within(self.target.init_timeout, ping(connection)).await {
            Err(failure @ Failure::Timeout(_)) => return Err(Failure::Ping(failure.into())),
            pinged => pinged,
        };
        let naming = Naming { server_name: &self.target.server_name, version: self.target.version };
        let mut reader = Reader::new(naming, self.sanitizer, self.detail);
        match within(LIST_TIMEOUT, self.list(connection, &mut reader)).await {
            Err(Failure::Refused { .. }) if !offers_tools => {}
            result => listing.problems.extend(result?),
        }
        listing.tools = reader.finish();
        listing.problems.extend(tools::problems(&listing.tools));
        listing.context_bytes = listing.tools.iter().map(|tool| tool.context_bytes).sum();
        if self.target.uses_instructions {
            listing.context_bytes += instructions.as_str().map_or(0, str::len);
        }
        if self.detail == Detail::Definitions {
            listing.instructions = self.sanitizer.reveal(&instructions);
        }
        let stream =
            stream.and_then(|()| connection.await_stream().now_or_never().unwrap_or(Ok(())));
        let failures = [
            stream.err().map(|failure| Failure::Stream(failure.into())),
            pinged.err().map(|failure| Failure::Ping(failure.into())),
        ];
        Ok(Listed { listing, failures: failures.into_iter().flatten().collect() })
    }

    /// Returns why LibreChat does not get all of the tools, if that is so.
    async fn list(
        &self,
        connection: &mut Connection<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Option<String>, Failure> {
        let meter = &self.client.dialer.meter;
        let (mut params, mut cursors, mut count, mut bytes) = (None, BTreeSet::new(), 0, 0);
        for page in 0..MAX_PAGES {
            let call = Call { id: Some(2 + page), method: "tools/list", params };
            let result = connection.request(&call).await?;
            let page: Page = serde_json::from_str(result.get())
                .map_err(|_| call.invalid("it must have a list of `tools`"))?;
            meter.charge(page.tools.0.len() * TOOL_BYTES);
            if meter.is_exhausted() {
                return Err(Failure::TooLarge);
            }
            for json in page.tools.0 {
                (count, bytes) = (count + 1, bytes + json.get().len());
                if count > MAX_TOOLS {
                    return Ok(Some(format!("LibreChat reads only its first {MAX_TOOLS} tools")));
                } else if bytes > MAX_LIST_BYTES {
                    return Ok(Some("LibreChat reads only the first 5 MiB of its tools".into()));
                }
                reader.add(json);
                // A long list takes a while to check, and other probes share this thread.
                tokio::task::yield_now().await;
            }
            let Some(cursor) = page.next_cursor else { return Ok(None) };
            let Ok(cursor) = serde_json::from_str::<String>(cursor.get()) else {
                let problem =
                    "`nextCursor` is not a string, which makes LibreChat drop all of its tools";
                return Ok(Some(problem.into()));
            };
            params = Some(json!({"cursor": cursor}));
            if !cursors.insert(cursor) {
                return Err(Failure::Malformed("repeats a cursor of `tools/list`"));
            }
        }
        Ok(Some(format!("LibreChat reads only the first {MAX_PAGES} pages of its tools")))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    #[serde(borrow)]
    tools: FirstItems<'a, { MAX_TOOLS + 1 }>,
    #[serde(borrow, default, deserialize_with = "present")]
    next_cursor: Option<&'a RawValue>,
}

/// Whether the server completes a handshake over this transport.
pub async fn speaks(client: &Client<'_>, target: &Target, transport: Transport) -> bool {
    let Ok(mut connection) = Connection::open(client, target, transport).await else {
        return false;
    };
    let has_started = initialize(&mut connection, &Sanitizer::default()).await.is_ok();
    connection.close().await;
    has_started
}

/// Whether the server answers a call of the revision that has no handshake.
pub async fn speaks_stateless_revision(client: &Client<'_>, target: &Target) -> bool {
    let opened = Connection::open(client, target, Transport::StreamableHttp).await;
    let Ok(mut connection) = opened else { return false };
    let method = "server/discover";
    connection.set_revision(STATELESS_REVISION);
    connection.set_header("mcp-method", method);
    let params = json!({"_meta": {
        "io.modelcontextprotocol/protocolVersion": STATELESS_REVISION,
        "io.modelcontextprotocol/clientInfo": client_info(),
        "io.modelcontextprotocol/clientCapabilities": {},
    }});
    let reply = connection.request(&Call { id: Some(0), method, params: Some(params) }).await;
    let result = reply.ok().and_then(|result| api::parse::<Value>(&result).ok());
    result.is_some_and(|result| result["supportedVersions"].is_array())
}

fn client_info() -> Value {
    json!({"name": "mcp-gate-probe", "version": env!("CARGO_PKG_VERSION")})
}

/// What a server says in the handshake.
struct Hello {
    /// Still without tools.
    listing: Listing,
    offers_tools: bool,
    instructions: Value,
}

async fn initialize(
    connection: &mut Connection<'_>,
    sanitizer: &Sanitizer,
) -> Result<Hello, Failure> {
    // LibreChat declares no capabilities, and some servers list fewer tools to such a client.
    let params =
        json!({"protocolVersion": REVISIONS[0], "capabilities": {}, "clientInfo": client_info()});
    let call = Call { id: Some(0), method: "initialize", params: Some(params) };
    let mut result: Value = api::parse(&connection.request(&call).await?)
        .map_err(|_| call.invalid("it is too large or too deeply nested"))?;
    Shape::Initialize.check(&result).map_err(|it| call.invalid(it.describe(sanitizer)))?;

    let text = |pointer| result.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
    let offered = text("/protocolVersion");
    let known = REVISIONS.into_iter().find(|known| offered == *known);
    let revision = known.ok_or_else(|| Failure::Revision(offered.parse().ok()))?;
    let listing = Listing {
        server_name: sanitizer.label(text("/serverInfo/name")),
        server_version: sanitizer.label(text("/serverInfo/version")),
        protocol_version: revision.into(),
        ..Listing::default()
    };
    let offers_tools = result["capabilities"]["tools"].is_object();
    let hello = Hello { listing, offers_tools, instructions: result["instructions"].take() };
    drop(result);
    connection.set_revision(revision);
    connection.notify_initialized().await.map(|()| hello)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EmptyResult {
    #[serde(default)]
    _meta: serde::de::IgnoredAny,
}

async fn ping(connection: &mut Connection<'_>) -> Result<(), Failure> {
    let call = Call { id: Some(1), method: "ping", params: None };
    match connection.request(&call).await {
        Ok(result) if serde_json::from_str::<EmptyResult>(result.get()).is_ok() => Ok(()),
        Ok(_) => Err(call.invalid("its result must be empty")),
        Err(Failure::Refused { is_unsupported: true, .. }) => Ok(()),
        Err(failure) => Err(failure),
    }
}
