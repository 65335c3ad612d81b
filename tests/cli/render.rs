//! `render`.

use serde_json::json;

use crate::{
    command::librechat_verdict,
    plugin::{assert_holds, mcp, parse, resource, server_at, text_of},
};

#[test]
fn renders_the_worked_example_and_names_what_is_left_out() {
    let output = mcp(&["render", "-"], &text_of("tests/cases/example/input.yaml"));
    assert_holds(&output.stderr, &["`graph` is left out (SSORequired)"]);
    let text = output.ok();
    assert_eq!(librechat_verdict(&text, &[])["startup"], "loads");
    assert!(!text.contains("docs-token-1") && !text.contains("crm-secret-1"), "{text}");

    // The variables' names and the wording of the user's key are free.
    let comparable = |text: &str| {
        let mut config =
            parse(&regex::Regex::new("NAVIQUE_MCP_\\w+").unwrap().replace_all(text, ""));
        config["mcpServers"]["tickets"]["customUserVars"]["MCP_API_KEY"].take();
        config
    };
    assert_eq!(
        comparable(&text),
        comparable(&text_of("tests/cases/example/expected-librechat.yaml"))
    );
}

#[test]
fn an_images_tag_stands_for_the_version_but_never_widens_a_title() {
    let external = json!({"url": "https://a.example.com/mcp", "requestHeaders": {"X-A": "b"}});
    let server = resource(
        "MCPServer",
        "a",
        &json!({"mode": "external", "displayName": "Read-only", "external": external}),
    );
    for (tag, version, title) in [
        ("v0.8.7", None, None),
        ("v0.8.7", Some("v0.8.8"), Some("Read-only")),
        ("v0.8.8", None, Some("Read only")),
        ("latest", None, Some("Read only")),
    ] {
        let librechat = json!({"deploymentRef": {"name": "librechat"}, "version": version});
        let chat_ui = resource(
            "ChatUI",
            "chat",
            &json!({"mcpRefs": [{"name": "a"}], "librechat": librechat}),
        );
        let deployment = json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": "librechat", "annotations": {"core.navique.com/chat-ui": "chat"}},
            "spec": {"selector": {}, "template": {"spec": {"containers": [{"name": "api", "image": format!("librechat:{tag}")}]}}},
        });
        let output = mcp(&["render", "-"], &format!("{server}\n---\n{chat_ui}\n---\n{deployment}"));
        assert_eq!(output.stderr.contains("LibreChatTooOld"), title.is_none(), "{}", output.stderr);
        assert_eq!(parse(&output.ok())["mcpServers"]["a"]["title"].as_str(), title);
    }
}

fn chat_ui(name: &str, servers: &[&str]) -> String {
    let references: Vec<_> = servers.iter().map(|name| json!({"name": name})).collect();
    resource("ChatUI", name, &json!({"mcpRefs": references}))
}

#[test]
fn a_faulty_server_fails_only_the_chat_ui_that_lists_it() {
    let servers = server_at("good", "https://a.example.com/mcp") + &server_at("bad", "ftp://a");
    let text = servers + &chat_ui("one", &["good"]) + &chat_ui("two", &["good", "bad"]);
    assert_holds(
        &mcp(&["render", "-"], &text).failed(),
        &["--chat-ui", "default/one", "default/two"],
    );
    assert_holds(&mcp(&["render", "-", "--chat-ui", "three"], &text).failed(), &["no such ChatUI"]);

    let one = mcp(&["render", "-", "--chat-ui", "one"], &text).ok();
    let two = mcp(&["render", "-", "--chat-ui", "default/two"], &text);
    assert_holds(&two.stderr, &["url-scheme", "`bad` is left out (InvalidSpec)"]);
    assert_eq!((two.code, two.stdout), (Some(1), one));
}

#[test]
fn prints_nothing_without_a_sound_base_config() {
    let chat =
        resource("ChatUI", "chat", &json!({"librechat": {"baseConfigRef": {"name": "base"}}}));
    let with = |data: &str| {
        format!("{chat}---\nkind: ConfigMap\nmetadata: {{name: base}}\ndata:\n  {data}\n")
    };
    for (text, code, cause) in [
        (chat.clone(), 2, "found no ConfigMap/default/base"),
        (with("other.yaml: ''"), 1, "has no key `librechat.yaml`"),
        (with("librechat.yaml: |\n    cache: true\n    version: 1.3"), 1, "<stdin>:9:14"),
        (server_at("a", "http://a/mcp"), 2, "found no ChatUI"),
    ] {
        let output = mcp(&["render", "-"], &text);
        assert_eq!((output.code, &*output.stdout), (Some(code), ""), "{}", output.stderr);
        assert_holds(&output.stderr, &[cause]);
    }
}

#[test]
fn text_reaches_librechats_own_parser_unchanged() {
    const PARTS: &str = "no¦null¦~¦1¦0¦.¦e3¦_¦0x¦0o¦:30¦2024-01-31¦-¦---¦: ¦ #¦ ¦\n¦\t¦\r¦'¦\"¦\\¦|¦>¦<<¦=¦*¦&¦!¦%¦{¦é¦\u{85}¦\u{2028}¦\u{feff}";
    let (parts, mut rng) = (Vec::from_iter(PARTS.split('¦')), fastrand::Rng::with_seed(1));
    let mut text = || (0..rng.u8(..4)).map(|_| *rng.choice(&parts).unwrap()).collect::<String>();
    let texts: Vec<_> = (0..1500).map(|index| (format!("s{index}"), text())).collect();
    let mut manifests = chat_ui("chat", &Vec::from_iter(texts.iter().map(|(name, _)| &**name)));
    for (name, text) in &texts {
        let spec =
            json!({"mode": "external", "description": text, "external": {"url": "http://a"}});
        manifests += &resource("MCPServer", name, &spec).replace('\u{feff}', "\\ufeff");
    }

    let verdict = librechat_verdict(&mcp(&["render", "-"], &manifests).ok(), &[]);

    for (name, text) in &texts {
        assert_eq!(verdict["mcpServers"][name]["description"], *text, "{}", verdict["errors"]);
    }
}
