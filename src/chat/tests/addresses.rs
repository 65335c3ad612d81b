//! Whatever teams attach, a shared chat's `allowedAddresses` has only what they are entitled to.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};
use url::Url;

use super::{Cluster, attached, service};
use crate::yaml;

/// The second is also a top-level domain.
const TEAMS: [&str; 2] = ["team-a", "tools"];
const SERVICES: [&str; 2] = ["wiki", "vendor"];
/// The admin lists these for the first team only.
const HOSTS: [&str; 2] = ["erp.example.com", "10.0.0.7"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    WithPods,
    WithoutSelector,
    AliasOfListedHost,
    AliasOfAnotherHost,
    Absent,
}

fn url(rng: &mut Rng) -> String {
    let (name, namespace) =
        (rng.choice(SERVICES).unwrap(), rng.choice([TEAMS[0], TEAMS[1], "chat"]).unwrap());
    let suffix = rng.choice([
        "",
        ".svc",
        ".svc",
        ".svc",
        ".svc.",
        ".svc.cluster.local",
        ".svc.cluster.local.",
        ".svc.k8s.example.com",
        ".",
    ]);
    let host = match rng.u8(..12) {
        0..6 => format!("{name}.{namespace}{}", suffix.unwrap()),
        6 => format!("pod-0.{name}.{namespace}.svc"),
        7 | 8 => rng
            .choice(["erp.example.com", "ERP.example.com.", "10.0.0.7", "0xa000007"])
            .unwrap()
            .into(),
        9 => rng
            .choice([name, "10.0.0.8", "[fd00::1]", "fdn.example.com", "erp.corp"])
            .unwrap()
            .into(),
        _ => rng.choice(["mcp.example.com", "sso.example.com"]).unwrap().into(),
    };
    format!(
        "{}://{host}{}",
        rng.choice(["http", "https"]).unwrap(),
        rng.choice(["", "", ":8080"]).unwrap()
    )
}

fn host_of(address: &str) -> &str {
    address.rsplit_once(':').unwrap().0.trim_end_matches('.')
}

fn address_of(url: &Value) -> Option<String> {
    let url = Url::parse(url.as_str()?).unwrap();
    Some(format!("{}:{}", url.host_str()?.trim_end_matches('.'), url.port_or_known_default()?))
}

#[test]
fn every_entry_is_permitted_and_no_team_uses_anothers() {
    let (mut entries_seen, mut refusals) = (0, 0);
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (mut objects, mut kinds) = (Vec::new(), BTreeMap::new());
        for (team, name) in TEAMS.into_iter().flat_map(|team| SERVICES.map(|name| (team, name))) {
            let alias = |host| Some(json!({"type": "ExternalName", "externalName": host}));
            let (kind, spec) = match rng.u8(..7) {
                0 => (
                    Kind::WithoutSelector,
                    Some(json!({"externalName": rng.bool().then_some(HOSTS[0])})),
                ),
                1 => (Kind::AliasOfListedHost, alias(HOSTS[0])),
                2 => (Kind::AliasOfAnotherHost, alias("mcp.example.com")),
                3 => (Kind::Absent, None),
                _ => (Kind::WithPods, Some(json!({"selector": {"app": name}}))),
            };
            kinds.insert((team, name), kind);
            objects.extend(spec.map(|spec| service(team, name, spec)));
            for copy in 0..2 {
                let mut external = json!({"url": url(rng)});
                match rng.u8(..8) {
                    0 => external["proxy"] = json!(url(rng)),
                    1 => external["inCluster"] = json!(rng.bool()),
                    2 => {
                        external["oauth"] = json!({"interactive": {"authorizationURL": url(rng), "tokenURL": url(rng)}})
                    }
                    _ => {}
                }
                objects.push(attached(team, &format!("{name}{copy}"), external));
            }
        }
        let allowed = json!([{"namespace": TEAMS[0], "hosts": HOSTS}, {"namespace": TEAMS[1]}]);
        objects.push(json!({"kind": "ChatUI", "spec": {"allowedServers": allowed, "ingress": {"host": "chat.example.com"}}}));
        let plan = Cluster::new(objects).plan(&[]);
        let file = yaml::read_librechat(&plan.file().unwrap()).unwrap();

        // `is_listed` is false for a proxy, whose Service may be missing since nothing then answers.
        let is_entitled = |team: &str, host: &str, is_listed: bool| {
            let name = host
                .trim_start_matches("pod-0.")
                .trim_end_matches(".cluster.local")
                .trim_end_matches(".svc");
            let own =
                name.strip_suffix(team).and_then(|it| kinds.get(&(team, it.strip_suffix('.')?)));
            let is_public_name = host.ends_with(".tools");
            (team == TEAMS[0] && (HOSTS.contains(&host) || own == Some(&Kind::AliasOfListedHost)))
                || (!is_public_name
                    && (own == Some(&Kind::WithPods) || (!is_listed && own == Some(&Kind::Absent))))
        };
        let entries = file["mcpSettings"]["allowedAddresses"].as_array().into_iter().flatten();
        let entries =
            BTreeSet::from_iter(entries.map(|it| it.as_str().unwrap().replace(".:", ":")));
        assert!(file["mcpSettings"]["allowedDomains"].is_null(), "seed {seed}");
        let mut unused = entries.clone();
        for (name, entry) in file["mcpServers"].as_object().unwrap() {
            let team = name.split_once('_').unwrap().0;
            let urls =
                [&entry["url"], &entry["oauth"]["authorization_url"], &entry["oauth"]["token_url"]];
            for address in urls.into_iter().filter_map(address_of).filter(|it| entries.contains(it))
            {
                assert!(
                    is_entitled(team, host_of(&address), true),
                    "seed {seed}: {name} uses {address}"
                );
                unused.remove(&address);
            }
            let unchecked =
                [&entry["proxy"], &entry["url"]].into_iter().filter(|_| entry["proxy"].is_string());
            for address in unchecked.filter_map(address_of) {
                assert!(
                    is_entitled(team, host_of(&address), false),
                    "seed {seed}: {name} reaches {address}"
                );
            }
        }
        assert_eq!(unused, BTreeSet::new(), "seed {seed}");
        entries_seen += entries.len();
        refusals += plan.members.iter().filter(|it| it.left_out.is_some()).count();
    }
    assert!(entries_seen > 300 && refusals > 300, "{entries_seen} entries, {refusals} refusals");
}
