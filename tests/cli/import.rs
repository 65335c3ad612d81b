//! `import`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    command::{Output, librechat_verdict},
    plugin::{Folder, assert_holds, lint, mcp, parse, platform, text_of},
};

const ENV_FILE: &str = "FILES_TOKEN=files-hunter2\r\nexport TICKETS_KEY='pa$$#hunter2'\r\n\
    CRM_SECRET=crm-hunter2 # note\r\nZONES_KEY=\"zones-hunter2\"\r\nGATEWAY_KEY=unused-hunter2\r\n\
    OPENID_ISSUER=https://sso.example.com\r\nBASE=https://base.example.com/v1\r\nHOST=docs\r\nPORT=8080\r\n\
    WITH_USER=https://me:hunter2@a.example.com\r\nWITH_QUERY=https://a.example.com/?k=hunter2\r\n\
    WITH_PATH=https://a.example.com/s/hunter2/sse\r\n";

pub fn import(text: &str) -> Output {
    let folder = Folder::new();
    let output = folder
        .write(".env", ENV_FILE)
        .run(&["import", "-", "-n", "chat", "--env-file", ".env"], text);
    assert!(!output.stderr.contains("hunter2"), "{}", output.stderr);
    for document in output.stdout.split("\n---\n").filter(|text| !text.contains("\nkind: Secret\n"))
    {
        assert!(!document.contains("hunter2"), "{document}");
    }
    output
}

pub fn import_servers(servers: &str) -> Output {
    import(&format!("version: '1'\nmcpServers: {{{servers}}}\n"))
}

/// By `kind/name`.
pub fn objects(manifests: &str) -> BTreeMap<String, Value> {
    let objects: Vec<Value> = serde_saphyr::from_multiple(manifests).unwrap();
    let key = |object: &Value| {
        format!("{}/{}", object["kind"], object["metadata"]["name"]).replace('"', "")
    };
    objects.into_iter().map(|object| (key(&object), object)).collect()
}

