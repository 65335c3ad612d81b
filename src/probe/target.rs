//! What LibreChat would connect to and send, read from the config that we render for it.

use std::{collections::BTreeSet, time::Duration};

use http::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use url::Url;

use crate::{
    api::Transport,
    chat::Preview,
    detector::{self, is_credential_name},
    endpoint::Endpoint,
    librechat::{Environment, Version, holds_variable, placeholder},
    render::Part,
};

/// LibreChat's default.
const INIT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_INIT_TIMEOUT: Duration = Duration::from_secs(60);

/// Holds credentials, so it has no `Debug`.
#[derive(Clone, PartialEq)]
pub struct Target {
    pub(super) server_name: String,
    pub(super) version: Option<Version>,
    pub(super) url: Url,
    pub(super) transport: Transport,
    pub(super) proxy: Option<Url>,
    pub(super) access: Access,
    pub(super) init_timeout: Duration,
    /// Whether the model is sent the server's own instructions.
    pub(super) uses_instructions: bool,
    pub(super) secrets: Vec<String>,
    headers: Headers,
    allowed_domains: BTreeSet<String>,
    allowed_addresses: BTreeSet<String>,
    /// The namespace in which a host of one label is looked up.
    pub(super) namespace: Option<String>,
}

/// How LibreChat identifies itself or its user to the server.
#[derive(Clone, PartialEq)]
pub(super) enum Access {
    Anonymous,
    SharedCredentials,
    /// A header holds a user's key, token or details. The probe leaves it out.
    UserHeaders,
    /// The URL holds a user's value, so the probe cannot even ask for the right path.
    UserUrl,
    OAuth(SignIn),
}

