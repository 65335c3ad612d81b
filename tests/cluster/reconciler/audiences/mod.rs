//! Servers that are limited to groups and roles, on a stand-in for LibreChat's admin API.
//! tests/librechat has the real one.

mod changes;
mod failures;
mod leftovers;

use std::ops::{Deref, DerefMut};

use super::*;
use crate::harness::{
    WEBHOOK,
    admin_api::{
        AdminApi, AudienceChat, Call, Fault, Overrides, PASSWORD, await_live, contract,
        limited_server,
    },
};

const RECORD: &str = "chat-mcp-overrides";
const CONDITION: &str = "OverridesApplied";

/// The server `hr` for the group `finance`, and `docs` for everybody.
struct Fixture<'a> {
    chat: AudienceChat<'a>,
    /// As `group/ID`.
    finance: String,
    sales: String,
}

impl<'a> Deref for Fixture<'a> {
    type Target = AudienceChat<'a>;

    fn deref(&self) -> &Self::Target {
        &self.chat
    }
}

impl DerefMut for Fixture<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.chat
    }
}

impl<'a> Fixture<'a> {
    /// With no pod yet.
    fn new(cluster: &'a Cluster) -> Self {
        let chat = AudienceChat::new(cluster.namespace());
        let [finance, sales] =
            ["finance", "sales"].map(|name| format!("group/{}", chat.api.add_group(name)));
        chat.namespace.apply(limited_server("hr", "http://hr/mcp", json!({"groups": ["finance"]})));
        chat.namespace.apply(server("docs", json!({})));
        chat.apply(&["hr", "docs"]);
        Self { chat, finance, sales }
    }

    fn live(cluster: &'a Cluster) -> Self {
        let mut fixture = Self::new(cluster);
        fixture.roll_out();
        fixture.await_hr("Live");
        fixture.assert_holders(&[&fixture.finance]);
        fixture
    }

    #[track_caller]
    fn await_hr(&self, reason: &str) -> String {
        await_live(&self.namespace, "hr", reason)
    }

    fn edit_hr(&self, spec: Value) {
        self.namespace.patch("MCPServer", "hr", json!({"spec": spec}));
    }

    fn edit_chat(&self, spec: Value) {
        self.namespace.patch("ChatUI", "chat", json!({"spec": spec}));
    }

    fn block_hr(&self) {
        let block = json!({"namespace": self.namespace.name, "name": "hr", "reason": "a test"});
        self.edit_chat(json!({"blockedServers": [block]}));
    }

    /// Spares the wait for the next periodic check.
    fn request_check(&self) {
        let annotations = json!({"core.navique.com/requested-at": fastrand::u64(..).to_string()});
        self.namespace.patch("ChatUI", "chat", json!({"metadata": {"annotations": annotations}}));
    }

    /// Who has `hr` according to the database, and according to each pod.
    fn holders(&self) -> Vec<Vec<String>> {
        let holders = |overrides: &Overrides| {
            let with_hr = overrides.iter().filter(|(_, servers)| servers.contains_key("hr"));
            with_hr.map(|(principal, _)| principal.clone()).collect()
        };
        let stored = self.api.database().overrides.clone();
        let offered = self.pods.running().map(|(pod, _)| pod.offered());
        [stored].into_iter().chain(offered).map(|overrides| holders(&overrides)).collect()
    }

    fn has_holders(&self, expected: &[&str]) -> bool {
        let mut expected = expected.to_vec();
        expected.sort_unstable();
        self.holders().iter().all(|holders| *holders == expected)
    }

    #[track_caller]
    fn assert_holders(&self, expected: &[&str]) {
        assert!(self.has_holders(expected), "{:?} is not {expected:?}", self.holders());
    }

    #[track_caller]
    fn await_holders(&self, expected: &[&str]) {
        until(&format!("hr to be with {expected:?}"), || self.has_holders(expected));
    }

    fn entry(&self) -> Value {
        self.api.database().overrides[&self.finance]["hr"].clone()
    }

    fn is_in_any_file(&self) -> bool {
        self.pods
            .running()
            .any(|(_, container)| documents(&container.config)[0]["mcpServers"]["hr"].is_object())
    }

    #[track_caller]
    fn assert_no_secret_is_shown(&self) {
        let mut shown = self.namespace.cluster.log(RECONCILER);
        for kind in ["ChatUI", "MCPServer", "ConfigMap", "Event"] {
            shown += &Value::from(self.namespace.list(kind)).to_string();
        }
        shown.extend(
            self.api.calls(|call| !call.is_login()).into_iter().map(|call| call.line + &call.body),
        );
        for secret in
            [PASSWORD, "a wrong password", "session-token-", "the-first-key", "the-second-key"]
        {
            assert!(!shown.contains(secret), "{secret}");
        }
    }
}

