//! An entry of `mcpServers` as typed values. A mistake with one obvious fix is fixed, with a note.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::note::{Level, Note};
use crate::{
    api::{ApiKeySource, AuthorizationType, ENTRIES, UserVar},
    librechat::{Transport, schema::Shape},
    lint::Place,
    yaml::{Kind, Node},
};

pub type Texts = BTreeMap<String, String>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Server {
    pub title: Option<String>,
    pub description: Option<String>,
    pub icon_path: Option<String>,
    pub startup: Option<bool>,
    pub chat_menu: Option<bool>,
    pub server_instructions: Option<Value>,
    pub custom_user_vars: BTreeMap<String, UserVar>,
    pub timeout: Option<i64>,
    pub init_timeout: Option<i64>,
    pub sse_read_timeout: Option<i64>,
    pub command: String,
    pub args: Vec<String>,
    pub cwd: Option<String>,
    pub env: Texts,
    pub stderr: Option<Value>,
    pub url: String,
    pub headers: Texts,
    pub request_headers: Texts,
    pub proxy: Option<String>,
    pub api_key: Option<ApiKey>,
    #[serde(rename = "requiresOAuth")]
    pub requires_oauth: Option<bool>,
    pub oauth: Option<OAuth>,
    #[serde(rename = "oauth_headers")]
    pub oauth_headers: Texts,
    pub oauth_refresh_coordination: Option<bool>,
    pub oauth_refresh_wait_timeout: Option<i64>,
    pub oauth_persistence_wait_timeout: Option<i64>,
    pub obo: Option<OnBehalfOf>,
}

#[derive(Deserialize)]
pub struct ApiKey {
    pub source: ApiKeySource,
    pub authorization_type: AuthorizationType,
    pub key: Option<String>,
    pub custom_header: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct OAuth {
    pub authorization_url: Option<String>,
    pub token_url: Option<String>,
    pub revocation_endpoint: Option<String>,
    pub redirect_uri: Option<String>,
    pub client_id: String,
    pub client_secret: String,
    pub scope: String,
    pub audience: Option<String>,
    pub token_exchange_method: Option<String>,
    pub skip_code_challenge_check: Option<bool>,
    pub send_resource_parameter: Option<bool>,
    pub grant_types_supported: Vec<String>,
    pub response_types_supported: Vec<String>,
    pub code_challenge_methods_supported: Vec<String>,
    pub token_endpoint_auth_methods_supported: Vec<String>,
    pub revocation_endpoint_auth_methods_supported: Vec<String>,
    pub forward_audience_on_refresh: Option<bool>,
}

#[derive(Deserialize)]
pub struct OnBehalfOf {
    pub scopes: String,
}

/// Keys that LibreChat accepts with any transport, and uses only with a remote one.
const REMOTE_ONLY: &[&str] = &[
    "apiKey",
    "oauth",
    "oauth_headers",
    "requiresOAuth",
    "sseReadTimeout",
    "oauthPersistenceWaitTimeout",
    "oauthRefreshCoordination",
    "oauthRefreshWaitTimeout",
];

pub struct Reader<'a> {
    /// The file's text, to keep a number as it was written: `1.10` is not `1.1`.
    pub text: &'a str,
    pub transport: Transport,
    pub notes: &'a mut Vec<Note>,
}

impl Reader<'_> {
    pub fn read(&mut self, server: &Node, at: &Place) -> Result<Server, Note> {
        let value = self.normalize(self.transport.shape(), server, at)?;
        serde_path_to_error::deserialize(value).map_err(|error| {
            let at = at.below(server, &error.path().to_string());
            Note::new(Level::Error, &at, "this is out of range; write a smaller number")
        })
    }

    fn normalize(&mut self, shape: Shape, node: &Node, at: &Place) -> Result<Value, Note> {
        // Refused before any work is done for each entry.
        let size = node.entries().len() + node.items().len();
        if size > ENTRIES {
            let text = format!("this has {size} entries; an MCPServer allows {ENTRIES} at most");
            return Err(Note::new(Level::Error, at, text));
        }
        match (shape, &node.kind) {
            // The rule engine checks these later, and the renderer fixes a title.
            (Shape::Title | Shape::Url(_), Kind::String(_)) => Ok(node.to_value()),
            (Shape::Text | Shape::Title, Kind::Bool(_) | Kind::Number(_) | Kind::Date(_)) => {
                self.notes.push(Note::new(
                    Level::Note,
                    at,
                    "put in quotes, because LibreChat needs a string",
                ));
                Ok(self.text.get(node.span.clone()).into())
            }
            (Shape::List(item), Kind::List(items)) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, node)| self.normalize(*item, node, &at.item(index, node)))
                    .collect()
            }
            (Shape::Map(_) | Shape::Object { .. }, Kind::Map(_)) => {
                self.normalize_entries(shape, node, at)
            }
            _ => match shape.fault(node) {
                None => Ok(node.to_value()),
                Some((problem, remedy)) => {
                    Err(Note::new(Level::Error, at, format!("this {problem}; {remedy}")))
                }
            },
        }
    }

    fn normalize_entries(&mut self, shape: Shape, node: &Node, at: &Place) -> Result<Value, Note> {
        let mut kept = serde_json::Map::new();
        for entry in node.entries() {
            let key = &*entry.key;
            let why = match (shape, shape.field(key)) {
                _ if entry.value.is_null() => "it is empty".to_owned(),
                (_, Some(_))
                    if self.transport == Transport::Stdio && REMOTE_ONLY.contains(&key) =>
                {
                    "LibreChat ignores this key with a command".into()
                }
                (Shape::Map(&shape), _) | (_, Some(shape)) => {
                    kept.insert(key.into(), self.normalize(shape, &entry.value, &at.value(entry))?);
                    continue;
                }
                (_, None) => {
                    let (problem, remedy) = shape.why_ignored(key);
                    format!("{problem}; {remedy}")
                }
            };
            self.notes.push(Note::dropped(&at.key(entry), why));
        }
        let Shape::Object { required, .. } = shape else { return Ok(kept.into()) };
        for (key, _) in required.iter().filter(|(key, _)| !kept.contains_key(*key)) {
            if !matches!(*key, "args" | "description") {
                return Err(Note::new(Level::Error, &at.missing(key), "this is missing; add it"));
            }
            let text = "is missing, and is rendered empty, because LibreChat requires it";
            self.notes.push(Note::new(Level::Note, &at.missing(key), text));
        }
        Ok(kept.into())
    }
}
