mod properties;
mod secrets;

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::*;
use crate::{
    api::{AdmissionMode, McpServerSpec, NamespacedName, Settings},
    chat::{self, Admission, ObjectSet, Platform, Reader},
    license::{Claims, Feature, Installed, License},
};

fn read<T: DeserializeOwned>(yaml: &str) -> T {
    serde_saphyr::from_str(yaml).unwrap_or_else(|error| panic!("{error}\n{yaml}"))
}

fn with_facts<T>(given: Given, judge: impl FnOnce(Facts) -> T) -> T {
    let license = match given {
        Given::NoLicense => License::assuming([""; 0]),
        Given::LicenseInGrace => {
            let features = Feature::ALL.map(|feature| feature.as_str().into()).into();
            let expires_at = Timestamp::UNIX_EPOCH;
            Claims { subject: "a".into(), expires_at, features }
                .at(expires_at + SignedDuration::from_hours(1))
        }
        _ => License::unrestricted(),
    };
    let settings = if let Given::Settings(yaml) = given { read(yaml) } else { Settings::default() };
    judge(Facts { namespace: "team-a", settings: &settings, license: &license })
}

fn verdict(given: Given, spec: &McpServerSpec) -> (Vec<Finding>, Result<Resolved, Unwired>) {
    with_facts(given, |facts| (check_server("docs", spec, facts), resolve("docs", spec, facts)))
}

fn server_findings(given: Given, spec: &str) -> Vec<Finding> {
    let spec: McpServerSpec = read(spec);
    let mut findings = with_facts(given, |facts| check_server("docs", &spec, facts));
    let shared = "{allowedServers: [{namespace: team-a}]}";
    let chat_ui = match given {
        Given::NameHeld(name) => Some((
            "team-a",
            "{mcpRefs: [{name: docs}, {name: holder}]}",
            format!("{{servers: [{{name: holder, serverName: {name}, wired: true}}]}}"),
        )),
        Given::SharedChatUi => Some(("chat", shared, "{}".into())),
        Given::Wired(_) => Some((
            "chat",
            shared,
            "{servers: [{namespace: team-a, name: docs, wired: true}]}".into(),
        )),
        _ => None,
    };
    if let Some((namespace, its_spec, status)) = chat_ui {
        let key = NamespacedName::new(namespace, "main");
        let chat_ui = Stored { status: read(&status), ..Stored::new(&key, Ok(read(its_spec))) };
        let stored = |spec| Stored::new(&NamespacedName::new("team-a", "docs"), Ok(spec)).into();
        let old = if let Given::Wired(old) = given { Some(stored(read(old))) } else { None };
        with_facts(given, |facts| {
            let (platform, objects) =
                (Platform::new(facts.settings, facts.license), ObjectSet::default());
            let admission = Admission {
                server: stored(spec.clone()),
                old,
                platform,
                reader: &Reader::new(&objects),
            };
            findings.extend(
                admission.check(&key, Some(&chat_ui)).into_iter().chain(admission.check_rename()),
            );
        });
    }
    if let Given::OnlySecret(readable) = given {
        let forbidden = secret_uses(&spec).into_iter().filter(|secret| secret.name != readable);
        findings.extend(forbidden.filter_map(|used| secret_access(&used, SecretAccess::Denied)));
    }
    findings
}

fn chat_ui_findings(given: Given, spec: &str) -> Vec<Finding> {
    let misspelled = misspelled_fields(&read(spec));
    let oauth =
        if matches!(given, Given::PrivateOAuthServer(_)) { "{interactive: {}}" } else { "null" };
    let (key, mut objects) = (NamespacedName::new("team-a", "chat"), ObjectSet::default());
    objects.servers.is_complete = true;
    if let Given::OnlyServer(name) | Given::PrivateOAuthServer(name) = given {
        let server = read(&external(&format!("url: 'http://docs/mcp', oauth: {oauth}")));
        objects.add_server(Stored::new(&key.sibling(name), Ok(server)));
    }
    with_facts(given, |facts| {
        let platform = Platform::new(facts.settings, facts.license);
        let input = chat::Input { chat_ui: &key, spec: &read(spec), status: &[], platform };
        let plan = chat::plan(input, &Default::default(), &Reader::new(&objects));
        [misspelled, plan.chat_ui_findings(input)].concat()
    })
}

