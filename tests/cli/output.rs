//! The three forms that findings are printed in.

use serde_json::{Value, json};

use crate::{
    command::run,
    plugin::{Folder, SERVER, assert_holds, mcp, resource, server_at},
};

fn folder() -> Folder {
    let folder = Folder::new();
    let spec =
        "spec:\n  mode: external\n  external:\n    url: http://docs/mcp\n    timeoutMs: 60\n";
    folder.write(
        "my docs.yaml",
        format!("{SERVER}metadata: {{name: docs, namespace: team-a}}\n{spec}"),
    );
    folder
}

#[test]
fn text_shows_the_file_the_line_the_excerpt_and_the_remedy() {
    let output = folder().run(&["lint", "my docs.yaml"], "");
    assert_holds(&output.stderr, &["0 errors and 1 warning in 1 resource"]);
    let expected =
        "warning[timeout-short]: spec.external.timeoutMs: 60 milliseconds is under a second
 --> my docs.yaml:8:16
  |
8 |     timeoutMs: 60
  |                ^^ MCPServer/team-a/docs
  |
  = help: for 60 seconds write 60000

";
    assert_eq!(output.ok(), expected);
}

#[test]
fn text_keeps_a_value_with_a_semicolon_in_one_piece() {
    let spec = json!({"mode": "external", "serverName": "a; b", "external": {"url": "http://a"}});
    let text = mcp(&["lint", "-"], &resource("MCPServer", "docs", &spec)).stdout;
    assert_holds(
        &text,
        &["the server name `a; b` contains characters other", "help: set spec.serverName"],
    );
}

#[test]
fn text_names_the_object_on_a_line_too_long_to_show() {
    let text =
        mcp(&["lint", "-"], &server_at("docs", &format!("ftp://a/{}", "b".repeat(2000)))).stdout;
    assert_holds(&text, &["<stdin>:2\n", "in MCPServer/default/docs", "use http or https"]);
    assert!(!text.contains("bbb"));
}

#[test]
fn text_is_coloured_where_colour_is_wanted() {
    let folder = folder();
    let text = run(folder.command().args(["lint", "."]).env("CLICOLOR_FORCE", "1"), "").ok();
    assert_holds(&text, &["\u{1b}["]);
}

#[test]
fn json_has_the_documented_fields() {
    let report: Value =
        serde_json::from_str(&folder().run(&["lint", "my docs.yaml", "-o", "json"], "").ok())
            .unwrap();
    let finding = json!({
        "rule": "timeout-short",
        "severity": "warning",
        "field": "spec.external.timeoutMs",
        "message": "60 milliseconds is under a second; for 60 seconds write 60000 [timeout-short]",
        "object": "MCPServer/team-a/docs",
        "file": "my docs.yaml",
        "line": 8,
    });
    assert_eq!(report, json!({"findings": [finding]}));
}

#[test]
fn sarif_describes_each_rule_and_locates_each_result() {
    let log: Value =
        serde_json::from_str(&folder().run(&["lint", ".", "-o", "sarif"], "").ok()).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "timeout-short");
    assert_eq!([&result["ruleId"], &result["level"]], ["timeout-short", "warning"]);
    let place = json!({"artifactLocation": {"uri": "my%20docs.yaml"}, "region": {"startLine": 8}});
    assert_eq!(result["locations"][0]["physicalLocation"], place);
}

#[test]
fn sarif_doubles_the_braces_of_a_message() {
    let server = server_at("docs", "https://docs.example.com/{{UNKNOWN}}");
    let report = |format| -> Value {
        serde_json::from_str(&mcp(&["lint", "-", "-o", format], &server).stdout).unwrap()
    };
    assert_holds(report("json")["findings"][0]["message"].as_str().unwrap(), &["{{UNKNOWN}}"]);
    let text = report("sarif")["runs"][0]["results"][0]["message"]["text"].take();
    assert_holds(text.as_str().unwrap(), &["{{{{UNKNOWN}}}}"]);
}

#[test]
fn no_form_prints_a_credential() {
    let headers =
        "spec: {mode: external, external: {url: 'http://a/mcp', headers: {X-Api-Key: hunter2}}}";
    let secret = r#"{"kind": "Secret", "stringData": {"X-Team": "hunter2"}}"#;
    for text in [
        server_at("a", "https://me:hunter2@a.example.com/mcp"),
        server_at("a", "https://me:hunter2/x@a.example.com/mcp"),
        server_at("a", "me:hunter2@a.example.com/mcp"),
        server_at("a", "ftp://a.example.com/mcp?token=hunter2"),
        format!("{SERVER}metadata: {{name: a}}\n{headers}"),
        "kind: Secret\nstringData:\n\tX-Team: hunter2\n".into(),
        "kind:  Secret\nstringData: {pw: @hunter2}\n".into(),
        secret.replacen(':', "", 1),
        "# token: \"${A}\npassword: @hunter2\n".into(),
        "version: '1'\nmcpServers: {a: {command: a, args: [--api-key, hunter2, 80]}}".into(),
        "version: '1'\nmcpServers:\n  a:\n    command: a\n    args:\n    - --password\n    - @hunter2\n".into(),
        format!("[{secret}, {}]", server_at("a", "ftp://a").replace("---\n", "")),
        "version: '1'\nmcpServers: {a: {url: 'https://a.example.com', oauth: {clientSecret: hunter2}}}".into(),
    ] {
        for format in ["text", "json", "sarif"] {
            let output = mcp(&["lint", "-", "-o", format], &text);
            assert_holds(&output.stdout, &["stdin"]);
            assert!(!format!("{output:?}").contains("hunter2"), "{}", output.stdout);
        }
    }
}

#[test]
fn an_env_file_named_by_mistake_is_not_quoted() {
    let output = Folder::new().write(".env", "DB=hunter2\n").run(&["lint", ".env"], "");
    assert_holds(&output.stdout, &[".env:1", "this is text"]);
    assert!(!output.stdout.contains("hunter2"), "{}", output.stdout);
}
