//! A ChatUI is denied for its own faults, and only warned of its servers'.

use serde_json::json;

use super::{good_server, oauth_server};
use crate::harness::{Cluster, WEBHOOK, objects::chat_ui, until};

#[test]
fn denies_a_bad_ingress_host_and_a_bad_origin_together() {
    let mut ui = chat_ui("ui", &[""; 0]);
    ui["spec"]["ingress"] = json!({"host": "https://chat.example.com"});
    ui["spec"]["librechat"] = json!({"extraAllowedOrigins": ["https://bob:pw@sso.example.com"]});
    let expected = [
        ("spec.ingress.host", "ingress-host"),
        ("spec.librechat.extraAllowedOrigins[0]", "url-credentials"),
    ];
    assert_eq!(Cluster::shared().namespace().try_apply(&ui).denied(), expected);
}

#[test]
fn keeps_the_fields_of_another_operator() {
    let mut ui = chat_ui("ui", &[""; 0]);
    ui["spec"]["mongo"] = json!({"replicas": 3});
    assert_eq!(Cluster::shared().namespace().apply(ui)["spec"]["mongo"]["replicas"], 3);
}

#[test]
fn denies_a_new_misspelling_of_our_fields_and_only_warns_of_a_stored_one() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    team.apply(chat_ui("ui", &[""; 0]));
    let patch = |spec| cluster.api.patch(&team.path("ChatUI", "ui"), &json!({"spec": spec}));
    let typo = json!({"mcpRef": [{"name": "docs"}], "ssl": true});
    assert_eq!(patch(typo.clone()).denied(), [("spec.mcpRef", "field-misspelled")]);

    cluster.set_platform(json!({"admission": {"mode": "audit"}}));
    patch(typo).ok();
    cluster.remove_platform();
    let reply = patch(json!({"ssl": false}));
    assert_eq!((reply.code, reply.warned()), (200, vec!["field-misspelled"]));
}

#[test]
fn warns_of_each_reference_that_will_not_be_wired() {
    let team = Cluster::shared().namespace();
    let mut twin = good_server("twin");
    twin["spec"]["serverName"] = json!("docs");
    for server in [good_server("docs"), oauth_server("crm"), twin] {
        team.apply(server);
    }
    assert_eq!(team.try_apply(&chat_ui("fine", &["docs"])).warned(), [""; 0]);

    let reply = team.try_apply(&chat_ui("ui", &["docs", "missing", "crm", "twin"]));
    assert_eq!((reply.code, reply.warned()), (201, vec!["ref-unwired"; 3]));
    for (index, warning) in (1..).zip(&reply.warnings) {
        assert!(warning.starts_with(&format!("spec.mcpRefs[{index}]")), "{warning}");
    }
}

#[test]
fn a_reference_is_a_name_and_never_a_path() {
    let (team, other) = (Cluster::shared().namespace(), Cluster::shared().namespace());
    team.apply(good_server("docs"));
    other.apply(good_server("docs"));
    let elsewhere = format!("../../{}/mcpservers/docs", other.name);
    for name in [&elsewhere, "docs/status", "docs?watch=true", "doc%73", "a b", ".", ""] {
        let reply = team.try_apply(&chat_ui("ui", &[name]));
        assert!(reply.is_ok() && reply.warned() == ["ref-unwired"], "{name}: {reply:?}");
    }
}

#[test]
fn admits_the_longest_list_of_references() {
    let cluster = Cluster::exclusive();
    let names: Vec<_> = (0..4096).map(|n| format!("server-{n}")).collect();
    assert_eq!(cluster.namespace().try_apply(&chat_ui("ui", &names)).code, 201);
}

#[test]
fn a_server_that_cannot_be_read_is_not_called_missing() {
    let cluster = Cluster::start(&[WEBHOOK]);
    let team = cluster.namespace();
    team.delete("ClusterRoleBinding", "mcp-webhook");
    let mut names = (0..).map(|n| format!("ui-{n}"));
    until("the webhook to lose its permission", || {
        let reply = team.try_apply(&chat_ui(&names.next().unwrap(), &["missing"]));
        assert_eq!(reply.code, 201);
        reply.warnings.is_empty()
    });
    let labels = [r#"reason="server_lookup""#];
    assert_eq!(cluster.metric(WEBHOOK, "mcp_gate_admission_errors_total", &labels), 1.0);
}
