//! Checks `mcpSettings` and the entries of `mcpServers` against LibreChat's schema.

use serde_json::Value;
use url::Url;

use super::{
    checks::{LIBRECHAT_IGNORED, LIBRECHAT_REFUSED},
    place::Place,
    value::{fault, field, field_names, words},
};
use crate::{
    librechat::{Transport, is_title, variables},
    policy::{Fault, Finding},
    text::likely_meant,
    yaml::Node,
};

/// Adds what LibreChat refuses in `node`, and the keys that it ignores.
pub fn check(schema: &Value, node: &Node, at: &Place, found: &mut Vec<Finding>) {
    if let Some(fault) = fault(schema, node) {
        return found.push(LIBRECHAT_REFUSED.error(at, fault.problem, fault.remedy));
    }
    for (index, item) in node.items().iter().enumerate() {
        check(&schema["items"], item, &at.item(index, item), found);
    }
    for key in words(&schema["required"]).filter(|key| node.get(key).is_none()) {
        let remedy = if key == "args" { "add `args: []`" } else { "add it" };
        found.push(LIBRECHAT_REFUSED.error(&at.missing(key), "is missing", remedy));
    }
    for entry in node.entries() {
        if let Some(schema) = field(schema, &entry.key) {
            check(schema, &entry.value, &at.value(entry), found);
        } else if schema["properties"].get(&*entry.key).is_some() {
            let problem = "is not supported with this transport";
            let remedy = "remove it, or use type sse or streamable-http";
            found.push(LIBRECHAT_REFUSED.error(&at.key(entry), problem, remedy));
        } else {
            let why = why_ignored(schema, &entry.key);
            found.push(LIBRECHAT_IGNORED.warning(&at.key(entry), why.problem, why.remedy));
        }
    }
}

/// [`check`], and what LibreChat's schema checks in code that JSON Schema cannot express.
pub fn check_server(transport: Transport, server: &Node, at: &Place) -> Vec<Finding> {
    let mut found = Vec::new();
    check(transport.schema(), server, at, &mut found);
    // The schema of one transport would suggest only that transport's own type.
    found.retain(|finding| finding.field.strip_prefix(&at.field) != Some(".type"));
    let mut refuse = |path, (problem, remedy)| {
        found.push(LIBRECHAT_REFUSED.error(&at.below(server, path), problem, remedy));
    };
    if server.get("type").is_some() && Transport::declared(server).is_none() {
        refuse("type", UNKNOWN_TYPE);
    }
    if server.text("title").is_some_and(|title| !is_title(title)) {
        let remedy = "start with a letter or digit, and use only letters, digits, spaces, - and '";
        refuse("title", ("is not a title that LibreChat accepts", remedy));
    }
    let oauth = [
        "oauth.authorization_url",
        "oauth.token_url",
        "oauth.redirect_uri",
        "oauth.revocation_endpoint",
    ];
    let own = ["url", "proxy"].into_iter().filter(|key| field(transport.schema(), key).is_some());
    for path in own.chain(oauth) {
        let url = path.split('.').try_fold(server, Node::get).and_then(Node::as_str);
        if let Some(fault) = url.and_then(|url| url_fault(path, url, transport)) {
            refuse(path, fault);
        }
    }
    found
}

pub const UNKNOWN_TYPE: (&str, &str) =
    ("this value is not supported", "write one of stdio, websocket, sse, streamable-http");

fn url_fault(
    path: &str,
    template: &str,
    transport: Transport,
) -> Option<(&'static str, &'static str)> {
    let Ok(url) = Url::parse(&variables::plausible_url(template)?) else {
        return Some((
            "is not a valid URL",
            "write an absolute URL, such as https://example.com/mcp",
        ));
    };
    match (path, url.scheme(), transport == Transport::Websocket) {
        ("url", "ws" | "wss", true) | ("proxy", "http" | "https" | "socks" | "socks5", _) => None,
        ("url", "ws" | "wss", false) => Some(("is a WebSocket URL", "use type websocket")),
        ("url", _, true) => Some(("is not a ws or wss URL", "use ws or wss, or change the type")),
        ("proxy", ..) => Some(("has an unsupported scheme", "use http, https, socks or socks5")),
        _ => None,
    }
}

/// Why LibreChat does nothing with a key that this mapping does not have, and what to do about it.
pub fn why_ignored(schema: &Value, key: &str) -> Fault {
    let is_server = field(schema, "type").is_some();
    let [stdio, http] = [Transport::Stdio, Transport::Sse].map(Transport::schema);
    let remedy = match likely_meant(key, field_names(schema)) {
        _ if is_server && field(stdio, key).or(field(http, key)).is_some() => {
            return Fault::new("LibreChat ignores this key with this transport", "remove it");
        }
        _ if is_server && key == "transport" => "did you mean `type`?".into(),
        _ if is_server && field(&http["properties"]["oauth"], key).is_some() => {
            "move it under `oauth`".into()
        }
        Some(name) => format!("did you mean `{name}`?"),
        None => "remove it, or fix its indentation".into(),
    };
    Fault::new("LibreChat does not know this key and ignores it", remedy)
}
