//! Starting and stopping.

use std::{net::TcpStream, process::Command, thread};

use serde_json::{Value, json};

use super::good_review;
use crate::harness::{Cluster, block_on, direct::request, run, until};

#[test]
fn is_not_ready_until_it_can_read_the_license() {
    let (cluster, replica) = (Cluster::start(&[]), "mcp-webhook.early");
    let system = cluster.namespace_named("navique-system");
    let subjects = system.get("RoleBinding", "mcp-webhook").unwrap()["subjects"].take();
    system.patch("RoleBinding", "mcp-webhook", json!({"subjects": []}));

    thread::scope(|scope| {
        let started = scope.spawn(|| cluster.start_daemon(replica, &[]));
        until("a failed watch", || cluster.log(replica).contains("watch failed"));
        assert_eq!(cluster.probe(replica, "/healthz").0, 200);
        assert_eq!(cluster.probe(replica, "/readyz").0, 503);
        system.patch("RoleBinding", "mcp-webhook", json!({"subjects": subjects}));
        started.join().unwrap();
    });
    assert_eq!(
        cluster.connect(replica).post("/validate", good_review()).verdict()["allowed"],
        true
    );
    for line in cluster.log(replica).lines() {
        assert!(serde_json::from_str::<Value>(line).unwrap()["level"].is_string());
    }
}

fn terminate(cluster: &Cluster, daemon: &str) {
    let kill = format!("kill {}", cluster.pid(daemon).unwrap());
    run(Command::new("sh").args(["-c", &kill]), "").ok();
}

#[test]
fn serves_on_through_the_shutdown_delay_but_sends_callers_away() {
    let (cluster, replica) = (Cluster::shared(), "mcp-webhook.draining");
    cluster.start_daemon(replica, &["--shutdown-delay=10m"]);
    let call = || cluster.connect(replica).post("/validate", good_review());
    assert!(!call().head.contains("connection: close"));

    terminate(cluster, replica);
    until("readiness to end", || cluster.probe(replica, "/readyz").0 == 503);
    let response = call();
    assert_eq!(response.verdict()["allowed"], true);
    assert!(response.head.contains("connection: close"), "{response:?}");
    cluster.kill_daemon(replica);
}

#[test]
fn finishes_a_review_that_is_under_way_and_then_exits() {
    let (cluster, replica) = (Cluster::shared(), "mcp-webhook.finishing");
    cluster.start_daemon(replica, &[]);
    let body = good_review();
    let request = String::from_utf8(request("/validate", &body)).unwrap();
    let head = request.replace(&body, "").replacen("\r\n", "\r\nExpect: 100-continue\r\n", 1);
    let mut connection = cluster.connect(replica);
    assert_eq!(block_on(connection.exchange(head.as_bytes())).unwrap().code, 100);

    terminate(cluster, replica);
    until("the port to close", || TcpStream::connect(cluster.address(replica)).is_err());
    let response = block_on(connection.exchange(body.as_bytes())).unwrap();
    assert_eq!(response.verdict()["allowed"], true);
    drop(connection);
    cluster.stop_daemon(replica);
    assert!(!cluster.log(replica).contains("abandoning"));
}

#[test]
fn a_bad_setting_ends_it_with_the_flag_to_fix() {
    let cluster = Cluster::shared();
    let taken = cluster.address("mcp-webhook").to_string();
    let ca = cluster.webhook_file("ca.crt");
    for (variable, value, flag) in [
        ("MCP_GATE_TLS_CERT", "no-such-file", "--tls-cert"),
        ("MCP_GATE_TLS_CERT", ca.to_str().unwrap(), "--tls-key"),
        (
            "MCP_GATE_LICENSE_PUBLIC_KEY",
            ca.with_file_name("none").to_str().unwrap(),
            "--license-public-key",
        ),
        ("MCP_GATE_LISTEN", &taken, "--listen"),
        ("MCP_GATE_SHUTDOWN_DELAY", "-1s", "--shutdown-delay"),
    ] {
        let mut webhook = cluster.command(env!("CARGO_BIN_EXE_mcp-webhook"));
        webhook
            .env("MCP_GATE_LISTEN", "127.0.0.1:0")
            .env("MCP_GATE_PROBE_LISTEN", "127.0.0.1:0")
            .env("MCP_GATE_TLS_CERT", cluster.webhook_file("tls.crt"))
            .env("MCP_GATE_TLS_KEY", cluster.webhook_file("tls.key"));
        let complaint = run(webhook.env(variable, value), "").failed();
        assert!(complaint.contains(flag), "{complaint}");
    }
}
