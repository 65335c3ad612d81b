//! The reconciler in a large cluster.
//!
//! Its progress is read from the API server's audit log, since polling would slow it down.

use std::{
    fs,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    harness::{
        Cluster, RECONCILER,
        objects::{chat_ui, server_at},
        path, until,
    },
    report::{Target, figure, heading, judge},
    start_cluster,
};

/// A replica, since these clusters register no webhook for the starter to wait for.
const WEBHOOK: &str = "mcp-webhook.idle";
const SERVERS_PER_UI: usize = 10;
const UIS_PER_NAMESPACE: usize = 10;
const WRITERS: usize = 16;
pub const QUIET: Duration = Duration::from_secs(2);
const REST: Duration = Duration::from_secs(10);
const CHANGES: usize = 5;
pub const GIVE_UP: Duration = Duration::from_secs(600);

pub fn servers(count: usize) {
    let uis = count / SERVERS_PER_UI;
    // The tenth runs before and after, so that a change in the machine's pace hits both arms.
    let tenth = || converge(&populated(uis / 10), uis / 10);
    let before = tenth();

    let cluster = populated(uis);
    let whole = converge(&cluster, uis);
    let written = writes(&cluster);
    sleep(REST);
    let at_rest = writes(&cluster) - written;
    let first_peak = cluster.memory(RECONCILER, "VmHWM");
    restart(&cluster, uis);
    let after_restart = writes(&cluster) - written - at_rest;
    let changes = (0..CHANGES).map(|number| change(&cluster, number * uis / CHANGES));
    let slowest_change = changes.fold(0.0, f64::max);
    let peak = cluster.memory(RECONCILER, "VmHWM").max(first_peak);
    drop(cluster);
    let after = tenth();

    heading(&format!("The reconciler: {} MCPServers in {uis} ChatUIs", uis * SERVERS_PER_UI));
    figure(&format!("from its start to the last of {written} writes"), whole, " s");
    figure("the same for a tenth, run before", before, " s");
    figure("the same for a tenth, run after", after, " s");
    judge("time over that of a tenth", 2.0 * whole / (before + after), "x", Target::AtMost(12.0));
    judge("peak memory", peak, " MB", Target::Under(100.0));
    judge(&format!("writes in {REST:?} at rest"), at_rest as f64, "", Target::AtMost(0.0));
    judge("writes after a restart", after_restart as f64, "", Target::AtMost(0.0));
    let name = format!("slowest of {CHANGES} changes to reach its ConfigMap");
    judge(&name, slowest_change, " s", Target::AtMost(2.0));
}

pub fn unrelated_secrets(count: usize) {
    let uis = UIS_PER_NAMESPACE;
    let cluster = populated(uis);
    converge(&cluster, uis);
    cluster.start_daemon(WEBHOOK, &[]);
    let peak = || cluster.memory(RECONCILER, "VmHWM") + cluster.memory(WEBHOOK, "VmHWM");
    let without = peak();

    // Client-side apply copies a Secret's data into its metadata, which a metadata watch receives.
    let value = "x".repeat(10_000);
    in_parallel(count, |number| {
        let annotations = json!({"kubectl.kubernetes.io/last-applied-configuration": value});
        let metadata = json!({"name": format!("unrelated-{number}"), "annotations": annotations});
        let secret = json!({"metadata": metadata, "stringData": {"value": value}});
        cluster.api.post(&path("Secret", &namespace(0)), &secret).ok();
    });
    sleep(QUIET);
    let watched = peak() - without;
    cluster.stop_daemon(WEBHOOK);
    cluster.start_daemon(WEBHOOK, &[]);
    restart(&cluster, uis);

    heading(&format!("Peak memory of both binaries with {count} unrelated Secrets of 10 KB"));
    figure("without them", without, " MB");
    judge("added while they are created", watched, " MB", Target::Under(20.0));
    judge("added after a restart", peak() - without, " MB", Target::Under(20.0));
}

fn namespace(ui: usize) -> String {
    format!("team-{}", ui / UIS_PER_NAMESPACE)
}