fn external(fields: &str) -> String {
    format!("{{mode: external, external: {{{fields}}}}}")
}

fn places<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<(&'a str, &'a str)> {
    findings.into_iter().map(|finding| (finding.rule.id, finding.field.as_str())).collect()
}

/// The field at which each rule's failing example is reported.
const EXAMPLE_FIELDS: &str = "
    mode-fields spec.external
    catalog-unknown spec.catalog
    url-invalid spec.external.url
    url-scheme spec.external.url
    transport-field spec.external.headers
    oauth-one-of spec.external.oauth
    oauth-endpoints spec.external.oauth.interactive.authorizationURL
    oauth-scopes spec.external.oauth.onBehalfOf.scopes
    api-key spec.external.apiKey.secretRef
    header-invalid spec.external.headers[X Team]
    auth-conflict spec.external.apiKey
    placeholder-unknown spec.external.headers[X-User]
    server-name spec.serverName
    ingress-host spec.ingress.host
    public-url spec.librechat.publicURL
    field-misspelled spec.mcpRef
    value-invalid spec.external.timeoutMs
    tool-pattern spec.tools.deny[0]
    tool-digest spec.tools.approved[search]
    tools-unprobed spec.tools.approved
    env-reference spec.external.url
    placeholder-in-host spec.external.url
    url-credentials spec.external.url
    host-forbidden spec.external.url
    token-forwarding spec.external.headers[Authorization]
    stdio-disabled spec.mode
    secret-access spec.external.headersSecretRef
    license-oauth spec.external.oauth
    license-catalog spec.catalog
    host-not-allowed spec.external.url
    tls-required spec.external.url
    timeout-limit spec.external.timeoutMs
    timeout-short spec.external.timeoutMs
    transport-mismatch spec.external.url
    plaintext-credentials spec.external.url
    inline-credential spec.external.headers[Authorization]
    header-unsendable spec.external.headers[X-Team]
    oauth-endpoints-unused spec.external.oauth.interactive.authorizationURL
    oauth-entra spec.external.oauth.interactive.sendResourceParameter
    tool-unmatched spec.tools.deny[0]
    display-name spec.displayName
    server-name-long spec.serverName
    in-cluster-mismatch spec.external.inCluster
    secret-var spec.external.headers[X-Key]
    secret-in-path spec.external.url
    oauth-unsupported spec.external.oauth.interactive.grantTypes
    oauth-headers-shared spec.external.oauth.interactive.headersSecretRef
    oauth-proxy-bypassed spec.external.proxy
    body-placeholder spec.external.headers[X-Chat]
    port-blocked spec.external.url
    timeout-ignored spec.external.sseReadTimeoutMs
    desktop-host spec.external.url
    command-arguments spec.stdio.command
    sample-value spec.external.url
    placeholder-syntax spec.external.headers[X-User]
    variable-unused spec.customUserVars[TOKEN]
    oauth-provider-unlisted spec.mcpRefs[0]
    license-expiring spec.external.oauth
    chat-ui-ref spec.chatUIRefs[0].name
    allowed-servers spec.allowedServers[0].serverNames
    rollout-duration spec.librechat.rollout.minInterval
    rollout-window spec.librechat.rollout.windows[0].timeZone
    server-entry spec.blockedServers[0].name
    would-unwire spec.chatUIRefs[0]
    server-renamed spec.serverName
    audience spec.audience
    not-attached spec.chatUIRefs[0]
    server-name-held spec.serverName
    ref-unwired spec.mcpRefs[0]
";

#[test]
fn each_failing_example_breaks_its_rule_alone_and_each_passing_one_none() {
    for Rule { id, example, .. } in RULES {
        let judge =
            if example.kind == ExampleKind::ChatUi { chat_ui_findings } else { server_findings };
        let findings = judge(example.given, example.failing);
        assert_eq!(findings.iter().map(|found| found.rule.id).collect::<Vec<_>>(), [*id]);
        let field =
            EXAMPLE_FIELDS.lines().find_map(|line| line.trim().strip_prefix(id)?.strip_prefix(' '));
        assert_eq!(Some(&*findings[0].field), field, "{id}");
        assert_eq!(places(&judge(example.given, example.passing)), [], "{id}");
    }
}

