//! One ChatUI with servers from many namespaces. No kubelet runs here, so the benchmark writes the
//! pods' statuses.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    harness::{
        Cluster, Namespace, RECONCILER,
        objects::{resource, server_at},
        path, until,
    },
    pods::{self, State},
    report::{Target, figure, heading, judge},
    scale::{GIVE_UP, QUIET, in_parallel},
};

const SERVERS_PER_NAMESPACE: usize = 10;
const EDITS: usize = 5;
/// Between the steps of a rollout, so that the reconciler sees each.
const STEP: Duration = Duration::from_millis(300);

pub fn run(servers: usize) {
    let namespaces = servers / SERVERS_PER_NAMESPACE;
    let total = namespaces * SERVERS_PER_NAMESPACE;
    // With the default audit policy, which records reads too.
    let cluster = Cluster::start(&[]);
    in_parallel(namespaces, |number| _ = populate(&cluster, &format!("team-{number}")));
    let chat = Chat::start(&cluster, json!([{"namespaceSelector": {}}]));

    let (mut slowest, mut max_reads, mut other_statuses) = (0.0_f64, 0, 0);
    for edit in 0..EDITS {
        let team = cluster.namespace_named(&format!("team-{}", edit * namespaces / EDITS));
        let seen = requests(&cluster).len();
        slowest = slowest.max(chat.roll_out_edit(&team).as_secs_f64());
        await_quiet(&cluster);

        let made = requests(&cluster).split_off(seen);
        let reads = made.iter().filter(|it| it.starts_with("get secrets team-"));
        max_reads = reads
            .map(|it| made.iter().filter(|other| *other == it).count())
            .fold(max_reads, usize::max);
        let own = format!("patch mcpservers {}/server-0", team.name);
        assert!(made.contains(&own), "the audit log lacks the edited server's own status");
        other_statuses +=
            made.iter().filter(|it| it.starts_with("patch mcpservers") && **it != own).count();
    }
    let show_status = |_| {
        let start = Instant::now();
        let screen = cluster.kubectl(&["mcp", "status", "-n", "chat"], "").ok();
        assert_eq!(screen.matches(" Live ").count(), total, "{screen}");
        start.elapsed().as_secs_f64()
    };
    let slowest_status = (0..EDITS).map(show_status).fold(0.0, f64::max);

    heading(&format!("One ChatUI with {total} servers live from {namespaces} namespaces"));
    figure("Secrets in use", total as f64 / 2.0, "");
    let name = format!("slowest of {EDITS} edits to reach the ConfigMap");
    judge(&name, slowest, " s", Target::AtMost(2.0));
    judge("most reads of one team's Secret for an edit", max_reads as f64, "", Target::AtMost(1.0));
    let name = "other servers' statuses written in their rollouts";
    judge(name, other_statuses as f64, "", Target::AtMost(0.0));
    let name = format!("slowest of {EDITS} runs of kubectl mcp status");
    judge(&name, slowest_status, " s", Target::Under(2.0));
    judge("peak memory", cluster.memory(RECONCILER, "VmHWM"), " MB", Target::Under(150.0));
}

/// The ChatUI `chat/main` and its Deployment.
pub struct Chat<'a>(Namespace<'a>);

