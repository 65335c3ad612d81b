//! `kubectl mcp` beside a real API server: `audit`, and that `lint` and `import` agree with it.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{
    ALL_FEATURES, Cluster, documents,
    objects::{chat_ui, server, server_at},
    repository, run, until,
};

fn words(text: &str) -> Vec<String> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn audit_counts_a_model_specs_tools_from_the_statuses() {
    let cluster = Cluster::start(&[]);
    let team = cluster.namespace();
    for (name, count) in [("a", 98), ("b", 79)] {
        team.apply(server_at(name, "https://example.com/mcp"));
        let info = json!({"name": name, "version": "1"});
        let probe =
            json!({"serverInfo": info, "protocolVersion": "2025-11-25", "toolCount": count});
        team.patch("MCPServer", &format!("{name}/status"), json!({"status": {"probe": probe}}));
    }
    let spec = json!({"name": "ops", "label": "Ops", "preset": {"endpoint": "openAI"}, "mcpServers": ["a", "b"]});
    let base = json!({"version": "1.3.5", "modelSpecs": {"list": [spec]}});
    team.apply(json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "base"},
        "data": {"librechat.yaml": base.to_string()},
    }));
    let mut chat = chat_ui("chat", &["a", "b"]);
    chat["spec"]["librechat"] = json!({"baseConfigRef": {"name": "base"}});
    team.apply(chat);
    let shown = cluster.kubectl(&["mcp", "audit", "-n", &team.name], "").ok();
    let line = shown.lines().find(|line| line.ends_with("[model-spec-tools]")).expect(&shown);
    assert!(line.contains("spec.librechat.baseConfigRef") && line.contains("177 tools"), "{line}");
}

#[test]
fn audit_shows_what_enforce_would_deny_and_whom_that_affects() {
    // With no webhook, the objects are stored as if they predated the rules.
    let cluster = Cluster::start(&[]);
    let audit = |args: &[&str]| cluster.kubectl(&[&["mcp", "audit"], args].concat(), "");
    let (a, b) = (cluster.namespace_named("team-a"), cluster.namespace_named("team-b"));
    a.apply(server_at("good", "https://good.example.com/mcp"));
    a.apply(server_at("leaky", "https://me:hunter2@a.example.com/mcp"));
    a.apply(server_at("plain", "http://a.example.com/mcp"));
    a.apply(server("search", json!({"mode": "catalog", "catalog": "websearch"})));
    a.apply(chat_ui("one", &["good", "leaky"]));
    a.apply(chat_ui("two", &["leaky", "plain"]));
    b.apply(server_at("leaky", "https://b.example.com/mcp"));
    cluster.set_platform(json!({"admission": {"mode": "audit"}, "policy": {"requireTLS": true}}));

    let all = audit(&["-A"]);
    let table = [
        "NAMESPACE KIND NAME ENFORCE WIRABLE CHATUIS RULES",
        "team-a ChatUI one admit - one ref-unwired",
        "team-a ChatUI two admit - two ref-unwired",
        "team-a MCPServer good admit yes one -",
        "team-a MCPServer leaky deny no one,two url-credentials",
        "team-a MCPServer plain deny yes two tls-required",
        "team-a MCPServer search deny no - license-catalog",
        "team-b MCPServer leaky admit yes - -",
    ];
    assert_eq!(
        (all.code, &words(&all.stdout)[..table.len()]),
        (Some(1), &table.map(String::from)[..]),
        "{all:?}"
    );
    assert!(
        all.stderr.contains("enforce would deny 3 of 7 objects")
            && !format!("{all:?}").contains("hunter2")
    );
    audit(&["-n", "team-b"]).ok();
    assert!(audit(&[]).stderr.contains("found no MCPServer or ChatUI in namespace default"));

    let findings = |args: &[&str]| {
        let output = audit(&[&["-n", "team-a", "-o", "json"], args].concat());
        let report: Value = serde_json::from_str(&output.stdout).unwrap();
        report["findings"].as_array().unwrap().clone()
    };
    let leak = findings(&[]).into_iter().find(|found| found["rule"] == "url-credentials").unwrap();
    assert_eq!([&leak["object"], &leak["field"]], ["MCPServer/team-a/leaky", "spec.external.url"]);
    assert_eq!((&leak["chatUIs"], &leak["line"]), (&json!(["one", "two"]), &Value::Null));

    // The flag beats the operator's verdict, which beats the Secret.
    let is_licensed =
        |args: &[&str]| !findings(args).iter().any(|found| found["rule"] == "license-catalog");
    cluster.install_license(ALL_FEATURES);
    assert!(is_licensed(&[]));
    a.patch(
        "PlatformConfig",
        "default/status",
        json!({"status": {"license": {"state": "Invalid"}}}),
    );
    assert!(!is_licensed(&[]));
    assert!(is_licensed(&["--license-features", "bundled-mcp-catalog"]));

    // More than one page.
    for index in 0..501 {
        b.apply(server_at(&format!("server-{index}"), "ftp://a"));
    }
    assert!(audit(&["-n", "team-b"]).failed().contains("enforce would deny 501 of 502 objects"));

    let kubeconfig = cluster.file("kubeconfig");
    let mut elsewhere = cluster.command(cluster.file("bin/kubectl-mcp"));
    elsewhere
        .env("KUBECONFIG", cluster.file("absent"))
        .args(["audit", "--kubeconfig"])
        .arg(kubeconfig);
    run(&mut elsewhere, "").ok();
    let unknown = audit(&["--context", "absent"]);
    assert!(unknown.code == Some(2) && unknown.stderr.contains("absent"), "{unknown:?}");

    cluster.kubectl(&["delete", "crd", "chatuis.core.navique.com"], "").ok();
    let uninstalled = audit(&[]);
    assert!(
        uninstalled.code == Some(2) && uninstalled.stderr.contains("install mcp-gate"),
        "{uninstalled:?}"
    );
}

