//! An admin API that refuses, fails or hangs.

use super::*;
use crate::harness::admin_api::EMAIL;

#[test]
fn a_wrong_password_is_tried_once_and_a_corrected_one_at_once() {
    let mut fixture = Fixture::new(Cluster::shared());
    fixture.namespace.delete("Secret", "login");
    fixture.roll_out();
    assert!(fixture.await_hr("AdminAPIFailed").contains("no Secret"));

    fixture.set_secret("login", json!({"email": EMAIL, "password": "a wrong password"}));
    until("the report", || {
        fixture.await_hr("AdminAPIFailed").contains("check the email and the password")
    });
    for group in ["sales", "finance", "sales"] {
        fixture.edit_hr(json!({"audience": {"groups": [group]}}));
        fixture.await_hr("AdminAPIFailed");
    }
    assert_eq!(fixture.api.calls(|_| true).len(), 1);
    assert!(!fixture.is_in_any_file());

    fixture.set_secret("login", json!({"email": EMAIL, "password": format!("{PASSWORD}\n")}));
    fixture.await_hr("Live");
    fixture.assert_holders(&[&fixture.sales]);
    fixture.assert_no_secret_is_shown();
}

#[test]
fn a_login_that_is_limited_or_redirected_fails_closed() {
    let elsewhere = AdminApi::new();
    let pod = elsewhere.start_pod();
    let location = format!("http://{}:{}/api/admin/login/local", pod.address, elsewhere.port());
    for (fault, words) in
        [(Fault::Status(429), "answered 429"), (Fault::Redirect(location), "answered 307")]
    {
        let mut fixture = Fixture::new(Cluster::shared());
        fixture.api.fail(move |_| Some(fault.clone()));
        fixture.roll_out();
        assert!(fixture.await_hr("AdminAPIFailed").contains(words));
        assert!(fixture.has_holders(&[]) && !fixture.is_in_any_file());
        fixture.api.recover();
        fixture.await_hr("Live");
        fixture.assert_no_secret_is_shown();
    }
    assert!(elsewhere.calls(|_| true).is_empty());
}

#[test]
fn a_token_is_kept_until_it_expires() {
    let fixture = Fixture::live(Cluster::shared());
    for (group, logins) in [("sales", 1), ("finance", 2)] {
        fixture.edit_hr(json!({"audience": {"groups": [group]}}));
        fixture.await_hr("Live");
        assert_eq!(fixture.api.calls(Call::is_login).len(), logins);
        fixture.api.database().tokens.clear();
    }
}

#[test]
fn a_server_that_cannot_be_removed_is_reported_until_it_is() {
    let mut fixture = Fixture::live(Cluster::shared());
    fixture.api.fail(|_| Some(Fault::Status(500)));
    fixture.block_hr();
    fixture.roll_out();
    for (fault, words) in [
        (Fault::Status(500), "answered 500"),
        (Fault::Status(403), "manage:configs:mcpServers"),
        (Fault::EndlessBody, "more than 8 MiB"),
    ] {
        fixture.api.fail(move |_| Some(fault.clone()));
        fixture.request_check();
        until(words, || fixture.await_hr("Removing").contains(words));
        await_reason(&fixture.namespace, "ChatUI", "chat", CONDITION, "AdminAPIFailed");
    }
    fixture.api.recover();
    fixture.request_check();
    fixture.await_hr("Blocked");
    fixture.assert_holders(&[]);
    fixture.assert_no_secret_is_shown();
}

#[test]
fn a_librechat_that_hangs_delays_neither_its_rollout_nor_another_chat() {
    let mut hanging = Fixture::new(Cluster::shared());
    hanging.api.fail(|_| Some(Fault::Hang));
    hanging.roll_out();
    until("the login", || !hanging.api.calls(Call::is_login).is_empty());

    Fixture::live(Cluster::shared());
    hanging.namespace.apply(server("docs", json!({"timeoutMs": 5000})));
    hanging.roll_out();
    await_live(&hanging.namespace, "docs", "Live");
    until("the report", || hanging.await_hr("AdminAPIFailed").contains("did not answer"));
    assert!(hanging.has_holders(&[]) && !hanging.is_in_any_file());
}

#[test]
fn one_pod_that_hangs_does_not_keep_a_group_in_the_others() {
    let fixture = Fixture::live(Cluster::shared());
    let stuck = fixture.pods.running().next().unwrap().0.address;
    fixture.api.fail(move |call| (call.pod == stuck).then_some(Fault::Hang));
    fixture.edit_hr(json!({"audience": {"groups": ["sales"]}}));
    assert!(fixture.await_hr("AdminAPIFailed").contains("did not answer"));
    let holders = fixture.holders();
    assert_eq!(holders.iter().filter(|it| it.contains(&fixture.finance)).count(), 1, "{holders:?}");

    fixture.api.recover();
    fixture.await_hr("Live");
    fixture.assert_holders(&[&fixture.sales]);
}
