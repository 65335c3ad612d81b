//! Defaults. Only constants inside a block that the user wrote are stored: a derived value would
//! go stale, and a block that we added would stay behind when the mode changes.

use std::borrow::Cow;

use json_patch::{AddOperation, Patch, PatchOperation, jsonptr::PointerBuf};
use serde_json::{Value, json};

use crate::{
    api::{External, McpServerSpec, Mode, Stdio, Transport},
    catalog,
};

pub(super) const REMOTE_TIMEOUT_MS: i64 = 60_000;
const STDIO_TIMEOUT_MS: i64 = 30_000;

pub(super) fn transport(external: &External) -> Transport {
    external.transport.unwrap_or_else(|| {
        let scheme = external.url.split_once("://").map_or("", |(scheme, _)| scheme);
        if scheme.eq_ignore_ascii_case("ws") || scheme.eq_ignore_ascii_case("wss") {
            Transport::Websocket
        } else {
            Transport::StreamableHttp
        }
    })
}

pub(super) fn external_timeout_ms(external: &External) -> i64 {
    external.timeout_ms.unwrap_or(REMOTE_TIMEOUT_MS)
}

pub(super) fn stdio_timeout_ms(stdio: &Stdio) -> i64 {
    stdio.timeout_ms.unwrap_or(STDIO_TIMEOUT_MS)
}

/// The key under `mcpServers`.
pub fn server_name<'a>(name: &'a str, spec: &'a McpServerSpec) -> Cow<'a, str> {
    let catalog_key = || {
        let key = spec.catalog.as_deref().filter(|_| spec.mode == Mode::Catalog)?;
        Some(catalog::find(key)?.key)
    };
    match spec.server_name.as_deref().or_else(catalog_key) {
        Some(key) => key.into(),
        None if name.contains('.') => name.replace('.', "-").into(),
        None => name.into(),
    }
}

/// The spec as it is stored after admission.
fn defaulted(spec: &McpServerSpec) -> McpServerSpec {
    let mut spec = spec.clone();
    if let Some(external) = &mut spec.external {
        external.transport = Some(transport(external));
        external.timeout_ms = Some(external_timeout_ms(external));
    }
    if let Some(stdio) = &mut spec.stdio {
        stdio.timeout_ms = Some(stdio_timeout_ms(stdio));
    }
    spec
}

/// The patch that turns an MCPServer with this spec into one with the [`defaulted`] spec.
pub fn defaults_patch(spec: &McpServerSpec) -> Patch {
    let mut operations = Vec::new();
    let mut add = |block: &str, field: &str, value: Value| {
        let path = PointerBuf::from_tokens(["spec", block, field]);
        operations.push(PatchOperation::Add(AddOperation { path, value }));
    };
    if let Some(external) = &spec.external {
        if external.transport.is_none() {
            add("external", "type", json!(transport(external)));
        }
        if external.timeout_ms.is_none() {
            add("external", "timeoutMs", json!(external_timeout_ms(external)));
        }
    }
    if let Some(stdio) = spec.stdio.as_ref().filter(|stdio| stdio.timeout_ms.is_none()) {
        add("stdio", "timeoutMs", json!(stdio_timeout_ms(stdio)));
    }
    Patch(operations)
}

/// Whether an update changes nothing but defaults. It then passes, whatever the spec holds.
pub fn is_unchanged(old: &McpServerSpec, new: &McpServerSpec) -> bool {
    old == new || defaulted(old) == defaulted(new)
}
