//! The default address, `[::]`, with and without IPv6. The tests take free ports.

use std::{
    io::{BufRead, BufReader},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream},
    process::{Command, Stdio},
};

use crate::harness::{Cluster, WEBHOOK, repository, run};

/// Starts the webhook, and says for each of its two ports whether IPv4 and IPv6 reach it.
fn families_served(variables: &[(&str, &str)]) -> [[bool; 2]; 2] {
    let cluster = Cluster::start(&[]);
    let help = run(Command::new(env!("CARGO_BIN_EXE_mcp-webhook")).arg("--help"), "").ok();
    assert!(help.contains("[::]:8443]") && help.contains("[::]:8081]"), "{help}");

    // stack.sh cannot start it, since that chooses the addresses.
    let sockets = [(); 2].map(|()| TcpListener::bind("[::]:0").unwrap());
    let ports = sockets.map(|socket| socket.local_addr().unwrap().port());
    let mut webhook = cluster.command(cluster.file("cluster/programs").join(WEBHOOK));
    webhook.arg(format!("--listen=[::]:{}", ports[0]));
    webhook.arg(format!("--probe-listen=[::]:{}", ports[1]));
    webhook.arg("--tls-cert").arg(cluster.file("cluster/mcp-webhook/tls.crt"));
    webhook.arg("--tls-key").arg(cluster.file("cluster/mcp-webhook/tls.key"));
    webhook.envs(variables.iter().copied()).env("NO_PROXY", "127.0.0.1");
    let mut webhook = webhook.stdout(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(webhook.stdout.take().unwrap()).lines();
    let is_serving = log.any(|line| line.unwrap().contains(r#""serving""#));

    let loopbacks: [IpAddr; 2] = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let served = ports.map(|port| loopbacks.map(|ip| TcpStream::connect((ip, port)).is_ok()));
    webhook.kill().unwrap();
    webhook.wait().unwrap();
    assert!(is_serving, "the webhook ended; it said why above");
    served
}

#[test]
fn both_ports_accept_ipv4_and_ipv6() {
    assert_eq!(families_served(&[]), [[true, true]; 2]);
}

#[test]
fn both_ports_accept_ipv4_on_a_host_without_ipv6() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("no-ipv6.so");
    let source = repository("tests/cluster/network/no-ipv6.c");
    run(Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(&library).arg(source), "").ok();
    let served = families_served(&[("LD_PRELOAD", library.to_str().unwrap())]);
    assert_eq!(served, [[true, false]; 2]);
}
