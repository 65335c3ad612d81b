//! `import`: where secrets and variables go, and the settings that the result needs.

use serde_json::{Value, json};

use crate::{
    command::librechat_verdict,
    import::{import, import_servers, objects},
    plugin::{Folder, assert_holds, lint, mcp, parse},
};

/// The PlatformConfig in an import's notes.
pub fn needed_settings(notes: &str) -> String {
    let block = notes.split_once("\n---\n").and_then(|(_, rest)| rest.split_once("...\n"));
    block.map_or(String::new(), |(manifest, _)| format!("---\n{manifest}"))
}

#[test]
fn a_secret_in_a_url_an_argument_or_beside_a_placeholder_becomes_one_of_secret_vars() {
    for (entry, field, text, values) in [
        (
            "url: 'https://a/${FILES_TOKEN}/sse'",
            "external/url",
            "https://a/{{FILES_TOKEN}}/sse",
            &["files-hunter2"][..],
        ),
        (
            "url: 'https://a/sse?apiKey=hunter2%2B&n=1'",
            "external/url",
            "https://a/sse?apiKey={{URL_KEY}}&n=1",
            &["hunter2+"],
        ),
        (
            "url: 'https://a/sse?token=hunter2a&key=hunter2b'",
            "external/url",
            "https://a/sse?token={{URL_KEY}}&key={{URL_KEY_2}}",
            &["hunter2a", "hunter2b"],
        ),
        (
            "url: '${WITH_PATH}'",
            "external/url",
            "https://a.example.com/s/{{WITH_PATH}}/sse",
            &["hunter2"],
        ),
        (
            "url: '${WITH_QUERY}'",
            "external/url",
            "https://a.example.com/?k={{WITH_QUERY}}",
            &["hunter2"],
        ),
        (
            "url: 'https://a/sse?k=${UNSET}'",
            "external/url",
            "https://a/sse?k={{UNSET}}",
            &["${UNSET}"],
        ),
        (
            "url: 'http://a', headers: {X: 'a ${FILES_TOKEN} {{LIBRECHAT_USER_ID}}'}",
            "external/headers/X",
            "a {{FILES_TOKEN}} {{LIBRECHAT_USER_ID}}",
            &["files-hunter2"],
        ),
        (
            "url: 'http://a', requestHeaders: {X-Key: hunter2}",
            "external/requestHeaders/X-Key",
            "{{CREDENTIAL}}",
            &["hunter2"],
        ),
        (
            "command: a, args: ['--key=${ZONES_KEY}']",
            "stdio/args/0",
            "--key={{ZONES_KEY}}",
            &["zones-hunter2"],
        ),
        ("command: a, args: [--api-key, hunter2]", "stdio/args/1", "{{CREDENTIAL}}", &["hunter2"]),
        (
            "command: sh, args: [-c, 'a --api-key hunter2']",
            "stdio/args/1",
            "a --api-key {{CREDENTIAL}}",
            &["hunter2"],
        ),
        (
            "command: a, args: ['postgres://me:hunter2@db']",
            "stdio/args/0",
            "postgres://{{CREDENTIAL}}@db",
            &["me:hunter2"],
        ),
        (
            "command: a, args: ['X:${OWN}'], env: {OWN: 'a ${ZONES_KEY}'}",
            "stdio/args/0",
            "X:a {{ZONES_KEY}}",
            &["zones-hunter2"],
        ),
        (
            "command: sh, args: [-c, 'a -p ${DB_PASSWORD}'], env: {DB_PASSWORD: hunter2}",
            "stdio/args/1",
            "a -p {{DB_PASSWORD}}",
            &["hunter2"],
        ),
    ] {
        let output = import_servers(&format!("a: {{{entry}}}"));
        let manifests = needed_settings(&output.stderr) + &output.ok();
        let objects = objects(&manifests);
        assert_eq!(
            objects["MCPServer/a"]["spec"].pointer(&format!("/{field}")),
            Some(&json!(text)),
            "{entry}"
        );
        let stored = objects["Secret/mcp-a-variables"]["stringData"].as_object().unwrap();
        assert_eq!(Vec::from_iter(stored.values()), values, "{entry}");
        let rendered = mcp(&["render", "-"], &manifests).ok();
        assert!(
            rendered.contains("${NAVIQUE_MCP_A_") && !rendered.contains("hunter2"),
            "{rendered}"
        );
    }
}

