//! Whatever happens to the reconciler, the ChatUI or a backup, no override is left unreported.

use super::*;

fn record(fixture: &Fixture) -> String {
    fixture.namespace.get("ConfigMap", RECORD).map(|it| it["data"].to_string()).unwrap_or_default()
}

fn kill(cluster: &Cluster) {
    cluster.kill_daemon(RECONCILER);
    // Spares the wait for the dead leader's Lease.
    cluster.namespace_named("navique-system").delete("Lease", "mcp-reconciler");
}

#[test]
fn a_reconciler_that_is_killed_at_any_call_loses_no_key() {
    let cluster = Cluster::start(&[RECONCILER]);
    let fixture = Fixture::live(&cluster);
    // Moving to another group is a removal and then a write, each on two pods.
    let before = (0..4).map(|call| (call, Fault::Hang));
    for (fatal, fault) in before.chain((0..4).map(|call| (call, Fault::LoseAnswer))) {
        let (seen, mut count) = (fixture.api.calls(Call::is_write).len(), 0);
        fixture.api.fail(move |call| {
            count += usize::from(call.is_write());
            (call.is_write() && count > fatal).then(|| fault.clone())
        });
        fixture.edit_hr(json!({"audience": {"groups": ["sales"]}}));
        until("the call", || fixture.api.calls(Call::is_write).len() > seen + fatal);
        kill(&cluster);
        let recorded = record(&fixture);
        assert!(
            fixture.holders().concat().iter().all(|it| recorded.contains(it)),
            "{fatal}: {recorded}"
        );

        // The next leader finds another wish, so only the record tells it of the first.
        fixture.api.recover();
        fixture.api.database().logins = 0;
        fixture.edit_hr(json!({"audience": {"groups": ["finance"]}}));
        cluster.start_daemon(RECONCILER, &[]);
        fixture.await_hr("Live");
        fixture.assert_holders(&[&fixture.finance]);
    }
    assert!(!fixture.is_in_any_file());
    fixture.assert_no_secret_is_shown();
}

#[test]
fn nothing_is_written_before_it_is_recorded() {
    let mut fixture = Fixture::new(Cluster::shared());
    fixture.namespace.apply(config_map(RECORD, json!({"somebody": "else's"})));
    fixture.roll_out();
    assert!(fixture.await_hr("AdminAPIFailed").contains(RECORD));
    assert!(fixture.api.calls(Call::is_write).is_empty());
    fixture.namespace.delete("ConfigMap", RECORD);
    fixture.await_hr("Live");
}

#[test]
fn a_restore_of_the_database_or_of_the_cluster_is_repaired() {
    let cluster = Cluster::start(&[RECONCILER]);
    let fixture = Fixture::live(&cluster);
    let database_backup = fixture.api.database().overrides.clone();
    let record_backup = fixture.namespace.get("ConfigMap", RECORD).unwrap()["data"].take();
    let move_to = |group: &str| fixture.edit_hr(json!({"audience": {"groups": [group]}}));
    move_to("sales");
    fixture.await_hr("Live");

    fixture.api.database().overrides = database_backup;
    fixture.request_check();
    fixture.await_holders(&[&fixture.sales]);

    // The restored record does not know of the override for sales.
    kill(&cluster);
    fixture.namespace.patch("ConfigMap", RECORD, json!({"data": record_backup}));
    move_to("finance");
    cluster.start_daemon(RECONCILER, &[]);
    fixture.await_holders(&[&fixture.finance]);

    kill(&cluster);
    fixture.namespace.delete("ConfigMap", RECORD);
    move_to("sales");
    cluster.start_daemon(RECONCILER, &[]);
    fixture.await_hr("Live");
    fixture.assert_holders(&[&fixture.sales]);
}

#[test]
fn a_deleted_chat_ui_removes_its_overrides_before_it_lets_the_deployment_go() {
    let fixture = Fixture::live(Cluster::shared());
    let (team, seen) = (&fixture.namespace, fixture.api.calls(Call::is_write).len());
    let wired = super::super::deployment::generation(team);
    fixture.api.fail(|call| call.is_write().then_some(Fault::Status(500)));
    team.delete("ChatUI", "chat");
    team.delete("Secret", "login");
    until("a retry", || fixture.api.calls(Call::is_write).len() > seen + 2);
    assert_eq!(super::super::deployment::generation(team), wired);

    fixture.api.recover();
    until("the ChatUI to go", || team.get("ChatUI", "chat").is_none());
    fixture.assert_holders(&[]);
    assert_eq!(record(&fixture), "");
}

#[test]
fn withdrawn_consent_removes_the_overrides_and_a_block_shows_only_once_no_pod_has_the_server() {
    let fixture = Fixture::live(Cluster::shared());
    let team = &fixture.namespace;
    let withdrawn = json!({"metadata": {"annotations": {"core.navique.com/chat-ui": null}}});
    team.patch("Deployment", "librechat", withdrawn);
    team.wait_for("Deployment", "librechat", |it| !it["spec"].to_string().contains("NAVIQUE_MCP_"));
    fixture.assert_holders(&[]);
    until("the record to go", || record(&fixture).is_empty());

    fixture.edit_chat(json!({"blockedServers": [{"namespace": team.name}]}));
    await_live(team, "docs", "Removing");
    for pod in team.list("Pod") {
        team.delete("Pod", pod["metadata"]["name"].as_str().unwrap());
    }
    team.patch("Deployment", "librechat/status", json!({"status": {"collisionCount": 1}}));
    await_live(team, "docs", "Blocked");
}

#[test]
fn overrides_that_outlive_their_chat_ui_are_reported_and_the_next_one_removes_them() {
    let mut fixture = Fixture::live(Cluster::shared());
    fixture.api.fail(|_| Some(Fault::Status(500)));
    fixture.namespace.delete("ChatUI", "chat");
    until("the ChatUI to go", || fixture.namespace.get("ChatUI", "chat").is_none());
    let events = fixture.namespace.list("Event");
    let event = events.iter().find(|event| event["reason"] == "OverridesLeftBehind").unwrap();
    assert!(event["message"].as_str().unwrap().contains(RECORD) && event["type"] == "Warning");
    assert!(record(&fixture).contains(&fixture.finance));

    fixture.api.recover();
    fixture.apply(&["docs"]);
    fixture.roll_out();
    fixture.await_holders(&[]);
    until("the record to go", || record(&fixture).is_empty());
}
