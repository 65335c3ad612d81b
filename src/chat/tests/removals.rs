//! How soon a server that the pods have must go.

use serde_json::{Value, json};

use super::{Cluster, attached, service};
use crate::chat::Removal::{self, *};

fn wiki(patch: Value) -> Value {
    let external =
        json!({"url": "http://wiki.team-a.svc/mcp", "headersSecretRef": {"name": "auth"}});
    let mut server = attached("team-a", "wiki", external);
    json_patch::merge(&mut server["spec"], &patch);
    server
}

fn chat_ui(patch: Value) -> Value {
    let selector = json!({"matchLabels": {"chat": "main"}});
    let mut spec = json!({"allowedServers": [{"namespaceSelector": selector}]});
    json_patch::merge(&mut spec, &patch);
    json!({"kind": "ChatUI", "spec": spec})
}

fn namespace(labels: Value) -> Value {
    json!({"kind": "Namespace", "metadata": {"name": "team-a", "labels": labels}})
}

fn removal_after(change: impl FnOnce(&mut Cluster)) -> Option<Removal> {
    let mut cluster = Cluster::new([
        chat_ui(json!({})),
        namespace(json!({"chat": "main"})),
        wiki(json!({})),
        service("team-a", "wiki", json!({"selector": {"app": "wiki"}})),
        json!({"kind": "Secret", "metadata": {"namespace": "team-a", "name": "auth"}, "stringData": {"X-Key": "1"}}),
    ]);
    let deployed = cluster.plan(&[]).config;
    assert!(deployed.servers.contains_key("team-a_wiki"));
    change(&mut cluster);
    cluster.plan(&[&deployed]).removals.get("team-a_wiki").copied()
}

#[test]
fn what_an_admin_takes_away_is_revoked_and_what_a_team_changes_is_not() {
    let block = || chat_ui(json!({"blockedServers": [{"namespace": "team-a"}]}));
    let alias = || {
        service(
            "team-a",
            "wiki",
            json!({"type": "ExternalName", "externalName": "mcp.example.com"}),
        )
    };
    let moved = || wiki(json!({"external": {"url": "https://mcp.example.com"}}));
    let approving = |url: &str| {
        chat_ui(json!({
            "allowedServers": [{"namespace": "team-a", "requireApproval": true}],
            "approvedServers": [{"namespace": "team-a", "name": "wiki", "url": url}],
        }))
    };
    for (objects, expected) in [
        (vec![moved()], None),
        (vec![wiki(json!({"disabled": true}))], Some(Withdrawn)),
        (vec![wiki(json!({"chatUIRefs": null}))], Some(Withdrawn)),
        (vec![wiki(json!({"serverName": "pages"}))], Some(Withdrawn)),
        (vec![wiki(json!({"external": {"url": "ftp://wiki"}}))], Some(Refused)),
        (vec![wiki(json!({"external": {"headersSecretRef": {"name": "none"}}}))], Some(Missing)),
        (vec![alias()], Some(Unsafe)),
        // The pods still call the Service, whatever the spec says now.
        (vec![moved(), alias()], Some(Unsafe)),
        (vec![block()], Some(Revoked)),
        (vec![wiki(json!({"chatUIRefs": null})), block()], Some(Revoked)),
        (vec![namespace(json!({}))], Some(Revoked)),
        (vec![moved(), approving("http://wiki.team-a.svc/mcp")], Some(Refused)),
        (vec![moved(), approving("https://mcp.example.com")], Some(Revoked)),
        // It may have been renamed to that before it left.
        (
            vec![
                wiki(json!({"chatUIRefs": null})),
                chat_ui(json!({"blockedServers": [{"namespace": "team-a", "name": "pages"}]})),
            ],
            Some(Revoked),
        ),
        (vec![chat_ui(json!({"allowedServers": null}))], Some(Revoked)),
        (
            vec![chat_ui(
                json!({"allowedServers": [{"namespace": "team-a", "requireApproval": true}]}),
            )],
            Some(Revoked),
        ),
    ] {
        let shown = json!(objects);
        assert_eq!(
            removal_after(|cluster| objects.into_iter().for_each(|it| cluster.apply(it))),
            expected,
            "{shown}"
        );
    }
}

#[test]
fn a_block_reaches_a_server_that_has_been_deleted() {
    let delete = |cluster: &mut Cluster| {
        cluster.objects.servers.insert(crate::api::NamespacedName::new("team-a", "wiki"), None);
    };
    assert_eq!(removal_after(delete), Some(Missing));
    let blocked = chat_ui(json!({"blockedServers": [{"namespace": "team-a", "name": "wiki"}]}));
    assert_eq!(
        removal_after(|cluster| _ = (delete(cluster), cluster.apply(blocked))),
        Some(Revoked)
    );
}