impl Access {
    /// Whether LibreChat sends something for its user that the probe does not have.
    pub fn needs_user(&self) -> bool {
        !matches!(self, Self::Anonymous | Self::SharedCredentials)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct SignIn {
    pub has_client_id: bool,
    /// With a client id and both endpoints, LibreChat needs no discovery.
    pub token_url: Option<Url>,
    pub headers: Headers,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Headers(Vec<(HeaderName, HeaderValue)>);

impl Headers {
    fn new(templates: &[(&str, String)], variables: &Environment) -> Result<Self, &'static str> {
        let shared = templates.iter().filter(|(_, template)| !needs_user(template));
        let parsed = shared.map(|(name, template)| {
            // Node sends a header in Latin-1.
            let bytes: Result<Vec<_>, _> =
                variables.fill(template.trim()).chars().map(u8::try_from).collect();
            let mut value = HeaderValue::from_bytes(&bytes.ok()?).ok()?;
            value.set_sensitive(true);
            Some((name.parse().ok()?, value))
        });
        let unsendable = "a header holds a character that HTTP cannot carry; remove it";
        parsed.collect::<Option<_>>().map(Self).ok_or(unsendable)
    }

    pub fn to_map(&self) -> HeaderMap {
        let mut map = HeaderMap::new();
        // The map refuses tens of thousands of entries, which no server would accept either.
        self.0.iter().for_each(|(name, value)| drop(map.try_insert(name, value.clone())));
        map
    }
}

impl Target {
    /// The error says why the server cannot be probed.
    pub fn new(part: &Part, preview: &Preview) -> Result<Self, &'static str> {
        let (entry, settings) = (&part.entry, &preview.settings);
        let secrets = Vec::from_iter(part.variables.exposed());
        let variables = &Environment::from_iter(secrets.iter().copied());
        let transport = serde_json::from_value(entry["type"].clone())
            .map_err(|_| "a stdio server runs inside LibreChat's pod, where no probe can go")?;
        let url_of = |value: &Value| Url::parse(&variables.fill(value.as_str()?)).ok();
        // LibreChat uses neither headers nor a proxy on a websocket.
        let over_http = if transport == Transport::Websocket { &Value::Null } else { entry };
        // `requestHeaders` are left out, since LibreChat lists tools without them.
        let mut headers = pairs(&over_http["headers"]);
        headers.extend(api_key_header(&over_http["apiKey"]));

        let written_url = entry["url"].as_str().unwrap_or_default();
        let is_credential =
            |(name, value): &(&str, String)| is_credential_name(name) || holds_variable(value);
        let in_url = detector::find(detector::Context::ServerUrl, written_url);
        let access = if needs_user(written_url) {
            Access::UserUrl
        } else if entry["requiresOAuth"] == true {
            let has_client_id = entry["oauth"]["client_id"].is_string();
            Access::OAuth(SignIn {
                has_client_id,
                token_url: url_of(&entry["oauth"]["token_url"]).filter(|_| has_client_id),
                headers: Headers::new(&pairs(&entry["oauth_headers"]), variables)?,
            })
        } else if entry["obo"].is_object() || headers.iter().any(|(_, value)| needs_user(value)) {
            Access::UserHeaders
        } else if holds_variable(written_url)
            || !in_url.is_empty()
            || headers.iter().any(is_credential)
        {
            Access::SharedCredentials
        } else {
            Access::Anonymous
        };

        let proxy = url_of(&over_http["proxy"]);
        let password = proxy.as_ref().and_then(Url::password);
        let written = headers.iter().filter(|(name, value)| {
            is_credential_name(name) && !holds_variable(value) && !needs_user(value)
        });
        let written = written.map(|(_, value)| value.as_str());
        let written = written.chain(in_url.into_iter().map(|span| &written_url[span]));
        let secrets = secrets.iter().map(|(_, value)| *value).chain(password).chain(written);
        let list = |key| -> BTreeSet<_> {
            let items = settings[key].as_array().into_iter().flatten();
            items.filter_map(Value::as_str).map(str::to_owned).collect()
        };
        let init_timeout =
            entry["initTimeout"].as_u64().map_or(INIT_TIMEOUT, Duration::from_millis);
        Ok(Self {
            server_name: preview.member.server_name.clone().unwrap_or_default(),
            version: preview.version,
            url: url_of(&entry["url"]).ok_or("its URL cannot be read")?,
            transport,
            access,
            init_timeout: init_timeout.min(MAX_INIT_TIMEOUT),
            uses_instructions: entry["serverInstructions"] == true,
            secrets: secrets.map(str::to_owned).collect(),
            headers: Headers::new(&headers, variables)?,
            allowed_domains: list("allowedDomains"),
            allowed_addresses: list("allowedAddresses"),
            namespace: None,
            proxy,
        })
    }

    /// Looks up a host of one label as a pod of this namespace would, and not in our own.
    pub fn seen_from(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    pub(super) fn headers(&self) -> HeaderMap {
        self.headers.to_map()
    }

    /// Whether LibreChat connects to this URL even if it is on a private address.
    pub(super) fn is_allowlisted(&self, url: &Endpoint) -> bool {
        let is_listed =
            url.private_address().is_some_and(|it| self.allowed_addresses.contains(&it));
        if self.allowed_domains.is_empty() {
            return is_listed;
        }
        self.allowed_domains.contains(&url.origin()) && (is_listed || !url.is_websocket())
    }
}

fn needs_user(template: &str) -> bool {
    !placeholder::scan(template).names.is_empty()
}

fn pairs(map: &Value) -> Vec<(&str, String)> {
    let entries = map.as_object().into_iter().flatten();
    entries.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?.into()))).collect()
}

fn api_key_header(api_key: &Value) -> Option<(&str, String)> {
    let key = api_key["key"].as_str()?;
    Some(match api_key["authorization_type"].as_str()? {
        "bearer" => ("Authorization", format!("Bearer {key}")),
        "basic" => ("Authorization", format!("Basic {key}")),
        _ => (api_key["custom_header"].as_str()?, key.into()),
    })
}
