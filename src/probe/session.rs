//! The MCP conversation that LibreChat has when it starts: `initialize`, then `tools/list`.

use std::{collections::BTreeSet, time::Duration};

use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use tokio::time::timeout;

use super::{
    failure::{Failure, within},
    http::Client,
    meter::Meter,
    outcome::Listing,
    rpc::{Call, FirstItems},
    target::Target,
    transport::Connection,
};
use crate::{
    api::{self, MOST_TOOLS, Transport},
    policy::tools::{self, Sanitizer, Tool},
};

/// The revisions that LibreChat's client speaks, newest first.
pub const REVISIONS: [&str; 5] =
    ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"];
/// The first revision that has no `initialize`.
const STATELESS_REVISION: &str = "2026-07-28";

// LibreChat's defaults.
const LIST_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_PAGES: u32 = 50;

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);
/// About what the result for one tool takes in memory, however short its definition.
const TOOL_BYTES: usize = 512;

pub async fn list_tools(
    client: &Client<'_>,
    target: &Target,
    sanitizer: &Sanitizer,
) -> Result<Listing, Failure> {
    let mut opened = None;
    let start = async {
        let connection = opened.insert(Connection::open(client, target, target.transport).await?);
        initialize(connection, sanitizer).await
    };
    let started = within(target.init_timeout, start).await;
    let Some(mut connection) = opened else { return started.map(|(listing, _)| listing) };
    let listed = async {
        let (mut listing, offers_tools) = started?;
        match within(
            LIST_TIMEOUT,
            list(&mut connection, &client.dialer.meter, target, sanitizer, &mut listing),
        )
        .await
        {
            Err(Failure::Refused { .. }) if !offers_tools => {}
            result => result?,
        }
        listing.tools.sort_by(|a, b| (&a.name, &a.digest).cmp(&(&b.name, &b.digest)));
        listing.problems.extend(tools::problems(&listing.tools));
        Ok(listing)
    };
    let listed = listed.await;
    drop(timeout(CLOSE_TIMEOUT, connection.close()).await);
    listed
}

/// Whether the server completes a handshake over this transport.
pub async fn speaks(client: &Client<'_>, target: &Target, transport: Transport) -> bool {
    let Ok(mut connection) = Connection::open(client, target, transport).await else {
        return false;
    };
    let started = initialize(&mut connection, &Sanitizer::default()).await;
    connection.close().await;
    started.is_ok()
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

/// A listing without tools, and whether the server says that it has any.
async fn initialize(
    connection: &mut Connection<'_>,
    sanitizer: &Sanitizer,
) -> Result<(Listing, bool), Failure> {
    // LibreChat declares no capabilities, and some servers list fewer tools to such a client.
    let params =
        json!({"protocolVersion": REVISIONS[0], "capabilities": {}, "clientInfo": client_info()});
    let call = Call { id: Some(0), method: "initialize", params: Some(params) };
    let result: Value = api::parse(&connection.request(&call).await?).unwrap_or_default();

    let shown = |pointer| Some(sanitizer.label(result.pointer(pointer)?.as_str()?));
    let is_well_formed = result["capabilities"].is_object()
        && result.get("instructions").is_none_or(Value::is_string);
    let (Some(protocol_version), Some(server_name), Some(server_version), true) = (
        result["protocolVersion"].as_str(),
        shown("/serverInfo/name"),
        shown("/serverInfo/version"),
        is_well_formed,
    ) else {
        return Err(Failure::Malformed("sends a result of `initialize` that is not valid MCP"));
    };
    let known = REVISIONS.into_iter().find(|known| result["protocolVersion"] == *known);
    let revision = known.ok_or_else(|| Failure::Revision(protocol_version.parse().ok()))?;
    connection.set_revision(revision);
    connection
        .notify(&Call { id: None, method: "notifications/initialized", params: None })
        .await?;
    let protocol_version = revision.into();
    let listing = Listing { server_name, server_version, protocol_version, ..Listing::default() };
    Ok((listing, result["capabilities"]["tools"].is_object()))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    #[serde(borrow)]
    tools: FirstItems<'a, { MOST_TOOLS + 1 }>,
    /// The inner `None` is an explicit null.
    #[serde(default, deserialize_with = "present")]
    next_cursor: Option<Option<String>>,
}

fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(field).map(Some)
}

async fn list(
    connection: &mut Connection<'_>,
    meter: &Meter,
    target: &Target,
    sanitizer: &Sanitizer,
    listing: &mut Listing,
) -> Result<(), Failure> {
    let (mut params, mut cursors) = (None, BTreeSet::new());
    for id in 1..=MOST_PAGES {
        let result =
            connection.request(&Call { id: Some(id), method: "tools/list", params }).await?;
        let page: Page = serde_json::from_str(result.get()).map_err(|_| {
            Failure::Malformed("sends a result of `tools/list` that is not valid MCP")
        })?;
        meter.charge(page.tools.0.len() * TOOL_BYTES);
        if meter.is_exhausted() {
            return Err(Failure::TooLarge);
        }
        for json in page.tools.0 {
            if listing.tools.len() == MOST_TOOLS {
                listing.problems.push(format!("LibreChat reads only its first {MOST_TOOLS} tools"));
                return Ok(());
            }
            listing.tools.push(Tool::read(json, &target.server_name, sanitizer));
            // A long list takes a while to check, and other probes share this thread.
            tokio::task::consume_budget().await;
        }
        params = match page.next_cursor {
            None => return Ok(()),
            Some(None) => {
                let problem = "`nextCursor` is null, which makes LibreChat drop all of its tools";
                listing.problems.push(problem.into());
                return Ok(());
            }
            Some(Some(cursor)) if cursors.insert(cursor.clone()) => Some(json!({"cursor": cursor})),
            Some(Some(_)) => return Err(Failure::Malformed("repeats a cursor of `tools/list`")),
        };
    }
    listing
        .problems
        .push(format!("LibreChat reads only the first {MOST_PAGES} pages of its tools"));
    Ok(())
}
