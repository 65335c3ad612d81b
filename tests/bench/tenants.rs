//! What one team's objects cost another team of the same chat.
//!
//! Each case has its own cluster, in which the quiet team edits a server before and after the other
//! team's objects exist. CPU time comes in ticks of 10 ms, so each figure is a mean over many edits.

use std::fs;

use serde_json::{Value, json};

use crate::{
    harness::{Cluster, Namespace, RECONCILER, path, until},
    report::{Target, figure, heading, judge},
    scale::in_parallel,
    shared_chat::{Chat, attached, populate},
    start_cluster,
};

const URL: &str = "https://example.com/mcp";
/// The default of `maxServers`.
const MAX_SERVERS: usize = 20;

struct Case {
    what: &'static str,
    count: usize,
    is_admitted: bool,
    /// Small servers that the team creates first.
    earlier: usize,
    server: fn(&Namespace, usize) -> Value,
    /// The `status.summary` of the last server, which shows that the case is what it claims.
    summary: &'static str,
}

const CASES: [Case; 4] = [
    Case {
        what: "servers of 1.2 MB that no chat admits",
        count: 320,
        is_admitted: false,
        earlier: 0,
        server: large,
        summary: "NotAllowedByChatUI",
    },
    Case {
        what: "servers of 1.2 MB beyond maxServers",
        count: 80,
        is_admitted: true,
        earlier: MAX_SERVERS,
        server: large,
        summary: "TooManyServers",
    },
    Case {
        what: "servers that use a small key of a 1 MB Secret",
        count: MAX_SERVERS,
        is_admitted: true,
        earlier: 0,
        server: with_large_secret,
        summary: "Live",
    },
    Case {
        what: "servers with names of 253 characters",
        count: 2900,
        is_admitted: true,
        earlier: MAX_SERVERS,
        server: long_named,
        summary: "TooManyServers",
    },
];

fn large(_: &Namespace, number: usize) -> Value {
    let mut server = attached(&format!("large-{number}"), URL);
    // No single field may be that long.
    let variable = json!({"title": "Key", "description": "Ask the wiki's team.".repeat(400)});
    let variables = (0..150).map(|number| (format!("KEY_{number}"), variable.clone()));
    server["spec"]["customUserVars"] = Value::Object(variables.collect());
    server
}

fn with_large_secret(team: &Namespace, number: usize) -> Value {
    let name = format!("keyed-{number}");
    let data = json!({"tenant": "example", "unused": "x".repeat(1_000_000)});
    let secret = json!({"metadata": {"name": name}, "stringData": data});
    team.cluster.api.post(&path("Secret", &team.name), &secret).ok();
    let mut server = attached(&name, &format!("{URL}?tenant={{{{TENANT}}}}"));
    server["spec"]["secretVars"] = json!({"TENANT": {"name": name, "key": "tenant"}});
    server
}

fn long_named(_: &Namespace, number: usize) -> Value {
    let mut server = attached(&format!("{number:n>253}"), URL);
    server["spec"]["serverName"] = json!(format!("{number:n>40}"));
    server
}

struct Measured {
    /// Milliseconds of the reconciler's CPU for an edit and its rollout.
    alone: f64,
    beside: f64,
    peak_memory: f64,
}

/// `percent` scales the number of servers in each case.
pub fn run(percent: usize, edits: usize) {
    let counts = CASES.map(|case| (case.count * percent).div_ceil(100));
    let measured = Vec::from_iter(CASES.iter().zip(counts).map(|(it, n)| measure(it, n, edits)));
    let alone = measured.iter().map(|it| it.alone).sum::<f64>() / measured.len() as f64;
    heading("The reconciler's CPU for one team's edit and its rollout");
    figure("with that team alone in the chat", alone, " ms");
    for ((case, count), measured) in CASES.iter().zip(counts).zip(measured) {
        heading(&format!("Beside a team with {count} {}", case.what));
        judge(
            "that CPU time, over the time alone",
            measured.beside / alone,
            "x",
            Target::AtMost(2.0),
        );
        judge("peak memory, with a restart", measured.peak_memory, " MB", Target::Under(150.0));
    }
}

fn measure(case: &Case, count: usize, edits: usize) -> Measured {
    let cluster = start_cluster("");
    let (quiet, other) = (populate(&cluster, "quiet"), cluster.namespace_named("other"));
    let admitted = ["quiet"].into_iter().chain(case.is_admitted.then_some("other"));
    let chat = Chat::start(&cluster, admitted.map(|name| json!({"namespace": name})).collect());
    let cost_of_edit = |edits: usize| {
        let before = cpu_milliseconds(&cluster);
        (0..edits).for_each(|_| _ = chat.roll_out_edit(&quiet));
        chat.settle();
        (cpu_milliseconds(&cluster) - before) / edits as f64
    };
    // The cases pool this arm, so each needs fewer edits for it.
    let alone = cost_of_edit(edits.div_ceil(2));

    let create = |server: Value| cluster.api.post(&path("MCPServer", "other"), &server).ok();
    // Servers that were created in the same second are ranked by name.
    (0..case.earlier).for_each(|number| _ = create(attached(&format!("early-{number}"), URL)));
    in_parallel(count - 1, |number| _ = create((case.server)(&other, number)));
    let last = create((case.server)(&other, count - 1));
    // On a busy machine, a reconciler that is still reading can look as if it rests.
    until(case.summary, || {
        chat.settle();
        let stored = other.get("MCPServer", last["metadata"]["name"].as_str().unwrap()).unwrap();
        stored["status"]["summary"] == case.summary
    });
    chat.settle();
    let beside = cost_of_edit(edits);

    let first_peak = cluster.memory(RECONCILER, "VmHWM");
    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    until("the reconciler to check every server again", || {
        chat.settle();
        cluster.metric(RECONCILER, "mcp_gate_reconciliations_total", &[]) >= count as f64
    });
    Measured { alone, beside, peak_memory: cluster.memory(RECONCILER, "VmHWM").max(first_peak) }
}

/// The reconciler's `utime` and `stime`. Needs Linux.
fn cpu_milliseconds(cluster: &Cluster) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", cluster.pid(RECONCILER).unwrap()));
    let stat = stat.unwrap();
    let ticks = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
    ticks.map(|ticks| ticks.parse::<f64>().unwrap() * 10.0).sum()
}
