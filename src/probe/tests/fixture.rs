use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Json, Router,
    response::{IntoResponse, Response},
};
use futures::future::BoxFuture;
use http::{HeaderMap, Method, StatusCode, Uri};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};

use crate::{
    api::{NamespacedName, Settings},
    chat::{self, ObjectSet, Platform, Reader},
    license::License,
    policy::{Stored, tools::Detail},
    probe::{Guard, MAX_BYTES, Outcome, Prober, Reason, Target, Trust, network::Network},
};

pub const TOKEN: &str = "t0ken-of-the-team";

const NAMES: &[(&str, &str)] = &[
    ("mcp.example.com", "203.0.113.1"),
    ("other.example.com", "203.0.113.2"),
    ("proxy.example.com", "203.0.113.3"),
    ("intranet.example.com", "10.0.0.5"),
    ("docs.team-a.svc", "10.0.0.6"),
    ("metadata.example.com", "169.254.169.254"),
    ("mapped.example.com", "::ffff:169.254.1.1"),
    ("loopback.example.com", "127.0.0.1"),
    ("api.example.com", "10.43.0.1"),
    ("mixed.example.com", "203.0.113.1 fd00:ec2::254"),
];

#[derive(Default)]
pub struct FakeNetwork {
    pub looked_up: Mutex<Vec<String>>,
    pub dialled: Mutex<Vec<IpAddr>>,
}

impl Network for FakeNetwork {
    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
        self.looked_up.lock().push(name.into());
        let known = NAMES.iter().find(|(known, _)| *known == name);
        let found = known.map(|(_, list)| list.split(' ').map(|ip| ip.parse().unwrap()).collect());
        Box::pin(async { found.ok_or(io::ErrorKind::NotFound.into()) })
    }

    fn connect(&self, address: SocketAddr) -> BoxFuture<'_, io::Result<TcpStream>> {
        self.dialled.lock().push(address.ip());
        Box::pin(TcpStream::connect((Ipv4Addr::LOCALHOST, address.port())))
    }
}

/// One probe and its surroundings.
#[derive(Default)]
pub struct Probe {
    pub network: Arc<FakeNetwork>,
    pub chat_ui: Option<Value>,
    pub ca_bundle: String,
    pub max_bytes: Option<usize>,
    pub allow_loopback: bool,
    /// What the Secret `auth` holds, if not [`TOKEN`].
    pub key: Option<String>,
}

impl Probe {
    /// Probes a server with this `spec.external`. The Secret `auth` holds [`TOKEN`].
    pub async fn run(&self, external: Value) -> Outcome {
        let (mut settings, license) = (Settings::default(), License::unrestricted());
        settings.security.allow_loopback = true;
        let spec = serde_json::from_value(json!({"mode": "external", "external": external}));
        let key = NamespacedName::new("team-a", "docs");
        let server = Arc::new(Stored::new(&key, Ok(spec.unwrap())));
        let secret = |key: &str, value: &str| k8s_openapi::api::core::v1::Secret {
            data: Some([(key.into(), k8s_openapi::ByteString(value.into()))].into()),
            ..Default::default()
        };
        let port = external["proxySecretRef"]["key"].as_str().unwrap_or("1");
        let secrets = [
            ("auth", secret("X-Key", self.key.as_deref().unwrap_or(TOKEN))),
            ("client", secret("client-id", "the-client")),
            ("http", secret(port, &format!("http://us%40er:{TOKEN}@proxy.example.com:{port}"))),
        ];
        let mut objects = ObjectSet::default();
        secrets
            .into_iter()
            .for_each(|(name, it)| objects.secrets.insert(key.sibling(name), Some(it)));
        let mut chat_ui = self.chat_ui.clone().unwrap_or(json!({}));
        chat_ui["mcpRefs"] = json!([{"name": "docs"}]);
        let chat_ui =
            Stored::new(&key.sibling("chat"), Ok(serde_json::from_value(chat_ui).unwrap()));
        let platform = Platform::new(&settings, &license);
        let (_, preview) =
            chat::as_probed(&server, &[chat_ui.into()], platform, &Reader::new(&objects));
        let target =
            Target::new(preview.part.as_ref().unwrap(), &preview).unwrap().seen_from("team-a");

        let api_address = Some("10.43.0.1".parse().unwrap());
        let guard = Guard { allow_loopback: self.allow_loopback, api_address };
        let prober = Prober { network: self.network.clone(), guard, detail: Detail::Definitions };
        let trust = Trust(self.ca_bundle.as_str().into());
        let outcome = prober.probe(&target, &trust, self.max_bytes.unwrap_or(MAX_BYTES)).await;
        assert!(!format!("{outcome:?}").contains(TOKEN), "{outcome:?}");
        outcome
    }

