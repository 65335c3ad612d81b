//! A bounded loop of valid and invalid applies, for the length of a disturbance.

use std::{
    panic::resume_unwind,
    thread,
    time::{Duration, Instant},
};

use kube::{
    Api,
    api::{ApiResource, DynamicObject, GroupVersionKind, Patch, PatchParams},
};
use serde_json::{Value, json};

use super::{DENIAL, Namespace, api, invalid_server, server};

const PAUSE: Duration = Duration::from_millis(50);
const MAX_DURATION: Duration = Duration::from_secs(600);
/// Rounds that follow the disturbance, so that even a short one is judged on some.
const LAST_ROUNDS: usize = 10;

/// Runs `disturb` under the loop, and returns the requests that failed. An invalid object that is
/// admitted, or a valid one that is not defaulted, fails the test.
pub fn failures_during(team: &Namespace, disturb: impl FnOnce() + Send) -> Vec<String> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let servers = runtime.block_on(servers(team));
    let (start, mut rounds, mut failures) = (Instant::now(), 0, Vec::new());
    let mut next_round = || {
        rounds += 1;
        failures.extend(runtime.block_on(round(&servers, rounds)));
        thread::sleep(PAUSE);
    };
    // Opens the connections that the disturbance will meet.
    next_round();
    thread::scope(|scope| {
        let disturbance = scope.spawn(disturb);
        while !disturbance.is_finished() {
            assert!(start.elapsed() < MAX_DURATION, "the disturbance does not end");
            next_round();
        }
        disturbance.join().unwrap_or_else(|panic| resume_unwind(panic));
    });
    (0..LAST_ROUNDS).for_each(|_| next_round());
    println!("{} of {} requests failed in {:.0?}", failures.len(), rounds * 3, start.elapsed());
    failures
}

async fn servers(team: &Namespace) -> Api<DynamicObject> {
    let kind = GroupVersionKind::gvk("core.navique.com", "v1alpha1", "MCPServer");
    Api::namespaced_with(api::connect().await, &team.name, &ApiResource::from_gvk(&kind))
}

async fn round(servers: &Api<DynamicObject>, number: usize) -> Vec<String> {
    let apply = async |name, manifest: String, dry_run| {
        let manifest: Value = serde_json::from_str(&manifest).unwrap();
        let params = PatchParams { dry_run, ..PatchParams::apply("load") };
        servers.patch(name, &params, &Patch::Apply(manifest)).await
    };
    let url = format!("https://docs.example.com/{number}");
    let mut failures = Vec::new();

    // Only a new object lacks its defaults, and so goes through both hooks.
    for (name, dry_run) in [("new", true), ("changing", false)] {
        // With a Secret, it is admitted only if the webhook recognises the API server.
        let mut manifest: Value = serde_json::from_str(&server(name, &url)).unwrap();
        manifest["spec"]["external"]["headersSecretRef"] = json!({"name": "token"});
        match apply(name, manifest.to_string(), dry_run).await {
            Ok(stored) => assert_eq!(stored.data["spec"]["external"]["timeoutMs"], 60000),
            Err(error) => failures.push(error.to_string()),
        }
    }
    let refusal = apply("invalid", invalid_server("invalid"), false).await;
    let refusal = refusal.expect_err("an invalid server was admitted").to_string();
    if !refusal.contains(DENIAL) {
        failures.push(refusal);
    }
    failures
}