#[test]
fn rule_ids_are_distinct() {
    assert_eq!(RULES.iter().map(|rule| rule.id).collect::<BTreeSet<_>>().len(), RULES.len());
}

#[test]
fn a_finding_reads_field_fault_remedy_and_id() {
    let both = "url: 'http://docs/mcp', oauth: {interactive: {}, onBehalfOf: {scopes: [s]}}";
    let findings = server_findings(Given::Nothing, &external(both));
    assert_eq!(
        findings[0].to_string(),
        "spec.external.oauth: both flows are set; keep one [oauth-one-of]"
    );
}

#[test]
fn names_the_nearest_placeholder() {
    for (typed, meant) in
        [("user.email", "LIBRECHAT_USER_EMAIL"), ("LIBRECHAT_USERID", "LIBRECHAT_USER_ID")]
    {
        let spec = external(&format!("url: 'http://docs/{{{{{typed}}}}}'"));
        let message = server_findings(Given::Nothing, &spec)[0].message();
        assert!(message.contains(&format!("{{{{{meant}}}}}")), "{message}");
    }
}

#[test]
fn a_spec_with_hundreds_of_unknown_placeholders_gets_every_finding_and_no_suggestions() {
    let headers: Vec<_> = (0..256).map(|index| format!("X-{index}: '{{{{a}}}}'")).collect();
    let spec = external(&format!("url: 'http://docs/mcp', headers: {{{}}}", headers.join(", ")));
    let findings = server_findings(Given::Nothing, &spec);
    assert_eq!(findings.len(), 256);
    assert_eq!(places(&findings)[0], ("placeholder-unknown", "spec.external.headers[X-0]"));
    assert!(findings.iter().all(|found| !found.message().contains("such as")));
}

#[test]
fn no_finding_quotes_a_urls_credentials() {
    for url in [
        "https://bob:hunter2@localhost/mcp",
        "ftp://bob:hunter2@a.example.com/${A}",
        "bob:hunter2@a.example.com/mcp",
        "https://bob:hunter2@a.example.com/ mcp",
        "https://bob:hunter2/x@a.example.com/mcp",
        "https://bob:{{hunter2}}@a.example.com/mcp",
    ] {
        let findings = server_findings(Given::Nothing, &external(&format!("url: '{url}'")));
        assert!(findings.iter().any(Finding::is_error), "{url}");
        assert!(findings.iter().all(|found| !found.to_string().contains("hunter2")), "{url}");
    }
}

#[test]
fn a_chat_uis_extra_origins_get_the_url_rules_and_faulty_ones_are_dropped() {
    let origins = "['https://sso.corp.internal', 'sso', 'ftp://sso', 'http://a:b@sso', \
                   'http://[fe80::1]', 'https://${IDP}', 'https://{{A}}']";
    let spec = format!("{{librechat: {{extraAllowedOrigins: {origins}}}}}");
    let findings = chat_ui_findings(Given::Nothing, &spec);
    let found = places(&findings).into_iter().map(|(id, field)| {
        format!("{id}{}", field.strip_prefix("spec.librechat.extraAllowedOrigins").unwrap())
    });
    assert_eq!(
        found.collect::<Vec<_>>().join(" "),
        "url-invalid[1] url-scheme[2] env-reference[5] placeholder-in-host[6] \
         url-credentials[3] host-forbidden[4]"
    );
    let usable = with_facts(Given::Nothing, |facts| usable_extra_origins(&read(&spec), facts));
    assert_eq!(usable.len(), 1);
}

