//! One ChatUI with many servers that are limited to groups, on the stand-in for the admin API.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    harness::{
        Cluster, RECONCILER,
        admin_api::{AudienceChat, Call, await_live, limited_server},
        until,
    },
    report::{Target, figure, heading, judge},
    shared_chat::{await_quiet, requests},
};

const SERVERS: usize = 200;
const GROUPS: usize = 20;
const PODS: usize = 2;
const EDITS: usize = 5;
/// Two of the reconciler's periodic checks.
const REST: Duration = Duration::from_secs(60);

pub fn run() {
    let cluster = Cluster::start(&[RECONCILER]);
    let mut chat = AudienceChat::new(cluster.namespace());
    let group = |number: usize| format!("group-{:02}", number % GROUPS);
    (0..GROUPS).for_each(|number| drop(chat.api.add_group(&group(number))));
    let names = Vec::from_iter((0..SERVERS).map(|number| format!("server-{number:03}")));
    for (number, name) in names.iter().enumerate() {
        let audience = json!({"groups": [group(number)]});
        chat.namespace.apply(limited_server(name, &format!("http://{name}/mcp"), audience));
    }
    chat.apply(&names);
    chat.roll_out();
    names.iter().for_each(|name| drop(await_live(&chat.namespace, name, "Live")));
    await_quiet(&cluster);

    let writes = || chat.api.calls(Call::is_write);
    let (first_writes, mut slowest, mut max_own, mut others) = (writes().len(), 0.0_f64, 0, 0);
    for (number, name) in names.iter().enumerate().step_by(SERVERS / EDITS) {
        let (seen, start) = (writes().len(), Instant::now());
        chat.namespace.patch(
            "MCPServer",
            name,
            json!({"spec": {"audience": {"groups": [group(number + 1)]}}}),
        );
        until("the edit", || writes().len() >= seen + 2 * PODS);
        slowest = slowest.max(start.elapsed().as_secs_f64());
        await_quiet(&cluster);
        let (made, number) = (writes().split_off(seen), &name["server-".len()..]);
        let is_own = |call: &&Call| call.line.ends_with(number) || call.body.contains(name);
        let own = made.iter().filter(is_own).count();
        (max_own, others) = (max_own.max(own), others + made.len() - own);
    }

    let counts = || {
        let is_write =
            |line: &&String| !["get ", "list ", "watch "].iter().any(|verb| line.starts_with(verb));
        let stored = requests(&cluster)
            .iter()
            .filter(is_write)
            .filter(|it| !it.contains(" leases "))
            .count();
        [chat.api.calls(|_| true).len(), writes().len(), stored]
    };
    let before = counts();
    sleep(REST);
    let after = counts();
    let [calls, written, stored] = [0, 1, 2].map(|index| (after[index] - before[index]) as f64);

    heading(&format!("One ChatUI with {SERVERS} servers in {GROUPS} groups, on {PODS} pods"));
    figure("first writes to LibreChat", first_writes as f64, "");
    judge(
        &format!("slowest of {EDITS} changes of an audience"),
        slowest,
        " s",
        Target::AtMost(5.0),
    );
    judge(
        "writes to its own overrides for one change",
        max_own as f64,
        "",
        Target::AtMost(2.0 * PODS as f64),
    );
    judge("writes to other servers' overrides", others as f64, "", Target::AtMost(0.0));
    figure("calls to LibreChat in a minute at rest", calls, "");
    judge("writes to LibreChat at rest", written, "", Target::AtMost(0.0));
    judge("writes to the API server at rest", stored, "", Target::AtMost(0.0));
    judge("logins", chat.api.calls(Call::is_login).len() as f64, "", Target::AtMost(1.0));
}
