//! `lint` on a librechat.yaml.

use serde_json::{Value, json};

use crate::plugin::{Folder, assert_holds, brief, lint, mcp, parse, platform, text_of};

/// The rule and the field of each finding on a server `a`.
fn on_server(entry: &str, settings: &str) -> Vec<String> {
    let findings =
        lint(&format!("version: '1'\nmcpServers: {{a: {{{entry}}}}}\nmcpSettings: {{{settings}}}"));
    let line = |line: String| line[2..].replace("librechat-", "").replace("mcpServers.", "");
    brief(&findings).into_iter().map(line).collect()
}

#[test]
fn a_valid_config_and_a_rendered_one_are_clean() {
    // The fixture has these two for `import` to move.
    let sound = text_of("tests/cli/fixtures/librechat.yaml")
        .replace("literal-hunter2", "${KEY}")
        .replace("db-hunter2", "${PASSWORD}");
    assert_eq!(lint(&sound), []);
    assert_eq!(lint(&mcp(&["render", "-"], &text_of("tests/cases/example/input.yaml")).ok()), []);
}

#[test]
fn what_makes_librechat_exit_is_an_error() {
    for (entry, field) in [
        ("command: a", "a.args"),
        ("authorization_url: 'https://a.example.com'", "a"),
        ("url: 'wss://a.example.com', type: sse", "a.url"),
        ("url: 'wss://a.example.com', obo: {scopes: a}", "a.obo"),
        ("url: a.example.com/sse", "a.url"),
        ("url: '${JWT_SECRET}'", "a.url"),
        ("url: '${A}', title: Docs (EU)", "a.title"),
        ("url: '${A}', timeout: -1", "a.timeout"),
        ("url: '${A}', startup: no", "a.startup"),
        ("url: '${A}', headers: {X-Version: 2024-01-31}", "a.headers.X-Version"),
        ("url: '${A}', customUserVars: {KEY: {title: Key}}", "a.customUserVars.KEY.description"),
        ("url: '${A}', oauth: {client_id: a, client_secret: b}", "a.oauth.client_secret"),
        (
            "url: '${A}', oauth: {token_exchange_method: basic_auth}",
            "a.oauth.token_exchange_method",
        ),
    ] {
        let mut found = on_server(entry, "");
        found.retain(|finding| finding.starts_with("error"));
        assert_eq!(found, [format!("error refused {field}")], "{entry}");
    }
    let findings =
        lint("version: 1.3\nmcpservers: {}\nmcpServers:\nmcpSettings: {allowedAddresses: [docs]}");
    let fields = ["version", "mcpservers", "mcpServers", "mcpSettings.allowedAddresses[0]"];
    let expected =
        (1..).zip(fields).map(|(line, field)| format!("{line} error librechat-refused {field}"));
    assert_eq!(brief(&findings), Vec::from_iter(expected));
    assert_holds(&findings[1].message, &["did you mean `mcpServers`?"]);
}

#[test]
fn warns_about_what_librechat_silently_ignores() {
    for (entry, finding) in [
        ("url: '${A}', oauth: {clientId: a}", "ignored a.oauth.clientId"),
        ("url: '${A}', oauth: {}, requiresOAuth: false", "ignored a.oauth"),
        ("url: '${A}', apiKey: {source: admin, authorization_type: bearer}", "ignored a.apiKey"),
        ("url: 'wss://a.example.com', headers: {X: b}", "ignored a.headers"),
        ("url: '${A}', headers: {X: '{{LIBRECHAT_USER_MAIL}}'}", "unexpanded a.headers.X"),
        ("url: '${A}', headers: {X: '${A}:${B}'}", "unexpanded a.headers.X"),
        ("url: '${A}', headers: {X: '${A:-b}'}", "unexpanded a.headers.X"),
        ("command: a, args: ['${MONGO_URI}']", "unexpanded a.args[0]"),
        ("url: 'https://a.example.com/mcp'", "transport a"),
        ("url: 'docs:8080/sse'", "transport a"),
        ("command: a, args: [], url: 'https://a.example.com'", "transport a"),
    ] {
        assert_eq!(on_server(entry, ""), [format!("warning {finding}")], "{entry}");
    }
    let colliding = "version: '1'\nmcpServers:\n  a b: {url: '${A}'}\n  a_b: {url: '${A}'}\n---\n";
    assert_eq!(
        brief(&lint(colliding)),
        ["4 warning librechat-collision mcpServers.a_b", "5 warning yaml-invalid"]
    );
}

