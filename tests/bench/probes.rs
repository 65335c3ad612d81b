//! Probes of many servers on loopback, a tenth of which never answer.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    harness::{
        Cluster, RECONCILER,
        mcp::{Behaviour, MockServers, mcp_tool},
        objects::{chat_ui, server_at},
        path, until,
    },
    report::{Target, figure, heading, judge},
    scale::{in_parallel, writes},
    start_cluster,
};

const NAMESPACES: usize = 25;
const SERVERS_PER_UI: usize = 10;
const TOOLS: usize = 15;
/// Far shorter than the default, so that every server is probed several times at rest.
const INTERVAL: &str = "15s";
/// Long enough for a second timeout of each server that hangs.
const REST: Duration = Duration::from_secs(45);
const EDITS: usize = 5;
const GIVE_UP: Duration = Duration::from_secs(600);

pub fn run(count: usize) {
    let (cluster, mocks, uis) = (start_cluster(""), MockServers::start(), count / SERVERS_PER_UI);
    let namespaces: Vec<_> = (0..NAMESPACES.min(uis)).map(namespace).collect();
    let set_probes = |namespaces: &[String]| {
        let probes = json!({"namespaces": namespaces, "interval": INTERVAL});
        cluster.set_platform(json!({"security": {"allowLoopback": true}, "probes": probes}));
    };
    set_probes(&[]);
    populate(&cluster, &mocks, uis);
    cluster.start_daemon(RECONCILER, &[]);
    await_rest(&cluster);
    let unprobed_edit = slowest_edit(&cluster, uis);
    await_rest(&cluster);
    let memory = cluster.memory(RECONCILER, "VmHWM");

    let (start, total) = (Instant::now(), uis * SERVERS_PER_UI);
    set_probes(&namespaces);
    let await_verdicts = |status: &str, goal: usize| {
        while verdicts(&cluster, status) < goal {
            assert!(start.elapsed() < GIVE_UP, "not every server gets a verdict");
            sleep(Duration::from_millis(200));
        }
        start.elapsed().as_secs_f64()
    };
    await_verdicts("True", 1);
    let probed_edit = slowest_edit(&cluster, uis);
    let working = await_verdicts("True", total - uis);
    let all = await_verdicts("False", uis);
    assert_eq!([verdicts(&cluster, "True"), verdicts(&cluster, "False")], [total - uis, uis]);

    await_rest(&cluster);
    let counters = || {
        let metric = |name| cluster.metric(RECONCILER, name, &[]);
        let reconciles = metric("mcp_gate_reconciliations_total");
        [metric("mcp_gate_probes_total"), writes(&cluster) as f64, reconciles]
    };
    let before = counters();
    sleep(REST);
    let after = counters();
    let [probes, written, reconciles] = [0, 1, 2].map(|index| after[index] - before[index]);

    heading(&format!("Probes of {total} servers in {} namespaces; {uis} hang", namespaces.len()));
    figure("until those that work have a verdict", working, " s");
    judge("until all have one; the timeout is 30 s", all, " s", Target::AtMost(60.0));
    judge(&format!("probes in {REST:?} at rest"), probes, "", Target::AtLeast(total as f64));
    judge("writes in that time", written, "", Target::AtMost(0.0));
    judge("reconciles in that time", reconciles, "", Target::AtMost(0.0));
    figure("peak memory without probes", memory, " MB");
    let added = cluster.memory(RECONCILER, "VmHWM") - memory;
    judge("added by probes", added, " MB", Target::Under(50.0));
    figure(&format!("slowest of {EDITS} edits, without probes"), unprobed_edit, " s");
    judge("the same during the first probes", probed_edit, " s", Target::AtMost(2.0));
}

fn namespace(ui: usize) -> String {
    format!("team-{}", ui % NAMESPACES)
}

/// The first server of each ChatUI hangs.
fn populate(cluster: &Cluster, mocks: &MockServers, uis: usize) {
    let description = "Searches the team's documents, and returns the best passages. ".repeat(8);
    let tools = (0..TOOLS).map(|number| mcp_tool(&format!("tool_{number}"), &description));
    let works = mocks.set("works", Behaviour::Lists(tools.collect()));
    let hangs = mocks.set("hangs", Behaviour::Hangs);
    in_parallel(uis, |ui| {
        let team = cluster.namespace_named(&namespace(ui));
        let create = |kind, object| cluster.api.post(&path(kind, &team.name), &object).ok();
        let names: Vec<_> = (0..SERVERS_PER_UI).map(|n| format!("server-{ui}-{n}")).collect();
        for (index, name) in names.iter().enumerate() {
            create("MCPServer", server_at(name, if index == 0 { &hangs } else { &works }));
        }
        create("ChatUI", chat_ui(&format!("ui-{ui}"), &names));
    });
}

/// How many servers have this status of `Reachable`. A gauge has no series before its first change.
fn verdicts(cluster: &Cluster, status: &str) -> usize {
    let labels = [r#"type="Reachable""#, &format!(r#"status="{status}""#)];
    cluster.try_metric(RECONCILER, "mcp_gate_server_conditions", &labels).unwrap_or(0.0) as usize
}

fn await_rest(cluster: &Cluster) {
    let mut seen = 0;
    until("the reconciler to stop writing", || {
        sleep(Duration::from_secs(2));
        std::mem::replace(&mut seen, writes(cluster)) == seen && seen > 0
    });
}

/// The seconds from editing a server to reading the edit in its ChatUI's ConfigMap.
fn slowest_edit(cluster: &Cluster, uis: usize) -> f64 {
    let edit = |ui: usize| {
        let (team, text) = (cluster.namespace_named(&namespace(ui)), fastrand::u64(..).to_string());
        let start = Instant::now();
        team.patch("MCPServer", &format!("server-{ui}-1"), json!({"spec": {"description": text}}));
        until("the edit", || {
            let rendered = team.get("ConfigMap", &format!("ui-{ui}-librechat")).unwrap();
            rendered["data"]["librechat.yaml"].as_str().unwrap().contains(&text)
        });
        start.elapsed().as_secs_f64()
    };
    (0..EDITS).map(|number| edit(number * uis / EDITS)).fold(0.0, f64::max)
}
