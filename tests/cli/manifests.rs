//! `lint` on manifests.

use std::{collections::BTreeSet, process::Command};

use serde_json::{Value, json};

use crate::command::{repository, run};
use crate::plugin::{
    Finding, Folder, SERVER, assert_holds, brief, lint, mcp, parse, platform, resource, server_at,
    text_of,
};

/// tests/cluster holds the webhook to the same tables.
#[test]
fn agrees_with_the_webhook_on_every_admission_case() {
    let tables =
        ["admission", "spellings"].map(|name| parse(&text_of(&format!("tests/cases/{name}.yaml"))));
    let cases: Vec<_> = tables.iter().flat_map(|table| table.as_array().unwrap()).collect();
    assert!(cases.len() > 100);
    let words = |list: &Value| serde_json::from_value::<Option<Vec<String>>>(list.clone()).unwrap();
    for case in cases {
        let mut text =
            resource("MCPServer", case["name"].as_str().unwrap_or("docs"), &case["spec"]);
        text.extend(case.get("platform").map(platform));
        let features = words(&case["license"])
            .map(|features| format!("--license-features={}", features.join(",")));
        let args: Vec<_> = ["-", "-n", "team-a"].into_iter().chain(features.as_deref()).collect();

        let (errors, warnings): (Vec<_>, Vec<_>) =
            Folder::new().lint(&args, &text).into_iter().partition(Finding::is_error);

        let [rules, fields] = ["errors", "fields"].map(|key| words(&case[key]).unwrap_or_default());
        let found: BTreeSet<_> =
            errors.into_iter().map(|error| (error.rule, error.field)).collect();
        assert_eq!(found, rules.into_iter().zip(fields).collect(), "{}", case["case"]);
        if let Some(expected) = words(&case["warnings"]) {
            assert_eq!(warnings.is_empty(), expected.is_empty(), "{}: {warnings:?}", case["case"]);
            assert!(
                expected.iter().all(|rule| warnings.iter().any(|w| w.rule == *rule)),
                "{}",
                case["case"]
            );
        }
    }
}

#[test]
fn points_at_the_line_of_each_fault() {
    let findings = lint(&format!(
        "{SERVER}metadata:
  name: docs
spec:
  mode: external
  external:
    url: ftp://docs.example.com
    headers:
      X.Team: a
      X.Team.Lead: $${{LEAD}}
    oauth:
      onBehalfOf:
        scopes:
          - read
          - ' '
"
    ));
    let expected = [
        "8 error url-scheme spec.external.url",
        "11 error env-reference spec.external.headers[X.Team.Lead]",
        "16 error oauth-scopes spec.external.oauth.onBehalfOf.scopes[1]",
    ];
    assert_eq!(brief(&findings), expected);
    assert_eq!(findings[0].object.as_deref(), Some("MCPServer/default/docs"));
}

#[test]
fn names_the_field_nearest_to_an_unknown_one_and_still_runs_the_rules() {
    let findings = lint(&format!(
        "{SERVER}metadata: {{name: docs, lables: {{}}}}
spec:
  mode: external
  external:
    url: ftp://docs
    timeout: 5000
    oauth: {{interactive: {{tokenUrl: x}}}}
"
    ));
    let expected = [
        "3 error field-unknown metadata.lables",
        "7 error url-scheme spec.external.url",
        "8 error field-unknown spec.external.timeout",
        "9 error field-unknown spec.external.oauth.interactive.tokenUrl",
    ];
    assert_eq!(brief(&findings), expected);
    for (index, nearest) in [(0, "`labels`"), (2, "`timeoutMs`"), (3, "`tokenURL`")] {
        assert_holds(&findings[index].message, &[nearest]);
    }
}

