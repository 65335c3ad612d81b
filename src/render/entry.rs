//! One entry of `mcpServers`.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{chat::Chat, variables::Variables, wired::Wired};
use crate::{
    api::{AuthorizationType, TokenExchangeMethod, UserVar},
    endpoint::Endpoint,
    librechat::{
        fields::{self, FIELDS, Field},
        placeholder::USER_API_KEY,
        title,
    },
    policy::{Auth, Connection, Key, Piece, Process, Proxy, Remote, SecretText, SignIn},
};

/// The entry, and the variables that it refers to.
pub fn entry(wired: &Wired, chat: &Chat) -> (Value, Variables) {
    let server = &wired.server;
    let mut writer = Writer { wired, chat, variables: Variables::default() };
    let connection = match &server.connection {
        Connection::Remote(remote) => writer.remote(remote),
        Connection::Process(process) => writer.process(process),
    };
    let common = without_nulls(json!({
        // Without `type`, LibreChat assumes sse for an http URL.
        "type": server.transport(),
        "title": server.display_name.as_deref().and_then(|name| title(name, chat.title_version())),
        "startup": server.startup,
        "customUserVars": unless_empty(writer.user_variables()),
    }));
    let mut converted = BTreeMap::from_iter(connection.into_iter().chain(common));
    let mut entry = Value::Null;
    for Field { key, .. } in FIELDS {
        let value = converted.remove(*key).or_else(|| server.plain_keys.get(key).cloned());
        if let Some(value) = value.filter(|value| !value.is_null()) {
            fields::set(&mut entry, key, value);
        }
    }
    (entry, writer.variables)
}

/// Converts the keys of [`FIELDS`] that are not plain.
struct Writer<'a> {
    wired: &'a Wired,
    chat: &'a Chat,
    variables: Variables,
}

impl Writer<'_> {
    fn remote(&mut self, remote: &Remote) -> Map<String, Value> {
        let credentials = &self.wired.credentials;
        let mut headers = self.with_secrets(&remote.headers, &credentials.headers);
        // LibreChat's own `apiKey.source: user` sends nothing for a server from the file.
        if let Some(key) = self.users_own_key() {
            let prefix = key.kind.prefix();
            headers.insert(key.header.clone(), json!(format!("{prefix}{{{{{USER_API_KEY}}}}}")));
        }
        let api_key = remote.key.as_ref().zip(credentials.api_key.as_ref()).map(|(key, value)| {
            without_nulls(json!({
                "source": "admin",
                "authorization_type": key.kind,
                "custom_header": (key.kind == AuthorizationType::Custom).then_some(&key.header),
                "key": self.refer(value),
            }))
        });
        let proxy = match &remote.proxy {
            Some(Proxy::Literal(url)) => Some(url.as_str().to_owned()),
            _ => credentials.proxy.as_ref().map(|url| self.refer(url)),
        };
        let (oauth, obo) = match &remote.auth {
            Auth::None => (None, None),
            Auth::Interactive(sign_in) => (Some(self.oauth(sign_in)), None),
            Auth::OnBehalfOf { scopes } => (None, Some(json!({"scopes": scopes.join(" ")}))),
        };
        let mut keys = without_nulls(json!({
            "url": self.join(&credentials.url).unwrap_or_else(|| remote.endpoint.as_str().into()),
            "proxy": proxy,
            "headers": unless_empty(headers),
            "requestHeaders": unless_empty(self.with_secrets(&remote.request_headers, &BTreeMap::new())),
            "apiKey": api_key,
            // Without this key, LibreChat guesses it from a request that has no headers.
            "requiresOAuth": oauth.is_some(),
            "oauth": oauth.is_some().then(Map::new),
            "oauth_headers": unless_empty(self.with_secrets(&BTreeMap::new(), &credentials.oauth_headers)),
            "obo": obo,
        }));
        keys.extend(oauth.unwrap_or_default());
        keys
    }

    fn oauth(&mut self, sign_in: &SignIn) -> Map<String, Value> {
        let (credentials, options) = (&self.wired.credentials, &sign_in.options);
        without_nulls(json!({
            "oauth.authorization_url": sign_in.endpoints.as_ref().map(|(url, _)| url.as_str()),
            "oauth.token_url": sign_in.endpoints.as_ref().map(|(_, url)| url.as_str()),
            "oauth.revocation_endpoint": sign_in.revocation.as_ref().map(Endpoint::as_str),
            "oauth.client_id": credentials.client_id.as_ref().map(|id| self.refer(id)),
            "oauth.client_secret": credentials.client_secret.as_ref().map(|secret| self.refer(secret)),
            "oauth.redirect_uri": self.chat.callback_url(&self.wired.server),
            "oauth.scope": (!options.scopes.is_empty()).then(|| options.scopes.join(" ")),
            "oauth.token_exchange_method": options.token_exchange_method.map(|method| match method {
                TokenExchangeMethod::DefaultPost => "default_post",
                TokenExchangeMethod::BasicAuth => "basic_auth_header",
            }),
            "oauth.audience": options.audience,
        }))
    }

    fn process(&mut self, process: &Process) -> Map<String, Value> {
        without_nulls(json!({
            "args": Vec::from_iter(process.args.iter().map(|argument| self.text(argument))),
            "env": unless_empty(self.with_secrets(&process.env, &self.wired.credentials.env)),
        }))
    }

    fn user_variables(&self) -> Map<String, Value> {
        let own_key = self.users_own_key().map(|_| UserVar {
            title: "API key".into(),
            description: Some("Your own key for this server".into()),
            ..UserVar::default()
        });
        let own_key = own_key.iter().map(|variable| (USER_API_KEY, variable));
        let declared = self.wired.server.user_vars.iter().map(|(name, v)| (name.as_str(), v));
        // A declared MCP_API_KEY comes later, so its wording wins.
        let variables = own_key.chain(declared).map(|(name, variable)| {
            let fields = without_nulls(json!({
                "title": variable.title,
                "description": variable.description.as_deref().unwrap_or_default(),
                "sensitive": variable.sensitive,
                "optional": variable.optional,
            }));
            (name.to_owned(), fields.into())
        });
        variables.collect()
    }

    fn users_own_key(&self) -> Option<&Key> {
        self.wired.server.remote()?.key.as_ref().filter(|key| key.secret.is_none())
    }

    fn with_secrets(
        &mut self,
        written: &BTreeMap<String, String>,
        secrets: &BTreeMap<String, SecretText>,
    ) -> Map<String, Value> {
        let written: Vec<_> =
            written.iter().map(|(name, value)| (name.clone(), json!(self.text(value)))).collect();
        let secrets = secrets.iter().map(|(name, text)| (name.clone(), json!(self.refer(text))));
        written.into_iter().chain(secrets).collect()
    }

    /// A text of the spec, with a variable in the place of each of its `secretVars`.
    fn text(&mut self, template: &str) -> String {
        let pieces = self.wired.credentials.texts.get(template);
        pieces.and_then(|pieces| self.join(pieces)).unwrap_or_else(|| template.into())
    }

    fn join(&mut self, pieces: &[Piece]) -> Option<String> {
        let written = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Secret(value) => self.refer(value),
        });
        (!pieces.is_empty()).then(|| written.collect())
    }

    fn refer(&mut self, text: &SecretText) -> String {
        self.variables.refer(&self.wired.server.server_name, text)
    }
}

/// An object's fields without the null ones, since LibreChat exits on a null.
fn without_nulls(object: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = object else { return Map::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

fn unless_empty(map: Map<String, Value>) -> Option<Map<String, Value>> {
    (!map.is_empty()).then_some(map)
}
