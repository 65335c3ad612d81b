//! An object that is stored already never gets stuck, whatever has changed since.

use base64::prelude::*;
use json_patch::PatchOperation;
use serde_json::{Value, json};

use super::{URL, bad_server, good_server, oauth_server};
use crate::harness::{
    ALL_FEATURES, Cluster, WEBHOOK,
    direct::review,
    objects::{server, server_at},
    path,
};

#[test]
fn an_invalid_stored_object_can_be_labelled_applied_again_and_deleted() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    let mut bad = bad_server("bad");
    bad["metadata"]["finalizers"] = json!(["example.com/hold"]);
    cluster.set_platform(json!({"admission": {"mode": "audit"}}));
    team.apply(&bad);
    cluster.remove_platform();

    team.kubectl(&["label", "mcp", "bad", "team=a"], "").ok();
    team.apply(&bad);
    let edit = json!({"spec": {"displayName": "Bad"}});
    let reply = cluster.api.patch(&team.path("MCPServer", "bad"), &edit);
    assert_eq!(reply.denied(), [(URL, "url-scheme")]);

    team.kubectl(&["delete", "mcp", "bad", "--wait=false"], "").ok();
    team.patch("MCPServer", "bad", json!({"metadata": {"finalizers": null}}));
    assert_eq!(team.get("MCPServer", "bad"), None);
}

#[test]
fn an_invalid_object_from_before_the_install_may_gain_its_defaults() {
    let cluster = Cluster::exclusive();
    let route = cluster.secret_path();
    let mut defaulted = bad_server("bad");
    defaulted["spec"]["external"]["type"] = json!("streamable-http");
    defaulted["spec"]["external"]["timeoutMs"] = json!(60000);
    let mut review = review(&defaulted);
    assert_eq!(cluster.connect(WEBHOOK).post(&route, &review).verdict()["allowed"], false);

    review["request"]["operation"] = json!("UPDATE");
    review["request"]["oldObject"] = bad_server("bad");
    assert_eq!(cluster.connect(WEBHOOK).post(&route, &review).verdict()["allowed"], true);
}

#[test]
fn a_hook_is_called_only_when_it_has_work() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    let mut seen = cluster.webhook_calls();
    let mut new_calls = || {
        let before = std::mem::replace(&mut seen, cluster.webhook_calls());
        [seen[0] - before[0], seen[1] - before[1]]
    };

    let mut complete = team.apply(good_server("docs"));
    assert_eq!(new_calls(), [1, 1]);
    complete["metadata"] = json!({"name": "complete"});
    team.apply(complete);
    assert_eq!(new_calls(), [0, 1]);

    team.patch("MCPServer", "docs", json!({"metadata": {"labels": {"team": "a"}}}));
    team.patch("MCPServer", "docs/status", json!({"status": {"phase": "Ready"}}));
    team.delete("MCPServer", "docs");
    assert_eq!(new_calls(), [0, 0]);
}

/// The chart's `default-missing` matchCondition must name exactly the fields of policy/defaults.rs.
#[test]
fn the_mutating_hook_is_called_exactly_when_a_default_is_missing() {
    let cluster = Cluster::exclusive();
    cluster.set_platform(json!({"admission": {"mode": "audit"}}));
    let creation = path("MCPServer", &cluster.namespace().name) + "?dryRun=All";
    let create = |spec: &Value| {
        let before = cluster.webhook_calls()[0];
        let stored = cluster.api.post(&creation, &server("docs", spec.clone())).ok()["spec"].take();
        (stored, cluster.webhook_calls()[0] - before)
    };
    for minimal in [
        json!({"mode": "external", "external": {"url": "https://docs.example.com/mcp"}}),
        json!({"mode": "stdio", "stdio": {"command": "docs"}}),
        json!({"mode": "catalog", "catalog": "websearch"}),
    ] {
        // A direct call bypasses the matchCondition, and so shows every default.
        let request = review(&server("docs", minimal.clone()));
        let verdict = cluster.connect(WEBHOOK).post("/mutate", &request).verdict();
        let patch = verdict["patch"].as_str().map(|patch| BASE64_STANDARD.decode(patch).unwrap());
        let defaults: Vec<PatchOperation> =
            patch.map_or(Vec::new(), |patch| serde_json::from_slice(&patch).unwrap());
        assert_eq!(defaults.is_empty(), minimal["mode"] == "catalog");
        let defaulted_without = |omitted: Option<&PatchOperation>| {
            let kept = Vec::from_iter(defaults.iter().filter(|it| Some(*it) != omitted).cloned());
            let mut object = json!({"spec": minimal});
            json_patch::patch(&mut object, &kept).unwrap();
            object["spec"].take()
        };

        let complete = defaulted_without(None);
        assert_eq!(create(&complete), (complete.clone(), 0));
        for omitted in &defaults {
            assert_eq!(create(&defaulted_without(Some(omitted))), (complete.clone(), 1));
        }
    }
}

#[test]
fn a_lapsed_license_or_a_stricter_policy_denies_only_what_is_new() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    cluster.install_license(ALL_FEATURES);
    team.apply(oauth_server("crm"));
    team.apply(good_server("docs"));
    cluster.remove_license();
    cluster.set_platform(json!({"policy": {"allowedHosts": ["*.example.org"]}}));

    team.patch("MCPServer", "crm", json!({"spec": {"displayName": "CRM"}}));
    let moved = team.try_apply(&server_at("docs", "https://other.example.com/mcp"));
    assert_eq!(moved.denied(), [(URL, "host-not-allowed")]);
    let oauth = json!({"spec": {"external": {"oauth": {"interactive": {}}}}});
    let reply = cluster.api.patch(&team.path("MCPServer", "docs"), &oauth);
    assert_eq!(reply.denied(), [("spec.external.oauth", "license-oauth")]);
}
