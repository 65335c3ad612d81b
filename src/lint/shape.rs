//! Checks `mcpSettings` and the entries of `mcpServers` against LibreChat's schema.

use url::Url;

use super::{
    checks::{LIBRECHAT_IGNORED, LIBRECHAT_REFUSED},
    place::Place,
};
use crate::{
    librechat::{
        Transport, UNKNOWN_TYPE,
        config_schema::{Mismatch, check},
        is_title, variables,
    },
    policy::Finding,
    yaml::{Node, schema::field},
};

pub fn finding(mismatch: Mismatch) -> Finding {
    let at = Place { field: mismatch.path, span: mismatch.span };
    match mismatch.is_ignored {
        true => LIBRECHAT_IGNORED.warning(&at, mismatch.problem, mismatch.remedy),
        false => LIBRECHAT_REFUSED.error(&at, mismatch.problem, mismatch.remedy),
    }
}

/// Adds what LibreChat's schema checks in code, which JSON Schema cannot express.
pub fn check_server(transport: Transport, server: &Node, at: &Place) -> Vec<Finding> {
    let mut found = Vec::from_iter(check(transport.schema(), server, at).into_iter().map(finding));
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
        let url = server.at(path).and_then(Node::as_str);
        if let Some(fault) = url.and_then(|url| url_fault(path, url, transport)) {
            refuse(path, fault);
        }
    }
    found
}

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