#[test]
fn warns_of_servers_that_the_files_own_allowlist_blocks() {
    let (blocked, useless) =
        ("warning blocked a.url", "warning ignored mcpSettings.allowedDomains[0]");
    for (url, settings, expected) in [
        ("https://a.example.com", "", &[][..]),
        ("http://svc/sse", "", &[blocked]),
        ("http://svc/sse", "allowedAddresses: ['SVC:80']", &[]),
        ("http://svc:81/sse", "allowedAddresses: ['svc:80']", &[blocked]),
        ("http://svc:80/sse", "allowedDomains: ['http://svc:80']", &[blocked, useless]),
        ("http://svc:80/sse", "allowedDomains: ['svc:80']", &[blocked]),
        ("http://svc:8080/sse", "allowedDomains: ['http://svc']", &[]),
        ("http://svc:8080/sse", "allowedDomains: ['https://svc']", &[blocked]),
        ("http://svc/sse", "allowedDomains: [other], allowedAddresses: ['svc:80']", &[blocked]),
        ("http://10.0.0.7/sse", "allowedDomains: ['10.0.0.*']", &[blocked, useless]),
        ("http://10.0.0.7/sse", "allowedDomains: [10.0.0.0/8]", &[blocked, useless]),
        ("https://www.example.com", "allowedDomains: ['*.Example.com']", &[]),
        ("https://notexample.com", "allowedDomains: ['*.example.com']", &[blocked]),
        ("https://fcm.example.com", "", &[blocked]),
        ("ws://svc:90", "allowedDomains: [svc]", &[blocked]),
        ("ws://svc:90", "allowedDomains: [svc], allowedAddresses: ['svc:90']", &[]),
    ] {
        assert_eq!(
            on_server(&format!("url: '{url}'"), settings),
            expected,
            "{url} with {settings}"
        );
    }
    let provider = "url: 'https://a.example.com', oauth: {token_url: 'https://sso.internal/token'}";
    assert_eq!(
        on_server(provider, "allowedDomains: [a.example.com]"),
        ["warning blocked a.oauth.token_url"]
    );
    assert_eq!(on_server("url: 'https://a.example.com', proxy: '${PROXY}'", ""), [blocked]);
}

#[test]
fn points_into_a_config_map() {
    let start =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: chat}\ndata:\n  other.yaml: '{'\n";
    let block = format!(
        "{start}  librechat.yaml: |\n\n    version: '1'\n    mcpServers:\n      a: {{command: a}}\n"
    );
    let quoted =
        format!("{start}  config.yaml: \"version: '1'\\nmcpServers:\\n  a: {{command: a}}\"\n");
    for (text, line) in [(block.replace('\n', "\r\n"), 10), (block, 10), (quoted, 6)] {
        let findings = lint(&text);
        assert_eq!(brief(&findings), [format!("{line} error librechat-refused mcpServers.a.args")]);
        assert_eq!(findings[0].object.as_deref(), Some("ConfigMap/default/chat"));
    }
}

