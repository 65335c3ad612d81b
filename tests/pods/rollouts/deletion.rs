//! A team's Secret is copied into the chat's namespace. No copy may outlive the team's consent, and
//! no pod may be left without the base config.

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::GzDecoder;
use serde_json::json;

use super::chat::{Chat, mounts_config, name_of};
use crate::harness::{Cluster, Namespace, PodHistory, ensure, eventually, kubectl};

/// Both values that the team's Secret has had begin with this. Its length is a multiple of three, so
/// their base64 forms begin alike too.
const TOKEN: &str = "secret-of-the-team";

pub fn a_deleted_namespace_leaves_no_copy_of_its_secret(cluster: &Cluster) {
    let (chat, team) = chat_with_a_teams_secret(cluster, "deleted-team");
    kubectl("delete namespace --timeout 3m").arg(&team.name).ok();
    eventually("no copy is left", || ensure(copies(&chat).is_empty(), copies(&chat)));
    assert!(!chat.await_complete("first-token").contains(TOKEN));
}

pub fn a_deleted_chat_ui_leaves_the_base_config_and_no_credential(cluster: &Cluster) {
    let (chat, team) = chat_with_a_teams_secret(cluster, "deleted-chat");
    let mut history = PodHistory::record(&chat);
    // As a GitOps prune does.
    chat.kubectl("delete configmap/base chatui/chat mcpserver/docs --timeout 3m").ok();
    eventually("only the base is left of the ChatUI", || {
        let objects = [chat.list("secrets"), chat.list("configmaps")].concat();
        let left = Vec::from_iter(objects.iter().map(name_of).filter(|it| it.starts_with("chat-")));
        ensure(left == ["chat-mcp-base"], left)
    });
    assert_eq!(copies(&chat), Vec::<String>::new());
    assert_only_the_base_is_served(&chat);
    assert_every_pod_had_a_config(&mut history);
    assert_eq!(copies(&team), ["wiki-auth"]);
}

pub fn no_pod_lacks_a_config_when_the_consent_moves_or_is_withdrawn(cluster: &Cluster) {
    let (chat, _team) = chat_with_a_teams_secret(cluster, "moved");
    let mut history = PodHistory::record(&chat);
    let consent = |value: &str| {
        let annotate = chat.kubectl("annotate deployment chat --overwrite");
        annotate.arg(format!("core.navique.com/chat-ui{value}")).ok()
    };
    let mut other = Chat::manifest();
    other["metadata"]["name"] = json!("other");
    chat.apply(&other.to_string()).ok();
    consent("=other");
    eventually("the pods have the other ChatUI's servers", || {
        let view = chat.await_serving("first-token");
        ensure(view.contains("first-welcome") && !view.contains(TOKEN), view)
    });

    consent("=chat");
    chat.await_complete(TOKEN);
    consent("-");
    chat.await_condition("DeploymentWired", "ConsentRequired");
    assert_only_the_base_is_served(&chat);
    assert_every_pod_had_a_config(&mut history);
}

#[track_caller]
fn assert_only_the_base_is_served(chat: &Chat) {
    for view in [chat.await_serving_without("NAVIQUE_MCP"), chat.replace_ready_pods().remove(0)] {
        assert!(view.contains("first-welcome"), "{view}");
        assert!(
            ![TOKEN, "first-token", "example.com"].iter().any(|it| view.contains(it)),
            "{view}"
        );
    }
}

#[track_caller]
fn assert_every_pod_had_a_config(history: &mut PodHistory) {
    for pod in history.states() {
        let has_path = pod["spec"]["containers"][0]["env"].to_string().contains("CONFIG_PATH");
        assert!(has_path && mounts_config(&pod["spec"]), "{pod}");
    }
}

/// The team's value is rotated once, so that more than one revision has held it.
fn chat_with_a_teams_secret(cluster: &Cluster, prefix: &str) -> (Chat, Namespace) {
    let (chat, team) = (Chat::start(cluster, prefix), cluster.namespace("team"));
    for value in [format!("{TOKEN}-1"), format!("{TOKEN}-2")] {
        team.apply(&chat.wiki_with_token(&value)).ok();
        chat.await_complete(&value);
    }
    chat.await_one_pod();
    let revision = format!("chat-{}", chat.status()["revision"].as_str().unwrap());
    let copies = copies(&chat);
    assert!(copies.contains(&revision) && copies.contains(&"chat-mcp-env".into()), "{copies:?}");
    (chat, team)
}

/// The objects that hold the token: as it is, in base64, or compressed.
fn copies(namespace: &Namespace) -> Vec<String> {
    let forms = [TOKEN.to_owned(), BASE64_STANDARD.encode(TOKEN)];
    let objects = ["secrets", "configmaps", "chatuis", "events"].map(|it| namespace.list(it));
    let holders = objects.iter().flatten().filter(|object| {
        let values = object["data"].as_object().into_iter().flat_map(|data| data.values());
        let decoded = values.filter_map(|value| BASE64_STANDARD.decode(value.as_str()?).ok());
        let mut texts = decoded.map(|bytes| {
            let unpacked = std::io::read_to_string(GzDecoder::new(&*bytes));
            unpacked.unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned())
        });
        let holds = |text: String| forms.iter().any(|form| text.contains(form));
        holds(object.to_string()) || texts.any(holds)
    });
    holders.map(name_of).collect()
}
