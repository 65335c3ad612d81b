//! Where a probe may go: the guard, private addresses, redirects, proxies and certificates.

use std::sync::Arc;

use base64::prelude::*;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs::default_provider;
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional},
    net::TcpStream,
};
use tokio_rustls::TlsAcceptor;

use super::fixture::*;
use crate::probe::Reason::*;

const FORBIDDEN: [(&str, &str); 5] = [
    ("metadata.example.com", "link-local"),
    ("mapped.example.com", "link-local"),
    ("loopback.example.com", "loopback"),
    ("api.example.com", "Kubernetes API"),
    ("mixed.example.com", "metadata service"),
];

#[tokio::test]
async fn never_dials_a_name_that_resolves_to_a_forbidden_address() {
    let (server, probe) = (Server::working().await, Probe::default());
    for (host, place) in FORBIDDEN {
        let url = server.url(host);
        for spec in [
            json!({"url": url, "inCluster": true}),
            json!({"url": url, "type": "sse"}),
            json!({"url": url.replace("http", "ws")}),
            json!({"url": url, "proxy": server.url("proxy.example.com").replace("/mcp", "")}),
            server.with(json!({"proxy": format!("socks5://{host}:{}", server.port)})),
        ] {
            expect(probe.run(spec).await, AddressForbidden, place);
        }
    }
    assert_eq!(probe.dialled(), [""; 0]);
    expect_connected(probe.run(server.spec()).await);
}

#[tokio::test]
async fn never_dials_a_forbidden_address_that_a_server_names() {
    let behind = Server::working().await;
    let literal = [("169.254.169.254", "link-local"), ("kubernetes.default", "Kubernetes API")];
    for (host, place) in FORBIDDEN.into_iter().chain(literal) {
        let (probe, url) = (Probe::default(), behind.url(host));
        let location = url.clone();
        let server = Server::start(move |_| redirect(307, &location)).await;
        expect(probe.run(server.spec()).await, AddressForbidden, place);

        let server = Server::start(move |seen| {
            let resource = format!("http://{}/mcp", seen.header("host"));
            let metadata = json!({"resource": resource, "authorization_servers": [url]});
            let response = axum::response::IntoResponse::into_response(axum::Json(metadata));
            if seen.path == "/mcp" { status(401) } else { Some(response) }
        });
        let spec = server.await.with(json!({"oauth": {"interactive": {}}}));
        expect(probe.run(spec).await, AddressForbidden, place);
        assert_eq!(probe.dialled(), ["203.0.113.1"]);
    }
    assert!(behind.seen.lock().is_empty());
}

#[tokio::test]
async fn looks_a_name_up_once_and_a_single_label_in_librechats_namespace() {
    let (server, probe) = (Server::working().await, Probe::default());
    expect_connected(probe.run(json!({"url": server.url("docs")})).await);
    assert_eq!(*probe.network.looked_up.lock(), ["docs.team-a.svc"]);
    assert_eq!(server.seen.lock()[0].header("host"), format!("docs:{}", server.port));
}

#[tokio::test]
async fn probes_loopback_only_if_that_is_allowed() {
    let (server, mut probe) = (Server::working().await, Probe::default());
    let spec = json!({"url": server.url("127.0.0.1")});
    expect(probe.run(spec.clone()).await, NotProbed, "LibreChat's own pod");
    assert_eq!(probe.dialled(), [""; 0]);
    probe.allow_loopback = true;
    expect_connected(probe.run(spec).await);
}

#[tokio::test]
async fn a_public_name_on_a_private_address_needs_in_cluster() {
    let url = Server::working().await.url("intranet.example.com");
    expect(probe(json!({"url": url})).await, PrivateAddress, "inCluster");
    expect_connected(probe(json!({"url": url, "inCluster": true})).await);
}

#[tokio::test]
async fn follows_only_the_redirects_that_librechat_does() {
    let behind = Server::working().await;
    let public = behind.url("other.example.com");
    for (code, location, reason, words) in [
        (307, public.clone(), Connected, "1 tool"),
        (308, public.clone(), Connected, "1 tool"),
        (302, format!("{public}/{TOKEN}?code=1"), Redirected, "(another path) with HTTP 302"),
        (307, behind.url("intranet.example.com"), Redirected, "private address"),
        (307, behind.url("gone.example.com"), Redirected, "DNS has no address"),
        (307, "/mcp".into(), Redirected, "more redirects"),
        (307, "file:///etc/passwd".into(), Redirected, "not HTTP"),
    ] {
        let server = Server::start(move |_| redirect(code, &location)).await;
        expect(probe(server.with(with_token())).await, reason, words);
    }
    let slash = Server::start(|_| redirect(307, "/mcp/")).await;
    expect(
        probe(json!({"url": slash.url("docs")})).await,
        Redirected,
        "trailing slash) on a private",
    );
    let server = Server::start(move |_| redirect(307, &public)).await;
    expect(probe(server.with(json!({"type": "sse"}))).await, Redirected, "HTTP 307");
}