#[test]
fn checks_the_rest_of_the_file_against_librechats_schema() {
    let folder = Folder::new();
    for (section, finding, is_loaded) in [
        ("cache: 'true'", "error librechat-refused cache", false),
        ("interface: {agents: 1}", "error librechat-refused interface.agents", false),
        ("interface: {agents: {use: yes}}", "error librechat-refused interface.agents.use", false),
        (
            "modelSpecs: {list: [{name: a, label: A}]}",
            "error librechat-refused modelSpecs.list[0].preset",
            false,
        ),
        (
            "endpoints: {agents: {capabilities: [tools, flying]}}",
            "warning librechat-ignored endpoints.agents.capabilities[1]",
            false,
        ),
        ("future: true", "warning librechat-refused future", false),
        (
            "interface: {customWelcom: Hello}",
            "warning librechat-ignored interface.customWelcom",
            true,
        ),
        (
            "endpoints: {agents: {toolApproval: {deny: ['mcp:a:*']}}}",
            "warning server-unknown endpoints.agents.toolApproval.deny[0]",
            true,
        ),
        (
            "endpoints: {agents: {toolApproval: {ask: ['*_mcp_b']}}}",
            "warning server-unknown endpoints.agents.toolApproval.ask[0]",
            true,
        ),
        (
            "endpoints: {agents: {toolApproval: {ask: ['*_mcp_a', 'x_mcp_*', web_search]}}}",
            "",
            true,
        ),
    ] {
        let text = format!("version: '1'\nmcpServers: {{a: {{url: '${{A}}'}}}}\n{section}\n");
        let expected = Vec::from_iter((!finding.is_empty()).then(|| format!("3 {finding}")));
        assert_eq!(brief(&lint(&text)), expected, "{section}");
        let verdict =
            &folder.write("f", text).ask_librechat(&["f"], &[("A", "https://a.example.com")])[0];
        assert_eq!(verdict["ok"], is_loaded, "{section}");
    }
    assert_holds(
        &lint("version: '1'\ninterface: {customWelcom: a}")[0].message,
        &["did you mean `customWelcome`?"],
    );
}

#[test]
fn says_whether_librechat_ignores_an_unknown_key_or_exits() {
    let (folder, mut exits) = (Folder::new(), Vec::new());
    let schema = parse(&text_of("src/librechat/config-schema.json"));
    let is_plain =
        |schema: &Value| schema["additionalProperties"] == false && schema["required"].is_null();
    let sections = schema["properties"].as_object().unwrap().iter().filter(|(_, it)| is_plain(it));
    let names = Vec::from_iter(sections.map(|(section, _)| {
        let name = format!("librechat-{section}.yaml");
        folder.write(&name, format!("version: '1'\n{section}: {{zzzzzz: 1}}"));
        name
    }));
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let findings = folder.lint(&names, "");
    for (name, verdict) in names.iter().zip(folder.ask_librechat(&names, &[])) {
        let message = &findings.iter().find(|it| it.file == *name).unwrap().message;
        let is_refused = verdict["errors"].to_string().contains("unrecognized_keys");
        assert_eq!(
            [message.contains("exits"), message.contains("ignores")],
            [is_refused, !is_refused],
            "{name}"
        );
        exits.push(is_refused);
    }
    assert!(exits.contains(&true) && exits.contains(&false));
}

#[test]
fn gives_the_findings_of_the_imported_servers_at_their_own_lines() {
    let config = "version: '1'
mcpServers:
  a:
    type: streamable-http
    url: http://a.example.com:6000/mcp
    headers:
      Accept: text/html
      X-Team: a
    oauth:
      grant_types_supported: [client_credentials]
  b:
    command: npx -y b
    args: []
";
    let without_settings = [
        "5 warning plaintext-credentials mcpServers.a.url",
        "5 warning port-blocked mcpServers.a.url",
        "7 warning header-unsendable mcpServers.a.headers.Accept",
        "10 warning oauth-unsupported mcpServers.a.oauth.grant_types_supported",
        "12 warning command-arguments mcpServers.b.command",
    ];
    let findings = lint(config);
    assert_eq!(brief(&findings), without_settings);
    assert_holds(&findings[4].message, &["move them to args"]);

    let folder = Folder::new();
    folder.write("platform.yaml", platform(&json!({"policy": {"requireTLS": true}})));
    let mut with_settings = brief(&folder.lint(&["-", "platform.yaml"], config));
    with_settings.retain(|finding| !without_settings.contains(&finding.as_str()));
    assert_eq!(
        with_settings,
        [
            "5 warning tls-required mcpServers.a.url",
            "12 warning stdio-disabled mcpServers.b.command"
        ]
    );
}
