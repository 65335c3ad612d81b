//! `import` on what vendors publish, and `create`.

use serde_json::{Value, json};

use crate::{
    command::Output,
    import::objects,
    plugin::{Folder, assert_holds, lint, mcp},
};

fn import(text: &str) -> Output {
    let folder = Folder::new();
    folder.write(".env", "CRM_KEY=crm-hunter2\nAUTHORIZATION=Bearer own-hunter2");
    let args = ["import", "-", "--env-file", ".env", "-n", "team-a", "--chat", "librechat/chat"];
    let output = folder.run(&args, text);
    assert!(!output.stderr.contains("hunter2"), "{}", output.stderr);
    output
}

/// The block of the one server, and the values of its Secrets.
#[track_caller]
fn only_server(text: &str) -> (Value, Value) {
    let (mut specs, mut values) = (Vec::new(), json!({}));
    for object in objects(&import(text).ok()).into_values() {
        match object["kind"].as_str().unwrap() {
            "MCPServer" => specs.push(object["spec"].clone()),
            "Secret" => json_patch::merge(&mut values, &object["stringData"]),
            other => panic!("a team does not apply a {other}"),
        }
    }
    let [spec] = &specs[..] else { panic!("{specs:?}") };
    assert_eq!(spec["chatUIRefs"], json!([{"namespace": "librechat", "name": "chat"}]));
    (spec[spec["mode"].as_str().unwrap()].clone(), values)
}

