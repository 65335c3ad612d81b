//! On generated sets of objects, every command says of each server what the reconciler then does.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{deployment::deployment, *};

const SERVERS: usize = 12;

/// Whatever admission lets through.
fn random_spec(rng: &mut Rng, namespace: &str) -> Value {
    let service = |name| format!("http://{name}.{namespace}.svc/mcp");
    let urls = [
        service("pods"),
        service("pods"),
        service("alias"),
        service("manual"),
        "http://bare/mcp".into(),
    ];
    let url =
        if rng.bool() { "https://mcp.example.com/mcp".into() } else { rng.choice(urls).unwrap() };
    let fields = [
        json!({}),
        json!({}),
        json!({"serverName": "docs", "tools": {"deny": ["delete"]}}),
        json!({"serverName": "mcp_docs"}),
        json!({"external": {"headersSecretRef": {"name": "auth"}}}),
        json!({"external": {"headersSecretRef": {"name": "absent"}}}),
        json!({"external": {"headersSecretRef": {"name": "broken"}}}),
        json!({"external": {"oauth": {"interactive": {}}}}),
        json!({"external": {"oauth": {"onBehalfOf": {"scopes": ["read"]}}}}),
        json!({"external": {"requestHeaders": {"X-A": "b"}}}),
    ];
    let mut spec = json!({"mode": "external", "external": {"url": url}});
    json_patch::merge(&mut spec, &rng.choice(fields).unwrap());
    spec
}

fn random_objects(rng: &mut Rng, chat: &str, team: &str) -> Vec<Value> {
    let in_namespace = |namespace: &str, mut object: Value| {
        object["metadata"]["namespace"] = json!(namespace);
        object
    };
    let mut objects = Vec::new();
    for namespace in [chat, team] {
        let ports = json!([{"port": 80}]);
        let services = [
            ("pods", json!({"selector": {"app": "a"}, "ports": ports, "clusterIP": "None"})),
            ("alias", json!({"type": "ExternalName", "externalName": "mongodb.other.svc"})),
            ("manual", json!({"ports": ports, "clusterIP": "None"})),
        ];
        let services = services.map(|(name, spec)| json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}));
        let secrets =
            [secret("auth", json!({"X-Key": "1"})), secret("broken", json!({"X-Key": ""}))];
        objects.extend(services.into_iter().chain(secrets).map(|it| in_namespace(namespace, it)));
    }
    let mut listed = Vec::new();
    for index in 0..SERVERS {
        let (name, namespace) = (format!("s{index:02}"), if rng.bool() { chat } else { team });
        let mut spec = random_spec(rng, namespace);
        match namespace == chat {
            true => listed.push(json!({"name": name})),
            false => spec["chatUIRefs"] = json!([{"namespace": chat, "name": "chat"}]),
        }
        objects.push(in_namespace(namespace, resource("MCPServer", &name, spec)));
    }
    let mut librechat = deployment("librechat", json!({}));
    let image = rng.choice(["librechat", "librechat", "librechat:v0.8.7"]);
    librechat["spec"]["template"]["spec"]["containers"][0]["image"] = json!(image);
    let mut spec = json!({
        "mcpRefs": listed,
        "allowedServers": [{"namespace": team, "maxServers": rng.u8(4..9), "requireApproval": rng.u8(..4) == 0}],
        "blockedServers": [{"namespace": team, "name": format!("s{:02}", rng.usize(..SERVERS))}],
        "ingress": rng.bool().then(|| json!({"host": "chat.example.com"})),
        "sso": rng.bool().then(|| json!({"issuer": "https://sso.example.com"})),
        "librechat": {"deploymentRef": {"name": "librechat"}, "toolRules": rng.u8(..4) > 0},
    });
    spec.as_object_mut().unwrap().retain(|_, value| !value.is_null());
    objects.extend([librechat, resource("ChatUI", "chat", spec)].map(|it| in_namespace(chat, it)));
    objects
}

/// Each server that a line names together with a reason in parentheses.
fn reasons_in(lines: impl Iterator<Item = String>) -> BTreeMap<String, String> {
    let (name, reason) =
        (regex::Regex::new(r"\bs\d\d\b").unwrap(), regex::Regex::new(r"\(([A-Z]\w+)\)").unwrap());
    let found = lines.filter_map(|line| {
        Some((name.find(&line)?.as_str().into(), reason.captures(&line)?[1].into()))
    });
    found.collect()
}

fn reasons_in_findings(report: &str) -> BTreeMap<String, String> {
    let report: Value = serde_json::from_str(report).unwrap();
    reasons_in(items(&report["findings"]).map(|it| format!("{} {}", it["object"], it["message"])))
}

#[test]
fn lint_render_diff_audit_and_the_status_agree_on_every_server() {
    let (cluster, mut seen) = (Cluster::shared(), std::collections::BTreeSet::new());
    for seed in 0..8 {
        let (chat, team) = (cluster.namespace(), cluster.namespace());
        let objects = random_objects(&mut Rng::with_seed(seed), &chat.name, &team.name);
        let run = |args: &[&str], objects: &[Value]| {
            let files = String::from_iter(objects.iter().map(|object| format!("---\n{object}\n")));
            cluster.kubectl(&[&["mcp"], args].concat(), &files)
        };
        let apply = |object: &Value| {
            cluster.api.apply(object["metadata"]["namespace"].as_str().unwrap(), object).ok();
        };
        let (lint, render) =
            (run(&["lint", "-", "-o", "json"], &objects), run(&["render", "-"], &objects));
        // `diff` refuses manifests with a broken Secret, so it finds the Secrets in the cluster.
        let (secrets, others): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|it| it["kind"] == "Secret");
        secrets.iter().for_each(apply);
        let diff = run(&["diff", "-"], &others);
        others.iter().for_each(apply);

        let rendered = documents(&render.stdout).remove(0);
        let expected = reasons_in(render.stderr.lines().map(str::to_owned));
        chat.wait_for("ChatUI", "chat", |chat| {
            let servers = || items(&chat["status"]["servers"]);
            let left_out = servers().filter_map(|it| {
                Some((it["name"].as_str()?.into(), it["reason"].as_str()?.into()))
            });
            servers().count() == SERVERS && BTreeMap::from_iter(left_out) == expected
        });
        assert_eq!(
            config_of(&chat.get("ConfigMap", "chat-librechat").unwrap()),
            rendered,
            "seed {seed}"
        );
        assert_eq!(
            reasons_in(diff.stderr.lines().map(str::to_owned)),
            expected,
            "seed {seed}: {diff:?}"
        );

        let audit = cluster.kubectl(&["mcp", "audit", "-A", "-o", "json"], "").stdout;
        let mut audit: Value = serde_json::from_str(&audit).unwrap();
        let is_ours = |finding: &Value| {
            [&chat.name, &team.name]
                .iter()
                .any(|name| finding["object"].to_string().contains(&format!("/{name}/")))
        };
        audit["findings"].as_array_mut().unwrap().retain(is_ours);
        assert_eq!(reasons_in_findings(&audit.to_string()), expected, "seed {seed}");

        // Most Secrets are kept elsewhere, so `lint` only says which it has not seen.
        let mut decided = expected.clone();
        decided.retain(|_, reason| reason != "SecretNotFound" || !lint.stderr.contains("/absent"));
        assert_eq!(reasons_in_findings(&lint.stdout), decided, "seed {seed}: {lint:?}");
        seen.extend(expected.into_values());
    }
    assert!(seen.len() >= 10, "the sets have only {seen:?}");
}
