//! The release's life: install, upgrade, uninstall and install again.

use crate::{
    harness::{
        Cluster, DENIAL, Namespace, eventually, helm, invalid_server, kubectl, operator, server,
    },
    team::{self, change_is_rendered, fingerprint, in_pod},
};

fn denies_and_defaults(team: &Namespace) {
    team.apply(&invalid_server("bad")).fails_with(&["spec.external.url", DENIAL]);
    let good = team.apply(&server("good", "https://good.example.com/mcp"));
    let external = &good.arg("--dry-run=server").json()["spec"]["external"];
    assert_eq!(external["type"], "streamable-http");
    assert_eq!(external["timeoutMs"], 60000);
}

#[test]
fn upgrade_and_uninstall_leave_users_objects_whole_and_install_works_again() {
    let cluster = Cluster::install(&[]);
    // This warns of each running pod that breaks the level, and then refuses any new one.
    let restricted = "pod-security.kubernetes.io/enforce=restricted";
    kubectl("label namespace navique-system --overwrite --warnings-as-errors").arg(restricted).ok();
    let team = team::wired(&cluster, "install");
    denies_and_defaults(&team);
    let state = || (fingerprint(&team), operator("get secret navique-license").json());
    let before = state();

    cluster.chart("upgrade", &["logLevel=info\\,mcp_gate=debug"]).ok();
    cluster.await_rollout();
    denies_and_defaults(&team);
    team::await_pass(&team);
    assert_eq!(state(), before);

    helm("uninstall mcp-gate --namespace navique-system --wait").ok();
    operator("wait pods --all --for delete --timeout 3m").ok();
    let hooks = "get mutatingwebhookconfiguration,validatingwebhookconfiguration mcp-gate";
    assert_eq!(kubectl(hooks).args("mcp-gate-private --ignore-not-found").ok(), "");
    assert_eq!(state(), before);
    in_pod(&team, r#"cat "$CONFIG_PATH""#).unwrap();

    cluster.chart("install", &[]).ok();
    cluster.await_rollout();
    denies_and_defaults(&team);
    team::await_pass(&team);
    assert_eq!(state(), before);
    change_is_rendered(&team, "https://docs.example.com/reinstalled");
}

#[test]
fn the_built_in_roles_cover_our_kinds() {
    let cluster = Cluster::install(&[]);
    let team = cluster.namespace("roles");
    for role in ["view", "edit"] {
        team.kubectl(&format!("create rolebinding {role} --clusterrole {role} --user {role}")).ok();
    }
    let create = || team.apply(&server("docs", "https://docs.example.com/mcp"));

    eventually("edit may write", || create().args("--as edit").attempt());
    eventually("view may read", || team.kubectl("get mcpservers,chatuis --as view").attempt());
    team.kubectl("delete mcpserver docs --as view").fails_with(&["Forbidden"]);
    let status = "patch mcpserver docs --subresource status --type merge -p {} --as edit";
    team.kubectl(status).fails_with(&["Forbidden"]);
}