#[test]
fn a_public_url_has_at_most_a_path_and_a_version_is_one() {
    let judge = |key: &str, text: &str| {
        let spec = json!({"librechat": {key: text}}).to_string();
        with_facts(Given::Nothing, |facts| check_chat_ui(&read(&spec), facts))
    };
    for url in ["https://example.com/chat/", "http://localhost:3080"] {
        assert_eq!(places(&judge("publicURL", url)), [], "{url}");
    }
    for url in [
        "",
        "wss://a.example",
        "https://a.example/?a",
        "https://b@a.example",
        "https://a.example/${A}",
        "https://a.example/$(A)",
        "https://a.example/a b",
    ] {
        assert_eq!(
            places(&judge("publicURL", url)),
            [("public-url", "spec.librechat.publicURL")],
            "{url}"
        );
    }
    assert_eq!(places(&judge("version", "latest")), [("value-invalid", "spec.librechat.version")]);
}

#[test]
fn an_ingress_host_is_a_dns_name_with_an_optional_port() {
    let judge =
        |host| chat_ui_findings(Given::Nothing, &format!("{{ingress: {{host: '{host}'}}}}"));
    for host in ["chat", "Chat.Example.com", "chat.example.com:8443"] {
        assert_eq!(places(&judge(host)), [], "{host}");
    }
    for host in ["", "*.example.com", "a/b", "a:", "a:0", "a:65536", "u@a", "a.1", "${A}", "a b"] {
        assert_eq!(places(&judge(host)), [("ingress-host", "spec.ingress.host")], "{host}");
    }
}

#[test]
fn an_update_is_denied_for_policy_only_if_the_offending_value_is_new() {
    let strict = Given::Settings("{policy: {allowedHosts: [a.example.com], maxTimeoutMs: 60000}}");
    let stored =
        server_findings(strict, &external("url: 'https://b.example.com', timeoutMs: 70000"));
    let denials = |fields| {
        let findings = server_findings(strict, &external(fields));
        let decision = decide(&findings, &stored, AdmissionMode::Enforce);
        decision.denials.iter().map(|found| found.rule.id).collect::<Vec<_>>()
    };
    assert_eq!(denials("url: 'https://b.example.com/v2', timeoutMs: 70000"), [""; 0]);
    assert_eq!(denials("url: 'https://c.example.com', timeoutMs: 70000"), ["host-not-allowed"]);
    assert_eq!(denials("url: 'https://b.example.com', timeoutMs: 80000"), ["timeout-limit"]);
}

#[test]
fn only_secret_access_denies_outside_enforce() {
    let spec = external("url: 'ftp://docs', timeoutMs: 5, headersSecretRef: {name: payroll}");
    let findings = server_findings(Given::OnlySecret("docs"), &spec);
    for (mode, warnings) in [(AdmissionMode::Warn, 2), (AdmissionMode::Audit, 0)] {
        let decision = decide(&findings, &findings, mode);
        assert_eq!(places(decision.denials), [("secret-access", "spec.external.headersSecretRef")]);
        assert_eq!((decision.violations.len(), decision.warnings.len()), (2, warnings));
    }
}

#[test]
fn spec_errors_refuse_before_license_errors_and_policy_errors_do_not() {
    let refusal = |given, fields| {
        let (findings, resolved) = verdict(given, &read(&external(fields)));
        assert!(findings.iter().any(Finding::is_error));
        resolved.err().map(|refusal| refusal.reason)
    };
    let oauth = "url: 'http://docs/mcp', oauth: {interactive: {}}";
    assert_eq!(refusal(Given::NoLicense, oauth), Some(Reason::OAuthUnlicensed));
    let broken = "url: 'http://localhost/mcp', oauth: {interactive: {}}";
    assert_eq!(refusal(Given::NoLicense, broken), Some(Reason::InvalidSpec));
    let strict = Given::Settings("{policy: {requireTLS: true}}");
    assert_eq!(refusal(strict, "url: 'http://a.example.com/mcp'"), None);
}

#[test]
fn a_license_that_cannot_be_verified_gets_the_charts_value_as_its_remedy() {
    let spec = read("{mode: catalog, catalog: websearch}");
    let remedy = |installed: Installed| {
        let license = &installed.at(Timestamp::UNIX_EPOCH);
        let facts = Facts { namespace: "team-a", settings: &Settings::default(), license };
        check_server("docs", &spec, facts).remove(0).remedy
    };
    assert!(remedy(Installed::Unverifiable).contains("license.publicKey"));
    assert_eq!(remedy(Installed::Absent), "install a license that has it");
}
