//! One ChatUI with servers from many namespaces.

use std::{thread::sleep, time::Instant};

use serde_json::json;

use crate::{
    harness::{
        Cluster, RECONCILER,
        objects::{resource, server_at},
        path, until,
    },
    report::{Target, figure, heading, judge},
    scale::{QUIET, in_parallel},
};

const SERVERS_PER_NAMESPACE: usize = 10;
const EDITS: usize = 5;

pub fn run(servers: usize) {
    let namespaces = servers / SERVERS_PER_NAMESPACE;
    // With the default audit policy, which records reads too.
    let cluster = Cluster::start(&[]);
    let chat = cluster.namespace_named("chat");
    in_parallel(namespaces, |number| populate(&cluster, &format!("team-{number}")));
    chat.apply(json!({
        "apiVersion": "apps/v1", "kind": "Deployment",
        "metadata": {"name": "librechat", "annotations": {"core.navique.com/chat-ui": "main"}},
        "spec": {
            "selector": {"matchLabels": {"app": "a"}},
            "template": {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "a", "image": "a"}]}},
        },
    }));
    let librechat =
        json!({"deploymentRef": {"name": "librechat"}, "rollout": {"minInterval": "0s"}});
    chat.apply(resource(
        "ChatUI",
        "main",
        json!({"allowedServers": [{"namespaceSelector": {}}], "librechat": librechat}),
    ));
    cluster.start_daemon(RECONCILER, &[]);
    let all = format!("{0}/{0}", namespaces * SERVERS_PER_NAMESPACE);
    chat.wait_for("ChatUI", "main", |it| it["status"]["wiredServers"] == all);
    await_quiet(&cluster);

    let (mut slowest, mut most_reads, mut other_statuses) = (0.0_f64, 0, 0);
    for edit in 0..EDITS {
        let team = cluster.namespace_named(&format!("team-{}", edit * namespaces / EDITS));
        let (seen, text, start) =
            (requests(&cluster).len(), format!("edit {edit}"), Instant::now());
        team.patch("MCPServer", "server-0", json!({"spec": {"description": text}}));
        until("the edit", || {
            chat.get("ConfigMap", "main-librechat").unwrap().to_string().contains(&text)
        });
        slowest = slowest.max(start.elapsed().as_secs_f64());
        await_quiet(&cluster);

        let made = requests(&cluster).split_off(seen);
        let reads = made.iter().filter(|it| it.starts_with("get secrets team-"));
        most_reads = reads
            .map(|it| made.iter().filter(|other| *other == it).count())
            .fold(most_reads, usize::max);
        let own = format!("patch mcpservers {}/server-0", team.name);
        other_statuses +=
            made.iter().filter(|it| it.starts_with("patch mcpservers") && **it != own).count();
    }

    heading(&format!("One ChatUI with {all} servers wired from {namespaces} namespaces"));
    figure("Secrets in use", namespaces as f64 * 5.0, "");
    let name = format!("slowest of {EDITS} edits to reach the ConfigMap");
    judge(&name, slowest, " s", Target::AtMost(2.0));
    judge(
        "most reads of one team's Secret for an edit",
        most_reads as f64,
        "",
        Target::AtMost(1.0),
    );
    judge("writes to other servers' statuses", other_statuses as f64, "", Target::AtMost(0.0));
    judge("peak memory", cluster.memory(RECONCILER, "VmHWM"), " MB", Target::Under(150.0));
}

/// Every server is at a Service of its team's, and every other one has a Secret of its own.
fn populate(cluster: &Cluster, namespace: &str) {
    cluster.namespace_named(namespace);
    for number in 0..SERVERS_PER_NAMESPACE {
        let name = format!("server-{number}");
        let mut server = server_at(&name, &format!("http://{name}.{namespace}.svc/mcp"));
        server["spec"]["chatUIRefs"] = json!([{"namespace": "chat", "name": "main"}]);
        if number % 2 == 0 {
            let secret = json!({"metadata": {"name": name}, "stringData": {"Authorization": "Bearer example"}});
            cluster.api.post(&path("Secret", namespace), &secret).ok();
            server["spec"]["external"]["headersSecretRef"] = json!({"name": name});
        }
        cluster.api.post(&path("MCPServer", namespace), &server).ok();
    }
}

/// The reconciler's requests, as `verb resource namespace/name`.
fn requests(cluster: &Cluster) -> Vec<String> {
    let events = cluster.audit_log().into_iter();
    let ours = events
        .filter(|it| it["user"]["username"].as_str().is_some_and(|it| it.ends_with(RECONCILER)));
    let line = |event: serde_json::Value| {
        let (verb, object) = (&event["verb"], &event["objectRef"]);
        format!("{verb} {} {}/{}", object["resource"], object["namespace"], object["name"])
            .replace('"', "")
    };
    ours.map(line).collect()
}

/// Returns once a rollout has had time to follow, and no reconcile has ended for a while.
fn await_quiet(cluster: &Cluster) {
    let mut count = None;
    until("the reconciler to rest", || {
        sleep(2 * QUIET);
        let now = cluster.try_metric(RECONCILER, "mcp_gate_reconciliations_total", &[]);
        std::mem::replace(&mut count, now) == now
    });
}