/// tests/cli holds `lint` to the same table.
#[test]
fn kubectl_refuses_what_lint_says_the_schema_refuses() {
    let team = Cluster::shared().namespace();
    let text = fs::read_to_string(repository("tests/cli/fixtures/schema-cases.yaml")).unwrap();
    for case in documents(&text)[0].as_array().unwrap() {
        let output = team.kubectl(
            &["create", "--dry-run=server", "-f", "-"],
            case["manifest"].as_str().unwrap(),
        );
        assert_eq!(output.code == Some(0), case["error"].is_null(), "{case}: {output:?}");
    }
}

#[test]
fn create_makes_a_server_and_its_secret_or_nothing() {
    let cluster = Cluster::shared();
    let team = cluster.namespace();
    let create = |name: &str, url: &str| {
        cluster.kubectl(
            &["mcp", "create", name, "-n", &team.name, "--url", url, "-H", "X-Api-Key: hunter2"],
            "",
        )
    };
    let created = create("crm", "https://crm.example.com/mcp").ok();
    assert_eq!(created, "secret/mcp-crm-headers created\nmcpserver/crm created\n");
    team.wait_for("MCPServer", "crm", |server| server["status"]["phase"] == "Ready");

    assert!(create("crm", "https://other.example.com/mcp").failed().contains("already exists"));
    let denied = create("local", "http://localhost:8080/mcp").failed();
    assert!(
        denied.contains("spec.external.url") && denied.contains("[host-forbidden]"),
        "{denied}"
    );
    assert_eq!((team.list("MCPServer").len(), team.list("Secret").len()), (1, 1));
}

#[test]
fn kubectl_completes_the_plugins_commands_flags_and_values() {
    let (cluster, folder) = (Cluster::shared(), tempfile::tempdir().unwrap());
    let plugin = env!("CARGO_BIN_EXE_kubectl-mcp");
    for name in ["kubectl-mcp", "kubectl_complete-mcp"] {
        std::os::unix::fs::symlink(plugin, folder.path().join(name)).unwrap();
    }
    for (words, expected) in [
        ("imp", "import\n:4\n"),
        ("license k", "keygen\n:4\n"),
        ("lint --lic", "--license-features\n:4\n"),
        ("lint -o s", "sarif\n:4\n"),
        ("lint dep", ":0\n"),
    ] {
        let script =
            format!("PATH={}:$PATH kubectl __complete mcp {words}", folder.path().display());
        assert_eq!(run(cluster.command("sh").args(["-c", &script]), "").ok(), expected);
    }
}

#[test]
fn an_imported_folder_applies_as_its_notes_say_and_never_replaces_the_clusters_settings() {
    let cluster = Cluster::exclusive();
    let (team, folder) = (cluster.namespace(), tempfile::tempdir().unwrap());
    let folder = folder.path().to_str().unwrap();
    cluster.install_license(&["mcp-oauth"]);
    let config = repository("tests/cli/fixtures/librechat.yaml");
    let import =
        ["mcp", "import", config.to_str().unwrap(), "-n", &team.name, "--output-dir", folder];
    let notes = cluster.kubectl(&import, "").stderr;
    let commands =
        notes.split(" with `kubectl ").skip(1).map(|rest| rest.split('`').next().unwrap());
    let [create, apply] = Vec::from_iter(commands)[..] else { panic!("{notes}") };
    let kubectl = |command: &str| cluster.kubectl(&Vec::from_iter(command.split(' ')), "");

    kubectl(create).ok();
    until("the webhook has the settings", || kubectl(apply).code == Some(0));
    assert_eq!(team.list("MCPServer").len(), 9);

    let own = team.patch(
        "PlatformConfig",
        "default",
        json!({"spec": {"mcp": {"security": {"allowNativeTools": true}}}}),
    );
    assert!(kubectl(create).stderr.contains("already exists"));
    kubectl(apply).ok();
    assert_eq!(team.get("PlatformConfig", "default").unwrap()["spec"], own["spec"]);
}

#[test]
fn what_import_prints_is_admitted_under_the_settings_that_it_names() {
    let cluster = Cluster::exclusive();
    let team = cluster.namespace();
    let config = repository("tests/cli/fixtures/librechat.yaml");
    let manifests =
        cluster.kubectl(&["mcp", "import", config.to_str().unwrap(), "-n", &team.name], "").ok();
    let hosts = ["graph.example.com", "people.example.com"];
    cluster.set_platform(json!({"security": {"allowLoopback": true, "stdioNamespaces": [team.name], "tokenHosts": hosts}}));
    cluster.install_license(&["mcp-oauth"]);

    team.kubectl(&["apply", "-f", "-"], &manifests).ok();

    assert_eq!(team.list("MCPServer").len(), 9);
    let stored =
        team.kubectl(&["get", "mcp,chatui,configmap,secret,platformconfig", "-o", "yaml"], "").ok();
    let render = |text: &str| cluster.kubectl(&["mcp", "render", "-"], text);
    let platform = team.kubectl(&["get", "platformconfig", "default", "-o", "yaml"], "").ok();
    assert_eq!(render(&stored).ok(), render(&format!("{manifests}---\n{platform}")).ok());
}