#[test]
fn names_the_right_place_for_a_field_in_the_wrong_one() {
    for (spec, meant) in [
        ("url: 'http://a', external: {url: 'http://a'}", "`spec.external.url`"),
        ("timeout: 5000, external: {url: 'http://a'}", "`spec.external.timeoutMs`"),
        ("timeoutMs: 5000, stdio: {command: a}", "`spec.stdio.timeoutMs`"),
        ("external: {url: 'http://a', description: a}", "`spec.description`"),
        (
            "external: {url: 'http://a', oauth: {scopes: [a]}}",
            "`spec.external.oauth.interactive.scopes`",
        ),
        ("external: {url: 'http://a'}, header: {}", "`spec.external.headers`"),
        ("external: {url: 'http://a'}, title: a", "`displayName`"),
        ("external: {url: 'http://a'}, name: a", "`metadata.name`"),
        (
            "external: {url: 'http://a'}, chatUIRefs: [{namespace: a, name: b, namspace: c}]",
            "`namespace`",
        ),
    ] {
        let findings =
            lint(&format!("{SERVER}metadata: {{name: a}}\nspec: {{mode: external, {spec}}}"));
        assert_holds(
            &findings.iter().find(|it| it.rule == "field-unknown").unwrap().message,
            &[meant],
        );
    }
}

#[test]
fn the_schemas_for_editors_agree_with_the_api_server() {
    let cases = parse(&text_of("tests/cli/fixtures/schema-cases.yaml"));
    let (mut manifests, mut expected) = (Vec::new(), Vec::new());
    for case in cases.as_array().unwrap() {
        let (text, error) = (case["manifest"].as_str().unwrap(), case["error"].as_str());
        // JSON Schema has no words for the rest, and kubectl's YAML differs from an editor's.
        let is_comparable = error.is_none_or(|error| error.contains(" spec"))
            && !["null", "6e4", "999999", ": on}", "{name: a}, {name: a}", "soon"]
                .iter()
                .any(|it| text.contains(it));
        if is_comparable {
            manifests.push(parse(text));
            expected.push(error.is_none());
        }
    }
    let mut ajv = Command::new("node");
    ajv.arg(repository("tests/oracle/json-schema.mjs")).arg(repository("manifests/schemas"));
    assert_eq!(parse(&run(&mut ajv, &json!(manifests).to_string()).ok()), json!(expected));
    assert!(expected.len() > 20 && expected.contains(&true) && expected.contains(&false));
}

/// tests/cluster holds the API server to the same table.
#[test]
fn refuses_what_the_schema_refuses() {
    for case in parse(&text_of("tests/cli/fixtures/schema-cases.yaml")).as_array().unwrap() {
        let findings = lint(case["manifest"].as_str().unwrap());
        let errors = findings.iter().filter(|finding| finding.is_error());
        let errors: Vec<_> =
            errors.map(|error| format!("{} {}", error.rule, error.field)).collect();
        assert_eq!(errors, Vec::from_iter(case["error"].as_str()), "{case}");
    }
}

#[test]
fn refuses_a_misspelling_in_a_chat_ui_and_not_another_operators_fields() {
    let chat = resource("ChatUI", "chat", &json!({"mcpRef": [], "gateway": {}, "mongo": 1}));
    let findings = lint(&chat);
    assert_eq!(brief(&findings), ["2 error field-misspelled spec.mcpRef"]);
    assert_holds(&findings[0].message, &["`mcpRefs`"]);
}

#[test]
fn judges_objects_together() {
    let named = |name: &str| json!({"mode": "external", "serverName": name, "external": {"url": "http://a/mcp"}});
    let references = ["a", "b", "broken", "absent"].map(|name| json!({"name": name}));
    let text = [
        resource("ChatUI", "chat", &json!({"mcpRefs": references})),
        resource("MCPServer", "a", &named("same")),
        resource("MCPServer", "b", &named("other")),
        resource("MCPServer", "b", &named("same")),
        server_at("broken", "ftp://a"),
        server_at("absent", "http://a/mcp")
            .replace("\"name\"", "\"namespace\":\"elsewhere\",\"name\""),
    ];
    let findings = lint(&text.concat());
    let expected = [
        "2 warning ref-unwired spec.mcpRefs[1]",
        "2 warning ref-unwired spec.mcpRefs[2]",
        "2 warning ref-unwired spec.mcpRefs[3]",
        "8 warning object-repeated metadata.name",
        "10 error url-scheme spec.external.url",
    ];
    assert_eq!(brief(&findings), expected);
    for (finding, reason) in
        findings.iter().zip(["DuplicateServerName", "InvalidSpec", "ServerNotFound"])
    {
        assert_holds(&finding.message, &[reason]);
    }
}

