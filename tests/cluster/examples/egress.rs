//! Reads the egress policy as a network plugin would. The addresses are only text.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::example;
use crate::harness::Cluster;

enum Peer {
    Address(&'static str),
    OwnNamespace,
    /// A pod in a namespace that has this label.
    Namespace(&'static str, &'static str),
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn contains(cidr: &Value, address: &str) -> bool {
    let bits = |text: &str| match text.parse().unwrap() {
        IpAddr::V4(ip) => format!("4{:032b}", ip.to_bits()),
        IpAddr::V6(ip) => format!("6{:0128b}", ip.to_bits()),
    };
    let (network, length) = cidr.as_str().unwrap().split_once('/').unwrap();
    bits(address).starts_with(&bits(network)[..=length.parse().unwrap()])
}

fn selects(rule: &Value, peer: &Peer) -> bool {
    match (peer, rule.get("ipBlock")) {
        (Peer::Address(address), Some(block)) => {
            contains(&block["cidr"], address)
                && !each(&block["except"]).any(|range| contains(range, address))
        }
        (Peer::OwnNamespace, None) => *rule == json!({"podSelector": {}}),
        (&Peer::Namespace(key, value), None) => {
            *rule == json!({"namespaceSelector": {"matchLabels": {key: value}}})
        }
        _ => false,
    }
}

#[test]
fn the_egress_policy_selects_the_official_charts_pods_and_allows_only_what_they_need() {
    use Peer::{Address, Namespace, OwnNamespace};
    const NAME: &str = "kubernetes.io/metadata.name";

    let policy = Cluster::shared().namespace().apply(&example("librechat-egress.yaml")[0]);
    // The label of a release named librechat.
    let selector = json!({"matchLabels": {"app.kubernetes.io/name": "librechat-librechat"}});
    assert_eq!(policy["spec"]["podSelector"], selector);
    assert_eq!(policy["spec"]["policyTypes"], json!(["Egress"]));

    for (what, peer, protocol, port, expected) in [
        ("NodeLocal DNS", Address("169.254.20.10"), "UDP", 53, true),
        ("NodeLocal DNS at the Service's address", Address("10.96.0.10"), "TCP", 53, true),
        ("CoreDNS", Namespace(NAME, "kube-system"), "UDP", 53, true),
        ("OpenShift's DNS", Namespace(NAME, "openshift-dns"), "UDP", 5353, true),
        ("its database", OwnNamespace, "TCP", 27017, true),
        ("the catalog", Namespace(NAME, "navique-mcp-system"), "TCP", 8080, true),
        ("a team's server", Namespace("chat", "yes"), "TCP", 3000, true),
        ("public HTTPS", Address("203.0.113.1"), "TCP", 443, true),
        ("public HTTPS over IPv6", Address("2001:db8::1"), "TCP", 443, true),
        ("public HTTP", Address("203.0.113.1"), "TCP", 80, false),
        ("another namespace", Namespace(NAME, "kube-system"), "TCP", 443, false),
        ("a private address", Address("172.31.0.1"), "TCP", 443, false),
        ("a link-local address", Address("169.254.0.1"), "TCP", 443, false),
        ("a private IPv6 address", Address("fd00::1"), "TCP", 443, false),
    ] {
        let port = json!({"protocol": protocol, "port": port});
        let is_allowed = each(&policy["spec"]["egress"]).any(|rule| {
            (rule["to"].is_null() || each(&rule["to"]).any(|it| selects(it, &peer)))
                && (rule["ports"].is_null() || each(&rule["ports"]).any(|it| *it == port))
        });
        assert_eq!(is_allowed, expected, "{what}");
    }
}
