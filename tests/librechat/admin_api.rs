//! The admin API, with the account that the manual describes.

use std::fs;

use serde_json::json;

use crate::{
    harness::{
        Cluster, Namespace,
        admin_api::{EMAIL, PASSWORD, contract},
        repository, run,
    },
    librechat::{Installation, Replica, User, config},
};

/// Runs the commands of docs/audiences.md.
pub fn make_account(namespace: &Namespace, replica: &Replica, admin: &User) {
    replica.register("mcp-gate");
    let page = fs::read_to_string(repository("docs/audiences.md")).unwrap();
    let commands = page.split("```sh\n").nth(1).unwrap().split("```").next().unwrap();
    let in_namespace = format!(r#"kubectl() {{ command kubectl -n {} "$@"; }}"#, namespace.name);
    let mut shell = namespace.cluster.command("bash");
    shell.args(["-eo", "pipefail", "-c", &format!("{in_namespace}\n{commands}")]);
    shell.env("CHAT", replica.url("")).env("ADMIN_TOKEN", &admin.token).env("no_proxy", "*");
    run(shell.env("EMAIL", EMAIL).env("PASSWORD", PASSWORD), "").ok();
}

/// Returns its id.
pub fn add_group(replica: &Replica, admin: &User, name: &str, members: &[&User]) -> String {
    let members: Vec<_> = members.iter().map(|user| &user.id).collect();
    let group = json!({"name": name, "memberIds": members});
    let created = admin.send(replica, "POST", "/api/admin/groups", &group).ok();
    created["group"]["_id"].as_str().unwrap().into()
}

#[test]
fn librechat_keeps_the_contract_of_the_stand_in() {
    let replica = Installation::new().start(&config(json!({})), &[]);
    let admin = replica.register("admin");
    make_account(&Cluster::shared().namespace(), &replica, &admin);
    contract::check(replica.address, |name| add_group(&replica, &admin, name, &[]));
}
