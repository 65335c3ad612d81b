//! What a caller learns that is not the API server.

use serde_json::{Value, json};

use super::{api_calls, good_server};
use crate::harness::{
    Cluster, WEBHOOK,
    direct::review,
    objects::{chat_ui, resource, server_at},
    path, until,
};

fn verdict(cluster: &Cluster, route: &str, object: &Value, group: &str) -> Value {
    let mut review = review(object);
    review["request"]["userInfo"] = json!({"username": "sam", "groups": [group]});
    cluster.connect(WEBHOOK).post(route, review).verdict()
}

fn rules(verdict: &Value) -> &str {
    verdict["auditAnnotations"]["rules"].as_str().unwrap_or_default()
}

fn with_secret() -> Value {
    let mut server = good_server();
    server["spec"]["external"]["headersSecretRef"] = json!({"name": "token"});
    server
}

fn is_trusted(cluster: &Cluster, route: &str) -> bool {
    verdict(cluster, route, &with_secret(), "system:masters")["allowed"] == true
}

#[test]
fn without_the_secret_path_a_caller_learns_nothing_and_causes_no_api_call() {
    let cluster = Cluster::start(&[WEBHOOK]);
    let team = cluster.namespace_named("default");
    team.apply(good_server());
    let exception = json!({
        "namespace": "default", "name": "erp", "rules": ["tls-required"],
        "expires": "2999-01-01T00:00:00Z",
    });
    team.apply(resource("ChatUI", "open", json!({"allowedServers": [{"namespace": "default"}]})));
    cluster.set_platform(json!({"policy": {"requireTLS": true, "exceptions": [exception]}}));
    let attaching = |name| {
        let mut server = good_server();
        server["spec"]["chatUIRefs"] = json!([{"namespace": "default", "name": name}]);
        server
    };
    let plain = |name| server_at(name, "http://erp.example.com/mcp");
    // The API server's verdicts on the two halves of each pair differ.
    let pairs = [
        [(with_secret(), "system:masters"), (with_secret(), "guests")],
        [chat_ui("ui", &["docs"]), chat_ui("ui", &["missing"])].map(|it| (it, "guests")),
        [attaching("open"), attaching("missing")].map(|it| (it, "guests")),
        [plain("erp"), plain("crm")].map(|it| (it, "guests")),
    ];
    let verdicts = |route: &str| {
        pairs.each_ref().map(|pair| {
            pair.each_ref().map(|(object, group)| {
                let verdict = verdict(&cluster, route, object, group);
                (verdict["allowed"] == true, rules(&verdict).to_owned())
            })
        })
    };
    for [first, second] in verdicts(&cluster.secret_path()) {
        assert_ne!(first, second);
    }

    until("the public path's grace period to end", || !is_trusted(&cluster, "/validate"));
    let before = api_calls(&cluster);
    let expected = [(false, "secret-access"), (true, ""), (true, ""), (false, "tls-required")];
    let expected = expected.map(|(allowed, rules)| [(); 2].map(|()| (allowed, rules.to_owned())));
    for route in ["/validate", &format!("/validate/{}", "0".repeat(64))] {
        assert_eq!(verdicts(route), expected, "{route}");
    }
    assert_eq!(api_calls(&cluster), before);
    let denial = verdict(&cluster, "/validate", &with_secret(), "system:masters");
    assert_eq!(denial["status"]["details"]["causes"][0]["field"], "spec.external.headersSecretRef");
    let labels = [r#"reason="unknown_caller""#];
    assert_eq!(cluster.metric(WEBHOOK, "mcp_gate_admission_errors_total", &labels), 18.0);
    assert!(!cluster.log(WEBHOOK).contains(&cluster.secret_path()));
}

#[test]
fn a_path_that_an_outage_has_shown_is_useless_once_the_webhook_is_back() {
    let cluster = Cluster::start(&[WEBHOOK]);
    let (team, shown) = (cluster.namespace(), cluster.secret_path());
    cluster.stop_daemon(WEBHOOK);
    assert!(team.try_apply(&chat_ui("ui", &["docs"])).message().contains(&shown));

    cluster.start_daemon(WEBHOOK, &[]);
    until("the shown path to lapse", || {
        team.cluster
            .api
            .post(&(path("MCPServer", &team.name) + "?dryRun=All"), &with_secret())
            .ok();
        !is_trusted(&cluster, &shown)
    });

    // Admission goes on without the private configuration, too.
    team.delete("ValidatingWebhookConfiguration", "mcp-gate-private");
    let invalid = server_at("bad", "ftp://docs.example.com");
    until("the public path to be back", || {
        is_trusted(&cluster, "/validate") && !team.try_apply(&invalid).is_ok()
    });
    team.apply(with_secret());
}
