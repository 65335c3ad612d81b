//! Edits of a server, its audience and its overrides.

use super::{super::deployment::generation, *};

#[test]
fn a_changed_audience_and_a_block_need_no_new_pod() {
    let fixture = Fixture::live(Cluster::shared());
    let before = generation(&fixture.namespace);
    fixture.edit_chat(json!({"librechat": {"rollout": {"paused": true}}}));
    fixture.edit_hr(json!({"audience": {"groups": ["sales"], "roles": ["ADMIN"]}}));
    fixture.await_hr("Live");
    fixture.assert_holders(&[&fixture.sales, "role/ADMIN"]);
    assert_eq!(generation(&fixture.namespace), before);

    fixture.block_hr();
    fixture.await_holders(&[]);
    until("the record to go", || fixture.namespace.get("ConfigMap", RECORD).is_none());
}

#[test]
fn a_server_that_gains_an_audience_is_written_only_once_no_pod_has_it_in_the_file() {
    let mut fixture = Fixture::new(Cluster::shared());
    fixture.edit_hr(json!({"audience": null}));
    fixture.roll_out();
    fixture.await_hr("Live");
    assert!(fixture.is_in_any_file());

    fixture.edit_hr(json!({"audience": {"groups": ["finance"]}}));
    until("the rollout", || fixture.pods.is_outdated(&fixture.namespace));
    while fixture.is_in_any_file() {
        fixture.await_hr("RollingOut");
        assert!(fixture.api.calls(Call::is_write).is_empty());
        fixture.step();
    }
    fixture.await_hr("Live");
    fixture.assert_holders(&[&fixture.finance]);
}

#[test]
fn a_server_that_loses_its_audience_enters_the_file_only_once_its_overrides_are_gone() {
    let mut fixture = Fixture::live(Cluster::shared());
    fixture.api.fail(|call| call.is_write().then_some(Fault::Status(500)));
    fixture.edit_hr(json!({"audience": null}));
    await_reason(&fixture.namespace, "ChatUI", "chat", CONDITION, "AdminAPIFailed");
    // Other changes go on. Each new pod checks that no server is in both places.
    fixture.namespace.apply(server("docs", json!({"timeoutMs": 5000})));
    until("the rollout", || fixture.pods.is_outdated(&fixture.namespace));
    while fixture.pods.is_outdated(&fixture.namespace) {
        fixture.step();
    }
    await_live(&fixture.namespace, "docs", "Live");
    until("the wait to be named", || fixture.await_hr("Waiting").contains("overrides"));
    assert!(!fixture.is_in_any_file());

    fixture.api.recover();
    fixture.roll_out();
    fixture.await_hr("Live");
    assert!(fixture.is_in_any_file() && fixture.has_holders(&[]));
}

#[test]
fn no_pod_has_one_versions_url_with_the_others_key() {
    let mut fixture = Fixture::live(Cluster::shared());
    fixture.edit_chat(json!({"librechat": {"rollout": {"paused": true}}}));
    fixture.set_secret("key", json!({"X-Key": "the-second-key"}));
    fixture.edit_hr(json!({"external": {"url": "http://new-hr/mcp"}}));
    fixture.await_hr("Waiting");
    fixture.edit_chat(json!({"librechat": {"rollout": {"paused": false}}}));
    until("the rollout", || fixture.pods.is_outdated(&fixture.namespace));

    let old = fixture.entry();
    let keys_for = |fixture: &Fixture, entry: &Value| {
        let variables = fixture.pods.running().flat_map(|(_, container)| &container.variables);
        let used =
            variables.filter(|(name, _)| entry["headers"]["X-Key"] == format!("${{{name}}}"));
        Vec::from_iter(used.map(|(_, value)| value.clone()))
    };
    for old_pods in [2, 2, 1, 1] {
        assert_eq!(
            (fixture.entry(), keys_for(&fixture, &old)),
            (old.clone(), vec!["the-first-key".into(); old_pods])
        );
        fixture.step();
    }
    fixture.await_hr("Live");
    assert_eq!(fixture.entry()["url"], "http://new-hr/mcp");
    assert_eq!(keys_for(&fixture, &fixture.entry()), ["the-second-key"; 2]);
    assert!(keys_for(&fixture, &old).is_empty());
    fixture.assert_no_secret_is_shown();
}

#[test]
fn a_deleted_override_comes_back_by_itself_and_other_peoples_keys_stay() {
    let fixture = Fixture::live(Cluster::shared());
    let (entry, theirs) = (fixture.entry(), json!({"theirs": {"url": "https://example.com/mcp"}}));
    fixture
        .api
        .database()
        .overrides
        .insert(fixture.finance.clone(), theirs.as_object().unwrap().clone());
    fixture.await_holders(&[&fixture.finance]);
    assert_eq!(fixture.entry(), entry);

    fixture.namespace.delete("MCPServer", "hr");
    fixture.await_holders(&[]);
    assert_eq!(json!(fixture.api.database().overrides[&fixture.finance]), theirs);
}

#[test]
fn somebody_elses_server_of_the_same_name_and_an_inactive_config_are_reported() {
    let fixture = Fixture::live(Cluster::shared());
    let theirs = json!({"hr": {"url": "https://example.com/mcp"}}).as_object().unwrap().clone();
    fixture.api.database().overrides.insert("role/USER".into(), theirs);
    fixture.request_check();
    assert!(fixture.await_hr("AdminAPIFailed").contains("role/USER"));
    fixture.assert_holders(&["role/USER"]);

    fixture.api.database().overrides.remove("role/USER");
    fixture.api.database().inactive.insert(fixture.finance.clone());
    fixture.request_check();
    until("the report", || fixture.await_hr("AdminAPIFailed").contains("not active"));
}