impl<'a> Chat<'a> {
    /// Starts the reconciler too, and returns once a pod runs the servers that exist.
    pub fn start(cluster: &'a Cluster, allowed_servers: Value) -> Self {
        let chat = Self(cluster.namespace_named("chat"));
        let container = json!({"name": "librechat", "image": "librechat"});
        chat.0.apply(json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": "librechat", "annotations": {"core.navique.com/chat-ui": "main"}},
            "spec": {
                "selector": {"matchLabels": {"app": "a"}},
                "template": {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [container]}},
            },
        }));
        let librechat =
            json!({"deploymentRef": {"name": "librechat"}, "rollout": {"minInterval": "0s"}});
        let spec = json!({"allowedServers": allowed_servers, "librechat": librechat});
        chat.0.apply(resource("ChatUI", "main", spec));
        cluster.start_daemon(RECONCILER, &[]);
        chat.settle();
        chat
    }

    /// Completes every rollout that is due, and waits for the reconciler to rest.
    pub fn settle(&self) {
        let (start, cluster) = (Instant::now(), self.0.cluster);
        loop {
            await_quiet(cluster);
            let status = self.0.get("ChatUI", "main").unwrap()["status"].take();
            let mut conditions = status["conditions"].as_array().into_iter().flatten();
            if conditions.any(|it| it["type"] == "RolledOut" && it["status"] == "True") {
                return;
            }
            assert!(
                start.elapsed() < GIVE_UP,
                "the chat does not settle: {}",
                status["conditions"]
            );
            pods::replace_all(&self.0);
        }
    }

    /// Edits a team's `server-0`, and plays its rollout until it is live. Returns the time that the
    /// edit took to reach the ConfigMap.
    pub fn roll_out_edit(&self, team: &Namespace) -> Duration {
        let (chat, text) = (&self.0, format!("edit {}", fastrand::u64(..)));
        let template = || chat.get("Deployment", "librechat").unwrap()["spec"]["template"].take();
        let (before, start) = (template(), Instant::now());
        let edited = team.patch("MCPServer", "server-0", json!({"spec": {"description": text}}));
        until("the edit", || {
            chat.get("ConfigMap", "main-librechat").unwrap().to_string().contains(&text)
        });
        let took = start.elapsed();

        until("the rollout", || template() != before);
        for state in [State::Starting, State::Ready] {
            pods::start(chat, state);
            sleep(STEP);
        }
        pods::replace_all(chat);
        until("the server to be live", || {
            let status = &team.get("MCPServer", "server-0").unwrap()["status"];
            status["observedGeneration"] == edited["metadata"]["generation"]
                && status["summary"] == "Live"
        });
        took
    }
}

/// A server that attaches to the chat.
pub fn attached(name: &str, url: &str) -> Value {
    let mut server = server_at(name, url);
    server["spec"]["chatUIRefs"] = json!([{"namespace": "chat", "name": "main"}]);
    server
}

/// Every server is at a Service of its team's, and every other one has a Secret of its own.
pub fn populate<'a>(cluster: &'a Cluster, namespace: &str) -> Namespace<'a> {
    let team = cluster.namespace_named(namespace);
    let create = |kind, object| cluster.api.post(&path(kind, namespace), &object).ok();
    for number in 0..SERVERS_PER_NAMESPACE {
        let name = format!("server-{number}");
        // Headless, since the test cluster has few addresses for Services.
        let service = json!({"clusterIP": "None", "selector": {"app": name}});
        create("Service", json!({"metadata": {"name": name}, "spec": service}));
        let mut server = attached(&name, &format!("http://{name}.{namespace}.svc/mcp"));
        if number % 2 == 0 {
            let token = json!({"Authorization": "Bearer example"});
            create("Secret", json!({"metadata": {"name": name}, "stringData": token}));
            server["spec"]["external"]["headersSecretRef"] = json!({"name": name});
        }
        create("MCPServer", server);
    }
    team
}

/// The reconciler's requests, as `verb resource namespace/name`.
pub fn requests(cluster: &Cluster) -> Vec<String> {
    let events = cluster.audit_log().into_iter();
    let ours = events
        .filter(|it| it["user"]["username"].as_str().is_some_and(|it| it.ends_with(RECONCILER)));
    let line = |event: Value| {
        let (verb, object) = (&event["verb"], &event["objectRef"]);
        format!("{verb} {} {}/{}", object["resource"], object["namespace"], object["name"])
            .replace('"', "")
    };
    ours.map(line).collect()
}

/// Returns once a rollout has had time to follow, and no reconcile has ended for a while.
pub fn await_quiet(cluster: &Cluster) {
    let passes = || cluster.try_metric(RECONCILER, "mcp_gate_reconciliations_total", &[]);
    let (start, mut count) = (Instant::now(), passes());
    loop {
        sleep(2 * QUIET);
        if std::mem::replace(&mut count, passes()) == count && count.is_some() {
            return;
        }
        assert!(start.elapsed() < GIVE_UP, "the reconciler does not come to rest");
    }
}
