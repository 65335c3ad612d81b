//! An entry of `mcpServers` as typed values. A mistake with one obvious fix is fixed, with a note.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::note::{Level, Note};
use crate::{
    api::{ApiKeySource, AuthorizationType, ENTRIES, UserVar},
    librechat::{Transport, UNKNOWN_TYPE, config_schema::why_unknown, fields::FIELDS},
    yaml::{
        Kind, Node, Place,
        schema::{field, violation, words},
    },
};

pub type Texts = BTreeMap<String, String>;

/// The keys that need converting. The plain ones are copied by [`FIELDS`].
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ConvertedKeys {
    pub title: Option<String>,
    pub custom_user_vars: BTreeMap<String, UserVar>,
    pub command: String,
    pub args: Vec<String>,
    pub env: Texts,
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
}

#[derive(Deserialize)]
pub struct OnBehalfOf {
    pub scopes: String,
}

pub struct Reader<'a> {
    /// The file's text, to keep a number as it was written: `1.10` is not `1.1`.
    pub text: &'a str,
    pub transport: Transport,
    pub notes: &'a mut Vec<Note>,
}

impl Reader<'_> {
    /// The entry with only the keys that take effect, each with the type of LibreChat's schema.
    pub fn read(&mut self, server: &Node, at: &Place) -> Result<Value, Note> {
        let has_type = server.get("type").is_some_and(|it| !it.is_null());
        if has_type && Transport::declared(server).is_none() {
            let (problem, remedy) = UNKNOWN_TYPE;
            return Err(Note::new(
                Level::Error,
                &at.below(server, "type"),
                format!("{problem}; {remedy}"),
            ));
        }
        self.normalize(self.transport.schema(), server, at)
    }

    fn normalize(&mut self, schema: &Value, node: &Node, at: &Place) -> Result<Value, Note> {
        // Refused before any work is done for each entry.
        let size = node.entries().len() + node.items().len();
        if size > ENTRIES {
            let text = format!("this has {size} entries; an MCPServer allows {ENTRIES} at most");
            return Err(Note::new(Level::Error, at, text));
        }
        match (violation(schema, node), &node.kind) {
            (_, Kind::Bool(_) | Kind::Number(_) | Kind::Date(_))
                if schema["type"] == "string" && schema.get("enum").is_none() =>
            {
                let text = "put in quotes, because LibreChat needs a string";
                self.notes.push(Note::new(Level::Note, at, text));
                let written = self.text.get(node.span.clone()).filter(|text| !text.is_empty());
                Ok(written.map_or_else(|| node.to_value().to_string(), Into::into).into())
            }
            (Some(fault), _) => Err(Note::new(Level::Error, at, fault.to_string())),
            (None, Kind::List(items)) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, node)| {
                        self.normalize(&schema["items"], node, &at.item(index, node))
                    })
                    .collect()
            }
            (None, Kind::Map(_)) => self.normalize_entries(schema, node, at),
            (None, _) => Ok(node.to_value()),
        }
    }

    fn normalize_entries(
        &mut self,
        schema: &Value,
        node: &Node,
        at: &Place,
    ) -> Result<Value, Note> {
        let is_command = schema["properties"].get("command").is_some();
        let mut kept = serde_json::Map::new();
        for entry in node.entries() {
            let key = &*entry.key;
            let why = match field(schema, key) {
                _ if entry.value.is_null() => "it is empty".to_owned(),
                Some(_) if is_command && is_remote_only(key) => {
                    "LibreChat ignores this key with a command".into()
                }
                // `read` has checked it, and a command overrides it.
                Some(_) if key == "type" && field(schema, "requiresOAuth").is_some() => {
                    kept.insert(key.into(), entry.value.to_value());
                    continue;
                }
                Some(schema) => {
                    kept.insert(
                        key.into(),
                        self.normalize(schema, &entry.value, &at.value(entry))?,
                    );
                    continue;
                }
                None => why_unknown(schema, key).to_string(),
            };
            self.notes.push(Note::dropped(&at.key(entry), why));
        }
        for key in words(&schema["required"]).filter(|key| !kept.contains_key(*key)) {
            if !matches!(key, "args" | "description") {
                return Err(Note::new(Level::Error, &at.missing(key), "this is missing; add it"));
            }
            let text = "is missing, and is rendered empty, because LibreChat requires it";
            self.notes.push(Note::new(Level::Note, &at.missing(key), text));
        }
        Ok(kept.into())
    }
}

/// LibreChat accepts some keys with any transport, and uses them only with a remote one.
fn is_remote_only(key: &str) -> bool {
    let mut paths = FIELDS.iter().filter(|field| field.key == key).map(|field| field.path);
    key != "type" && paths.all(|path| path.starts_with("external."))
}
