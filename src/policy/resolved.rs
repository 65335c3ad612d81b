//! A server that has passed the rules. Rendering accepts nothing else.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{
    defaults,
    subject::{AUTHORIZATION_URL, PROXY, REVOCATION_URL, Server, TOKEN_URL, URL},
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
};

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    pub server_name: String,
    pub display_name: Option<String>,
    pub description: Option<String>,
    pub icon_path: Option<String>,
    /// A string or a boolean.
    pub instructions: Option<Value>,
    pub chat_menu: Option<bool>,
    pub startup: Option<bool>,
    pub user_vars: BTreeMap<String, UserVar>,
    pub tools: ToolRules,
    /// The `secretVars` that the spec uses.
    pub secret_vars: BTreeMap<String, SecretKeyRef>,
    pub timeout_ms: i64,
    pub init_timeout_ms: Option<i64>,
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
    pub sse_read_timeout_ms: Option<i64>,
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
    pub command: String,
    pub args: Vec<String>,
    pub cwd: Option<String>,
    pub env: BTreeMap<String, String>,
    pub env_secret: Option<SecretRef>,
    pub stderr: Option<Value>,
}

impl Resolved {
    /// Gives `None` only for a spec that the rules refuse.
    pub(super) fn new(server: &Server) -> Option<Self> {
        let spec = server.spec;
        let catalog = server.catalog_key().and_then(catalog::find);
        let (connection, init_timeout_ms) = match spec.mode {
            Mode::Catalog => (Connection::Remote(Remote::bundled(catalog?)?.into()), None),
            Mode::External => {
                let external = server.external?;
                let remote = Remote::external(server, external)?;
                (Connection::Remote(remote.into()), external.init_timeout_ms)
            }
            Mode::Stdio => {
                let stdio = server.stdio?;
                (Connection::Process(Process::new(stdio)), stdio.init_timeout_ms)
            }
        };
        Some(Self {
            server_name: server.server_name.to_string(),
            display_name: spec.display_name.clone(),
            description: spec.description.clone(),
            icon_path: spec.icon_path.clone(),
            // A bundled server brings guidance of its own, which `serverInstructions` overrides.
            instructions: spec.server_instructions.clone().or(catalog.map(|_| true.into())),
            chat_menu: spec.chat_menu,
            startup: spec.startup,
            user_vars: spec.custom_user_vars.clone(),
            tools: ToolRules::of(spec),
            secret_vars: server
                .placeholders()
                .filter_map(|name| Some((name.to_owned(), spec.secret_vars.get(name)?.clone())))
                .collect(),
            timeout_ms: server.call_timeout().map_or(defaults::REMOTE_TIMEOUT_MS, |(_, ms)| ms),
            init_timeout_ms,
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

    fn bundled(entry: &Entry) -> Option<Self> {
        Some(Self {
            endpoint: Endpoint::parse(entry.url).ok()?,
            transport: Transport::StreamableHttp,
            in_cluster: true,
            sse_read_timeout_ms: None,
            headers: BTreeMap::new(),
            request_headers: BTreeMap::new(),
            headers_secret: None,
            proxy: None,
            key: None,
            auth: Auth::None,
        })
    }

    fn external(server: &Server, external: &External) -> Option<Self> {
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
            sse_read_timeout_ms: external.sse_read_timeout_ms,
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
            command: stdio.command.clone(),
            args: stdio.args.clone(),
            cwd: stdio.cwd.clone(),
            env: stdio.env.clone(),
            env_secret: stdio.env_secret_ref.clone(),
            stderr: stdio.stderr.clone(),
        }
    }
}
