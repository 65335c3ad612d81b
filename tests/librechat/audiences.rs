//! A server for one group, in a shared chat with two replicas. Each rollout restarts LibreChat
//! twice, so this is one story.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    admin_api::{add_group, make_account},
    harness::{
        Cluster, Namespace, RECONCILER,
        admin_api::{PASSWORD, await_live, limited_server},
        until,
    },
    librechat::{Chat, Replica, User, mocks},
};

const DEADLINE: Duration = Duration::from_secs(5);
const TOOL: &str = "whoami_mcp_hr";

struct Story {
    chat: Chat,
    /// The namespace of the server `hr`.
    team: Namespace<'static>,
    host: String,
    admin: User,
    member: User,
    outsider: User,
    finance: String,
    /// How long each edit took to reach both replicas.
    delays: RefCell<Vec<Duration>>,
}

#[test]
fn only_the_audience_has_a_server() {
    let mut story = Story::with_a_server_for_everybody();
    story.it_gains_an_audience();
    story.a_shared_agent_does_not_pass_it_on();
    story.a_changed_audience_takes_effect_on_both_replicas();
    story.a_deleted_override_comes_back_and_other_keys_stay();
    story.the_url_and_the_secret_change_together();
    story.a_block_takes_effect_on_both_replicas();
    assert!(!Cluster::shared().log(RECONCILER).contains(PASSWORD));
    // Last, so that a busy machine hides no other result.
    let delays = story.delays.take();
    println!("the edits reached both replicas in {delays:?}");
    assert!(delays.iter().all(|delay| *delay < DEADLINE));
}

fn set_key(team: &Namespace, key: &str) {
    team.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}, "stringData": {"X-Key": key}}));
}

fn has_hr(user: &User, replica: &Replica) -> bool {
    user.servers(replica).contains(&"hr".into())
}

impl Story {
    fn with_a_server_for_everybody() -> Self {
        let (mut chat, team) = (Chat::new(), Cluster::shared().namespace());
        let host = Chat::service(&team, "hr");
        set_key(&team, "the-first-key");
        let mut server = limited_server("hr", &format!("http://{host}:8080/mcp"), Value::Null);
        server["spec"].as_object_mut().unwrap().remove("audience");
        server["spec"]["chatUIRefs"] = json!([{"namespace": chat.namespace.name, "name": "chat"}]);
        server["spec"]["serverName"] = json!("hr");
        server["spec"]["tools"] = json!({"deny": ["erase"]});
        team.apply(server);
        chat.apply(json!({
            "allowedServers": [{"namespace": team.name, "serverNames": ["hr"]}],
            "librechat": {"toolRules": true, "adminAPI": {"credentialsSecretRef": {"name": "mcp-gate-login"}}},
        }));
        chat.roll_out();

        let replica = chat.replicas()[0];
        let [admin, member, outsider] =
            ["admin", "member", "outsider"].map(|it| replica.register(it));
        make_account(&chat.namespace, replica, &admin);
        let finance = add_group(replica, &admin, "finance", &[&member]);
        add_group(replica, &admin, "sales", &[&outsider]);
        let story =
            Self { chat, team, host, admin, member, outsider, finance, delays: RefCell::default() };
        story.assert_can_use(&story.outsider, "the-first-key");
        story
    }

    fn edit(&self, spec: Value) {
        self.team.patch("MCPServer", "hr", json!({"spec": spec}));
    }

    fn edit_chat(&self, spec: Value) {
        self.chat.namespace.patch("ChatUI", "chat", json!({"spec": spec}));
    }

    #[track_caller]
    fn assert_can_use(&self, user: &User, key: &str) {
        for replica in self.chat.replicas() {
            assert!(has_hr(user, replica));
            assert_eq!(user.tools(replica, "hr"), ["erase", "whoami"]);
            let turn = user.call(replica, "hr", "whoami", json!({}));
            assert_eq!(turn.result(), format!("whoami at {} with {key}", self.host));
        }
    }

    #[track_caller]
    fn assert_cannot_use(&self, user: &User) {
        for replica in self.chat.replicas() {
            assert!(!has_hr(user, replica) && user.tools(replica, "hr").is_empty());
            let turn = user.call(replica, "hr", "whoami", json!({}));
            assert!(
                !turn.is_offered("hr") && !format!("{turn:?}").contains("whoami at"),
                "{turn:?}"
            );
        }
    }

    /// From before the edit until every replica shows the server to these users and not to those.
    #[track_caller]
    fn assert_takes_effect(&self, edit: impl FnOnce(), with: &[&User], without: &[&User]) {
        let start = Instant::now();
        edit();
        until("the edit to take effect", || {
            self.chat.replicas().into_iter().all(|replica| {
                with.iter().all(|user| has_hr(user, replica))
                    && !without.iter().any(|user| has_hr(user, replica))
            })
        });
        self.delays.borrow_mut().push(start.elapsed());
    }

    fn overrides(&self) -> Value {
        let path = format!("/api/admin/config/group/{}", self.finance);
        self.admin.get(self.chat.replicas()[0], &path).body["config"]["overrides"].take()
    }