#[test]
fn a_config_imports_lints_and_renders_to_the_same_servers() {
    let text = text_of("tests/cli/fixtures/librechat.yaml");
    let imported = import(&text);
    let needs = [
        "`spec.mcp.security.stdioNamespaces: [chat]`",
        "`spec.mcp.security.allowLoopback: true`",
        r#"`spec.mcp.security.tokenHosts: ["graph.example.com","people.example.com"]`"#,
        "the feature mcp-oauth",
        "need OAuth: `Team Wiki`; run `kubectl mcp probe`",
        ":22: note: mcpServers.Team Wiki.type: set to sse",
    ];
    assert_holds(&imported.stderr, &needs);
    let security = json!({"stdioNamespaces": ["chat"], "allowLoopback": true, "tokenHosts": ["graph.example.com", "people.example.com"]});
    let manifests = imported.ok() + &platform(&json!({"security": security}));
    assert_eq!(lint(&manifests), []);
    let rendered = mcp(&["render", "-"], &manifests).ok();
    let verdict = librechat_verdict(&rendered, &[]);
    assert_eq!(
        (&verdict["startup"], &verdict["dropped"]),
        (&json!("loads"), &json!([])),
        "{verdict}"
    );

    let (mut expected, mut rendered) = (parse(&text), parse(&rendered));
    let servers = expected["mcpServers"].as_object_mut().unwrap();
    let wiki = servers.remove("Team Wiki").unwrap();
    servers.insert("Team_Wiki".into(), wiki);
    for server in servers.values_mut().map(|server| server.as_object_mut().unwrap()) {
        server.entry("timeout").or_insert(json!(60000));
        if server.contains_key("url") {
            let has_oauth = server.contains_key("oauth");
            server.entry("requiresOAuth").or_insert(json!(has_oauth));
        }
    }
    let written_out = json!({
        "Team_Wiki": {"type": "sse", "title": "Team Wiki"},
        "files": {"type": "streamable-http"},
        "events": {"type": "websocket"},
        "sheets": {"oauth": {"redirect_uri": "https://chat.example.com/api/mcp/sheets/oauth/callback"}},
        "time_zones": {"type": "stdio"},
    });
    json_patch::merge(&mut expected["mcpServers"], &written_out);
    let objects = objects(&manifests);
    for (field, secret, key, value) in [
        ("/files/headers/Authorization", "files-headers", "Authorization", "Bearer files-hunter2"),
        ("/files/headers/X-Api-Key", "files-headers", "X-Api-Key", "literal-hunter2"),
        ("/tickets/apiKey/key", "tickets-api-key", "key", "pa$$#hunter2"),
        ("/crm/oauth/client_id", "crm-oauth", "client-id", "chat"),
        ("/crm/oauth/client_secret", "crm-oauth", "client-secret", "crm-hunter2"),
        ("/crm/oauth_headers/X-Tenant", "crm-provider", "X-Tenant", "blue"),
        (
            "/time_zones/env/DATABASE_URL",
            "time-zones-environment",
            "DATABASE_URL",
            "postgres://me:db-hunter2@db/zones",
        ),
        ("/time_zones/env/ZONES_KEY", "time-zones-environment", "ZONES_KEY", "zones-hunter2"),
    ] {
        assert_eq!(objects[&format!("Secret/mcp-{secret}")]["stringData"][key], value);
        let variable = rendered["mcpServers"].pointer_mut(field).unwrap().take();
        assert!(variable.as_str().unwrap().starts_with("${NAVIQUE_MCP_"), "{field}");
        expected["mcpServers"].pointer_mut(field).unwrap().take();
    }
    expected["modelSpecs"]["list"][0]["mcpServers"][0] = json!("Team_Wiki");
    for part in [
        "/mcpServers",
        "/version",
        "/cache",
        "/endpoints/custom",
        "/modelSpecs",
        "/interface/customWelcome",
        "/mcpSettings/allowedAddresses",
    ] {
        expected["mcpSettings"]["allowedAddresses"]
            .as_array_mut()
            .unwrap()
            .sort_by_key(Value::to_string);
        assert_eq!(rendered.pointer(part), expected.pointer(part), "{part}");
    }
}

#[test]
fn keeps_tool_names_wherever_the_rules_allow() {
    let keys = ["my docs", "my_docs", "My-Docs", "天气", "docs.v2", "docs-v2", "a_mcp_b", "_"];
    let servers = keys.map(|key| format!("'{key}': {{url: 'https://a.example.com/sse'}}"));
    let imported = import_servers(&servers.join(", "));
    let renamed = imported.stderr.lines().filter(|line| line.contains("its tools are renamed"));
    let renamed: Vec<_> = renamed.map(|line| line.split(": ").nth(2).unwrap()).collect();
    assert_eq!(renamed, ["mcpServers.my docs", "mcpServers.docs.v2", "mcpServers.a_mcp_b"]);

    let rendered = parse(&mcp(&["render", "-"], &imported.ok()).ok());
    let names = Vec::from_iter(rendered["mcpServers"].as_object().unwrap().keys());
    assert_eq!(
        names,
        [
            "My-Docs",
            "_",
            "a-mcp-b",
            "docs-v2",
            "docs-v2-2",
            "my_docs",
            "my_docs-2",
            "server_735243"
        ]
    );
}

#[test]
fn fills_variables_into_the_start_of_a_url() {
    let imported = import_servers(
        "a: {url: '${BASE}/sse'}, b: {url: 'http://${HOST}:${PORT}/sse'}, c: {url: '${BASE}'}",
    );
    let objects = objects(&imported.ok());
    let urls = ["a", "b", "c"]
        .map(|name| &objects[&format!("MCPServer/{name}")]["spec"]["external"]["url"]);
    assert_eq!(
        urls,
        ["https://base.example.com/v1/sse", "http://docs:8080/sse", "https://base.example.com/v1"]
    );
}