#[tokio::test]
async fn credentials_follow_a_redirect_only_within_the_origin() {
    let fields = || {
        let key = json!({"name": "auth", "key": "X-Key"});
        let key = json!({"source": "admin", "authorizationType": "bearer", "secretRef": key});
        json!({"headersSecretRef": {"name": "auth"}, "headers": {"X-Team": "a"}, "apiKey": key})
    };
    let behind = Server::working().await;
    // Another port alone makes another origin.
    for host in ["other.example.com", "mcp.example.com"] {
        let location = behind.url(host);
        let server = Server::start(move |_| redirect(307, &location)).await;
        expect_connected(probe(server.with(fields())).await);
        assert_eq!(server.seen.lock()[0].header("authorization"), format!("Bearer {TOKEN}"));
    }
    for seen in behind.seen.lock().iter() {
        for name in ["authorization", "x-key", "x-team", "mcp-session-id"] {
            assert_eq!(seen.header(name), "", "{seen:?}");
        }
    }

    let guarded = Server::start(|seen| match &*seen.path {
        "/old" => redirect(308, "/mcp"),
        _ => status(401).filter(|_| seen.header("x-key") != TOKEN),
    });
    let guarded = guarded.await;
    let mut spec = fields();
    spec["url"] = json!(format!("http://mcp.example.com:{}/old", guarded.port));
    expect_connected(probe(spec).await);
    let location = guarded.url("other.example.com");
    let server = Server::start(move |_| redirect(307, &location)).await;
    expect(probe(server.with(fields())).await, Redirected, "sends no credentials");
}

/// A proxy that leads to `port`, once it has read each request and sent each answer.
async fn proxy(port: u16, script: Vec<(Vec<u8>, &'static [u8])>) -> u16 {
    let (socket, own_port) = listen().await;
    tokio::spawn(async move {
        'accept: while let Ok((mut client, _)) = socket.accept().await {
            for (expected, answer) in &script {
                let mut request = vec![0; 1024];
                let length = client.read(&mut request).await.unwrap();
                if request[..length] != expected[..] {
                    continue 'accept;
                }
                client.write_all(answer).await.unwrap();
            }
            let mut server = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut client, &mut server).await });
        }
    });
    own_port
}

#[tokio::test]
async fn goes_through_http_and_socks_proxies_to_names_that_only_they_know() {
    let (server, probe) = (Server::working().await, Probe::default());
    let (host, port) = ("far.example.com", server.port);
    let login = BASE64_STANDARD.encode(format!("us@er:{TOKEN}"));
    let connect = format!(
        "CONNECT {host}:{port} HTTP/1.1\r\nHost: {host}:{port}\r\n\
         Proxy-Authorization: Basic {login}\r\n\r\n"
    );
    let http = proxy(port, vec![(connect.into(), b"HTTP/1.1 200 OK\r\n\r\n")]).await;
    let request = [&[5, 1, 0, 3, host.len() as u8], host.as_bytes(), &port.to_be_bytes()].concat();
    let script = vec![(vec![5, 1, 0], &[5, 0][..]), (request, &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])];
    let socks = proxy(port, script).await;

    let url = server.url(host);
    let secret = json!({"name": "http", "key": http.to_string()});
    expect_connected(probe.run(json!({"url": url, "proxySecretRef": secret})).await);
    let spec = json!({"url": url, "proxy": format!("socks5://proxy.example.com:{socks}")});
    expect_connected(probe.run(spec).await);
    let spec = json!({"url": url, "proxy": format!("http://proxy.example.com:{http}")});
    expect(probe.run(spec).await, ConnectionFailed, "the proxy's password");
    let spec = json!({"url": url, "proxy": "http://gone.example.com"});
    expect(probe.run(spec).await, NameNotResolved, "no address for the proxy");
    assert_eq!(probe.dialled(), ["203.0.113.3"]);
}

/// Puts TLS in front of `port`, and returns the URL.
async fn with_tls(port: u16, certificate: &rcgen::Certificate, key: &KeyPair) -> String {
    let key = key.serialize_der().try_into().unwrap();
    let config = rustls::ServerConfig::builder_with_provider(default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = config.with_single_cert(vec![certificate.der().clone()], key).unwrap();
    let (acceptor, (socket, own_port)) = (TlsAcceptor::from(Arc::new(config)), listen().await);
    tokio::spawn(async move {
        while let Ok((client, _)) = socket.accept().await {
            let Ok(mut client) = acceptor.accept(client).await else { continue };
            let mut server = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            tokio::spawn(async move { copy_bidirectional(&mut client, &mut server).await });
        }
    });
    format!("https://mcp.example.com:{own_port}/mcp")
}

#[tokio::test]
async fn trusts_a_certificate_only_through_the_ca_bundle() {
    let (server, key) = (Server::working().await, KeyPair::generate().unwrap());
    let params = |name: &str, is_ca: bool, last_year| {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.is_ca = if is_ca { IsCa::Ca(BasicConstraints::Unconstrained) } else { IsCa::NoCa };
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        params
    };
    let ca = CertifiedIssuer::self_signed(params("ca", true, 3000), KeyPair::generate().unwrap());
    let ca = ca.unwrap();
    for (name, last_year, reason, words) in [
        ("mcp.example.com", 3000, Connected, "1 tool"),
        ("other.example.com", 3000, TlsFailed, "another name"),
        ("mcp.example.com", 2001, TlsFailed, "expired"),
    ] {
        let issued = params(name, false, last_year).signed_by(&key, &ca).unwrap();
        let own_ca = params(name, true, last_year).self_signed(&key).unwrap();
        for (certificate, ca_bundle) in [(&issued, ca.pem()), (&own_ca, own_ca.pem())] {
            let spec = json!({"url": with_tls(server.port, certificate, &key).await});
            assert_eq!(probe(spec.clone()).await.reason, TlsFailed);
            expect(Probe { ca_bundle, ..Probe::default() }.run(spec).await, reason, words);
        }
    }
    let plain = json!({"url": server.url("mcp.example.com").replace("http", "https")});
    expect(probe(plain).await, TlsFailed, "does not speak TLS");
}