#[test]
fn reads_each_editors_spelling_of_a_remote_server() {
    let url = "https://mcp.example.com";
    for (text, transport) in [
        (r#"{"mcpServers": {"a": {"url": "URL"}}}"#, "streamable-http"),
        (r#"{"mcpServers": {"a": {"serverUrl": "URL"}}}"#, "streamable-http"),
        (r#"{"mcpServers": {"a": {"httpUrl": "URL"}}}"#, "streamable-http"),
        (r#"{"mcpServers": {"a": {"url": "URL", "type": "streamableHttp"}}}"#, "streamable-http"),
        (r#"{"mcpServers": {"a": {"url": "URL", "transport": "sse"}}}"#, "sse"),
        (r#"{"servers": {"a": {"type": "http", "url": "URL"}}}"#, "streamable-http"),
        (
            r#"{"editor.tabSize": 2, "mcp": {"servers": {"a": {"type": "sse", "url": "URL"}}}}"#,
            "sse",
        ),
        (r#""mcpServers": {"a": {"url": "URL"},} // no outer braces"#, "streamable-http"),
        ("```json\n{\"servers\": {\"a\": {\"url\": \"URL\"}}}\n```\n", "streamable-http"),
        ("{mcpServers: {'a': {url: 'URL'}}}", "streamable-http"),
        (r#"{"mcpServers": {}, "servers": {"a": {"url": "URL"}}}"#, "streamable-http"),
        (r#"{"name": "com.example/a", "remotes": [{"type": "sse", "url": "URL"}]}"#, "sse"),
        (
            r#"{"servers": [{"server": {"name": "a", "remotes": [{"type": "sse", "url": "URL"}]}}]}"#,
            "sse",
        ),
    ] {
        let (external, _) = only_server(&text.replace("URL", url));
        assert_eq!(external, json!({"url": url, "type": transport}), "{text}");
    }
    assert_eq!(
        only_server(r#"{"servers": {"a": {"url": "https://a.example.com/sse"}}}"#).0["type"],
        "sse"
    );
}

#[test]
fn comments_are_no_part_of_any_value() {
    let (stdio, _) = only_server(
        r#"// in mcp.json
{"mcpServers": {
  // the charts: all of them
  "charts": {
    "command": "charts", /* or a path */
    "args": ["--verbose", // more logs
             "--read-only",],
    "env": {"URL": "https://charts.example.com//a", // or your own
            "ORG": 7}
  }
}}"#,
    );
    assert_eq!(stdio["args"], json!(["--verbose", "--read-only"]));
    assert_eq!(stdio["env"], json!({"URL": "https://charts.example.com//a", "ORG": "7"}));
    let unquoted = "{mcpServers: {a: {command: 'a', args: ['-v', // more logs\n '--read-only']}}}";
    assert_eq!(only_server(unquoted).0["args"], json!(["-v", "--read-only"]));
}

#[test]
fn variables_and_inputs_go_into_a_secret() {
    for (reference, value) in [
        ("${env:CRM_KEY}", "crm-hunter2"),
        ("${input:crm-key}", "crm-hunter2"),
        ("${CRM_KEY:-none}", "crm-hunter2"),
        ("${UNSET:-none}", "none"),
        ("${input:region}", "eu"),
        ("${input:other}", "${OTHER}"),
    ] {
        let server = json!({"url": "https://crm.example.com/mcp", "headers": {"X-Key": reference}});
        let text =
            json!({"inputs": [{"id": "region", "default": "eu"}], "servers": {"crm": server}})
                .to_string();
        assert_eq!(only_server(&text).1, json!({"X-Key": value}), "{reference}");
        assert_eq!(
            import(&text).stderr.contains("you still need to set `${OTHER}`"),
            value == "${OTHER}"
        );
    }
}

#[test]
fn what_is_disabled_stays_disabled() {
    let output = import(
        r#"{"mcpServers": {
            "old": {"url": "https://old.example.com/mcp", "disabled": true},
            "Team Wiki": {"url": "https://wiki.example.com/mcp", "disabled": false, "disabledTools": ["delete"], "timeout": 3600}
        }}"#,
    );
    assert_holds(
        &output.stderr,
        &["old: left out, because it is disabled", "librechat.toolRules", "timeout: dropped"],
    );
    let objects = objects(&output.ok());
    assert_eq!(Vec::from_iter(objects.keys()), ["MCPServer/team-wiki"]);
    let spec = &objects["MCPServer/team-wiki"]["spec"];
    assert_eq!(
        (&spec["tools"], &spec["displayName"]),
        (&json!({"deny": ["delete"]}), &json!("Team Wiki"))
    );
}

#[test]
fn a_bridge_becomes_an_external_server() {
    let text = r#"{"mcpServers": {"notes": {
        "command": "npx",
        "args": ["-y", "mcp-remote@latest", "https://notes.example.com/events", "9696", "--transport", "sse-only",
                 "--header", "Authorization:${AUTH}", "--header", "X-Team: docs", "--static-oauth-client-info", "hunter2"],
        "env": {"AUTH": "Bearer ${CRM_KEY}", "NODE_EXTRA_CA_CERTS": "/ca.pem"}
    }}}"#;
    let external = json!({
        "url": "https://notes.example.com/events", "type": "sse",
        "headers": {"X-Team": "docs"}, "headersSecretRef": {"name": "mcp-notes-headers"},
    });
    assert_eq!(only_server(text), (external, json!({"Authorization": "Bearer crm-hunter2"})));
    assert_holds(
        &import(text).stderr,
        &["dropped: `--static-oauth-client-info`", "dropped: `NODE_EXTRA_CA_CERTS`"],
    );
}

#[test]
fn a_bridge_is_found_in_any_spelling_and_a_flags_value_is_not_its_url() {
    let url = "https://notes.example.com/sse";
    for (command, args, transport) in [
        ("/usr/local/bin/mcp-remote", vec![url], "sse"),
        (&*format!("npx -y mcp-remote {url}"), vec![], "sse"),
        ("mcp-remote", vec!["--resource", "https://tenant.example.com/", url], "sse"),
        ("mcp-remote", vec!["--enable-proxy", url, "--transport", "http-first"], "sse"),
        ("mcp-remote", vec![url, "--transport", "http-only"], "streamable-http"),
    ] {
        let text = json!({"mcpServers": {"a": {"command": command, "args": args}}}).to_string();
        assert_eq!(only_server(&text).0, json!({"url": url, "type": transport}), "{text}");
    }
}

#[test]
fn says_what_will_not_work_as_it_did_in_the_editor() {
    let url = "https://a.example.com/mcp";
    for (server, warning) in [
        (json!({"url": url, "includeTools": ["search"]}), "dropped: users get every tool"),
        (json!({"url": url, "auth": {"CLIENT_ID": "a"}}), "not be asked to sign in"),
        (json!({"url": url, "headers": {"Authorization": "Bearer $CRM_KEY"}}), "nothing expands"),
        (json!({"command": "npx", "args": ["notes"]}), "StdioNotAttachable"),
    ] {
        let stderr = import(&json!({"mcpServers": {"a": server}}).to_string()).stderr;
        assert_holds(&stderr, &[warning]);
        assert!(!stderr.contains("stdioNamespaces") && !stderr.contains("indentation"), "{stderr}");
    }
}

#[test]
fn a_registry_package_keeps_its_switches_and_its_own_registry() {
    let package = json!({
        "registryType": "npm", "registryBaseUrl": "https://packages.example.com/", "identifier": "db",
        "version": "1.0.0", "transport": {"type": "stdio"},
        "packageArguments": [
            {"type": "named", "name": "--safe", "format": "boolean", "isRequired": true},
            {"type": "named", "name": "--read-only"},
        ],
    });
    let text = json!({"name": "com.example/db", "packages": [package]}).to_string();
    let args = json!(["-y", "--registry=https://packages.example.com", "db@1.0.0", "--safe"]);
    assert_eq!(only_server(&text).0["args"], args);
    assert_holds(
        &import(&text).stderr,
        &["warning: the optional argument `--read-only` is left out"],
    );
}

#[test]
fn reads_the_registrys_remotes_and_packages() {
    let remotes = json!({"name": "com.example.crm/mcp", "version": "1.0.0", "remotes": [
        {"type": "sse", "url": "https://crm.example.com/sse"},
        {"type": "streamable-http", "url": "https://crm.example.com/{region}/mcp", "variables": {"region": {"default": "eu"}},
         "headers": [
            {"name": "Authorization", "isSecret": true},
            {"name": "X-Key", "value": "Key {crm_key}"},
            {"name": "X-Tenant", "isRequired": true},
            {"name": "X-Trace"},
            {"isRequired": true},
         ]},
    ]});
    let (external, values) = only_server(&remotes.to_string());
    assert_eq!(external["url"], "https://crm.example.com/eu/mcp");
    assert_eq!(external["headersSecretRef"]["name"], "mcp-crm-headers");
    assert_eq!(
        values,
        json!({"Authorization": "Bearer own-hunter2", "X-Key": "Key crm-hunter2", "X-Tenant": "${X_TENANT}"})
    );
    assert_holds(&import(&remotes.to_string()).stderr, &["X-Trace", "has no name"]);

    let package = |kind: &str| {
        let package = json!({
            "registryType": kind, "identifier": "crm-mcp", "version": "1.2.0", "transport": {"type": "stdio"},
            "packageArguments": [{"type": "named", "name": "--mode", "value": "read"}, {"type": "named", "name": "--log"}],
            "environmentVariables": [{"name": "CRM_KEY", "isRequired": true}],
        });
        json!({"server": {"name": "com.example/crm", "packages": [package]}}).to_string()
    };
    let (stdio, values) = only_server(&package("npm"));
    assert_eq!(
        (&stdio["command"], &stdio["args"]),
        (&json!("npx"), &json!(["-y", "crm-mcp@1.2.0", "--mode", "read"]))
    );
    assert_eq!(values, json!({"CRM_KEY": "crm-hunter2"}));
    assert_holds(
        &import(&package("oci")).failed(),
        &["server.json has no remote", "kubectl mcp create"],
    );
}

#[test]
fn warns_of_a_no_break_space_copied_into_a_header() {
    let server = json!({"url": "https://a.example.com/mcp", "headers": {"Authorization": "Bearer\u{a0}hunter2"}});
    assert_holds(
        &import(&json!({"servers": {"a": server}}).to_string()).stderr,
        &["no-break space"],
    );
}

#[test]
fn broken_json_is_refused_with_its_line() {
    let text = "{\"mcpServers\": {\n\"a\": {\"command\": \"a\", \"args\": [\"hunter2\" \"b\"]}}}";
    assert_holds(&import(text).failed(), &["<stdin>: line 2: this is not JSON"]);
    let config = "{\"version\": \"1\", // LibreChat would misread this\n\"mcpServers\": {}}";
    assert_holds(&import(config).failed(), &["line 1", "Comments are not allowed"]);
    assert_holds(&import(r#"{"servers": {}}"#).failed(), &["no server that is enabled"]);
}

#[test]
fn create_prints_a_server_with_its_credentials_in_a_secret() {
    let create = |more: &[&str]| {
        mcp(&[&["create", "crm", "--dry-run=client", "-o", "yaml"], more].concat(), "")
    };
    let url = "https://crm.example.com/mcp";
    let manifests =
        create(&["--url", url, "--chat", "a/b", "-H", "X-Api-Key: hunter2", "--oauth"]).ok();
    assert_eq!(lint(&manifests), []);
    let objects = objects(&manifests);
    let external = json!({"url": url, "type": "streamable-http", "headersSecretRef": {"name": "mcp-crm-headers"}, "oauth": {"interactive": {}}});
    assert_eq!(
        objects["MCPServer/crm"]["spec"],
        json!({"mode": "external", "external": external, "chatUIRefs": [{"namespace": "a", "name": "b"}]})
    );
    assert_eq!(objects["Secret/mcp-crm-headers"]["stringData"], json!({"X-Api-Key": "hunter2"}));

    let refused = create(&["--url", "ftp://crm"]);
    assert_eq!((refused.code, &*refused.stdout), (Some(1), ""));
    assert_holds(&refused.stderr, &["spec.external.url", "[url-scheme]"]);
    assert_holds(&create(&["--url", url, "--chat", "chat"]).failed(), &["such as librechat/chat"]);
    assert_holds(&create(&["--url", url, "-H", "X-Key: ${KEY}"]).failed(), &["double quotes"]);
    assert!(!create(&["--url", url, "-H", "hunter2"]).failed().contains("hunter2"));
}