#[test]
fn keeps_the_keys_that_only_a_newer_librechat_has() {
    let servers = json!({
        "a": {
            "type": "streamable-http", "url": "https://a.example.com/mcp", "timeout": 60000, "requiresOAuth": true,
            "requestHeaders": {"X-Chat": "{{LIBRECHAT_BODY_CONVERSATIONID}}"},
            "oauthRefreshCoordination": true, "oauthRefreshWaitTimeout": 2000, "oauthPersistenceWaitTimeout": 3000,
            "oauth": {
                "redirect_uri": "https://chat.example.com/api/mcp/a/oauth/callback",
                "forward_audience_on_refresh": false, "revocation_endpoint_auth_methods_supported": ["none"],
            },
        },
        "b": {"type": "stdio", "command": "b", "args": [], "cwd": "/srv", "timeout": 60000},
    });
    let settings = json!({"catalogRecovery": {"reauthRetryMs": 5000}});
    let output = import(
        &json!({"version": "1", "mcpServers": servers, "mcpSettings": settings}).to_string(),
    );
    let manifests = needed_settings(&output.stderr) + &output.ok();
    assert_eq!(lint(&manifests), []);
    let text = mcp(&["render", "-"], &manifests).ok();
    let rendered = parse(&text);
    assert_eq!((&rendered["mcpServers"], &rendered["mcpSettings"]), (&servers, &settings));
    assert_eq!(librechat_verdict(&text, &[])["startup"], "loads");
}

#[test]
fn later_env_files_win_over_earlier_ones_and_over_the_charts_config_env() {
    let values = "librechat:
  configEnv: {A: chart, B: chart, C: chart, PORT: 8080}
  configYamlContent: |
    mcpServers: {a: {url: 'http://a:${PORT}/sse', headers: {A: '${A}', B: '${B}', C: '${C}'}}}";
    let folder = Folder::new();
    folder.write("first", "B=first\nC=first").write("second", "C=second");
    let objects = objects(
        &folder.run(&["import", "-", "--env-file", "first", "--env-file", "second"], values).ok(),
    );
    assert_eq!(
        objects["Secret/mcp-a-headers"]["stringData"],
        json!({"A": "chart", "B": "first", "C": "second"})
    );
    assert_eq!(objects["MCPServer/a"]["spec"]["external"]["url"], "http://a:8080/sse");
}

#[test]
fn warns_when_it_turns_off_a_native_tool_that_is_in_use() {
    let servers = "mcpServers: {a: {url: 'http://a/sse'}}\n";
    for (section, lost) in [
        ("webSearch: {searchProvider: searxng}", Some("Web Search:")),
        ("interface: {runCode: true}", Some("Code Interpreter:")),
        (
            "endpoints: {agents: {capabilities: [web_search, execute_code]}}",
            Some("Web Search and Code Interpreter:"),
        ),
        ("webSearch: {searchProvider: searxng}\ninterface: {webSearch: false}", None),
        ("", None),
    ] {
        let output = import(&format!("version: '1'\n{servers}{section}"));
        let warning =
            output.stderr.lines().find_map(|line| line.strip_prefix("warning: USERS WILL LOSE "));
        assert_eq!(warning.map(|text| &text[..=text.find(':').unwrap()]), lost, "{section}");
        let manifests = needed_settings(&output.stderr) + &output.ok();
        let rendered = parse(&mcp(&["render", "-"], &manifests).ok());
        assert_eq!(
            rendered["interface"]["webSearch"],
            if lost.is_some() { Value::Null } else { json!(false) }
        );
    }
}

