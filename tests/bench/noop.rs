//! The floor: a webhook on the same crates that reads a review's uid and allows it.

use std::{
    env,
    io::{self, BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{self, Child, Command, Stdio},
    sync::Arc,
    thread,
};

use axum::{Router, body::Bytes, routing::post};
use base64::prelude::*;
use http::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use rustls::{
    ServerConfig,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;

use crate::harness::{Cluster, block_on};

/// A process of its own, like the webhook that it is compared with. It ends when this is dropped.
pub struct Noop {
    pub address: SocketAddr,
    process: Child,
}

impl Noop {
    pub fn start(cluster: &Cluster) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg("--noop").arg(cluster.webhook_file(""));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { address: line.unwrap().unwrap().parse().unwrap(), process }
    }
}

impl Drop for Noop {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: &'a str,
}

/// Serves until stdin closes. `/patch` also returns a fixed patch, which shows what the API server
/// spends on applying one.
pub fn serve(certificates: &Path) {
    thread::spawn(|| process::exit(io::stdin().lines().count() as i32));
    let chain = vec![CertificateDer::from_pem_file(certificates.join("tls.crt")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(certificates.join("tls.key")).unwrap();
    let tls = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(chain, key);
    let tls = TlsAcceptor::from(Arc::new(tls.unwrap()));

    let patch = json!([
        {"op": "add", "path": "/spec/external/type", "value": "streamable-http"},
        {"op": "add", "path": "/spec/external/timeoutMs", "value": 60000},
    ]);
    let patch = BASE64_STANDARD.encode(patch.to_string());
    let patch = &*format!(r#","patchType":"JSONPatch","patch":"{patch}""#).leak();
    let allow = |extra: &'static str| {
        post(async move |body: Bytes| {
            let uid = serde_json::from_slice::<Review>(&body).unwrap().request.uid;
            let review = format!(
                r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{{"uid":"{uid}","allowed":true{extra}}}}}"#
            );
            ([(CONTENT_TYPE, "application/json")], review)
        })
    };
    let routes: Router = Router::new()
        .route("/mutate", allow(""))
        .route("/validate", allow(""))
        .route("/validate/{secret}", allow(""))
        .route("/patch", allow(patch))
        .with_state(());

    block_on(async {
        let socket = TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("{}", socket.local_addr().unwrap());
        loop {
            let (stream, _) = socket.accept().await.unwrap();
            stream.set_nodelay(true).unwrap();
            let (handshake, service) =
                (tls.accept(stream), TowerToHyperService::new(routes.clone()));
            tokio::spawn(async move {
                let stream = TokioIo::new(handshake.await.ok()?);
                http1::Builder::new().serve_connection(stream, service).await.ok()
            });
        }
    })
}
