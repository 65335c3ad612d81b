//! The webhook behind its Service, while it is restarted, killed, crowded or absent.

use serde_json::Value;

use crate::{
    harness::{
        Cluster, ensure, eventually, kubectl, load::failures_during, node, operator, server,
    },
    team,
};

const NONE: [&str; 0] = [];

fn restarts(pod: &Value) -> i64 {
    pod["status"]["containerStatuses"][0]["restartCount"].as_i64().unwrap()
}

/// Waits until the replica on standard input turns unready, and opens a new connection to it two
/// seconds later, as an API server does whose endpoints lag. On one node they never lag by themselves.
const LATE_CALLER: &str = r#"
    read -r address
    is_ready() {
      exec 3<>"/dev/tcp/$address/8081"
      printf 'GET /readyz HTTP/1.0\r\n\r\n' >&3
      read -r _ status _ <&3
      [[ $status == 200 ]]
    }
    is_ready
    : >/dev/shm/watching
    pause() { read -rt "$1" <> <(:) || true; }
    while is_ready && ((SECONDS < 180)); do pause 0.1; done
    pause 2
    exec 4<>"/dev/tcp/$address/8443"
    echo "$status""#;

#[test]
fn no_request_fails_during_a_rolling_restart() {
    let cluster = Cluster::install(&[]);
    let team = cluster.namespace("rolling");
    let names = || cluster.pods("webhook").into_iter().map(|pod| pod["metadata"]["name"].clone());
    let old: Vec<_> = names().collect();

    team.start_toolbox();
    let address = format!("{}\n", cluster.pods("webhook")[0]["status"]["podIP"].as_str().unwrap());

    let failures = failures_during(&team, || {
        std::thread::scope(|scope| {
            let late_caller = scope.spawn(|| team.shell(LATE_CALLER).input(address).ok());
            eventually("the late caller watches", || {
                team.shell("[[ -e /dev/shm/watching ]]").attempt()
            });
            operator("rollout restart deployment/mcp-webhook").ok();
            cluster.await_rollout();
            assert_eq!(late_caller.join().unwrap(), "503\n");
        });
    });

    assert_eq!(failures, NONE);
    assert_eq!(names().filter(|name| !old.contains(name)).count(), 2);
}

#[test]
fn a_killed_replica_lets_nothing_invalid_in_and_comes_back() {
    let cluster = Cluster::install(&[]);
    let team = cluster.namespace("killed");

    // One after the other, since the API server may be calling only one of them.
    for victim in cluster.pods("webhook") {
        failures_during(&team, || {
            node::kill(&victim);
            eventually("the replica is back", || {
                let name = victim["metadata"]["name"].as_str().unwrap();
                let pod = operator("get pod").arg(name).json();
                let status = &pod["status"]["containerStatuses"][0];
                ensure(restarts(&pod) > restarts(&victim) && status["ready"] == true, status)
            });
        });
    }

    assert_eq!(failures_during(&team, || ()), NONE);
}

#[test]
fn with_no_replica_only_spec_changes_of_our_kinds_fail() {
    let cluster = Cluster::install(&[]);
    let team = team::wired(&cluster, "down");
    operator("scale deployment/mcp-webhook --replicas 0").ok();
    eventually("no replica is left", || ensure(cluster.pods("webhook").is_empty(), ""));

    let down = ["failed calling webhook", "core.navique.com"];
    team.apply(&server("new", "https://new.example.com/mcp")).fails_with(&down);
    let patch =
        |object, patch| team.kubectl("patch --type merge").args(object).arg("-p").arg(patch);
    patch("mcpserver docs", r#"{"spec": {"displayName": "Docs"}}"#).fails_with(&down);
    patch("chatui chat", r#"{"spec": {"mcpRefs": []}}"#).fails_with(&down);

    team.start_toolbox();
    team.apply(include_str!("team.yaml")).ok();
    team.kubectl("label mcpserver/docs chatui/chat edited=true").ok();
    team.kubectl("delete mcpserver crm").ok();
    // The reconciler has to remove this to let the namespace go.
    assert!(team.kubectl("get chatui chat").json()["metadata"]["finalizers"].is_array());
    kubectl("delete namespace --timeout 3m").arg(&team.name).ok();
}

/// Holds more connections to each replica than it keeps: silent ones, ones that stall inside the
/// handshake, and one that stalls inside its headers. Ends when the webhook has closed them all.
const CROWD: &str = r#"
    ulimit -n 4096
    held=() clients=()
    for address in $(cat); do
      for number in {1..600}; do
        exec {socket}<>"/dev/tcp/$address/8443"
        ((number % 2)) || printf '\x16\x03\x01' >&$socket
        held+=($socket)
      done
      printf 'POST /validate HTTP/1.1\r\n' | openssl s_client -quiet -connect "$address:8443" &
      clients+=($!)
    done >/dev/null 2>&1
    : >/dev/shm/crowded
    for socket in "${held[@]}"; do cat <&$socket >/dev/null 2>&1 || true; done
    wait "${clients[@]}" || true
    echo "${#held[@]}""#;

#[test]
fn slow_and_idle_connections_time_out_and_starve_no_call() {
    let cluster = Cluster::install(&[]);
    let team = cluster.namespace("crowd");
    team.start_toolbox();
    let before = cluster.pods("webhook");
    let addresses: Vec<_> =
        before.iter().map(|pod| pod["status"]["podIP"].as_str().unwrap()).collect();

    let failures = failures_during(&team, || {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                eventually("the crowd is there", || {
                    team.shell("[[ -e /dev/shm/crowded ]]").attempt()
                });
                crate::certificates::make_the_api_server_reconnect();
            });
            let crowd = team.kubectl("exec --stdin toolbox -- timeout 150 bash -euc").arg(CROWD);
            assert_eq!(crowd.input(addresses.join(" ")).ok(), "1200\n");
        });
    });

    assert_eq!(failures, NONE);
    let restarts = |pods: &[Value]| pods.iter().map(restarts).collect::<Vec<_>>();
    assert_eq!(restarts(&cluster.pods("webhook")), restarts(&before));
}
