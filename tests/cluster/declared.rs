//! Secrets in URLs, exceptions to the policy and their preview, through both binaries and the CLI.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::harness::{
    Cluster, RECONCILER, WEBHOOK,
    objects::{chat_ui, resource, server, server_at},
    path,
};

fn condition<'a>(object: &'a Value, type_: &str) -> &'a Value {
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    conditions.find(|condition| condition["type"] == type_).unwrap_or(&Value::Null)
}

fn secret(value: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "hub"}, "stringData": {"token": value}})
}

#[test]
fn a_secret_in_a_url_is_encoded_rotated_and_shown_nowhere() {
    let team = Cluster::shared().namespace();
    let url = "https://hub.example.com/mcp?key={{KEY}}";
    let variables = json!({"KEY": {"name": "hub", "key": "token"}});
    team.apply(server(
        "hub",
        json!({"mode": "external", "secretVars": variables, "external": {"url": url}}),
    ));
    team.apply(chat_ui("chat", &["hub"]));
    team.wait_for("MCPServer", "hub", |it| condition(it, "Ready")["reason"] == "SecretNotFound");

    for (value, encoded) in
        [("hunter2&#", "aHVudGVyMiUyNiUyMw=="), ("hunter2/", "aHVudGVyMiUyRg==")]
    {
        team.apply(secret(value));
        team.wait_for("Secret", "chat-mcp-env", |it| {
            it["data"].as_object().is_some_and(|data| data.values().eq([encoded]))
        });
    }
    let visible = team.kubectl(&["get", "mcp,chatui,configmap,events", "-o", "yaml"], "").ok();
    assert!(
        visible.contains("mcp?key=${NAVIQUE_MCP_HUB_") && !visible.contains("hunter2"),
        "{visible}"
    );

    team.apply(secret("<your-api-key>"));
    let warned = team.wait_for("MCPServer", "hub", |it| {
        condition(it, "Ready")["message"].to_string().contains("sample value")
    });
    assert_eq!(warned["status"]["phase"], "Ready");
}

#[test]
fn a_literal_key_in_a_url_is_warned_of_and_masked_in_the_status_and_the_columns() {
    let team = Cluster::shared().namespace();
    let reply = team.try_apply(&server_at("hub", "https://hub.example.com/mcp?apiKey=hunter2&n=1"));
    assert_eq!(reply.warned(), ["inline-credential"]);
    assert!(!reply.warnings[0].contains("hunter2"));
    let stored = team.wait_for("MCPServer", "hub", |it| it["status"]["phase"] == "Ready");
    assert_eq!(stored["status"]["url"], "https://hub.example.com/mcp?apiKey=***&n=1");
    assert!(!team.kubectl(&["get", "mcp,events", "-o", "wide"], "").ok().contains("hunter2"));
}

#[test]
fn an_exception_ends_by_itself_in_admission_the_status_and_the_audit() {
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    let team = cluster.namespace();
    let grant = |seconds| {
        let expires = Timestamp::now() + SignedDuration::from_secs(seconds);
        let exception = json!({"namespace": team.name, "name": "erp", "rules": ["tls-required"], "expires": expires});
        cluster.set_platform(json!({"policy": {"requireTLS": true, "exceptions": [exception]}}));
    };
    let erp = server_at("erp", "http://erp.example.com/mcp");
    let audit = || cluster.kubectl(&["mcp", "audit", "-n", &team.name], "");
    let await_accepted = |reason| {
        team.wait_for("MCPServer", "erp", |it| condition(it, "Accepted")["reason"] == reason)
    };
    let denied = [("spec.external.url", "tls-required")];

    grant(3600);
    assert_eq!(team.try_apply(&server_at("crm", "http://erp.example.com/mcp")).denied(), denied);
    let reply = team.try_apply(&erp);
    assert_eq!((reply.code, reply.warned()), (201, vec!["tls-required"]));
    await_accepted("Accepted");
    assert!(audit().ok().contains("an exception allows it until"));

    grant(3);
    assert_eq!(await_accepted("PolicyViolated")["status"]["phase"], "Ready");
    assert_eq!(audit().code, Some(1));
    team.delete("MCPServer", "erp");
    assert_eq!(cluster.api.post(&path("MCPServer", &team.name), &erp).denied(), denied);
}

#[test]
fn audit_says_which_servers_a_proposed_platform_config_would_unwire() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    cluster
        .set_platform(json!({"admission": {"mode": "audit"}, "security": {"allowLoopback": true}}));
    for (name, url) in [
        ("sidecar", "http://localhost/mcp"),
        ("plain", "http://a.example.com/mcp"),
        ("broken", "ftp://a"),
    ] {
        team.apply(server_at(name, url));
    }
    team.apply(chat_ui("chat", &["sidecar", "plain"]));
    let preview = |settings: Value, format| {
        let proposal = resource("PlatformConfig", "default", json!({"mcp": settings}));
        cluster.kubectl(
            &["mcp", "audit", "-n", &team.name, "--platform-config", "-", "-o", format],
            &proposal.to_string(),
        )
    };
    let stricter = json!({"admission": {"mode": "audit"}, "policy": {"requireTLS": true}});

    let report: Value = serde_json::from_str(&preview(stricter.clone(), "json").stdout).unwrap();
    let sidecar = format!("MCPServer/{}/sidecar", team.name);
    assert_eq!(report["wouldUnwire"], json!([sidecar]));
    let text = preview(stricter, "text").stdout;
    assert!(
        text.contains("[tls-required]")
            && text.ends_with(&format!("would unwire 1 server.\n  {sidecar}, used by chat\n")),
        "{text}"
    );
    assert!(
        preview(json!({"security": {"allowLoopback": true}}), "text")
            .stdout
            .contains("would unwire 0 servers")
    );

    let misspelled = preview(json!({"security": {"alowLoopback": true}}), "text");
    assert!(
        misspelled.code == Some(2) && misspelled.stderr.contains("field-unknown"),
        "{misspelled:?}"
    );
    assert_eq!(
        team.get("PlatformConfig", "default").unwrap()["spec"]["mcp"]["security"]["allowLoopback"],
        true
    );
}
