//! A proxy on loopback between a binary and the API server, which injects faults.

use std::{
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use http::{StatusCode, header};
use http_body_util::BodyExt;
use kube::{
    Client, Config,
    config::{KubeConfigOptions, Kubeconfig},
};
use parking_lot::Mutex;
use serde_json::json;
use tokio::{net::TcpListener, sync::watch, time::sleep};
use tokio_util::task::AbortOnDropHandle;

use super::{Cluster, PATIENCE, block_on};

pub enum Fault {
    None,
    Status(u16),
    /// No answer comes.
    Hang,
}

/// Is given a request as `METHOD /path?query`.
type Rule = Box<dyn FnMut(&str) -> Fault + Send>;

pub struct Proxy {
    address: SocketAddr,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

struct Shared {
    upstream: Client,
    rule: Mutex<Rule>,
    forwarded: Mutex<Vec<(String, String)>>,
    /// Watches with this in their URL deliver nothing for now.
    lagging: Mutex<Option<&'static str>>,
    cut: watch::Sender<()>,
    faults: AtomicUsize,
}

impl Cluster {
    /// Like [`Cluster::start_daemon`], with the proxy as the binary's API server.
    #[track_caller]
    pub fn start_daemon_behind(&self, proxy: &Proxy, name: &str) {
        let url = format!("http://{}", proxy.address);
        self.start_daemon_with(name, &[], &[("STACK_API_SERVER", &url)]);
    }
}

impl Proxy {
    pub fn start(cluster: &Cluster) -> Self {
        block_on(async {
            let file = Kubeconfig::read_from(cluster.file("kubeconfig")).unwrap();
            let options = KubeConfigOptions::default();
            let mut config = Config::from_custom_kubeconfig(file, &options).await.unwrap();
            // Each request brings its own token, so the shipped RBAC still applies.
            (config.auth_info, config.default_retry) = (Default::default(), false);
            let shared = Arc::new(Shared {
                upstream: Client::try_from(config).unwrap(),
                rule: Mutex::new(Box::new(|_| Fault::None)),
                forwarded: Mutex::default(),
                lagging: Mutex::default(),
                cut: watch::Sender::new(()),
                faults: AtomicUsize::new(0),
            });
            let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let address = socket.local_addr().unwrap();
            let routes = Router::new().fallback(forward).with_state(shared.clone());
            let server = tokio::spawn(async { axum::serve(socket, routes).await.unwrap() });
            Self { address, shared, _server: AbortOnDropHandle::new(server) }
        })
    }

    pub fn inject(&self, rule: impl FnMut(&str) -> Fault + Send + 'static) {
        *self.shared.rule.lock() = Box::new(rule);
    }

    pub fn delay_watches(&self, url_part: Option<&'static str>) {
        *self.shared.lagging.lock() = url_part;
    }

    pub fn drop_watches(&self) {
        self.shared.cut.send_replace(());
    }

    /// Each request that reached the API server, with its body.
    pub fn forwarded(&self) -> Vec<(String, String)> {
        self.shared.forwarded.lock().clone()
    }

    pub fn faults(&self) -> usize {
        self.shared.faults.load(Ordering::Relaxed)
    }
}

async fn forward(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let line = format!("{} {}", head.method, head.uri);
    let Ok(body) = to_bytes(body, 4 << 20).await else { return failure(400) };
    let fault = shared.rule.lock()(&line);
    shared.faults.fetch_add((!matches!(fault, Fault::None)).into(), Ordering::Relaxed);
    match fault {
        Fault::None => {}
        Fault::Status(code) => return failure(code),
        Fault::Hang => {
            sleep(2 * PATIENCE).await;
            return failure(504);
        }
    }
    shared.forwarded.lock().push((line.clone(), String::from_utf8_lossy(&body).into()));
    head.headers.remove(header::HOST);
    let request = http::Request::from_parts(head, body.to_vec().into());
    let Ok(response) = shared.upstream.send(request).await else { return failure(502) };
    if !line.contains("watch=true") {
        return response.map(Body::new);
    }
    let mut cut = shared.cut.subscribe();
    response.map(|body| {
        let chunks = body.into_data_stream().then(move |chunk| {
            let (shared, line) = (shared.clone(), line.clone());
            async move {
                while shared.lagging.lock().is_some_and(|part| line.contains(part)) {
                    sleep(Duration::from_millis(50)).await;
                }
                chunk
            }
        });
        Body::from_stream(chunks.take_until(async move { drop(cut.changed().await) }))
    })
}

fn failure(code: u16) -> Response {
    let status =
        json!({"kind": "Status", "status": "Failure", "message": "injected", "code": code});
    (StatusCode::from_u16(code).unwrap(), status.to_string()).into_response()
}