#[test]
fn a_host_that_the_deployments_proxy_no_longer_carries_is_revoked() {
    let deployment = |no_proxy: &str| {
        let env = json!([{"name": "HTTPS_PROXY", "value": "http://proxy"}, {"name": "NO_PROXY", "value": no_proxy}]);
        json!({
            "kind": "Deployment",
            "metadata": {"name": "librechat", "annotations": {"core.navique.com/chat-ui": "main"}},
            "spec": {"selector": {}, "template": {"spec": {"containers": [{"name": "a", "env": env}]}}},
        })
    };
    let mut cluster = Cluster::new([
        chat_ui(json!({"librechat": {"deploymentRef": {"name": "librechat"}}})),
        namespace(json!({"chat": "main"})),
        attached("team-a", "crm", json!({"url": "https://crm.example.com/mcp"})),
        deployment(".svc"),
    ]);
    let deployed = cluster.plan(&[]).config;
    cluster.apply(deployment(".example.com"));
    assert_eq!(cluster.plan(&[&deployed]).removals["team-a_crm"], Revoked);
}

#[test]
fn a_running_version_loses_what_an_admin_takes_away_although_its_edit_needs_none_of_it() {
    let token = json!({"Authorization": "Bearer {{LIBRECHAT_OPENID_TOKEN}}"});
    let remote = |patch: Value| {
        let mut external = json!({"url": "https://crm.example.com/mcp"});
        json_patch::merge(&mut external, &patch);
        json!({"mode": "external", "external": external})
    };
    let server =
        |spec: &Value| json!({"kind": "MCPServer", "metadata": {"name": "crm"}, "spec": spec});
    let platform = |security: Value| json!({"kind": "PlatformConfig", "spec": {"mcp": {"security": security}}});
    let open = json!({"allowLoopback": true, "stdioNamespaces": ["chat"], "tokenHosts": ["*.example.com"]});
    let other_hosts = || platform(json!({"tokenHosts": ["example.org"]}));
    let unlicensed = || json!({"kind": "Given", "license": []});
    for (spec, tightened) in [
        (remote(json!({"url": "http://localhost:3001/mcp"})), other_hosts()),
        (remote(json!({"headers": token})), platform(json!({}))),
        (remote(json!({"oauth": {"onBehalfOf": {"scopes": ["a"]}}})), other_hosts()),
        (remote(json!({"oauth": {"interactive": {}}})), unlicensed()),
        (json!({"mode": "stdio", "stdio": {"command": "uvx"}}), other_hosts()),
        (json!({"mode": "catalog", "catalog": "websearch", "serverName": "crm"}), unlicensed()),
    ] {
        let chat = json!({
            "mcpRefs": [{"name": "crm"}],
            "ingress": {"host": "chat.example.com"}, "sso": {"issuer": "https://sso.example.com"},
        });
        let chat = json!({"kind": "ChatUI", "spec": chat});
        let mut cluster = Cluster::new([chat, platform(open.clone()), server(&spec)]);
        let deployed = cluster.plan(&[]).config;
        assert!(deployed.servers.contains_key("crm"), "{spec}");
        cluster.apply(server(&remote(json!({"url": "https://crm.example.org/mcp"}))));
        assert_eq!(cluster.plan(&[&deployed]).removals.get("crm"), None, "{spec}");
        cluster.apply(tightened);
        assert_eq!(cluster.plan(&[&deployed]).removals.get("crm"), Some(&Revoked), "{spec}");
    }
}

#[test]
fn a_server_that_is_too_far_past_the_limit_to_be_a_member_is_refused_and_not_withdrawn() {
    let limited = |max: usize| {
        let allowed = json!([{"namespace": "team-a", "maxServers": max}]);
        json!({"kind": "ChatUI", "spec": {"allowedServers": allowed}})
    };
    let server =
        |number| attached("team-a", &format!("s{number}"), json!({"url": "https://a.example.com"}));
    let mut cluster = Cluster::new((10..24).map(server).chain([limited(14)]));
    let deployed = cluster.plan(&[]).config;
    cluster.apply(limited(1));
    let plan = cluster.plan(&[&deployed]);
    assert_eq!((plan.members.len(), plan.omitted["team-a"]), (11, 3));
    assert_eq!(Vec::from_iter(plan.removals.into_values()), [Refused; 13]);
}