#[test]
fn leaves_out_and_names_a_server_that_it_cannot_carry_over() {
    for (entry, code, cause) in [
        ("url: '${UNSET}/sse'", 0, "`${UNSET}` has no value"),
        ("url: '${WITH_USER}/sse'", 0, "[url-credentials]"),
        (
            "url: 'https://${FILES_TOKEN}.example.com/sse'",
            0,
            "`${FILES_TOKEN}` may contain a secret",
        ),
        ("url: 'http://a', oauth: {scope: '${CRM_SECRET}'}", 0, "[env-reference]"),
        (
            "url: 'http://a', oauth: {revocation_endpoint: '${WITH_PATH}'}",
            0,
            "`${WITH_PATH}` may contain a secret",
        ),
        (
            "url: 'http://a', oauth: {client_id: a, client_secret: hunter2}",
            1,
            "unless both OAuth endpoints",
        ),
        ("command: 'env API_KEY=hunter2 a', args: []", 0, "seems to contain a credential"),
        ("url: 'http://a', headers: {X-Key: 'hunter2:{{LIBRECHAT_USER_ID}}'}", 0, "[secret-var]"),
        (r#"command: a, env: {A: '${UNSET}', KEY: "a\nb"}"#, 0, "contains a control character"),
        ("url: 'ftp://a'", 1, "[url-scheme]"),
        ("url: 'http://a', headers: {X: '{{NOBODY}}'}", 1, "[placeholder-unknown]"),
        ("url: 'http://a', type: streamableHttp", 1, "one of stdio, websocket"),
        ("url: 'http://a', timeout: 1e30", 1, "out of range"),
        ("title: Nothing", 1, "mcpServers.bad.url"),
    ] {
        let output = import_servers(&format!("bad: {{{entry}}}, good: {{url: 'http://b/sse'}}"));
        assert_holds(&output.stderr, &["server `bad` is left out", cause]);
        assert!(output.stderr.ends_with("servers imported: 1 of 2; left out: `bad`\n"), "{entry}");
        assert_eq!(output.code, Some(code), "{entry}");
        let names = Vec::from_iter(objects(&output.stdout).into_keys());
        assert_eq!(
            names,
            ["ChatUI/librechat", "ConfigMap/librechat-base", "MCPServer/good"],
            "{entry}"
        );
    }
}

#[test]
fn too_many_headers_are_refused_before_any_of_them_is_converted() {
    let notes = |count: usize| {
        let headers: Vec<_> = (0..count).map(|index| format!("X-{index}: '${{HOST}}'")).collect();
        import_servers(&format!("a: {{url: 'http://a', headers: {{{}}}}}", headers.join(", ")))
            .stderr
    };
    let converted = |notes: &str| notes.matches("mcpServers.a.headers.X-").count();
    assert_eq!(converted(&notes(20)), 20);
    let refused = notes(20_000);
    assert_holds(&refused, &["error: mcpServers.a.headers", "20000 entries", "256 at most"]);
    assert_eq!(converted(&refused), 0);
}

#[test]
fn reports_whatever_it_drops_changes_or_lacks() {
    for (entry, note) in [
        ("command: a", "a.args: is missing, and is rendered empty"),
        ("command: a, args: [--auth, none], env: {OPENAIKEY: hunter2}", "a.env.OPENAIKEY: moved"),
        ("command: a, args: [], env: {PASSPHRASE: hunter2}", "a.env.PASSPHRASE: moved"),
        ("command: a, args: [], env: {PORT: 1.10}", "a.env.PORT: put in quotes"),
        ("command: a, args: [], url: 'http://a', type: sse", "a.type: becomes stdio"),
        ("url: 'ws://a', headers: {X: b}", "a.headers: dropped"),
        ("url: 'http://a', headers: null", "a.headers: dropped: it is empty"),
        ("url: 'http://a', disabled: true", "a.disabled: dropped"),
        ("url: 'http://a', title: Docs (EU)", "users see `Docs EU`"),
        (
            "url: 'http://a', headers: {X: '${UNSET}'}",
            "you still need to set `${UNSET}` in key `X` of Secret mcp-a-headers",
        ),
        ("url: 'http://a', proxy: '${UNSET}'", "until you set its proxy URL"),
        ("url: 'http://a/A1b2C3d4E5f6G7h8/sse'", "[secret-in-path]"),
        (
            "url: 'http://a', apiKey: {source: admin, authorization_type: bearer}",
            "a.apiKey: dropped",
        ),
        (
            "url: 'http://a', apiKey: {source: user, authorization_type: custom}",
            "customUserVar MCP_API_KEY",
        ),
        ("url: 'http://a', oauth: {clientId: b}", "did you mean `client_id`?"),
        ("url: 'http://a', oauth: {}", "you still need to set the ChatUI's spec.ingress.host"),
        ("url: 'http://a', oauth: {}, requiresOAuth: false", "a.oauth: dropped"),
        (
            "url: 'http://a', oauth: {token_url: 'https://b.example.com'}",
            "a.oauth.token_url: dropped",
        ),
        (
            "url: 'http://a', oauth: {redirect_uri: 'http://localhost:3080/cb'}",
            "becomes https://<ingress.host>/api/mcp/a/oauth/callback",
        ),
        (
            "url: 'http://a', requiresOAuth: true, headers: {authorization: hunter2}",
            "a.headers.authorization: dropped",
        ),
    ] {
        let output = import_servers(&format!("a: {{{entry}}}"));
        assert_holds(&output.stderr, &[note]);
        let manifests =
            output.ok() + &platform(&json!({"security": {"stdioNamespaces": ["chat"]}}));
        assert!(objects(&manifests).contains_key("MCPServer/a"), "{entry}");
        assert!(!lint(&manifests).iter().any(|finding| finding.is_error()), "{entry}");
        assert_eq!(manifests.contains("\"1.10\""), entry.contains("1.10"));
    }
}

#[test]
fn takes_the_ingress_host_from_the_environment_if_no_redirect_uri_has_a_real_one() {
    let folder = Folder::new();
    folder.write(".env", "DOMAIN_SERVER=https://chat.example.com:8443/");
    let config =
        "mcpServers: {a: {url: 'http://a', oauth: {redirect_uri: 'http://localhost:3080/cb'}}}";
    let objects =
        objects(&folder.run(&["import", "-", "--env-file", ".env", "--name", "ui"], config).ok());
    assert_eq!(objects["ChatUI/ui"]["spec"]["ingress"]["host"], "chat.example.com:8443");
}

#[test]
fn keeps_a_subpath_and_plain_http_in_the_public_url() {
    for url in ["https://example.com/chat", "http://chat.corp.internal:3080"] {
        let folder = Folder::new();
        folder.write(".env", format!("DOMAIN_SERVER={url}/"));
        let config = "mcpServers: {a: {url: 'https://a.example.com/sse', oauth: {}}}";
        let manifests = folder.run(&["import", "-", "--env-file", ".env"], config).ok();
        let rendered = parse(&mcp(&["render", "-"], &manifests).ok());
        assert_eq!(
            rendered["mcpServers"]["a"]["oauth"]["redirect_uri"],
            format!("{url}/api/mcp/a/oauth/callback")
        );
    }
}

#[test]
fn reports_on_the_rest_of_the_file() {
    let output = import(
        "version: 1.30
future: true
endpoints: {custom: [{apiKey: abc}, {apiKey: user_provided}, {baseURL: 'https://me:pw@a/v1'}]}
mcpSettings: {allowedDomains: ['*.example.com', old.example.org], apps: false, catalogRecovery: 1}
mcpServers: {a: {url: 'https://a.example.com/sse'}}",
    );
    let notes = [
        ":1: note: version: put in quotes",
        ":2: warning: future: kept",
        "custom[0].apiKey: this seems",
        "custom[2].baseURL: this seems",
        "`old.example.org`",
        "catalogRecovery: dropped",
    ];
    assert_holds(&output.stderr, &notes);
    assert!(!output.stderr.contains("custom[1]"));
    let rendered = parse(&mcp(&["render", "-"], &output.ok()).ok());
    assert_eq!(rendered["version"], "1.30");
    assert_eq!(
        rendered["mcpSettings"],
        json!({"apps": false, "allowedDomains": ["https://a.example.com"]})
    );
    assert_holds(&import("mcpServers: {a: {url: 'http://a'}}").stderr, &["version: is missing"]);
}

#[test]
fn finds_the_config_in_a_config_map_or_in_helm_values() {
    let config = "    version: '1'\n    mcpServers:\n      a: {url: 'http://a/sse', typo: 1}\n";
    let plain = import(config).ok();
    for holder in [
        "kind: ConfigMap\ndata:\n  librechat.yaml: |\n",
        "image: {}\nlibrechat:\n  configYamlContent: |\n",
        "values:\n librechat:\n  configYamlContent: |\n",
        "configMaps:\n data:\n  librechat.yaml: |\n",
        "replicas: 1\napp:\n  config:\n",
    ] {
        let output = import(&format!("{holder}{config}"));
        assert_holds(&output.stderr, &["<stdin>:6: warning: mcpServers.a.typo"]);
        assert_eq!(output.ok(), plain);
    }
}

#[test]
fn a_file_without_servers_is_an_error_with_a_hint() {
    for text in [
        "",
        "version: '1'",
        "mcpServers:",
        "mcpServers: {}",
        "endpoints:\n  mcpServers: {a: {}}",
        "kind: Pod",
    ] {
        let output = import(text);
        assert_eq!((output.code, &*output.stdout), (Some(2), ""), "{text}");
        assert_holds(&output.stderr, &["no server under a top-level mcpServers", "baseConfigRef"]);
    }
}

#[test]
fn writes_a_folder_with_the_secrets_and_the_settings_apart() {
    let (folder, text) = (Folder::new(), text_of("tests/cli/fixtures/librechat.yaml"));
    folder.write(".env", ENV_FILE);
    let args = [
        "import",
        "-",
        "-n",
        "chat",
        "--env-file",
        ".env",
        "--deployment",
        "app",
        "--output-dir",
        "out",
    ];
    assert_eq!(folder.run(&args, &text).ok(), "");

    let read = |name: &str| std::fs::read_to_string(folder.path("out").join(name)).unwrap();
    for (name, kinds) in [
        ("cluster/platform-config.yaml", &["PlatformConfig"][..]),
        ("1-secrets.yaml", &["Secret"]),
        ("2-servers.yaml", &["MCPServer"]),
        ("3-chat.yaml", &["ChatUI", "ConfigMap"]),
    ] {
        let mut found =
            Vec::from_iter(objects(&read(name)).into_values().map(|it| it["kind"].clone()));
        found.dedup();
        assert_eq!(found, kinds);
        assert_eq!(read(name).contains("hunter2"), kinds == ["Secret"], "{name}");
    }
    assert_eq!(read(".gitignore"), "1-secrets.yaml\n");
    let librechat = &objects(&read("3-chat.yaml"))["ChatUI/librechat"]["spec"]["librechat"];
    assert_eq!(
        (&librechat["deploymentRef"], &librechat["version"]),
        (&json!({"name": "app"}), &Value::Null)
    );
    assert_eq!(folder.lint(&["out"], ""), []);
    assert_holds(&folder.run(&args, &text).failed(), &["cannot write out: it is not empty"]);
}

#[test]
fn with_a_chat_a_config_gives_only_servers_and_secrets() {
    let config = "version: '1'\nmcpServers: {a: {url: 'http://a/sse', headers: {X-Key: hunter2}}}";
    let objects = objects(&mcp(&["import", "-", "--chat", "librechat/chat"], config).ok());
    assert_eq!(Vec::from_iter(objects.keys()), ["MCPServer/a", "Secret/mcp-a-headers"]);
    assert_eq!(objects["MCPServer/a"]["spec"]["chatUIRefs"][0]["name"], "chat");
}