#[test]
fn the_stand_in_keeps_the_contract() {
    let api = AdminApi::new();
    let pod = api.start_pod();
    contract::check((pod.address, api.port()).into(), |name| api.add_group(name));
}

#[test]
fn an_audience_gets_the_server_on_every_pod_and_then_nothing_is_written() {
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    let fixture = Fixture::live(&cluster);
    assert!(!fixture.is_in_any_file());
    let entry = fixture.entry();
    assert_eq!((&entry["url"], &entry["startup"]), (&json!("http://hr/mcp"), &json!(false)));
    let variable = entry["headers"]["X-Key"].as_str().unwrap().trim_matches(['$', '{', '}']);
    for (_, container) in fixture.pods.running() {
        assert!(container.variables.contains(&(variable.into(), "the-first-key".into())));
        assert!(
            container
                .variables
                .contains(&("CONFIG_OVERRIDE_ENV_ALLOWLIST".into(), variable.into()))
        );
    }
    assert_eq!(fixture.api.calls(Call::is_login).len(), 1);

    await_rest(&cluster);
    let all_writes = || (writes(&cluster), fixture.api.calls(Call::is_write).len());
    let checks = || fixture.api.calls(|call| call.line.contains("search")).len();
    let (before, checked) = (all_writes(), checks());
    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    until("the new leader's check", || checks() > checked);
    await_rest(&cluster);
    assert_eq!(all_writes(), before);
    fixture.assert_no_secret_is_shown();
}

#[test]
fn a_chat_without_audiences_makes_no_call_and_needs_no_secret() {
    let mut chat = AudienceChat::new(Cluster::shared().namespace());
    chat.namespace.delete("Secret", "login");
    chat.namespace.apply(server("docs", json!({})));
    chat.apply(&["docs"]);
    chat.roll_out();
    await_live(&chat.namespace, "docs", "Live");
    assert!(
        chat.api.calls(|_| true).is_empty() && chat.namespace.get("ConfigMap", RECORD).is_none()
    );
}

#[test]
fn groups_and_roles_are_matched_exactly_and_none_stands_for_everybody() {
    let fixture = Fixture::live(Cluster::shared());
    let odd = "R&D / EU?search=#";
    for number in 0..60 {
        fixture.api.add_group(&format!("A team of {odd} {number}"));
    }
    let first = format!("group/{}", fixture.api.add_group(odd));
    let sales_id = &fixture.sales["group/".len()..];
    fixture.edit_hr(json!({"audience": {"groups": [odd, sales_id], "roles": ["ADMIN"]}}));
    fixture.await_hr("Live");
    fixture.assert_holders(&[&first, &fixture.sales, "role/ADMIN"]);

    fixture.api.add_group(odd);
    fixture.request_check();
    assert!(fixture.await_hr("AudienceAmbiguous").contains(odd));
    fixture.assert_holders(&[&fixture.sales, "role/ADMIN"]);

    for (group, role) in [("fin", "admin"), ("FINANCE", "../role/USER")] {
        fixture.edit_hr(json!({"audience": {"groups": [group], "roles": [role]}}));
        until("the report", || fixture.await_hr("AudienceNotFound").contains(group));
        fixture.assert_holders(&[]);
    }
}

#[test]
fn the_login_goes_only_to_the_deployments_own_pods_and_to_loopback_only_if_allowed() {
    let cluster = Cluster::start(&[]);
    cluster.start_daemon(RECONCILER, &["--allow-loopback-probes=false"]);
    let mut fixture = Fixture::new(&cluster);
    fixture.roll_out();
    assert!(fixture.await_hr("AdminAPIFailed").contains("an address that no pod should have"));
    assert!(fixture.api.calls(|_| true).is_empty());

    let (team, stranger) = (&fixture.namespace, fixture.api.start_pod());
    let mut pod = team.get("Deployment", "librechat").unwrap()["spec"]["template"].take();
    json_patch::merge(
        &mut pod,
        &json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a-stranger"}}),
    );
    team.apply(pod);
    team.patch(
        "Pod",
        "a-stranger/status",
        json!({"status": crate::harness::workload::ready(stranger.address)}),
    );
    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    fixture.await_hr("Live");
    assert!(fixture.api.calls(|call| call.pod == stranger.address).is_empty());
}