#[test]
fn checks_the_secrets_that_it_is_given_and_misses_no_other() {
    let external = json!({"url": "http://docs/mcp", "headersSecretRef": {"name": "auth"}});
    let server = resource("MCPServer", "docs", &json!({"mode": "external", "external": external}));
    let with =
        |body: &str| lint(&format!("{server}---\nkind: Secret\nmetadata: {{name: auth}}\n{body}"));
    let found = |severity| [format!("2 {severity} secret-invalid spec.external.headersSecretRef")];

    assert_eq!(lint(&server), []);
    assert_eq!(with("data: {X-Key: aHVudGVyMg==}"), []);
    assert_eq!(brief(&with("stringData: {X-Key: 'Bearer ${TOKEN}'}")), found("warning"));
    assert_eq!(brief(&with("data: {X-Key: 'ENC[hunter2]'}")), found("warning"));
    let refused = with("stringData: {X-Key: 'hunter2 {{X}}'}");
    assert_eq!(brief(&refused), found("error"));
    assert!(!refused[0].message.contains("hunter2"));
}

#[test]
fn a_missing_or_invalid_secret_hides_no_other() {
    let external = json!({
        "url": "http://docs/mcp",
        "headersSecretRef": {"name": "elsewhere"},
        "proxySecretRef": {"name": "proxy", "key": "url"},
        "apiKey": {"source": "admin", "authorizationType": "bearer", "secretRef": {"name": "key", "key": "key"}},
    });
    let mut text =
        resource("MCPServer", "docs", &json!({"mode": "external", "external": external}));
    for name in ["proxy", "key"] {
        text +=
            &format!("---\nkind: Secret\nmetadata: {{name: {name}}}\nstringData: {{other: a}}\n");
    }
    let expected = ["proxySecretRef", "apiKey.secretRef"];
    assert_eq!(
        brief(&lint(&text)),
        expected.map(|field| format!("2 error secret-invalid spec.external.{field}"))
    );
}

#[test]
fn an_exception_covers_only_its_server_its_policy_rules_and_its_time() {
    let with = |exception: Value| {
        let mut complete = json!({"namespace": "default", "name": "erp", "rules": ["tls-required"], "expires": "2999-01-01T00:00:00Z"});
        json_patch::merge(&mut complete, &exception);
        let settings = json!({"policy": {"requireTLS": true, "exceptions": [complete]}});
        brief(&lint(&(server_at("erp", "http://erp.example.com/mcp") + &platform(&settings))))
    };
    for exception in [json!({}), json!({"name": null}), json!({"expires": "9999-12-31T23:59:59Z"})]
    {
        assert_eq!(with(exception), ["2 warning tls-required spec.external.url"]);
    }
    let denied = "2 error tls-required spec.external.url";
    for exception in [
        json!({"name": "crm"}),
        json!({"namespace": "other"}),
        json!({"rules": ["timeout-limit"]}),
        json!({"expires": "2020-01-01T00:00:00Z"}),
    ] {
        assert_eq!(with(exception), [denied]);
    }
    let unusable =
        |field| format!("4 warning setting-unusable spec.mcp.policy.exceptions[0].{field}");
    assert_eq!(with(json!({"rules": ["host-forbidden"]})), [denied, &unusable("rules[0]")]);
    let refused = "4 error field-invalid spec.mcp.policy.exceptions[0].expires";
    assert_eq!(with(json!({"expires": "soon"})), [refused]);
}

#[test]
fn says_when_audit_mode_hides_findings() {
    let text = server_at("docs", "ftp://a") + &platform(&json!({"admission": {"mode": "audit"}}));
    let output = mcp(&["lint", "-"], &text);
    assert_holds(&output.stderr, &["audit mode hides 1 finding"]);
    assert_eq!(output.ok(), "");
}