#[test]
fn says_when_the_base_names_a_server_that_is_left_out() {
    let output = import(
        "version: '1'
modelSpecs: {list: [{name: a, label: A, preset: {endpoint: openAI}, mcpServers: [gone]}]}
mcpServers: {gone: {url: '${UNSET}'}}",
    );
    assert_holds(
        &output.stderr,
        &[":2: warning: modelSpecs.list[0].mcpServers[0]: no server is called `gone`"],
    );
}

#[test]
fn identifiers_in_oauth_settings_are_filled_in_and_secrets_are_not() {
    const TENANT: &str = "0f1e2d3c-4b5a-4978-8796-a5b4c3d2e1f0";
    let folder = Folder::new();
    folder.write(".env", format!("TENANT_ID={TENANT}\nREALM=staff\nSECRET_ID=hunter2\nX=hunter2"));
    let config = |name: &str| {
        let oauth = json!({
            "client_id": "chat", "scope": "api://${TENANT_ID}/read", "audience": "${REALM}",
            "authorization_url": format!("https://sso.example.com/${{{name}}}/authorize"),
            "token_url": "https://sso.example.com/realms/${REALM}/token",
        });
        let server = json!({"url": "https://a.example.com/sse", "oauth": oauth});
        json!({"version": "1", "mcpServers": {"a": server}}).to_string()
    };
    let import = |name| folder.run(&["import", "-", "--env-file", ".env"], &config(name));

    assert_eq!(lint(&config("TENANT_ID")), []);
    assert_eq!(
        objects(&import("TENANT_ID").ok())["MCPServer/a"]["spec"]["external"]["oauth"],
        json!({"interactive": {
            "authorizationURL": format!("https://sso.example.com/{TENANT}/authorize"),
            "tokenURL": "https://sso.example.com/realms/staff/token",
            "clientSecretRef": {"name": "mcp-a-oauth"},
            "scopes": [format!("api://{TENANT}/read")],
            "audience": "staff",
        }})
    );
    for name in ["SECRET_ID", "X"] {
        let output = import(name);
        assert_holds(&output.stderr, &["server `a` is left out", "may be a secret"]);
        assert!(!output.stdout.contains("hunter2"), "{}", output.stdout);
    }
}

#[test]
fn an_oauth_url_and_scopes_may_come_whole_from_the_environment() {
    let folder = Folder::new();
    folder.write(".env", "A=https://sso.example.com/oauth2/v1\nSCOPE='User.Read offline_access'");
    let config = "version: '1'
mcpServers:
  a:
    url: https://a.example.com/sse
    oauth: {client_id: chat, authorization_url: '${A}/in', token_url: '${A}/token', scope: '${SCOPE}'}";
    let objects = objects(&folder.run(&["import", "-", "--env-file", ".env"], config).ok());
    let oauth = &objects["MCPServer/a"]["spec"]["external"]["oauth"]["interactive"];
    assert_eq!(oauth["tokenURL"], "https://sso.example.com/oauth2/v1/token");
    assert_eq!(oauth["scopes"], json!(["User.Read", "offline_access"]));
}

#[test]
fn an_api_key_that_each_user_enters_becomes_a_header() {
    let output = import_servers(
        "a: {url: 'http://a/sse', customUserVars: {KEY: {title: Key, description: Yours}}, \
         apiKey: {source: admin, authorization_type: bearer, key: '{{KEY}}'}}",
    );
    let rendered = parse(&mcp(&["render", "-"], &output.ok()).ok());
    assert_eq!(rendered["mcpServers"]["a"]["headers"], json!({"Authorization": "Bearer {{KEY}}"}));
}

#[test]
fn a_server_with_a_token_placeholder_gets_the_issuer_from_the_environment() {
    let output = import_servers(
        "a: {url: 'https://a.example.com/sse', headers: {X: '{{LIBRECHAT_OPENID_ID_TOKEN}}'}}",
    );
    let manifests = needed_settings(&output.stderr) + &output.ok();
    let rendered = parse(&mcp(&["render", "-"], &manifests).ok());
    assert_eq!(rendered["mcpServers"]["a"]["headers"]["X"], "{{LIBRECHAT_OPENID_ID_TOKEN}}");
}
