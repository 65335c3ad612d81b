//! Nobody gets LibreChat to send a Secret that they could not read themselves.

use serde_json::{Value, json};

use super::good_server;
use crate::harness::{
    ALL_FEATURES, Api, Cluster, Namespace, WEBHOOK, eventually,
    objects::{resource, server},
    path, until,
};

const DENIED: [(&str, &str); 1] = [("spec.external.headersSecretRef", "secret-access")];

fn server_using(name: &str, secret: &str) -> Value {
    let mut server = good_server(name);
    server["spec"]["external"]["headersSecretRef"] = json!({"name": secret});
    server
}

/// Lets the group `authors` write MCPServers, and the group `keepers` get the Secret `shared`.
fn grant(team: &Namespace) {
    team.apply(
        "
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: keepers}
rules: [{apiGroups: [''], resources: [secrets], resourceNames: [shared], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: keepers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: keepers}
subjects: [{kind: Group, name: keepers}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: authors}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mcp-gate-edit}
subjects: [{kind: Group, name: authors}]
",
    );
    let (keeper, probe) = (keeper(team), server_using("probe", "shared"));
    until("the roles to take effect", || keeper.apply(&team.name, &probe).is_ok());
}

fn author(team: &Namespace) -> Api {
    team.cluster.api.as_user("sam", &["authors"])
}

/// The same user name as the author, so that only the whole identity tells them apart.
fn keeper(team: &Namespace) -> Api {
    team.cluster.api.as_user("sam", &["authors", "keepers"])
}

#[test]
fn an_author_can_neither_reference_an_unreadable_secret_nor_redirect_it_in_any_mode() {
    let cluster = Cluster::exclusive();
    for mode in ["enforce", "warn", "audit"] {
        cluster.set_platform(json!({"admission": {"mode": mode}}));
        let team = cluster.namespace();
        grant(&team);
        let (author, docs) = (author(&team), team.path("MCPServer", "docs"));
        keeper(&team).apply(&team.name, &server_using("docs", "shared")).ok();

        assert_eq!(author.apply(&team.name, &server_using("own", "shared")).denied(), DENIED);
        let redirect = json!({"spec": {"external": {"url": "https://other.example.com/mcp"}}});
        assert_eq!(author.patch(&docs, &redirect).denied(), DENIED);

        author.apply(&team.name, &good_server("plain")).ok();
        author.patch(&docs, &json!({"metadata": {"labels": {"team": "a"}}})).ok();
        keeper(&team).patch(&docs, &redirect).ok();
    }
}

#[test]
fn every_kind_of_reference_is_checked() {
    let cluster = Cluster::exclusive();
    cluster.install_license(ALL_FEATURES);
    cluster.set_platform(json!({"admission": {"mode": "audit"}}));
    let team = cluster.namespace();
    grant(&team);
    let (whole, key) = (json!({"name": "private"}), json!({"name": "private", "key": "k"}));
    let spec = json!({
        "mode": "external",
        "external": {
            "url": "https://a.example.com/mcp",
            "headersSecretRef": whole,
            "proxySecretRef": key,
            "apiKey": {"source": "admin", "authorizationType": "bearer", "secretRef": key},
            "oauth": {"interactive": {"clientSecretRef": whole, "headersSecretRef": whole}},
        },
        "stdio": {"command": "true", "envSecretRef": whole},
        "secretVars": {"KEY": key},
    });
    let reply = keeper(&team).apply(&team.name, &server("all", spec));
    let mut denied = reply.denied();
    denied.sort_unstable();
    let fields = [
        "spec.external.apiKey.secretRef",
        "spec.external.headersSecretRef",
        "spec.external.oauth.interactive.clientSecretRef",
        "spec.external.oauth.interactive.headersSecretRef",
        "spec.external.proxySecretRef",
        "spec.secretVars[KEY]",
        "spec.stdio.envSecretRef",
    ];
    assert_eq!(denied, fields.map(|field| (field, "secret-access")));
}

#[test]
fn a_grant_holds_only_in_its_namespace_and_only_until_it_is_revoked() {
    let (team, other) = (Cluster::shared().namespace(), Cluster::shared().namespace());
    grant(&team);
    grant(&other);
    other.delete("RoleBinding", "keepers");
    let create = |team: &Namespace| {
        let path = path("MCPServer", &team.name) + "?dryRun=All";
        keeper(team).post(&path, &server_using("docs", "shared"))
    };
    let reply = eventually("the remembered answer to lapse", || {
        create(&team).ok();
        Some(create(&other)).filter(|reply| !reply.is_ok())
    });
    assert_eq!(reply.denied(), DENIED);
}

#[test]
fn a_failed_access_review_denies_even_in_audit_mode() {
    let cluster = Cluster::start(&[WEBHOOK]);
    cluster.set_platform(json!({"admission": {"mode": "audit"}}));
    let team = cluster.namespace();
    team.delete("ClusterRoleBinding", "mcp-webhook");

    let mut names = (0..).map(|n| format!("secret-{n}"));
    let reply = eventually("the webhook to lose its permission", || {
        let name = names.next()?;
        Some(team.try_apply(&server_using(&name, &name))).filter(|reply| !reply.is_ok())
    });
    assert_eq!(reply.denied(), DENIED);
    assert!(reply.message().contains("the check of your permission"), "{reply:?}");
    let labels = [r#"reason="access_review""#];
    assert_eq!(cluster.metric(WEBHOOK, "mcp_gate_admission_errors_total", &labels), 1.0);
    team.apply(good_server("plain"));
}

#[test]
fn a_chat_uis_login_is_named_and_aimed_only_by_a_user_who_may_read_it() {
    let team = Cluster::shared().namespace();
    grant(&team);
    let librechat = json!({"adminAPI": {"credentialsSecretRef": {"name": "shared"}}, "deploymentRef": {"name": "a"}});
    let chat_ui = resource("ChatUI", "chat", json!({"librechat": librechat}));
    let denied = [("spec.librechat.adminAPI.credentialsSecretRef", "secret-access")];
    assert_eq!(author(&team).apply(&team.name, &chat_ui).denied(), denied);
    keeper(&team).apply(&team.name, &chat_ui).ok();

    let edit =
        |spec: Value| author(&team).patch(&team.path("ChatUI", "chat"), &json!({"spec": spec}));
    assert_eq!(edit(json!({"librechat": {"deploymentRef": {"name": "b"}}})).denied(), denied);
    assert_eq!(edit(json!({"librechat": {"adminAPI": {"port": 80}}})).denied(), denied);
    edit(json!({"blockedServers": [{"namespace": "team", "reason": "an incident"}]})).ok();
}
