//! What users stored with a release must open whole in every later one. Each folder of
//! tests/released is what one release stored; never edit one, add another.

use std::fs;

use super::{pods::State, *};
use crate::harness::{path, repository};

const PLATFORM_STATE: &str = "ConfigMap mcp-gate-state";
const STATE: &str = "ConfigMap chat-mcp-state";
const OUTPUT: &str = "ConfigMap chat-librechat";
const DEPLOYMENT: &str = "Deployment librechat";

/// Today's reconciler, at rest on what a release stored.
struct Upgraded {
    cluster: Cluster,
    stored: Vec<Value>,
}

/// Whoever creates a Deployment from a copy becomes the manager of all its fields.
#[derive(PartialEq)]
enum Managers {
    Kept,
    Lost,
}

fn collection(object: &Value) -> String {
    let namespace = object["metadata"]["namespace"].as_str().unwrap_or_default();
    path(object["kind"].as_str().unwrap(), namespace)
}

fn title(object: &Value) -> String {
    [&object["kind"], &object["metadata"]["name"]].map(|it| it.as_str().unwrap()).join(" ")
}

fn state_in(config_map: &Value) -> Value {
    serde_json::from_str(config_map["data"]["state.json"].as_str().unwrap()).unwrap()
}

impl Upgraded {
    fn from(release: &str) -> Self {
        Self::start(release, Managers::Kept)
    }

    fn start(release: &str, managers: Managers) -> Self {
        let folder = repository("tests/released").join(release);
        let read = |name| documents(&fs::read_to_string(folder.join(name)).unwrap());
        let (cluster, stored) =
            (Cluster::start(&[]), [read("inputs.yaml"), read("outputs.yaml")].concat());
        let team = cluster.namespace_named("team-a");
        for object in &stored {
            cluster.api.post(&collection(object), object).ok();
        }
        if managers == Managers::Kept {
            let old = &stored.iter().find(|it| title(it) == DEPLOYMENT).unwrap()["metadata"];
            let metadata = json!({"managedFields": old["managedFields"]});
            team.patch("Deployment", "librechat", json!({"metadata": metadata}));
        }
        let key = folder.join("license.pub");
        let flag = key.exists().then(|| format!("--license-public-key={}", key.display()));
        cluster.start_daemon(RECONCILER, flag.as_deref().as_slice());
        if flag.is_some() {
            await_reason(&team, "PlatformConfig", "default", "Licensed", "Valid");
        }
        await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
        await_rest(&cluster);
        Self { cluster, stored }
    }

    fn team(&self) -> Namespace<'_> {
        self.cluster.namespace_named("team-a")
    }

    fn stored(&self, wanted: &str) -> &Value {
        self.stored.iter().find(|object| title(object) == wanted).unwrap()
    }

    /// The stored objects that are gone or differ. A Deployment that is not among them has not restarted.
    fn changed(&self) -> Vec<String> {
        let content = |it: &Value| json!([it["spec"], it["data"], it["metadata"]["annotations"]]);
        let changed = self.stored.iter().filter(|object| {
            let name = object["metadata"]["name"].as_str().unwrap();
            let now = self.cluster.api.get(&format!("{}/{name}", collection(object)));
            content(&now.body) != content(object)
        });
        changed.map(title).collect()
    }

    fn deployment(&self) -> Value {
        self.team().get("Deployment", "librechat").unwrap()
    }

    fn restarts(&self) -> i64 {
        self.deployment()["metadata"]["generation"].as_i64().unwrap() - 1
    }

    /// The config and the variables that a new pod gets.
    fn deployed(&self) -> (Value, Value) {
        let (team, name) = (self.team(), mounted(&self.deployment()));
        let variables = team.get("Secret", &name).unwrap()["data"].take();
        (config_of(&team.get("ConfigMap", &name).unwrap()), variables)
    }

    /// The config that the release's pods had.
    fn stored_config(&self) -> Value {
        config_of(self.stored(&format!("ConfigMap {}", mounted(self.stored(DEPLOYMENT)))))
    }

    /// Only the checksum and the names of the objects that the pods use may differ.
    #[track_caller]
    fn assert_restarted_once(&self) {
        let (old, new) = (self.stored(DEPLOYMENT), &self.deployment());
        let checksum = |it: &Value| it["spec"]["template"]["metadata"]["annotations"].to_string();
        let expected = old["spec"].to_string().replace(&checksum(old), &checksum(new));
        let expected =
            expected.replace(&mounted(old), &mounted(new)).replace("chat-mcp-env", &mounted(new));
        assert_eq!(new["spec"], documents(&expected)[0]);
        assert_eq!(self.restarts(), 1);
    }
}

fn mounted(deployment: &Value) -> String {
    let volume = &deployment["spec"]["template"]["spec"]["volumes"][0];
    volume["configMap"]["name"].as_str().unwrap().into()
}

/// Its pods mounted the two objects that change in place. They move to a revision with the same bytes.
#[test]
fn a_chat_of_0_1_0_restarts_once_with_the_same_config() {
    let chat = Upgraded::from("0.1.0");
    await_reason(&chat.team(), "ChatUI", "chat", "MCPWired", "AllServersWired");
    assert_eq!(chat.changed(), [DEPLOYMENT]);
    chat.assert_restarted_once();
    let files = chat.team().get("ConfigMap", &mounted(&chat.deployment())).unwrap();
    assert_eq!(files["data"], chat.stored(OUTPUT)["data"]);
    assert_eq!(chat.deployed().1, chat.stored("Secret chat-mcp-env")["data"]);
}