    fn it_gains_an_audience(&mut self) {
        self.edit(json!({"audience": {"groups": ["finance"]}}));
        self.chat.roll_out();
        await_live(&self.team, "hr", "Live");
        self.assert_cannot_use(&self.outsider);
        self.assert_cannot_use(&self.admin);
        self.assert_can_use(&self.member, "the-first-key");
        let denied = self.member.call(self.chat.replicas()[0], "hr", "erase", json!({}));
        assert!(denied.result().contains("Blocked"), "{denied:?}");
        let stored = self.overrides().to_string();
        assert!(
            stored.contains("${NAVIQUE_MCP_HR_X_KEY") && !stored.contains("the-first-key"),
            "{stored}"
        );
    }

    fn a_shared_agent_does_not_pass_it_on(&self) {
        let first = self.chat.replicas()[0];
        let agent = json!({"name": "HR", "provider": "mock", "model": "mock", "tools": [TOOL]});
        let agent = self.member.send(first, "POST", "/api/agents", &agent).ok();
        let sharing = json!({"updated": [], "removed": [], "public": true, "publicAccessRoleId": "agent_viewer"});
        let path = format!("/api/permissions/agent/{}", agent["_id"].as_str().unwrap());
        self.admin.send(first, "PUT", &path, &sharing).ok();
        let request = json!({"endpoint": "agents", "agent_id": agent["id"]});
        for replica in self.chat.replicas() {
            let turn = self.member.chat(replica, request.clone(), TOOL, json!({}));
            assert!(turn.result().ends_with("with the-first-key"), "{turn:?}");
            for user in [&self.outsider, &self.admin] {
                user.get(replica, &format!("/api/agents/{}", agent["id"].as_str().unwrap())).ok();
                let turn = user.chat(replica, request.clone(), TOOL, json!({}));
                assert!(!turn.is_offered("hr") && turn.result.is_none(), "{turn:?}");
            }
        }
    }

    fn a_changed_audience_takes_effect_on_both_replicas(&self) {
        let Self { admin, member, outsider, .. } = self;
        let limit_to = |audience: Value| move || self.edit(json!({"audience": audience}));
        self.assert_takes_effect(
            limit_to(json!({"groups": ["sales"], "roles": ["ADMIN"]})),
            &[outsider, admin],
            &[member],
        );
        self.assert_cannot_use(member);
        self.assert_can_use(outsider, "the-first-key");
        self.assert_takes_effect(
            limit_to(json!({"groups": [self.finance], "roles": null})),
            &[member],
            &[outsider, admin],
        );
        assert!(!self.chat.pods.is_outdated(&self.chat.namespace), "no restart is asked for");
    }

    fn a_deleted_override_comes_back_and_other_keys_stay(&self) {
        await_live(&self.team, "hr", "Live");
        let (ours, replica) =
            (self.overrides()["mcpServers"]["hr"].take(), self.chat.replicas()[0]);
        let theirs =
            json!({"type": "sse", "url": "http://theirs.example.com/sse", "startup": false});
        let mut overrides =
            json!({"mcpServers": {"theirs": theirs}, "interface": {"customWelcome": "Hello"}});
        let path = format!("/api/admin/config/group/{}", self.finance);
        let replaced =
            self.admin.send(replica, "PUT", &path, &json!({"overrides": overrides})).ok();
        assert_eq!(replaced["config"]["overrides"], overrides);
        overrides["mcpServers"]["hr"] = ours;
        until("the repair", || self.overrides() == overrides);
        await_live(&self.team, "hr", "Live");
        self.assert_can_use(&self.member, "the-first-key");
    }

    fn the_url_and_the_secret_change_together(&mut self) {
        let old_host = std::mem::replace(&mut self.host, Chat::service(&self.team, "new-hr"));
        self.edit_chat(json!({"librechat": {"rollout": {"paused": true}}}));
        set_key(&self.team, "the-second-key");
        self.edit(json!({"external": {"url": format!("http://{}:8080/mcp", self.host)}}));
        await_live(&self.team, "hr", "Waiting");
        self.edit_chat(json!({"librechat": {"rollout": {"paused": false}}}));
        until("the rollout", || self.chat.pods.is_outdated(&self.chat.namespace));
        while self.chat.pods.is_outdated(&self.chat.namespace) {
            self.chat.step();
            for replica in self.chat.replicas() {
                self.member.connect(replica, "hr");
                let turn = self.member.call(replica, "hr", "whoami", json!({}));
                println!("during the rollout, at {}: {:?}", replica.address, turn.result);
            }
        }
        await_live(&self.team, "hr", "Live");
        self.assert_can_use(&self.member, "the-second-key");
        for (host, own, other) in [(&old_host, "first", "second"), (&self.host, "second", "first")]
        {
            let has_got = |key| mocks::keys_sent_to(host).contains(&Some(format!("the-{key}-key")));
            assert!(has_got(own) && !has_got(other), "{host}");
        }
    }

    fn a_block_takes_effect_on_both_replicas(&self) {
        let block = json!({"blockedServers": [{"namespace": self.team.name, "name": "hr", "reason": "a test"}]});
        self.assert_takes_effect(|| self.edit_chat(block), &[], &[&self.member]);
        self.assert_cannot_use(&self.member);
        let left = self.overrides();
        assert!(
            left["mcpServers"]["hr"].is_null() && left["mcpServers"]["theirs"].is_object(),
            "{left}"
        );
    }
}
