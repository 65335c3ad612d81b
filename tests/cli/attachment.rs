//! Servers that attach from other namespaces, in `lint` and `render`.

use serde_json::{Value, json};

use crate::plugin::{assert_holds, lint, mcp, parse};

fn object(kind: &str, namespace: &str, name: &str, spec: Value) -> String {
    let version = if kind == "Service" { "v1" } else { "core.navique.com/v1alpha1" };
    let metadata = json!({"namespace": namespace, "name": name});
    format!(
        "---\n{}\n",
        json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec})
    )
}

fn attached(namespace: &str, name: &str, external: Value) -> String {
    let references = json!([{"namespace": "chat", "name": "main"}]);
    let spec = json!({"mode": "external", "external": external, "chatUIRefs": references});
    object("MCPServer", namespace, name, spec)
}

fn wiki(namespace: &str) -> String {
    attached(namespace, "wiki", json!({"url": format!("http://wiki.{namespace}.svc/mcp")}))
}

fn namespace(name: &str, label: &str) -> String {
    format!("---\nkind: Namespace\nmetadata: {{name: {name}, labels: {{chat: '{label}'}}}}\n")
}

fn chat_ui() -> String {
    let allowed = json!([
        {"namespaceSelector": {"matchLabels": {"chat": "yes"}}},
        {"namespace": "docs", "serverNames": ["wiki"], "maxServers": 1},
    ]);
    object("ChatUI", "chat", "main", json!({"allowedServers": allowed}))
}

fn server_names(config: &str) -> Vec<String> {
    parse(config)["mcpServers"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn admitted_namespaces_are_rendered_under_their_names_and_without_findings() {
    let text = chat_ui() + &wiki("docs") + &namespace("a", "yes") + &wiki("a");
    assert_eq!(lint(&text), []);
    assert_eq!(server_names(&mcp(&["render", "-"], &text).ok()), ["a_wiki", "wiki"]);
    // The ChatUI is usually in another team's repository.
    assert_eq!(lint(&wiki("a")), []);
}

#[test]
fn a_server_that_is_left_out_gets_a_warning_that_says_why() {
    let labelled = namespace("a", "yes");
    let at = |url: &str| labelled.clone() + &attached("a", "wiki", json!({"url": url}));
    let second = attached("docs", "zoo", json!({"url": "https://zoo.example.com/mcp"}));
    for (manifests, server, words) in [
        (namespace("a", "no") + &wiki("a"), "a/wiki", "NotAllowedByChatUI"),
        (wiki("a"), "a/wiki", "add its Namespace manifest"),
        (at("http://wiki/mcp"), "a/wiki", "wiki.a.svc"),
        (at("http://wiki.docs.svc/mcp"), "a/wiki", "HostOutsideNamespace"),
        (wiki("docs") + &second, "docs/zoo", "TooManyServers"),
    ] {
        let text = chat_ui() + &manifests;
        let [finding] = &lint(&text)[..] else { panic!("{:?}", lint(&text)) };
        assert_eq!(
            [&finding.rule, &finding.field, &finding.severity],
            ["not-attached", "spec.chatUIRefs[0]", "warning"]
        );
        assert_eq!(finding.object, Some(format!("MCPServer/{server}")));
        assert_holds(&finding.message, &[words]);

        let rendered = mcp(&["render", "-"], &text);
        assert_holds(&rendered.stderr, &[server, words]);
        assert!(server_names(&rendered.ok()).iter().all(|name| name == "wiki"));
    }
}

#[test]
fn an_external_name_for_another_namespace_is_left_out() {
    let alias = json!({"type": "ExternalName", "externalName": "mongodb.chat.svc.cluster.local"});
    let text = chat_ui() + &wiki("docs") + &object("Service", "docs", "wiki", alias);
    let output = mcp(&["render", "-"], &text);
    assert_holds(&output.stderr, &["`docs/wiki` is left out (HostOutsideNamespace)"]);
    assert_eq!(server_names(&output.ok()), [""; 0]);
}

#[test]
fn assumed_secrets_render_what_real_ones_do() {
    let keyed = |key: &str| json!({"name": "vault", "key": key});
    let external = json!({
        "url": "https://wiki.docs.svc/mcp",
        "headersSecretRef": {"name": "headers"},
        "proxySecretRef": keyed("proxy"),
        "apiKey": {"source": "admin", "authorizationType": "bearer", "secretRef": keyed("key")},
    });
    let text = chat_ui() + &attached("docs", "wiki", external);
    assert_holds(&mcp(&["render", "-"], &text).stderr, &["SecretNotFound"]);
    let assumed = mcp(&["render", "-", "--assume-secrets"], &text).ok();

    let secret = |name: &str, data: &str| {
        format!(
            "---\nkind: Secret\nmetadata: {{namespace: docs, name: {name}}}\nstringData: {data}\n"
        )
    };
    let secrets = secret("headers", "{ASSUMED: a}")
        + &secret("vault", "{proxy: 'http://proxy.docs.svc', key: b}");
    assert_eq!(assumed, mcp(&["render", "-"], &(text + &secrets)).ok());
    assert_eq!(server_names(&assumed), ["wiki"]);
}
