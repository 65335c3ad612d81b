//! What a ChatUI says about its LibreChat: the public URL, the version, the CAs and the base.

use super::{
    deployment::{aimed_at, deployment, literals, pod},
    *,
};

const RENDERED: &str = "ConfigRendered";

fn certificate() -> String {
    rcgen::generate_simple_self_signed(["ca.example.com".into()]).unwrap().cert.pem()
}

fn with(librechat: Value) -> Value {
    let mut spec = aimed_at("librechat");
    json_patch::merge(&mut spec["librechat"], &librechat);
    spec
}

/// The ConfigMap that the pod template mounts. Its revision is then reported as available.
fn await_revision(team: &Namespace, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let mounted = || {
        team.get("ConfigMap", pod(team, "librechat")["volumes"][0]["configMap"]["name"].as_str()?)
    };
    until("the revision", || mounted().is_some_and(|found| is_wanted(&found["data"])));
    pods::replace_all(team);
    await_reason(team, "ChatUI", "chat", "RolledOut", "Complete");
    mounted().unwrap()
}

#[test]
fn a_ca_bundle_reaches_the_pods_through_a_revision_and_a_broken_one_does_not() {
    let team = Cluster::shared().namespace();
    let (first, second) = (certificate(), certificate());
    let set_bundle = |text: &str| team.apply(config_map("ca", json!({"ca.crt": text})));
    let variable = "NODE_EXTRA_CA_CERTS=/etc/mcp-gate/ca.crt".to_owned();
    team.apply(deployment("librechat", json!({})));
    team.apply(server("docs", json!({})));
    let trusting = || with(json!({"caBundleRef": {"name": "ca"}}));
    team.apply(chat_ui(&[], trusting()));
    await_reason(&team, "ChatUI", "chat", RENDERED, "CABundleNotFound");

    set_bundle(&first);
    let before = await_revision(&team, |data| data["ca.crt"] == first);
    assert!(literals(&team).contains(&variable));
    set_bundle(&format!("{}{second}", first.trim_end()));
    let both = first + &second;
    let after = await_revision(&team, |data| data["ca.crt"] == both);
    assert_ne!(after["metadata"]["name"], before["metadata"]["name"]);
    assert_eq!(after["immutable"], true);

    set_bundle(&second[..200]);
    await_reason(&team, "ChatUI", "chat", RENDERED, "CABundleInvalid");
    team.apply(chat_ui(&["docs"], trusting()));
    let has_docs = |data: &Value| data["librechat.yaml"].as_str().unwrap().contains("docs");
    assert_eq!(await_revision(&team, has_docs)["data"]["ca.crt"], both);

    team.apply(chat_ui(&["docs"], with(json!({}))));
    await_revision(&team, |data| data["ca.crt"].is_null());
    assert!(!literals(&team).contains(&variable));
}

#[test]
fn the_public_url_wins_over_the_host_and_the_version_over_the_images_tag() {
    let team = Cluster::shared().namespace();
    let mut old = deployment("librechat", json!({}));
    old["spec"]["template"]["spec"]["containers"][0]["image"] = json!("librechat:v0.8.7");
    team.apply(old);
    team.apply(server("crm", json!({"oauth": {"interactive": {}}})));
    team.apply(server("docs", json!({"requestHeaders": {"X-A": "b"}})));
    team.apply(chat_ui(&["crm", "docs"], with(json!({"publicURL": "http://example.com/chat/"}))));

    let chat = await_wiring(&team, &["wired", "LibreChatTooOld"]);
    let callback = &chat["status"]["servers"][0]["oauthCallbackURL"];
    assert_eq!(callback, "http://example.com/chat/api/mcp/crm/oauth/callback");
    await_revision(&team, |_| true);
    assert!(literals(&team).contains(&"DOMAIN_SERVER=http://example.com/chat".into()));

    team.apply(chat_ui(&["crm", "docs"], with(json!({"version": "v0.8.8"}))));
    await_wiring(&team, &["wired", "wired"]);
}

#[test]
fn a_base_that_does_not_fit_librechats_schema_is_reported_and_rendered() {
    let team = Cluster::shared().namespace();
    let set_base = |text: &str| team.apply(config_map("base", json!({"librechat.yaml": text})));
    let with_model_spec = |server: &str| {
        format!(
            "modelSpecs: {{list: [{{name: a, label: a, preset: {{endpoint: openAI}}, mcpServers: [{server}]}}]}}"
        )
    };
    team.apply(server("docs", json!({})));
    team.apply(chat_ui(&["docs"], json!({"librechat": {"baseConfigRef": {"name": "base"}}})));
    for (base, words) in [
        ("interface: {presetz: true}".into(), "presetz"),
        (with_model_spec("dosc"), "no server is called `dosc`"),
    ] {
        set_base(&with_model_spec("docs"));
        await_reason(&team, "ChatUI", "chat", RENDERED, "Rendered");
        set_base(&base);
        let found = await_reason(&team, "ChatUI", "chat", RENDERED, "BaseConfigMismatch");
        assert!(
            found["status"] == "True" && found["message"].to_string().contains(words),
            "{found}"
        );
        assert_eq!(wired_names(&team), ["docs"]);
    }
}
