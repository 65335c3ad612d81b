//! A server that has passed the rules. Rendering accepts nothing else.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    defaults,
    subject::{AUTHORIZATION_URL, PROXY, REVOCATION_URL, Subject, TOKEN_URL, URL},
    tools::ToolRules,
};
use crate::{
    api::{
        ApiKey, AuthorizationType, External, Interactive, Mode, SecretKeyRef, SecretRef, Stdio,
        Transport, UserVar,
    },
    catalog::{self, Entry},
    detector,
    endpoint::Endpoint,
    librechat::{fields, placeholder},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    pub server_name: String,
    pub display_name: Option<String>,
    pub startup: Option<bool>,
    pub user_vars: BTreeMap<String, UserVar>,
    pub tools: ToolRules,
    /// The `secretVars` that the spec uses.
    pub secret_vars: BTreeMap<String, SecretKeyRef>,
    /// The value of each plain key of [`fields::FIELDS`] that is set, by its key.
    pub plain_keys: BTreeMap<&'static str, Value>,
    /// The bundled server that must be running.
    pub catalog: Option<&'static Entry>,
    pub connection: Connection,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Connection {
    Remote(Box<Remote>),
    Process(Process),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    pub endpoint: Endpoint,
    pub transport: Transport,
    pub in_cluster: bool,
    pub headers: BTreeMap<String, String>,
    pub request_headers: BTreeMap<String, String>,
    pub headers_secret: Option<SecretRef>,
    pub proxy: Option<Proxy>,
    pub key: Option<Key>,
    pub auth: Auth,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Proxy {
    Literal(Endpoint),
    Secret(SecretKeyRef),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub kind: AuthorizationType,
    pub header: String,
    /// Without one, each user enters their own key.
    pub secret: Option<SecretKeyRef>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Auth {
    None,
    Interactive(Box<SignIn>),
    OnBehalfOf { scopes: Vec<String> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignIn {
    /// The authorization and token endpoints. Without them LibreChat discovers both.
    pub endpoints: Option<(Endpoint, Endpoint)>,
    pub revocation: Option<Endpoint>,
    pub options: Interactive,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Process {
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub env_secret: Option<SecretRef>,
}

impl Resolved {
    /// Gives `None` only for a spec that the rules refuse.
    pub(super) fn new(server: &Subject) -> Option<Self> {
        let spec = server.spec;
        let catalog = server.catalog_key().and_then(catalog::find);
        let connection = match spec.mode {
            Mode::Catalog => Connection::Remote(Remote::bundled(catalog?)?.into()),
            Mode::External => {
                Connection::Remote(Remote::external(server, server.external?)?.into())
            }
            Mode::Stdio => Connection::Process(Process::new(server.stdio?)),
        };
        let mut plain_keys = fields::plain_values(&json!(spec));
        let timeout_ms = server.call_timeout().map_or(defaults::REMOTE_TIMEOUT_MS, |(_, ms)| ms);
        plain_keys.insert("timeout", timeout_ms.into());
        if catalog.is_some() {
            // A bundled server brings guidance of its own.
            plain_keys.entry("serverInstructions").or_insert(true.into());
        }
        Some(Self {
            server_name: server.server_name.to_string(),
            display_name: spec.display_name.clone(),
            startup: spec.startup,
            user_vars: spec.custom_user_vars.clone(),
            tools: ToolRules::of(spec),
            secret_vars: server
                .placeholders()
                .filter_map(|name| Some((name.to_owned(), spec.secret_vars.get(name)?.clone())))
                .collect(),
            plain_keys,
            catalog,
            connection,
        })
    }

    pub fn remote(&self) -> Option<&Remote> {
        match &self.connection {
            Connection::Remote(remote) => Some(remote),
            Connection::Process(_) => None,
        }
    }

    pub fn auth(&self) -> &Auth {
        self.remote().map_or(&Auth::None, |remote| &remote.auth)
    }

    /// Whether a placeholder sends it the user's SSO token.
    pub fn forwards_token(&self) -> bool {
        self.remote().is_some_and(|remote| {
            let headers = remote.headers.values().chain(remote.request_headers.values());
            headers
                .map(String::as_str)
                .chain([remote.endpoint.as_str()])
                .any(placeholder::holds_token)
        })
    }

    /// LibreChat's `type`.
    pub fn transport(&self) -> &'static str {
        self.remote().map_or("stdio", |remote| remote.transport.as_str())
    }
}

impl Remote {
    /// The URL for a status or a message.
    pub fn masked_url(&self) -> String {
        detector::masked_url(self.endpoint.as_str())
    }

    /// The configured OAuth endpoints, which LibreChat never sends through a proxy.
    pub fn oauth_urls(&self) -> impl Iterator<Item = &Endpoint> {
        let sign_in = if let Auth::Interactive(it) = &self.auth { Some(it) } else { None };
        sign_in.into_iter().flat_map(|sign_in| sign_in.configured_endpoints())
    }

    fn bundled(entry: &Entry) -> Option<Self> {
        Some(Self {
            endpoint: Endpoint::parse(entry.url).ok()?,
            transport: Transport::StreamableHttp,
            in_cluster: true,
            headers: BTreeMap::new(),
            request_headers: BTreeMap::new(),
            headers_secret: None,
            proxy: None,
            key: None,
            auth: Auth::None,
        })
    }

    fn external(server: &Subject, external: &External) -> Option<Self> {
        let url = |path| server.endpoint(path).cloned();
        let endpoint = url(URL)?;
        let auth = match (server.interactive(), server.on_behalf_of()) {
            (Some(options), _) => Auth::Interactive(Box::new(SignIn {
                endpoints: url(AUTHORIZATION_URL).zip(url(TOKEN_URL)),
                revocation: url(REVOCATION_URL),
                options: options.clone(),
            })),
            (None, Some(flow)) => Auth::OnBehalfOf { scopes: flow.scopes.clone() },
            (None, None) => Auth::None,
        };
        let secret_proxy = external.proxy_secret_ref.clone().map(Proxy::Secret);
        Some(Self {
            transport: defaults::transport(external),
            in_cluster: external.in_cluster.unwrap_or_else(|| endpoint.host().is_in_cluster()),
            endpoint,
            headers: external.headers.clone(),
            request_headers: external.request_headers.clone(),
            headers_secret: external.headers_secret_ref.clone(),
            proxy: url(PROXY).map(Proxy::Literal).or(secret_proxy),
            key: external.api_key.as_ref().and_then(Key::new),
            auth,
        })
    }
}

impl Key {
    fn new(key: &ApiKey) -> Option<Self> {
        let header = key.header()?.to_owned();
        Some(Self { kind: key.authorization_type, header, secret: key.secret_ref.clone() })
    }
}

impl SignIn {
    pub fn configured_endpoints(&self) -> impl Iterator<Item = &Endpoint> {
        let pair = self.endpoints.iter().flat_map(|(authorization, token)| [authorization, token]);
        pair.chain(&self.revocation)
    }
}

impl Process {
    fn new(stdio: &Stdio) -> Self {
        Self {
            args: stdio.args.clone(),
            env: stdio.env.clone(),
            env_secret: stdio.env_secret_ref.clone(),
        }
    }
}
