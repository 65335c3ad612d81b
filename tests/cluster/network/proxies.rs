//! `kubectl mcp audit` behind a proxy on loopback, beside kubectl itself.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use serde_json::json;

use crate::harness::{Cluster, Output, documents, objects::server_at, run};

/// Speaks HTTP's CONNECT and SOCKS 5, and leads to the API server whatever it is asked for.
struct Tunnel {
    address: SocketAddr,
    connections: Arc<AtomicUsize>,
}

impl Tunnel {
    fn start(api_server: SocketAddr) -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").unwrap();
        let tunnel = Self { address: socket.local_addr().unwrap(), connections: Arc::default() };
        let connections = tunnel.connections.clone();
        thread::spawn(move || {
            for client in socket.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                thread::spawn(move || forward(client, api_server));
            }
        });
        tunnel
    }

    fn was_used(&self) -> bool {
        self.connections.swap(0, Ordering::SeqCst) > 0
    }
}

fn forward(mut client: TcpStream, api_server: SocketAddr) -> io::Result<u64> {
    let mut request = BufReader::new(client.try_clone()?);
    if request.fill_buf()?.starts_with(&[5]) {
        request.consume(request.buffer().len());
        client.write_all(&[5, 0])?; // no authentication
        request.read_exact(&mut [0; 10])?; // an IPv4 address and a port
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;
    } else {
        (&mut request).lines().map_while(Result::ok).find(String::is_empty);
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    }
    let mut server = TcpStream::connect(api_server)?;
    let mut to_server = server.try_clone()?;
    thread::spawn(move || {
        io::copy(&mut request, &mut to_server).ok();
        to_server.shutdown(Shutdown::Both)
    });
    io::copy(&mut server, &mut client)
}

/// Runs kubectl with a kubeconfig that has this host and `proxy-url`, and only these variables.
fn kubectl(host: &str, proxy_url: &str, variables: &[(&str, &str)], args: &[&str]) -> Output {
    let cluster = Cluster::shared();
    let mut config = documents(&fs::read_to_string(cluster.file("kubeconfig")).unwrap()).remove(0);
    let settings = json!({
        "server": format!("https://{host}:{}", cluster.address("kube-apiserver").port()),
        "tls-server-name": "127.0.0.1",
        "proxy-url": proxy_url,
    });
    json_patch::merge(&mut config["clusters"][0]["cluster"], &settings);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, config.to_string()).unwrap();

    let mut kubectl = cluster.command(cluster.file("bin/kubectl"));
    for name in ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"] {
        kubectl.env_remove(name);
    }
    run(kubectl.env("KUBECONFIG", file.path()).envs(variables.iter().copied()).args(args), "")
}

/// This reaches the API server on loopback, but no client takes it for a loopback address.
const REMOTE: &str = "0.0.0.0";

#[test]
fn audit_takes_the_same_route_as_kubectl() {
    let team = Cluster::shared().namespace();
    team.apply(server_at("docs", "https://docs.example.com/mcp"));
    let api_server = team.cluster.address("kube-apiserver");
    let tunnel = Tunnel::start(api_server);
    let bare = &*tunnel.address.to_string();
    let (http, socks) = (&*format!("http://{bare}"), &*format!("socks5://{bare}"));
    let with_port = &*format!("{REMOTE}:{}", api_server.port());

    for (host, proxy_url, variables, is_proxied) in [
        (REMOTE, "", &[("HTTPS_PROXY", http)][..], true),
        (REMOTE, "", &[("https_proxy", bare)], true),
        (REMOTE, "", &[("HTTPS_PROXY", http), ("NO_PROXY", "example.com")], true),
        (REMOTE, "", &[("HTTPS_PROXY", http), ("NO_PROXY", "example.com,0.0.0.0/8")], false),
        (REMOTE, "", &[("HTTPS_PROXY", http), ("no_proxy", with_port)], false),
        ("127.0.0.1", "", &[("HTTPS_PROXY", http)], false),
        ("127.0.0.1", http, &[], true),
        ("127.0.0.1", socks, &[("NO_PROXY", "*")], true),
    ] {
        for [command, argument] in [["get", "mcpservers"], ["mcp", "audit"]] {
            let args = [command, argument, "--namespace", &team.name];
            assert!(kubectl(host, proxy_url, variables, &args).ok().contains("docs"));
            assert_eq!(tunnel.was_used(), is_proxied, "{command} {host} {proxy_url} {variables:?}");
        }
    }
}

#[test]
fn a_no_proxy_that_cannot_be_read_is_named_with_the_remedy() {
    let tunnel = Tunnel::start(Cluster::shared().address("kube-apiserver"));
    let variables = [("HTTPS_PROXY", &*tunnel.address.to_string()), ("NO_PROXY", "example.com,")];
    let error = kubectl(REMOTE, "", &variables, &["mcp", "audit"]).failed();
    assert!(error.contains("cannot read NO_PROXY") && error.contains("one comma"), "{error}");
}