/// A cluster with no binary running. The first server of each ChatUI uses a Secret.
fn populated(uis: usize) -> Cluster {
    let cluster = start_cluster("");
    for ui in (0..uis).step_by(UIS_PER_NAMESPACE) {
        cluster.namespace_named(&namespace(ui));
    }
    in_parallel(uis, |ui| {
        let create = |kind, object| cluster.api.post(&path(kind, &namespace(ui)), &object).ok();
        let names: Vec<_> = (0..SERVERS_PER_UI).map(|n| format!("server-{ui}-{n}")).collect();
        let token = json!({"Authorization": "Bearer example"});
        create("Secret", json!({"metadata": {"name": names[0]}, "stringData": token}));
        for name in &names {
            let mut server = server_at(name, &format!("https://{name}.example.com/mcp"));
            if *name == names[0] {
                server["spec"]["external"]["headersSecretRef"] = json!({"name": name});
            }
            create("MCPServer", server);
        }
        create("ChatUI", chat_ui(&format!("ui-{ui}"), &names));
    });
    cluster
}

pub fn in_parallel(count: usize, task: impl Fn(usize) + Sync) {
    thread::scope(|scope| {
        for first in 0..WRITERS {
            let task = &task;
            scope.spawn(move || (first..count).step_by(WRITERS).for_each(task));
        }
    });
}

pub fn writes(cluster: &Cluster) -> usize {
    cluster.log("audit").lines().count()
}

/// Starts the reconciler, and returns the seconds until its last write.
fn converge(cluster: &Cluster, uis: usize) -> f64 {
    cluster.start_daemon(RECONCILER, &[]);
    let pid_file = fs::metadata(cluster.file("cluster/mcp-reconciler.pid")).unwrap();
    let started_at = Timestamp::try_from(pid_file.modified().unwrap()).unwrap();
    let log_size = || fs::metadata(cluster.file("logs/audit.log")).map_or(0, |file| file.len());
    let (start, mut size) = (Instant::now(), 0);
    loop {
        sleep(QUIET);
        let is_quiet = std::mem::replace(&mut size, log_size()) == size;
        if is_quiet && is_wired(cluster, uis) {
            break;
        }
        assert!(start.elapsed() < GIVE_UP, "the reconciler does not come to rest");
    }
    let last = cluster.audit_log().pop().unwrap();
    let ended_at: Timestamp = last["stageTimestamp"].as_str().unwrap().parse().unwrap();
    ended_at.duration_since(started_at).as_secs_f64()
}

fn is_wired(cluster: &Cluster, uis: usize) -> bool {
    let list = |kind| match cluster.api.get(&path(kind, "")).ok()["items"].take() {
        Value::Array(items) => items,
        other => panic!("no list: {other}"),
    };
    let wirings =
        list("ChatUI").into_iter().flat_map(|ui| ui["status"]["servers"].as_array().cloned());
    wirings.flatten().filter(|server| server["wired"] == true).count() == uis * SERVERS_PER_UI
        && list("MCPServer").iter().all(|server| server["status"]["phase"] == "Ready")
}

/// Returns once the new process has been through every object and has gone quiet.
fn restart(cluster: &Cluster, uis: usize) {
    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    let mut passes = 0.0;
    until("the reconciler to check every object again", || {
        sleep(QUIET);
        let now =
            cluster.try_metric(RECONCILER, "mcp_gate_reconciliations_total", &[]).unwrap_or(0.0);
        std::mem::replace(&mut passes, now) == now && now >= (uis * (SERVERS_PER_UI + 1)) as f64
    });
}

/// The seconds from changing a server's URL to reading it in the ChatUI's ConfigMap.
fn change(cluster: &Cluster, ui: usize) -> f64 {
    let team = cluster.namespace_named(&namespace(ui));
    let url = format!("https://moved-{}.example.com/mcp", fastrand::u32(..));
    let start = Instant::now();
    team.patch("MCPServer", &format!("server-{ui}-1"), json!({"spec": {"external": {"url": url}}}));
    until("the new URL", || {
        let rendered = team.get("ConfigMap", &format!("ui-{ui}-librechat")).unwrap();
        rendered["data"]["librechat.yaml"].as_str().unwrap().contains(&url)
    });
    start.elapsed().as_secs_f64()
}