    pub fn dialled(&self) -> Vec<String> {
        let mut addresses: Vec<_> =
            self.network.dialled.lock().iter().map(IpAddr::to_string).collect();
        addresses.dedup();
        addresses
    }
}

pub async fn probe(external: Value) -> Outcome {
    Probe::default().run(external).await
}

#[track_caller]
pub fn expect(outcome: Outcome, reason: Reason, words: &str) {
    assert!(outcome.reason == reason && outcome.message.contains(words), "{outcome:?}");
}

#[track_caller]
pub fn expect_connected(outcome: Outcome) {
    expect(outcome, Reason::Connected, "it lists 1 tool");
}

#[derive(Clone, Debug)]
pub struct Seen {
    pub method: Method,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

impl Seen {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn calls(&self, method: &str) -> bool {
        self.body["method"] == method
    }

    pub fn result(&self, result: Value) -> Response {
        Json(json!({"jsonrpc": "2.0", "id": self.body["id"], "result": result})).into_response()
    }

    pub fn error(&self, code: i64) -> Json<Value> {
        let error = json!({"code": code, "message": format!("I saw {TOKEN}")});
        Json(json!({"jsonrpc": "2.0", "id": self.body["id"], "error": error}))
    }

    /// What a working streamable server at /mcp answers.
    fn usual_response(&self) -> Response {
        match self.body["method"].as_str() {
            _ if self.path != "/mcp" => StatusCode::NOT_FOUND.into_response(),
            _ if self.method != Method::POST => StatusCode::METHOD_NOT_ALLOWED.into_response(),
            Some("initialize") => {
                ([("mcp-session-id", "s1")], self.result(hello())).into_response()
            }
            Some("tools/list") => self.result(json!({"tools": [tool("search")]})),
            Some("notifications/initialized") => StatusCode::ACCEPTED.into_response(),
            _ => self.error(-32601).into_response(),
        }
    }
}

pub fn hello() -> Value {
    json!({
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "mock", "version": "1"},
    })
}

pub fn hello_with(seen: &Seen, field: &str, value: Value) -> Option<Response> {
    let mut result = hello();
    result[field] = value;
    seen.calls("initialize").then(|| seen.result(result))
}

pub fn tool(name: &str) -> Value {
    json!({"name": name, "inputSchema": {"type": "object", "properties": {}}})
}

pub fn status(code: u16) -> Option<Response> {
    Some((StatusCode::from_u16(code).unwrap(), format!("I saw {TOKEN}")).into_response())
}

pub fn redirect(code: u16, location: &str) -> Option<Response> {
    Some((StatusCode::from_u16(code).unwrap(), [("location", location)]).into_response())
}

pub async fn listen() -> (TcpListener, u16) {
    let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = socket.local_addr().unwrap().port();
    (socket, port)
}

pub struct Server {
    pub port: u16,
    pub seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub async fn working() -> Self {
        Self::start(|_| None).await
    }

    /// A working server, except where `answer` gives a response.
    pub async fn start(
        answer: impl Fn(&Seen) -> Option<Response> + Clone + Send + Sync + 'static,
    ) -> Self {
        let ((socket, port), seen) = (listen().await, Arc::<Mutex<Vec<Seen>>>::default());
        let log = seen.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let body = serde_json::from_str(&body).unwrap_or_default();
            let request = Seen { method, path: uri.path().into(), headers, body };
            log.lock().push(request.clone());
            answer(&request).unwrap_or_else(|| request.usual_response())
        };
        tokio::spawn(axum::serve(socket, Router::new().fallback(handler)).into_future());
        Self { port, seen }
    }

    pub fn url(&self, host: &str) -> String {
        format!("http://{host}:{}/mcp", self.port)
    }

    /// `spec.external` for this server under a public name, with more fields.
    pub fn with(&self, mut fields: Value) -> Value {
        fields["url"] = json!(self.url("mcp.example.com"));
        fields
    }

    pub fn spec(&self) -> Value {
        self.with(json!({}))
    }
}

pub fn with_token() -> Value {
    json!({"headersSecretRef": {"name": "auth"}})
}
