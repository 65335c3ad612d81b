//! Creates through the API server. Each arm is a namespace with its own kind of admission.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::{
    Spec,
    harness::{Cluster, objects::resource, path, until},
    noop::Noop,
    report::{Target, figure, heading, judge, percentile},
    sample, webhook_cluster,
};

const WARM_UP: usize = 100;
/// `none-again` repeats `none`: the gap between the two is the noise.
const ARMS: [&str; 6] = ["none", "none-again", "cel", "noop", "noop-patch", "mcp-gate"];

pub fn run(rounds: usize) {
    let cluster = webhook_cluster();
    let noop = Noop::start(&cluster);
    for arm in ARMS {
        cluster.namespace_named(arm);
    }
    cluster.namespace_named("cel").apply(include_str!("cel-policy.yaml"));
    let shared = json!({
        "allowedServers": [{"namespace": "mcp-gate"}],
        "ingress": {"host": "chat.example.com"},
        "librechat": {"toolRules": true},
    });
    cluster.namespace_named("chat").apply(resource("ChatUI", "main", shared));
    register(&cluster, &noop);
    until("every arm to be in force", || arms_are_in_force(&cluster));

    for (spec, title, limit) in [
        (Spec::Complete, "a complete spec", 1.40),
        (Spec::NeedsDefaults, "a spec that needs defaults", 1.80),
        (Spec::Attached, "a complete spec that attaches to a ChatUI", 1.45),
    ] {
        let times = measure(&cluster, spec, rounds);
        let medians = times.each_ref().map(|times| percentile(times, 50));
        let [none, _, cel, noop, noop_patch, ours] = medians;
        heading(&format!("Create through the API server: {title}, {rounds} in each arm"));
        for ((arm, times), median) in ARMS.iter().zip(&times).zip(medians) {
            let (p99, ratio) = (percentile(times, 99), median / none);
            println!("  {arm:<12} p50 {median:>6.2} ms   p99 {p99:>6.2} ms   {ratio:.2}x");
        }
        judge("median over no admission", ours / none, "x", Target::AtMost(limit));
        let (over_noop, near_floor) = ("median over the no-op webhooks", Target::AtMost(1.05));
        match spec {
            Spec::Complete => judge(over_noop, ours / noop, "x", near_floor),
            // Any webhook that fills in defaults makes the API server apply a patch.
            Spec::NeedsDefaults => {
                let name = "median over no-op webhooks that return a fixed patch";
                judge(name, ours / noop_patch, "x", near_floor);
            }
            Spec::Attached => figure(over_noop, ours / noop, "x"),
        }
        figure("median over the CEL policy", ours / cel, "x");
    }
    updates(&cluster, rounds.min(100));
}

/// Confines the shipped configurations to their arm, and copies them for the no-op arms.
fn register(cluster: &Cluster, noop: &Noop) {
    let select = |arm| json!({"matchLabels": {"kubernetes.io/metadata.name": arm}});
    for (kind, name, routes) in [
        ("MutatingWebhookConfiguration", "mcp-gate", &["mutate", "patch"][..]),
        ("ValidatingWebhookConfiguration", "mcp-gate-private", &["validate", "validate"]),
        // This one is turned off. What its match conditions cost counts against us alone.
        ("ValidatingWebhookConfiguration", "mcp-gate", &[]),
    ] {
        let url = format!("{}/{name}", path(kind, ""));
        let confine = json!([{"op": "add", "path": "/webhooks/0/namespaceSelector", "value": select("mcp-gate")}]);
        let patch = confine.to_string().into();
        let shipped = cluster.api.send("PATCH", &url, "application/json-patch+json", patch).ok();
        for (arm, route) in ["noop", "noop-patch"].into_iter().zip(routes) {
            let mut copy = shipped.clone();
            copy["metadata"] = json!({"name": arm});
            let webhook = &mut copy["webhooks"][0];
            webhook["namespaceSelector"] = select(arm);
            webhook["name"] = json!(format!("{arm}.{route}.example.com"));
            webhook["clientConfig"]["service"]["port"] = json!(noop.address.port());
            webhook["clientConfig"]["service"]["path"] = json!(format!("/{route}"));
            cluster.api.apply("", &copy).ok();
        }
    }
}

/// An arm that is not yet in force would look fast.
fn arms_are_in_force(cluster: &Cluster) -> bool {
    let create =
        |arm, object: &Value| cluster.api.post(&(path("MCPServer", arm) + "?dryRun=All"), object);
    let good = sample("probe", Spec::NeedsDefaults);
    let mut bad = good.clone();
    bad["spec"]["external"]["url"] = json!("ftp://mcp.example.com");
    let denies = ARMS.map(|arm| !create(arm, &bad).is_ok());
    let defaults = ARMS.map(|arm| create(arm, &good).body["spec"]["external"]["type"].is_string());
    let metrics = cluster.api.get("/metrics");
    let is_called = |hook| metrics.message().contains(&format!(r#"name="{hook}.example.com""#));
    denies == [false, false, true, false, false, true]
        && defaults == [false, false, false, false, true, true]
        && ["noop.mutate", "noop.validate", "noop-patch.validate"].into_iter().all(is_called)
}

fn measure(cluster: &Cluster, spec: Spec, rounds: usize) -> [Vec<Duration>; ARMS.len()] {
    let mut times = ARMS.map(|_| Vec::with_capacity(rounds));
    let mut order: [usize; ARMS.len()] = std::array::from_fn(|arm| arm);
    let warm_up = WARM_UP.min(rounds);
    for round in 0..warm_up + rounds {
        let body = sample(&format!("server-{}-{round}", spec as u8), spec).to_string();
        fastrand::shuffle(&mut order);
        for arm in order {
            let (path, body) = (path("MCPServer", ARMS[arm]), body.clone().into_bytes());
            let start = Instant::now();
            let reply = cluster.api.send("POST", &path, "application/json", body);
            times[arm].extend((round >= warm_up).then(|| start.elapsed()));
            assert!(reply.code == 201 && reply.warnings.is_empty(), "{reply:?}");
        }
    }
    times
}

fn updates(cluster: &Cluster, count: usize) {
    let team = cluster.namespace_named("mcp-gate");
    team.apply(sample("updated", Spec::Complete));
    let calls = |name, patch: fn(String) -> Value| {
        let before: u64 = cluster.webhook_calls().iter().sum();
        for number in 0..count {
            team.patch("MCPServer", name, patch(format!("n{number}")));
        }
        (cluster.webhook_calls().iter().sum::<u64>() - before) as f64
    };
    heading(&format!("Webhook calls for {count} updates"));
    let labels = calls("updated", |text| json!({"metadata": {"labels": {"n": text}}}));
    judge("of a label", labels, "", Target::AtMost(0.0));
    let statuses = calls("updated/status", |text| json!({"status": {"serverName": text}}));
    judge("of the status", statuses, "", Target::AtMost(0.0));
    figure("of the spec", calls("updated", |text| json!({"spec": {"displayName": text}})), "");
}
