//! A team's Secret is copied into the chat's namespace. No copy may outlive the team's consent.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;

use super::chat::{Chat, name_of};
use crate::harness::{Cluster, Namespace, ensure, eventually, kubectl};

/// Both values that the team's Secret has had begin with this. Its length is a multiple of three, so
/// their base64 forms begin alike too.
const TOKEN: &str = "secret-of-the-team";

pub fn a_deleted_namespace_leaves_no_copy_of_its_secret(cluster: &Cluster) {
    let (chat, team) = chat_with_a_teams_secret(cluster, "deleted-team");
    kubectl("delete namespace --timeout 3m").arg(&team.name).ok();
    eventually("no copy is left", || ensure(copies(&chat).is_empty(), copies(&chat)));
    assert!(!chat.await_complete("first-token").contains(TOKEN));
}

pub fn a_deleted_chat_ui_leaves_no_copy_of_a_teams_secret(cluster: &Cluster) {
    let (chat, team) = chat_with_a_teams_secret(cluster, "deleted-chat");
    chat.kubectl("delete chatui chat --timeout 3m").ok();
    eventually("nothing of the ChatUI is left", || {
        let objects = [chat.list("secrets"), chat.list("configmaps")].concat();
        let left = Vec::from_iter(objects.iter().map(name_of).filter(|it| it.starts_with("chat-")));
        ensure(left.is_empty(), left)
    });
    assert_eq!(copies(&chat), Vec::<String>::new());
    eventually("the chat runs on, unwired", || {
        let pods = json!(chat.list("pods")).to_string();
        ensure(chat.ready_pods().len() == 1 && !pods.contains("NAVIQUE_MCP"), pods)
    });
    assert_eq!(copies(&team), ["wiki-auth"]);
}

/// The team's value is rotated once, so that more than one revision has held it.
fn chat_with_a_teams_secret(cluster: &Cluster, prefix: &str) -> (Chat, Namespace) {
    let (chat, team) = (Chat::start(cluster, prefix), cluster.namespace("team"));
    let mut server = chat.attached_server("wiki");
    server["spec"]["external"]["headersSecretRef"] = json!({"name": "wiki-auth"});
    for value in [format!("{TOKEN}-1"), format!("{TOKEN}-2")] {
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "wiki-auth"},
            "stringData": {"Authorization": value},
        });
        team.apply(&format!("{secret}\n{server}")).ok();
        chat.await_complete(&value);
    }
    let revision = format!("chat-{}", chat.status()["revision"].as_str().unwrap());
    let copies = copies(&chat);
    assert!(copies.contains(&revision) && copies.contains(&"chat-mcp-env".into()), "{copies:?}");
    (chat, team)
}

/// The objects that hold the token: as it is, or in base64, as a revision's record does.
fn copies(namespace: &Namespace) -> Vec<String> {
    let forms = [TOKEN.to_owned(), BASE64_STANDARD.encode(TOKEN)];
    let objects = ["secrets", "configmaps", "chatuis", "events"].map(|it| namespace.list(it));
    let holders = objects.iter().flatten().filter(|object| {
        let values = object["data"].as_object().into_iter().flat_map(|data| data.values());
        let decoded = values.filter_map(|value| BASE64_STANDARD.decode(value.as_str()?).ok());
        let mut texts = decoded.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let holds = |text: String| forms.iter().any(|form| text.contains(form));
        holds(object.to_string()) || texts.any(holds)
    });
    holders.map(name_of).collect()
}
