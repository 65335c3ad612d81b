//! The `external` block for an entry with a URL: its transport, headers and authentication.

use std::mem;

use super::{
    draft::Draft,
    entry::{self, ConvertedKeys, Texts},
    note::{Level, Note},
};
use crate::{
    api::{
        self, ApiKey, ApiKeySource, AuthorizationType, External, Interactive, OAuth, OnBehalfOf,
        SecretRef, TokenExchangeMethod,
    },
    detector::{self, Context},
    librechat::{Transport, fields::FIELDS, placeholder::USER_API_KEY},
};

const AUTHORIZATION: &str = "Authorization";

impl Draft<'_> {
    pub(super) fn external(
        &mut self,
        mut server: ConvertedKeys,
        transport: Transport,
    ) -> Result<External, Note> {
        let url = self.server_url(&server.url)?;
        let transport = self.transport(transport);
        let oauth = self.oauth(&mut server)?;
        if oauth.is_some() {
            self.drop_header(&mut server.headers, AUTHORIZATION, "the OAuth token replaces it");
        }
        let api_key = match server.api_key.take() {
            Some(_) if transport == api::Transport::Websocket => {
                self.drop("apiKey", "LibreChat does not send headers over a websocket");
                None
            }
            key => key.and_then(|key| self.api_key(key, &mut server.headers, oauth.is_some())),
        };
        let has_credential_header =
            server.headers.keys().any(|name| detector::is_credential_name(name));
        let (headers, headers_secret_ref) = self.split("headers", server.headers, "headers");
        let request_headers = self.request_headers(server.request_headers, oauth.is_some());
        // A server that has a credential of its own does not ask users to sign in.
        self.relies_on_detection &= api_key.is_none()
            && self.spec.secret_vars.keys().all(|name| detector::is_id_variable(name))
            && !has_credential_header
            && transport != api::Transport::Websocket;
        let (hidden, proxy) =
            server.proxy.into_iter().partition::<Vec<_>, _>(|url| url.contains(['$', '@']));
        Ok(External {
            url,
            transport: Some(transport),
            headers,
            request_headers,
            headers_secret_ref,
            proxy: proxy.first().map(|url| url.trim().to_owned()),
            proxy_secret_ref: hidden.first().map(|url| self.store("proxy", "proxy", "url", url)),
            api_key,
            oauth: oauth.map(Box::new),
            ..External::default()
        })
    }

    fn transport(&mut self, transport: Transport) -> api::Transport {
        let transport = match transport {
            Transport::Websocket => api::Transport::Websocket,
            Transport::StreamableHttp => api::Transport::StreamableHttp,
            Transport::Sse | Transport::Stdio => api::Transport::Sse,
        };
        let why = match self.entry.value.text("type") {
            None => "the type that LibreChat inferred",
            Some("http") => "the full name of type http",
            Some(_) => return transport,
        };
        self.note(Level::Note, "type", format!("set to {}, {why}", transport.as_str()));
        transport
    }

    fn request_headers(&mut self, headers: Texts, has_oauth: bool) -> Texts {
        let mut kept = Texts::new();
        for (name, value) in headers {
            let field = format!("requestHeaders.{name}");
            if has_oauth && name.eq_ignore_ascii_case(AUTHORIZATION) {
                self.drop(&field, "the OAuth token replaces it");
            } else {
                let value = self.extract_secrets(&field, &value, Context::Named(&name));
                kept.insert(name, value);
            }
        }
        kept
    }

    /// Drops a header that something else sets.
    fn drop_header(&mut self, headers: &mut Texts, name: &str, why: &str) {
        for (written, _) in headers.extract_if(.., |written, _| written.eq_ignore_ascii_case(name))
        {
            self.drop(&format!("headers.{written}"), why);
        }
    }

    fn api_key(
        &mut self,
        key: entry::ApiKey,
        headers: &mut Texts,
        has_oauth: bool,
    ) -> Option<ApiKey> {
        let is_custom = key.authorization_type == AuthorizationType::Custom;
        if !is_custom && key.custom_header.is_some() {
            self.drop("apiKey.custom_header", "only authorization_type custom uses it");
        }
        let custom_header =
            is_custom.then(|| key.custom_header.unwrap_or_else(|| "X-Api-Key".into()));
        let header = custom_header.as_deref().unwrap_or(AUTHORIZATION);
        let is_written = headers.keys().any(|name| name.eq_ignore_ascii_case(header));
        let value = key.key.filter(|key| !key.trim().is_empty());
        let secret_ref = match (key.source, value) {
            _ if has_oauth && header.eq_ignore_ascii_case(AUTHORIZATION) => {
                Err("the OAuth token replaces it")
            }
            (ApiKeySource::Admin, None) => Err("it has no key, so LibreChat sent nothing"),
            (ApiKeySource::User, _) if is_written => {
                Err("LibreChat ignored it and sent the value in headers")
            }
            // A Secret cannot contain a placeholder, but a header can, and LibreChat sends the same.
            (ApiKeySource::Admin, Some(value)) if value.contains("{{") => {
                self.drop_header(headers, header, "apiKey replaces it");
                let prefix = key.authorization_type.prefix();
                headers.insert(header.to_owned(), format!("{prefix}{}", value.trim()));
                self.note(
                    Level::Note,
                    "apiKey",
                    "becomes a header, because its key has a placeholder",
                );
                return None;
            }
            (ApiKeySource::Admin, Some(value)) => {
                self.drop_header(headers, header, "apiKey replaces it");
                Ok(Some(self.store("apiKey.key", "api-key", "key", &value)))
            }
            (ApiKeySource::User, value) => {
                if value.is_some() {
                    self.drop("apiKey.key", "each user enters their own key");
                }
                let text = format!(
                    "rendered as the customUserVar {USER_API_KEY} and its header; as written, LibreChat sent nothing"
                );
                self.note(Level::Note, "apiKey", text);
                Ok(None)
            }
        };
        let secret_ref = secret_ref.map_err(|why| self.drop("apiKey", why)).ok()?;
        Some(ApiKey {
            source: key.source,
            authorization_type: key.authorization_type,
            custom_header,
            secret_ref,
        })
    }

    fn oauth(&mut self, server: &mut ConvertedKeys) -> Result<Option<OAuth>, Note> {
        let why_unused = match (&server.obo, server.requires_oauth, &server.oauth) {
            (Some(_), ..) => "a server has one OAuth flow, and obo is kept",
            (None, Some(false), _) => "`requiresOAuth: false` turns it off",
            (None, None, None) => {
                self.relies_on_detection = true;
                "the server has no OAuth flow"
            }
            (None, ..) => {
                let flow = server.oauth.take().unwrap_or_default();
                let flow = self.interactive(flow, mem::take(&mut server.oauth_headers))?;
                return Ok(Some(OAuth { interactive: Some(flow), on_behalf_of: None }));
            }
        };
        let of_flow = FIELDS.iter().filter(|it| it.path.starts_with("external.oauth.interactive"));
        let written = of_flow
            .map(|it| it.key)
            .filter(|key| self.entry.value.get(key).is_some_and(|it| !it.is_null()));
        let required = (server.requires_oauth == Some(true)).then_some("requiresOAuth");
        for key in Vec::from_iter(written.chain(required)) {
            self.drop(key, why_unused);
        }
        let flow = server.obo.as_ref().map(|flow| OnBehalfOf { scopes: scopes(&flow.scopes) });
        Ok(flow.map(|flow| OAuth { interactive: None, on_behalf_of: Some(flow) }))
    }

    fn interactive(&mut self, mut flow: entry::OAuth, headers: Texts) -> Result<Interactive, Note> {
        let is_complete = !flow.client_id.is_empty()
            && flow.authorization_url.is_some()
            && flow.token_url.is_some();
        if !flow.client_secret.is_empty() && !is_complete {
            let text = "LibreChat exits on a client_secret unless both OAuth endpoints and a client_id are given; add them, or remove it";
            return Err(Note::new(Level::Error, &self.place("oauth.client_secret"), text));
        }
        if flow.authorization_url.is_some() != flow.token_url.is_some() {
            let field = if flow.token_url.is_some() {
                "oauth.token_url"
            } else {
                "oauth.authorization_url"
            };
            self.drop(
                field,
                "LibreChat ignores this unless both authorization_url and token_url are set",
            );
            (flow.authorization_url, flow.token_url) = (None, None);
        }
        let mut client_secret_ref = None;
        for (field, key, value) in [
            ("oauth.client_id", "client-id", &flow.client_id),
            ("oauth.client_secret", "client-secret", &flow.client_secret),
        ] {
            if !value.is_empty() {
                client_secret_ref =
                    Some(SecretRef { name: self.store(field, "oauth", key, value).name });
            }
        }
        let mut headers_secret_ref = None;
        for (name, value) in &headers {
            let stored = self.store(&format!("oauth_headers.{name}"), "provider", name, value);
            headers_secret_ref = Some(SecretRef { name: stored.name });
        }
        let scope = self.fill_identifiers("oauth.scope", &flow.scope);
        let audience = flow.audience.map(|text| self.fill_identifiers("oauth.audience", &text));
        self.redirect_uri = flow.redirect_uri.map(|url| self.environment.fill(url.trim()));
        let mut url =
            |field, url: Option<String>| url.map(|url| self.oauth_url(field, &url)).transpose();
        Ok(Interactive {
            authorization_url: url("oauth.authorization_url", flow.authorization_url)?,
            token_url: url("oauth.token_url", flow.token_url)?,
            revocation_url: url("oauth.revocation_endpoint", flow.revocation_endpoint)?,
            client_secret_ref,
            scopes: scopes(&scope),
            token_exchange_method: flow.token_exchange_method.map(|method| match &*method {
                "default_post" => TokenExchangeMethod::DefaultPost,
                _ => TokenExchangeMethod::BasicAuth,
            }),
            headers_secret_ref,
            audience,
            ..Interactive::default()
        })
    }
}

fn scopes(joined: &str) -> Vec<String> {
    joined.split_whitespace().map(str::to_owned).collect()
}
