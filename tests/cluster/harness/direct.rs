//! Calls a webhook as the API server does, but without one: HTTP/1.1 over TLS on loopback.

use std::{io, net::SocketAddr, path::Path, sync::Arc};

use rustls::{
    ClientConfig, RootCertStore,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, pem::PemObject},
};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};
use tokio_rustls::{TlsConnector, client::TlsStream};

use super::{Cluster, block_on, path};

pub struct Connection(pub BufReader<TlsStream<TcpStream>>);

#[derive(Debug)]
pub struct Response {
    pub code: u16,
    /// The status line and the headers.
    pub head: String,
    pub body: String,
}

impl Response {
    /// The `response` of the AdmissionReview that must have come back.
    #[track_caller]
    pub fn verdict(&self) -> Value {
        assert_eq!(self.code, 200, "{}", self.body);
        serde_json::from_str::<Value>(&self.body).unwrap()["response"].take()
    }
}

impl Cluster {
    /// A new connection to the webhook or one of its replicas.
    pub fn connect(&self, daemon: &str) -> Connection {
        block_on(Connection::open(self.address(daemon), &self.webhook_file("ca.crt"))).unwrap()
    }

    /// The secret path at which the API server calls the webhook. It changes when a replica starts.
    pub fn secret_path(&self) -> String {
        let private = path("ValidatingWebhookConfiguration", "") + "/mcp-gate-private";
        let service = &self.api.get(&private).ok()["webhooks"][0]["clientConfig"]["service"];
        service["path"].as_str().unwrap().into()
    }

    /// `ca.crt`, `tls.crt` or `tls.key`.
    pub fn webhook_file(&self, name: &str) -> std::path::PathBuf {
        self.file("cluster/mcp-webhook").join(name)
    }
}

impl Connection {
    pub async fn open(address: SocketAddr, ca: &Path) -> io::Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add(CertificateDer::from_pem_file(ca).unwrap()).unwrap();
        let config = ClientConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let stream = TlsConnector::from(Arc::new(config)).connect(address.ip().into(), stream);
        Ok(Self(BufReader::new(stream.await?)))
    }

    pub fn post(&mut self, route: &str, body: impl ToString) -> Response {
        block_on(self.exchange(&request(route, &body.to_string()))).unwrap()
    }

    pub async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(bytes).await?;
        self.0.flush().await
    }

    /// Sends these bytes, and reads one response.
    pub async fn exchange(&mut self, bytes: &[u8]) -> io::Result<Response> {
        self.send(bytes).await?;
        let mut head = String::with_capacity(256);
        while !head.ends_with("\r\n\r\n") {
            if self.0.read_line(&mut head).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        self.0.read_exact(&mut body).await?;
        let code = head.split(' ').nth(1).unwrap().parse().unwrap();
        Ok(Response { code, head, body: String::from_utf8(body).unwrap() })
    }
}

/// The start of a request whose body will have this length.
pub fn request_head(route: &str, length: usize) -> String {
    format!(
        "POST {route}?timeout=10s HTTP/1.1\r\nHost: webhook\r\nContent-Type: application/json\r\n\
         Content-Length: {length}\r\n\r\n"
    )
}

pub fn request(route: &str, body: &str) -> Vec<u8> {
    (request_head(route, body.len()) + body).into()
}

/// The review that the API server sends when its admin creates this object in `default`.
pub fn review(object: &Value) -> Value {
    let kind = json!({"group": "core.navique.com", "version": "v1alpha1", "kind": object["kind"]});
    let plural = object["kind"].as_str().unwrap().to_lowercase() + "s";
    let resource = json!({"group": "core.navique.com", "version": "v1alpha1", "resource": plural});
    json!({
        "kind": "AdmissionReview",
        "apiVersion": "admission.k8s.io/v1",
        "request": {
            "uid": "705ab4f5-6393-11e8-b7cc-42010a800002",
            "kind": kind, "resource": resource, "requestKind": kind, "requestResource": resource,
            "name": object["metadata"]["name"],
            "namespace": "default",
            "operation": "CREATE",
            "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]},
            "object": object,
            "oldObject": null,
            "dryRun": false,
            "options": {"kind": "CreateOptions", "apiVersion": "meta.k8s.io/v1"},
        },
    })
}

/// A review of this object, padded to the 24 MiB that the webhook takes at most.
pub fn largest_review(object: &Value) -> String {
    let mut review = review(object);
    review["request"]["object"]["metadata"]["annotations"] = json!({"padding": "PADDING"});
    let text = review.to_string();
    let room = (24 << 20) - text.len() + "PADDING".len();
    text.replace("PADDING", &(r"\u003c".repeat(room / 6) + &" ".repeat(room % 6)))
}