#[test]
fn a_shared_chat_of_0_2_0_restarts_once_to_have_its_addresses_checked() {
    let chat = Upgraded::from("0.2.0");
    await_reason(&chat.team(), "ChatUI", "chat", "MCPWired", "AllServersWired");
    assert_eq!(chat.changed(), [PLATFORM_STATE, OUTPUT, STATE, DEPLOYMENT]);
    chat.assert_restarted_once();

    // This value was the default, so it was not stored.
    let mut expected = state_in(chat.stored(PLATFORM_STATE));
    expected["settings"]["value"]["policy"]["exemptOnlyServices"] = json!(false);
    let operator = chat.cluster.namespace_named("navique-system");
    assert_eq!(state_in(&operator.get("ConfigMap", "mcp-gate-state").unwrap()), expected);

    let mut expected = chat.stored_config();
    expected["mcpSettings"].as_object_mut().unwrap().remove("allowedDomains");
    for attached in ["team-b_maps", "wiki"] {
        expected["mcpServers"][attached]["startup"] = json!(false);
    }
    assert_eq!(chat.deployed(), (expected, chat.stored("Secret chat-mcp-env")["data"].clone()));
}

#[test]
fn a_rollout_that_0_2_0_began_goes_on_and_can_be_rolled_back() {
    let chat = Upgraded::start("0.2.0-rolling", Managers::Lost);
    let (team, old) = (chat.team(), state_in(chat.stored(STATE))["rollout"].take());
    assert_eq!(chat.changed(), [STATE]);
    let status = await_wiring(&team, &["wired", "wired"])["status"].take();
    assert_eq!(status["revision"], old["current"]["id"]);
    assert_eq!(status["availableRevision"], old["good"]);

    pods::start(&team, State::Crashed);
    let good = format!("chat-{}", old["good"].as_str().unwrap());
    team.wait_for("Deployment", "librechat", |it| mounted(it) == good);
    assert_eq!(chat.changed(), [STATE, DEPLOYMENT]);

    // The changes are retried apart, the base first. So this is put together from the old revision.
    pods::replace_all(&team);
    team.wait_for("Deployment", "librechat", |it| mounted(it) != good);
    let mut expected = config_of(chat.stored(&format!("ConfigMap {good}")));
    expected["interface"]["customWelcome"] = json!("second-welcome");
    assert_eq!(chat.deployed(), (expected, variables(chat.stored(&format!("Secret {good}")))));
}

/// Those of a revision's Secret, in which 0.2.0 also kept a record.
fn variables(secret: &Value) -> Value {
    let mut data = secret["data"].clone();
    data.as_object_mut().unwrap().remove("record.json").unwrap();
    data
}

#[test]
fn what_0_2_0_held_back_stays_so_until_it_is_edited() {
    let chat = Upgraded::from("0.2.0-held");
    let team = chat.team();
    await_wiring(&team, &["RolloutFailed", "wired", "RolloutFailed"]);
    let held = await_reason(&team, "ChatUI", "chat", "RolledOut", "RolledBack");
    assert!(held["message"].as_str().unwrap().ends_with("the base config, docs, wiki"), "{held}");
    assert_eq!(chat.restarts(), 0);
    // The outputs, which no pod of a wired Deployment uses, now leave out a server that is held.
    assert_eq!(chat.changed(), ["Secret chat-mcp-env", OUTPUT, STATE]);

    pods::replace_all(&team);
    let old = mounted(chat.stored(DEPLOYMENT));
    team.patch("MCPServer", "crm", json!({"spec": {"external": {"timeoutMs": 5000}}}));
    team.wait_for("Deployment", "librechat", |it| mounted(it) != old);
    let mut expected = chat.stored_config();
    expected["mcpServers"]["crm"]["timeout"] = json!(5000);
    assert_eq!(chat.deployed(), (expected, variables(chat.stored(&format!("Secret {old}")))));

    pods::replace_all(&team);
    let url = "https://docs.example.com/third-path";
    team.patch("MCPServer", "docs", json!({"spec": {"external": {"url": url}}}));
    until("the edit to go out", || chat.deployed().0["mcpServers"]["docs"]["url"] == url);
}

#[test]
fn the_restart_of_a_shared_chat_takes_no_held_change_along() {
    let chat = Upgraded::from("0.2.0-held-shared");
    await_wiring(&chat.team(), &["wired", "wired", "wired", "RolloutFailed"]);
    chat.assert_restarted_once();
    let mut expected = chat.stored_config();
    expected["mcpSettings"].as_object_mut().unwrap().remove("allowedDomains");
    expected["mcpServers"]["team-b_maps"]["startup"] = json!(false);
    assert_eq!(chat.deployed().0, expected);
}

#[test]
fn nothing_that_0_3_0_stored_changes() {
    let chat = Upgraded::from("0.3.0");
    let attached = ["Blocked", "Disabled", "wired", "ApprovalRequired", "RolloutFailed"];
    let status =
        await_wiring(&chat.team(), &[&["wired"; 2], &attached[..]].concat())["status"].take();
    assert!(chat.changed().iter().all(|it| it == STATE), "{:?}", chat.changed());
    let [mut old, mut new] =
        [chat.stored(STATE), &chat.team().get("ConfigMap", "chat-mcp-state").unwrap()]
            .map(state_in);
    // A namespace's failure is forgotten after a day.
    for state in [&mut old, &mut new] {
        state["rollouts"]["queue"]["penalties"].take();
    }
    assert_eq!(new, old);
    assert_eq!(status["history"], old["rollouts"]["history"]);
}
