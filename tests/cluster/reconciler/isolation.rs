//! One object must not hurt another team, stop the reconciler or reach its log.

use super::{deployment::deployment, *};
use crate::harness::{ALL_FEATURES, WEBHOOK, path};

const CANARY: &str = "canary-4711";

/// Stores what the API server accepts and our JSON libraries do not, in the object's metadata.
fn poison(cluster: &Cluster, url: &str) {
    let deep = format!("{}{{}}{}", r#"{"f:a":"#.repeat(200), "}".repeat(200));
    let mut object = cluster.api.get(url).ok();
    let entry = json!({
        "manager": "poison", "operation": "Update", "apiVersion": object["apiVersion"],
        "time": "9999-12-31T23:59:59Z", "fieldsType": "FieldsV1", "fieldsV1": {"f:zz": "DEEP"},
    });
    let mut entries = Vec::from_iter(items(&object["metadata"]["managedFields"]).cloned());
    entries.push(entry);
    object["metadata"]["managedFields"] = json!(entries);
    let body = object.to_string().replace(r#""DEEP""#, &deep);
    let stored = cluster.api.send("PUT", url, "application/json", body.into()).ok();
    assert!(
        stored.as_str().is_some_and(|text| text.contains("9999-12-31")),
        "{url} is still readable"
    );
}

fn kubectl_get(team: &Namespace, object: &str, jsonpath: &str) -> String {
    team.kubectl(&["get", object, "-o", &format!("jsonpath={jsonpath}")], "").stdout
}

#[test]
fn no_stored_object_stops_a_binary_or_reaches_its_log() {
    let cluster = Cluster::start_with(&[
        ("STACK_DAEMONS", "mcp-webhook mcp-reconciler"),
        ("MCP_GATE_LOG_LEVEL", "trace"),
    ]);
    cluster.install_license(ALL_FEATURES);
    cluster.set_platform(json!({}));
    let (team, system) = (cluster.namespace(), cluster.namespace_named("navique-system"));
    for name in ["auth", "unrelated"] {
        team.kubectl(&["apply", "-f", "-"], &secret(name, json!({"X-Key": CANARY})).to_string())
            .ok();
    }
    team.apply(config_map("base", json!({"librechat.yaml": "cache: true"})));
    team.apply(deployment("librechat", json!({})));
    team.apply(server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    let librechat =
        json!({"baseConfigRef": {"name": "base"}, "deploymentRef": {"name": "librechat"}});
    team.apply(chat_ui(&["docs"], json!({"librechat": librechat})));
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    let revision = rollouts::revision(&team);

    cluster.stop_daemon(RECONCILER);
    let late =
        json!({"status": {"license": {"state": "Valid", "expiresAt": "9999-12-31T23:59:59Z"}}});
    system.patch("PlatformConfig", "default/status", late);
    let teams = [
        ("Secret", "auth"),
        ("Secret", "unrelated"),
        ("Secret", "chat-mcp-env"),
        ("Secret", &revision),
        ("ConfigMap", "base"),
        ("ConfigMap", "chat-librechat"),
        ("ConfigMap", "chat-mcp-state"),
        ("Deployment", "librechat"),
        ("MCPServer", "docs"),
        ("ChatUI", "chat"),
        ("Namespace", &team.name),
    ];
    let ours = [
        ("Secret", "navique-license"),
        ("ConfigMap", "mcp-gate-state"),
        ("Lease", "mcp-reconciler"),
        ("PlatformConfig", "default"),
    ];
    teams.iter().for_each(|(kind, name)| poison(&cluster, &team.path(kind, name)));
    ours.iter().for_each(|(kind, name)| poison(&cluster, &system.path(kind, name)));
    cluster.stop_daemon(WEBHOOK);
    cluster.start_daemon(WEBHOOK, &[]);
    cluster.start_daemon(RECONCILER, &[]);

    // Needs the license, and every object above.
    let edit = json!({"spec": {"external": {"oauth": {"interactive": {}}}}}).to_string();
    team.kubectl(
        &[
            "patch",
            "chatui/chat",
            "--type=merge",
            "-p",
            r#"{"spec":{"ingress":{"host":"a.example.com"}}}"#,
        ],
        "",
    )
    .ok();
    until("the webhook to see the host", || {
        team.kubectl(&["patch", "mcp/docs", "--type=merge", "-p", &edit], "").code == Some(0)
    });
    until("the rollout", || {
        kubectl_get(&team, "deployment/librechat", "{.spec}").contains("DOMAIN_SERVER")
    });
    let audit = cluster.kubectl(&["mcp", "audit", "-A"], "").ok();
    assert!(audit.contains("docs"), "{audit}");

    let encoded = "Y2FuYXJ5LTQ3MTE";
    for log in [cluster.log(RECONCILER), cluster.log(WEBHOOK)] {
        assert!(!log.contains(CANARY) && !log.contains(encoded));
        let targets = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        assert!(
            targets.map(|line| line["target"].to_string()).all(|it| it.starts_with("\"mcp_gate"))
        );
    }
    assert!(
        cluster.log(RECONCILER).contains("reconciling object"),
        "no line has a reconcile's span"
    );
}

#[test]
fn huge_secrets_and_config_maps_cost_little_memory_and_each_secret_one_read() {
    let cluster = Cluster::start(&[]);
    let (team, other) = (cluster.namespace(), cluster.namespace());
    let keys: Value = (0..50_000).map(|index| (format!("k{index}"), "v")).collect();
    let create = |object: Value| {
        cluster.api.post(&path(object["kind"].as_str().unwrap(), &team.name), &object).ok()
    };
    // The API server needs seconds to list so many keys in managedFields, so it does that once. The
    // copies get only that list, since the reconciler watches a ConfigMap's metadata and not its data.
    let fields = create(config_map("unrelated", keys.clone()))["metadata"]["managedFields"].take();
    for index in 1..50 {
        let mut copy = config_map(&format!("unrelated-{index}"), json!({}));
        copy["metadata"]["managedFields"] = fields.clone();
        assert!(create(copy)["metadata"]["managedFields"][0] == fields[0], "they were not stored");
    }
    create(secret("many", keys));
    create(secret(
        "large",
        (0..7).map(|index| (format!("X-{index}"), "x".repeat(60_000))).collect(),
    ));
    let names: Vec<_> = (0..224).map(|index| format!("s{index}")).collect();
    for (index, name) in names.iter().enumerate() {
        create(server(
            name,
            json!({"headersSecretRef": {"name": if index < 24 { "many" } else { "large" }}}),
        ));
    }
    create(chat_ui(&Vec::from_iter(names.iter().map(String::as_str)), json!({})));
    other.apply(server("docs", json!({})));
    cluster.start_daemon(RECONCILER, &[]);

    await_server(&other, "docs", "Ready", "Ready");
    let refusal = await_server(&team, "s0", "Refused", "InvalidSecret");
    assert!(refusal["message"].as_str().unwrap().contains("has more than 2000 keys"));
    let reasons = [vec!["InvalidSecret"; 24], vec!["wired"], vec!["ConfigTooLarge"; 199]].concat();
    await_wiring(&team, &reasons);
    await_rest(&cluster);
    let peak = cluster.memory(RECONCILER, "VmHWM");
    assert!(peak < 150.0, "{peak} MB");
    let reads = |name: &str| {
        let suffix = format!("/secrets/{name}");
        requests(&cluster).iter().filter(|it| it.trim_end_matches('?').ends_with(&suffix)).count()
    };
    assert_eq!((reads("many"), reads("large")), (1, 1));
}

#[test]
fn a_server_name_stays_with_its_holder_until_that_gives_it_up() {
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    let team = cluster.namespace();
    let rename = |object: &str, name: &str| {
        cluster.api.patch(&team.path("MCPServer", object), &json!({"spec": {"serverName": name}}))
    };
    // Only an edit of a wired server is denied.
    let force_rename = |object: &str, name: &str| {
        team.patch("MCPServer", object, json!({"spec": {"serverName": name, "disabled": true}}));
        cluster.api.patch(&team.path("MCPServer", object), &json!({"spec": {"disabled": null}}))
    };
    team.apply(server("earlier", json!({})));
    team.apply(server("github", json!({})));
    team.apply(chat_ui(&["earlier", "github"], json!({})));
    await_wiring(&team, &["wired", "wired"]);
    let url = format!("{}?dryRun=All", team.path("MCPServer", "earlier"));
    let attempt = || cluster.api.patch(&url, &json!({"spec": {"serverName": "github"}}));
    let denial = eventually("the denial", || Some(attempt()).filter(|reply| !reply.is_ok()));
    assert_eq!(denial.denied(), [("spec", "would-unwire")]);
    let reply = force_rename("earlier", "github");
    assert_eq!(reply.warned(), ["server-name-held"]);
    assert!(reply.warnings[0].contains("spec.serverName"));
    await_wiring(&team, &["DuplicateServerName", "wired"]);
    let reply = team
        .try_apply(&chat_ui(&["earlier", "github"], json!({"ingress": {"host": "a.example.com"}})));
    assert_eq!(reply.warned(), ["ref-unwired"]);
    assert!(reply.warnings[0].contains("spec.mcpRefs[0]"));

    team.delete("MCPServer", "github");
    await_wiring(&team, &["DuplicateServerName", "ServerNotFound"]);
    cluster.stop_daemon(RECONCILER);
    team.patch("ChatUI", "chat/status", json!({"status": null}));
    cluster.start_daemon(RECONCILER, &[]);
    await_wiring(&team, &["DuplicateServerName", "ServerNotFound"]);
    team.apply(server("github", json!({})));
    await_wiring(&team, &["DuplicateServerName", "wired"]);

    assert_eq!(rename("github", "elsewhere").warned(), ["server-renamed"]);
    await_wiring(&team, &["wired", "wired"]);
    force_rename("github", "github").ok();
    await_wiring(&team, &["wired", "DuplicateServerName"]);
    team.apply(chat_ui(&["github"], json!({})));
    await_wiring(&team, &["wired"]);
}

#[test]
fn a_restore_without_owners_uids_and_statuses_converges_and_keeps_the_names() {
    let cluster = Cluster::start(&[RECONCILER]);
    let (team, restored) = (cluster.namespace(), cluster.namespace());
    team.apply(secret("auth", json!({"X-Key": "before"})));
    team.apply(server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    team.apply(server("gone", json!({})));
    team.apply(server("rival", json!({})));
    team.apply(deployment("librechat", json!({})));
    team.apply(chat_ui(
        &["rival", "docs", "gone"],
        json!({"librechat": {"deploymentRef": {"name": "librechat"}}}),
    ));
    await_wiring(&team, &["wired", "wired", "wired"]);
    team.patch("MCPServer", "rival", json!({"spec": {"serverName": "docs"}}));
    await_wiring(&team, &["DuplicateServerName", "wired", "wired"]);
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");

    cluster.stop_daemon(RECONCILER);
    for kind in ["Secret", "ConfigMap", "Deployment", "ChatUI", "MCPServer"] {
        for mut object in team.list(kind) {
            let old = object["metadata"].take();
            let kept = ["name", "labels", "annotations", "finalizers"];
            object["metadata"] = kept.into_iter().map(|key| (key, old[key].clone())).collect();
            object.as_object_mut().unwrap().remove("status");
            cluster.api.post(&path(kind, &restored.name), &object).ok();
        }
    }
    cluster.start_daemon(RECONCILER, &[]);
    let chat = await_wiring(&restored, &["DuplicateServerName", "wired", "wired"]);
    await_reason(&restored, "ChatUI", "chat", "DeploymentWired", "Wired");
    let revision = rollouts::revision(&restored);
    assert_eq!(revision, rollouts::revision(&team));
    for (kind, name) in
        [("ConfigMap", "chat-librechat"), ("Secret", "chat-mcp-env"), ("Secret", &revision)]
    {
        let owner = &restored.get(kind, name).unwrap()["metadata"]["ownerReferences"][0];
        assert_eq!(owner["uid"], chat["metadata"]["uid"]);
    }

    let rotated = rollouts::roll(&restored, || {
        restored.apply(secret("auth", json!({"X-Key": "after"})));
        restored.patch("MCPServer", "gone", json!({"spec": {"disabled": true}}));
    });
    assert!(rollouts::running_config(&restored)["mcpServers"]["gone"].is_null());
    let pod = restored.get("Deployment", "librechat").unwrap()["spec"]["template"]["spec"].take();
    let key = &pod["containers"][0]["env"][1]["valueFrom"]["secretKeyRef"];
    assert_eq!(key["name"], rotated);
    assert_eq!(
        restored.get("Secret", &rotated).unwrap()["data"][key["key"].as_str().unwrap()],
        "YWZ0ZXI="
    );
}

#[test]
fn a_write_that_keeps_failing_shows_in_a_condition_and_an_event() {
    let team = Cluster::shared().namespace();
    team.apply(deployment("librechat", json!({})));
    team.apply(chat_ui(&[], json!({"librechat": {"deploymentRef": {"name": "librechat"}}})));
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    let set_init = |containers: Value| {
        let pod = json!({"spec": {"template": {"spec": {"initContainers": containers}}}});
        team.patch("Deployment", "librechat", pod);
    };
    set_init(
        json!([{"name": "init", "image": "a", "volumeMounts": [{"name": "mcp-gate-config", "mountPath": "/a"}]}]),
    );
    team.patch("Deployment", "librechat", json!({"metadata": {"annotations": null}}));
    let refused = await_reason(&team, "ChatUI", "chat", "DeploymentWired", "WriteRefused");
    assert!(refused["message"].as_str().unwrap().contains("initContainers[0].volumeMounts"));

    team.delete("ChatUI", "chat");
    let failed = await_reason(&team, "ChatUI", "chat", "Ready", "ReconcileFailed");
    assert!(
        failed["status"] == "False"
            && failed["message"].as_str().unwrap().contains("initContainers")
    );
    until("the Event", || {
        team.list("Event").iter().any(|event| event["reason"] == "ReconcileFailed")
    });
    set_init(Value::Null);
    until("the deletion", || team.get("ChatUI", "chat").is_none());
}

#[test]
fn the_most_references_with_the_longest_names_get_a_status() {
    let team = Cluster::shared().namespace();
    let names: Vec<_> = (0..4096).map(|index| format!("{}{index:04}", "a".repeat(249))).collect();
    let chat = chat_ui(&Vec::from_iter(names.iter().map(String::as_str)), json!({}));
    team.cluster.api.post(&path("ChatUI", &team.name), &chat).ok();
    let chat = team.wait_for("ChatUI", "chat", |chat| chat["status"]["wiredServers"] == "0/4096");
    assert_eq!(chat["status"]["servers"][0]["reason"], "ServerNotFound");
    team.delete("ChatUI", "chat");
}

#[test]
fn the_catalog_keeps_admitting_a_watched_namespace_that_cannot_be_listed() {
    let cluster =
        Cluster::start_with(&[("STACK_DAEMONS", RECONCILER), ("MCP_GATE_CATALOG_LINGER", "0s")]);
    cluster.install_license(ALL_FEATURES);
    let (team, system) = (cluster.namespace(), cluster.namespace_named("navique-mcp-system"));
    team.apply(websearch());
    let admits_team =
        |policy: &Value| policy["spec"].to_string().contains(&format!("\"{}\"", team.name));
    system.wait_for("NetworkPolicy", "websearch", admits_team);

    cluster.stop_daemon(RECONCILER);
    system.delete("ClusterRoleBinding", "mcp-reconciler-teams");
    cluster.start_daemon(RECONCILER, &[&format!("--watch-namespaces={}", team.name)]);
    await_rest(&cluster);
    assert!(admits_team(&system.get("NetworkPolicy", "websearch").unwrap()));
    assert!(system.get("Deployment", "websearch").is_some());
    until("the gauge", || cluster.metric(RECONCILER, "mcp_gate_working", &[]) == 0.0);
}
