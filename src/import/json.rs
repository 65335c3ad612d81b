//! Recognises the JSON that vendors publish: an editor's config, or the MCP registry's server.json.

use std::sync::LazyLock;

use jsonc_parser::{ParseOptions, errors::ParseError, parse_to_serde_value};
use regex::Regex;
use serde_json::{Map, Value};

use crate::librechat::config::{SERVERS, SETTINGS, top_level_keys};

/// The `#` lines or the code fence before the JSON, and then the start of an object. A README may
/// leave out the outer braces.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"^((?:\s*(?:#|```).*\n)*)\s*(?://|/\*|\{\s*["/]|(\{)|("(?:mcpServers|servers|mcp)"\s*:\s*\{))"#;
    Regex::new(pattern).expect("a valid regex")
});

/// What editors allow, and the JavaScript spellings that some READMEs use.
const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: true,
    allow_missing_commas: false,
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub enum Json {
    /// The servers of Claude Desktop, Cursor, VS Code and the like, with VS Code's `inputs`.
    Editor {
        servers: Value,
        inputs: Value,
    },
    Registry(Value),
}

impl Json {
    /// `None` for YAML, and for JSON of another kind, such as a ConfigMap or a librechat.yaml.
    pub fn read(text: &str) -> Result<Option<Self>, ParseError> {
        let Some(start) = START.captures(text) else { return Ok(None) };
        // The skipped lines become empty ones, so that an error's line number is right.
        let (lines, body) = (start[1].matches('\n').count(), &text[start[1].len()..]);
        let body = body.trim_end().trim_end_matches("```");
        let (open, close) = if start.get(3).is_some() { ("{", "\n}") } else { ("", "") };
        let text = format!("{}{open}{body}{close}", "\n".repeat(lines));
        let mut root: Value = match parse_to_serde_value(&text, &WITH_COMMENTS) {
            // A first key without double quotes may also start a YAML mapping.
            Err(_) if start.get(2).is_some() => return Ok(None),
            parsed => parsed?,
        };
        // The registry's API answers with a list.
        if root["servers"].as_array().is_some_and(|list| list.len() == 1) {
            root = root["servers"][0].take();
        }
        // VS Code's settings.json and the registry's API each wrap the file.
        if let Some(inner) = ["mcp", "server"].into_iter().find(|key| root[key].is_object()) {
            root = root[inner].take();
        }
        let has = |key: &str| root.get(key).is_some();
        Ok(if has("remotes") || has("packages") {
            Some(Self::Registry(root))
        } else if has(SERVERS) && top_level_keys().chain([SETTINGS]).any(has) {
            // LibreChat reads it as YAML, in which a `//` comment becomes a part of the next value.
            parse_to_serde_value::<Value>(
                &text,
                &ParseOptions { allow_comments: false, ..WITH_COMMENTS },
            )?;
            None
        } else {
            let lists = [SERVERS, "servers"].into_iter().filter_map(|key| root.get(key));
            let servers = Map::from_iter(
                lists
                    .filter_map(Value::as_object)
                    .flatten()
                    .map(|(name, it)| (name.clone(), it.clone())),
            );
            (has(SERVERS) || has("servers"))
                .then(|| Self::Editor { servers: servers.into(), inputs: root["inputs"].clone() })
        })
    }
}
