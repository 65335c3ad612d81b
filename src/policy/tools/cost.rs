//! What a server costs a chat: tools that it does not have, and room in a model's request.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    policy::{
        fault::Fault,
        finding::Finding,
        rule::Severity,
        rules::probed::{MODEL_SPEC_TOOLS, TOOLS_EMPTY, TOOLS_TOO_LARGE},
    },
    text::quoted,
};

pub(super) const MAX_TOOLS_FOR_OPENAI: usize = 128;
/// The usual estimate for English text and JSON.
const BYTES_PER_TOKEN: usize = 4;
/// A large part of any model's context, before the user has written a word.
const MAX_TOKENS: usize = 50_000;
/// The whole context of most models.
const CONTEXT_TOKENS: usize = 200_000;
/// They take more than OpenAI does. Any other endpoint uses OpenAI's API.
const OTHER_ENDPOINTS: [&str; 3] = ["anthropic", "bedrock", "google"];

pub fn tokens(bytes: usize) -> usize {
    bytes.div_ceil(BYTES_PER_TOKEN)
}

pub fn empty() -> Finding {
    let fault = Fault::new(
        "it has no tools, and LibreChat uses nothing else of a server",
        "check its configuration, and what its credentials may see",
    );
    Finding::new(&TOOLS_EMPTY, "spec.external.url", fault).with_severity(Severity::Warning)
}

/// `bytes` is the size of all that a model is sent about the server.
pub fn too_large(bytes: usize) -> Option<Finding> {
    let (severity, effect) = match tokens(bytes) {
        count if count <= MAX_TOKENS => return None,
        ..=CONTEXT_TOKENS => (Severity::Warning, "a large part of a model's context"),
        _ => (Severity::Error, "more than most models' whole context"),
    };
    // Rounded, so that a small edit on the server changes no status.
    let thousands = tokens(bytes).div_ceil(10_000) * 10;
    let fault = Fault::new(
        format!("it adds about {thousands},000 tokens to every message, which is {effect}"),
        "offer fewer tools, or shorten their descriptions and the server's instructions",
    );
    Some(Finding::new(&TOOLS_TOO_LARGE, "spec.external.url", fault).with_severity(severity))
}

/// `counts` has the number of tools of each server that was probed, by its name in the chat.
pub fn crowded_model_specs(model_specs: &Value, counts: &BTreeMap<&str, usize>) -> Vec<Finding> {
    let specs = model_specs["list"].as_array().into_iter().flatten();
    let findings = specs.filter_map(|spec| {
        let names = spec["mcpServers"].as_array()?.iter().filter_map(Value::as_str);
        let servers = BTreeSet::from_iter(names.filter_map(|name| counts.get_key_value(name)));
        let total: usize = servers.iter().map(|(_, count)| *count).sum();
        let endpoint = spec["preset"]["endpoint"].as_str().unwrap_or_default();
        if total <= MAX_TOOLS_FOR_OPENAI || OTHER_ENDPOINTS.contains(&endpoint) {
            return None;
        }
        let shares = servers.iter().map(|(name, count)| format!("{count} from {}", quoted(name)));
        let problem = format!(
            "the model spec {} has {total} tools ({}), and OpenAI refuses more than \
             {MAX_TOOLS_FOR_OPENAI}",
            quoted(spec["name"].as_str().unwrap_or_default()),
            Vec::from_iter(shares).join(", ")
        );
        let fault = Fault::new(problem, "take a server out of its mcpServers");
        let finding = Finding::new(&MODEL_SPEC_TOOLS, "spec.librechat.baseConfigRef", fault);
        Some(finding.with_severity(Severity::Warning))
    });
    findings.collect()
}
