//! Random edits, while two replicas are killed and their API server fails.
//!
//! `CHAOS_SEED` and `CHAOS_STEPS` choose another run. The seed fixes the edits, but not the timing.

use std::{env, thread::sleep, time::Duration};

use fastrand::Rng;

use super::{deployment::deployment, *};
use crate::harness::proxy::{Fault, Proxy};

const REPLICAS: [&str; 2] = [RECONCILER, "mcp-reconciler.2"];
const NAMES: [&str; 4] = ["a", "b", "c", "d"];
/// In every Secret's value.
const CANARY: &str = "canary-0815";
/// In every spec that the rules refuse.
const REFUSED: &str = "refused.example.com";

fn number(variable: &str, default: u64) -> u64 {
    env::var(variable).map_or(default, |text| text.parse().unwrap())
}

fn set_chat(chat: &Namespace, team: &Namespace, references: &[&str]) {
    let librechat = json!({
        "baseConfigRef": {"name": "base"},
        "deploymentRef": {"name": "librechat"},
        "rollout": {"minInterval": "0s"},
    });
    let spec = json!({"allowedServers": [{"namespace": team.name}], "librechat": librechat});
    chat.apply(chat_ui(references, spec));
}

fn edit(random: &mut Rng, chat: &Namespace, team: &Namespace) {
    let (namespace, name) = (*random.choice(&[chat, team]).unwrap(), random.choice(NAMES).unwrap());
    let mark = random.u16(..);
    let declare = |external: Value| {
        let mut object = server(name, external);
        if namespace.name == team.name {
            object["spec"]["chatUIRefs"] = json!([{"namespace": chat.name, "name": "chat"}]);
        }
        namespace.apply(object);
    };
    let url = format!("https://example.com/{mark}");
    match random.u8(..12) {
        0..2 => declare(json!({"url": url})),
        2..5 => declare(json!({"url": url, "headersSecretRef": {"name": random.choice(NAMES)}})),
        5 => declare(json!({"url": format!("https://{REFUSED}/?key=${{JWT_SECRET}}")})),
        6 => {
            let kind = random.choice(["MCPServer", "Secret"]).unwrap();
            namespace.cluster.api.delete(&namespace.path(kind, name));
        }
        7..9 => drop(namespace.apply(secret(name, json!({"X-Key": format!("{CANARY}-{mark}")})))),
        9 => drop(namespace.apply(secret(name, json!({"X-Key": format!("{CANARY} {{{{A}}}}")})))),
        10 => drop(
            chat.apply(config_map("base", json!({"librechat.yaml": format!("version: '{mark}'")}))),
        ),
        _ => {
            set_chat(chat, team, &Vec::from_iter(NAMES.into_iter().filter(|_| random.u8(..4) > 0)))
        }
    }
}

#[test]
fn the_end_state_is_what_render_gives_and_nothing_refused_or_secret_is_ever_written() {
    let (seed, steps) = (number("CHAOS_SEED", 1), number("CHAOS_STEPS", 120).min(10_000));
    let cluster = Cluster::start_with(&[
        ("STACK_DAEMONS", ""),
        ("MCP_GATE_LEASE_DURATION", "4s"),
        ("MCP_GATE_LOG_LEVEL", "trace"),
    ]);
    let (proxy, chat, team) = (Proxy::start(&cluster), cluster.namespace(), cluster.namespace());
    chat.apply(config_map("base", json!({"librechat.yaml": "cache: true"})));
    chat.apply(deployment("librechat", json!({})));
    set_chat(&chat, &team, &NAMES);
    REPLICAS.iter().for_each(|replica| cluster.start_daemon_behind(&proxy, replica));
    let mut faults = Rng::with_seed(seed);
    proxy.inject(move |_| match faults.u8(..25) {
        0 => Fault::Status(429),
        1 => Fault::Status(500),
        _ => Fault::None,
    });

    let mut random = Rng::with_seed(seed);
    for step in 1..=steps {
        edit(&mut random, &chat, &team);
        sleep(Duration::from_millis(random.u64(..300)));
        if random.u8(..8) == 0 {
            proxy.drop_watches();
        }
        if step % 40 == 0 {
            let leads = |replica: &&str| cluster.metric(replica, "mcp_gate_leader", &[]) == 1.0;
            let leader = eventually("a leader", || REPLICAS.into_iter().find(leads));
            cluster.kill_daemon(leader);
            cluster.start_daemon_behind(&proxy, leader);
        }
    }

    let stored = [&chat, &team].map(|namespace| {
        namespace.kubectl(&["get", "mcpservers,chatuis,secrets,configmaps", "-o", "yaml"], "").ok()
    });
    let expected = cluster.kubectl(&["mcp", "render", "-"], &stored.join("---\n")).stdout;
    assert!(
        expected.contains("${NAVIQUE_MCP_"),
        "seed {seed} ends with no credential:\n{expected}"
    );
    let has_expected = |config_map: &Value| config_map["data"]["librechat.yaml"] == expected;
    chat.wait_for("ConfigMap", "chat-librechat", has_expected);
    until("the rollout", || {
        chat.get("ConfigMap", &rollouts::revision(&chat)).is_some_and(|it| has_expected(&it))
    });
    await_reason(&chat, "ChatUI", "chat", "DeploymentWired", "Wired");

    assert!(proxy.faults() > 10, "too few faults to show anything");
    for (request, body) in proxy.forwarded() {
        assert!(!body.contains(CANARY), "{request}");
        assert!(!(request.contains("/configmaps") && body.contains(REFUSED)), "{request}");
    }
    assert!(!REPLICAS.iter().any(|replica| cluster.log(replica).contains(CANARY)));
}
