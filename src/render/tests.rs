mod keys;
mod limits;
mod secret_vars;
mod tool_rules;

use std::{fs, path::Path, process::Command};

use proptest::{
    collection::vec,
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};
use serde_json::{Value, json};

use super::*;
use crate::{
    api::{ChatUiSpec, McpRef, McpServerSpec, NamespacedName, Settings},
    chat::{self, ObjectSet, Platform, Reader},
    license::License,
    policy::{self, Reason, Secrets, Stored, arbitrary},
    yaml,
};

/// Part of every Secret's value, so that a leak can be searched for.
const MARK: &str = "hunter2";

fn secrets() -> Secrets {
    let secret = |data: &[(&str, &str)]| {
        let data = data.iter().map(|(k, v)| (k.to_string(), k8s_openapi::ByteString((*v).into())));
        k8s_openapi::api::core::v1::Secret { data: Some(data.collect()), ..Default::default() }
    };
    let large = MARK.repeat(9000);
    let keys: Vec<_> = (0..9).map(|index| format!("X-{index}")).collect();
    let secrets = [
        ("headers", secret(&[("X-Secret", "hunter2: #1\n"), ("X_Secret", "hunter2 ${HOME}")])),
        ("client", secret(&[("client-id", "hunter2-id"), ("client-secret", MARK)])),
        ("key", secret(&[("value", MARK), ("awkward", "hunter2 #?&%/\\\"é ${HOME} $&")])),
        ("proxy", secret(&[("value", "http://bob:hunter2@proxy:3128")])),
        ("large", secret(&keys.iter().map(|key| (&**key, &*large)).collect::<Vec<_>>())),
    ];
    secrets.map(|(name, secret)| (name.to_owned(), secret)).into()
}

struct Rendered {
    yaml: String,
    config: Config,
    reasons: Vec<Option<Reason>>,
}

impl From<Config> for Rendered {
    fn from(config: Config) -> Self {
        Self { yaml: config.file(), config, reasons: Vec::new() }
    }
}

fn render_all(base: &Base, chat_ui: Value, servers: &[(String, McpServerSpec)]) -> Rendered {
    render_with(&arbitrary::lenient_settings(), base, chat_ui, servers)
}

/// A ChatUI that lists the servers. The base is handed over as the last good one, so that a test
/// can pass one that it has recovered.
fn render_with(
    settings: &Settings,
    base: &Base,
    mut chat_ui: Value,
    servers: &[(String, McpServerSpec)],
) -> Rendered {
    chat_ui["librechat"]["baseConfigRef"] = json!({"name": "absent"});
    let mut spec: ChatUiSpec = serde_json::from_value(chat_ui).unwrap();
    spec.mcp_refs = servers.iter().map(|(name, _)| McpRef { name: name.clone() }).collect();
    let (key, mut objects) = (NamespacedName::new("team-a", "chat"), ObjectSet::default());
    (objects.secrets.is_complete, objects.config_maps.is_complete) = (true, true);
    secrets()
        .into_iter()
        .for_each(|(name, it)| objects.secrets.insert(key.sibling(&name), Some(it)));
    for (name, server) in servers {
        objects.add_server(Stored::new(&key.sibling(name), Ok(server.clone())));
    }
    let license = License::unrestricted();
    let input = chat::Input {
        chat_ui: &key,
        spec: &spec,
        status: &[],
        platform: Platform::new(settings, &license),
    };
    let state = chat::State { last_good_base: Some(&|| Some(base.clone())), ..Default::default() };
    let plan = chat::plan(input, &state, &Reader::new(&objects));
    let reasons = plan.members.iter().map(|member| member.reason()).collect();
    Rendered { yaml: plan.file().unwrap(), config: plan.config, reasons }
}

fn servers(specs: Value) -> Vec<(String, McpServerSpec)> {
    let Value::Object(specs) = specs else { panic!("not a mapping") };
    specs.into_iter().map(|(name, spec)| (name, serde_json::from_value(spec).unwrap())).collect()
}

/// Loads each config with LibreChat's own schema, and returns the servers as it read them.
fn load_in_librechat(configs: &[Rendered]) -> Vec<Value> {
    // A command line has room for only so many files and variables.
    configs.chunks(500).flat_map(|chunk| ask_librechat(chunk, "mcpServers")).collect()
}

/// One field of the verdict on each config, which must load.
fn ask_librechat(configs: &[Rendered], field: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let mut oracle = Command::new("node");
    oracle.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/oracle/librechat-oracle.mjs"));
    for (index, rendered) in configs.iter().enumerate() {
        assert!(!rendered.yaml.contains(MARK), "{}", rendered.yaml);
        let file = folder.path().join(index.to_string());
        fs::write(&file, &rendered.yaml).unwrap();
        oracle.arg(file).envs(rendered.config.exposed_variables());
    }
    let output = oracle.output().expect("Node.js runs LibreChat's schema; install it");
    let verdicts: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    assert_eq!(verdicts.len(), configs.len(), "{}", String::from_utf8_lossy(&output.stderr));
    let loaded = verdicts.into_iter().zip(configs).map(|(mut verdict, rendered)| {
        let outcome = (&verdict["startup"], &verdict["errors"], &verdict["dropped"]);
        assert_eq!(outcome, (&json!("loads"), &json!([]), &json!([])), "\n{}", rendered.yaml);
        verdict[field].take()
    });
    loaded.collect()
}

/// `UPDATE_GOLDENS=1` rewrites them. A changed byte restarts every user's LibreChat on upgrade.
#[test]
fn the_goldens_are_current_and_load_in_librechat() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/render/goldens");
    let rendered = ["every-key", "public-only", "no-servers"].map(|name| {
        let input = fs::read_to_string(folder.join(format!("{name}.input.yaml"))).unwrap();
        let mut input = yaml::read_librechat(&input).unwrap();
        let base = Base::parse(input["base"].as_str().unwrap()).unwrap();
        let servers = servers(input["servers"].take());
        let rendered = render_all(&base, input["chatUi"].take(), &servers);
        assert_eq!(rendered.reasons, vec![None; servers.len()]);
        let golden = folder.join(format!("{name}.yaml"));
        if std::env::var_os("UPDATE_GOLDENS").is_some() {
            fs::write(&golden, &rendered.yaml).unwrap();
        }
        assert_eq!(rendered.yaml, fs::read_to_string(golden).unwrap());
        rendered
    });
    load_in_librechat(&rendered);
}

#[test]
fn admitted_implies_loads() {
    let config = arbitrary::seeded();
    let wanted = (config.cases as usize).max(1500);
    let mut runner = TestRunner::new(config);
    let chats = (vec(arbitrary::spec(), 6), vec(arbitrary::origin(), 0..2));
    let mut configs: Vec<Rendered> = Vec::new();
    let (mut wired, mut accepted) = (0, Vec::new());
    let (settings, license) = (arbitrary::lenient_settings(), License::unrestricted());
    let facts = Platform::new(&settings, &license).facts("team-a");
    while wired < wanted {
        assert!(configs.len() < wanted, "the rules admit too few of the generated specs");
        let (specs, origins) = chats.new_tree(&mut runner).unwrap().current();
        let servers: Vec<_> = (0..).map(|index| format!("s{index}")).zip(specs).collect();
        let version = [None, Some("v0.8.8-rc1"), Some("v0.8.8-rc4")][configs.len() % 3];
        let url = (configs.len() % 2 == 1)
            .then(|| arbitrary::origin().new_tree(&mut runner).unwrap().current());
        let chat_ui = json!({
            "ingress": {"host": "chat.example.com"},
            "sso": {"issuer": "https://sso.example.com"},
            "librechat": {
                "extraAllowedOrigins": origins, "version": version, "publicURL": url,
                "toolRules": true,
            },
        });
        let rendered = render_all(&Base::default(), chat_ui, &servers);
        // The schema that loads these is newer than rc1, which accepts only such titles.
        if version == Some("v0.8.8-rc1") {
            let config = yaml::read_librechat(&rendered.yaml).unwrap();
            let entries = config["mcpServers"].as_object().unwrap().values();
            for title in entries.filter_map(|entry| entry["title"].as_str()) {
                assert!(title.chars().all(|c| c.is_ascii_alphanumeric() || c == ' '), "{title}");
            }
        }
        wired += rendered.config.servers.len();
        let own = servers.iter().zip(&rendered.reasons).filter(|(_, reason)| reason.is_none());
        let own = own.map(|((name, spec), _)| policy::resolve(name, spec, facts).unwrap());
        accepted.push(Vec::from_iter(own));
        configs.push(rendered);
    }
    println!("{wired} of {} specs are wired", configs.len() * 6);
    for (loaded, servers) in load_in_librechat(&configs).iter().zip(accepted) {
        for server in servers {
            let entry = &loaded[&server.server_name];
            let mut written = json!({
                "type": server.transport(),
                "description": server.plain_keys.get("description"),
                "iconPath": server.plain_keys.get("iconPath"),
                "serverInstructions": server.plain_keys.get("serverInstructions"),
            });
            match &server.connection {
                // tests/secret_vars.rs follows those texts.
                _ if !server.secret_vars.is_empty() => {}
                policy::Connection::Remote(remote) => {
                    written["headers"] = json!(remote.headers);
                    written["requestHeaders"] = json!(remote.request_headers);
                }
                policy::Connection::Process(process) => {
                    written["args"] = json!(process.args);
                    written["cwd"] = json!(server.plain_keys.get("cwd"));
                }
            }
            assert!(contains(entry, &written), "text did not stay text: {written}\n{entry}");
        }
    }
}

#[test]
fn a_server_that_needs_a_newer_librechat_is_left_out() {
    let with = |mut external: Value| {
        external["url"] = json!("https://a.example.com/mcp");
        json!({"mode": "external", "external": external})
    };
    let mut ruled = with(json!({}));
    ruled["tools"] = json!({"deny": ["delete"]});
    let servers = servers(json!({
        "plain": with(json!({})),
        "obo": with(json!({"oauth": {"onBehalfOf": {"scopes": ["read"]}}})),
        "ruled": ruled,
        "headers": with(json!({"requestHeaders": {"X-A": "b"}})),
    }));
    for (version, wired) in [
        (Some("v0.8.6"), 1),
        (Some("v0.8.7-rc1"), 2),
        (Some("0.8.8-rc3"), 3),
        (Some("v0.8.8-rc4"), 4),
        (None, 4),
    ] {
        let librechat = json!({"version": version, "toolRules": true});
        let chat_ui = json!({"sso": {"issuer": "https://sso.example.com"}, "librechat": librechat});
        let expected = (0..4).map(|index| (index >= wired).then_some(Reason::LibreChatTooOld));
        let rendered = render_all(&Base::default(), chat_ui, &servers);
        assert_eq!(rendered.reasons, Vec::from_iter(expected), "{version:?}");
    }
}

#[test]
fn the_largest_servers_are_left_out_whatever_their_position() {
    let with = |bytes, secret: Option<&str>| {
        let text = "x".repeat(bytes);
        json!({
            "mode": "external", "description": text, "serverInstructions": text, "iconPath": text,
            "external": {"url": "http://a/mcp", "headersSecretRef": secret.map(|s| json!({"name": s}))},
        })
    };
    let specs = json!({
        "a": with(260_000, None), "b": with(10, Some("large")), "c": with(200_000, Some("headers")),
    });
    let rendered = render_all(&Base::default(), json!({}), &servers(specs));
    let too_large = Some(Reason::ConfigTooLarge);
    assert_eq!(rendered.reasons, [too_large, too_large, None]);
    assert_eq!(rendered.config.exposed_variables().count(), 2);
}

#[test]
fn a_server_name_stays_with_the_earlier_reference_even_if_that_is_not_wired() {
    let named = |url, secret| {
        let external = json!({"url": url, "headersSecretRef": {"name": secret}});
        json!({"mode": "external", "serverName": "docs", "external": external})
    };
    for (earlier, reason) in [
        (named("http://a", "headers"), None),
        (named("http://a", "missing"), Some(Reason::SecretNotFound)),
        (named("ftp://a", "headers"), Some(Reason::InvalidSpec)),
    ] {
        let specs = json!({"earlier": earlier, "later": named("http://b", "headers")});
        let rendered = render_all(&Base::default(), json!({}), &servers(specs));
        assert_eq!(rendered.reasons, [reason, Some(Reason::DuplicateServerName)]);
    }
}

#[test]
fn similar_names_get_different_variables_in_any_order() {
    let spec = |name| {
        let external = json!({"url": "http://a/mcp", "headersSecretRef": {"name": "headers"}});
        json!({"mode": "external", "serverName": name, "external": external})
    };
    let mut specs = servers(json!({"a": spec("a-b"), "b": spec("a_b"), "c": spec("A-B")}));
    let rendered = render_all(&Base::default(), json!({}), &specs);
    assert_eq!(rendered.config.exposed_variables().count(), 6);
    specs.reverse();
    assert_eq!(render_all(&Base::default(), json!({}), &specs).yaml, rendered.yaml);
}

#[test]
fn an_invalid_base_is_refused_with_its_cause() {
    let huge = format!("a: &a {}\nb: [{}]", "x".repeat(10_000), ["*a"; 100].join(","));
    for (text, cause) in [
        ("a: 1\na: 2", "line 2"),
        ("- a", "the file is not a mapping"),
        ("version: 1.3", "put it in quotes"),
        ("mcpServers:", "it sets mcpServers"),
        ("<<: {mcpSettings: {allowedDomains: []}}", "it sets mcpSettings"),
        ("ocr: {apiKey: \"${NAVIQUE\\x5fMCP_A}\"}", "mentions NAVIQUE_MCP_"),
        ("interface: true", "interface is not a mapping"),
        ("endpoints: {agents: {capabilities: tools}}", "capabilities is not a list"),
        (&huge, "over 900 KB"),
    ] {
        let error = Base::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_base_keeps_its_order_and_unknown_keys_and_can_be_recovered() {
    let base = Base::parse("\u{feff}zeta: {b: 1, a: 2}\r\ncache: true\r\n").unwrap();
    assert_eq!(base.unknown_keys().collect::<Vec<_>>(), ["zeta"]);
    let specs = servers(json!({"a": {"mode": "external", "external": {"url": "http://a/mcp"}}}));
    let rendered = render_all(&base, json!({}), &specs);
    assert!(rendered.yaml.starts_with("zeta:\n  b: 1\n  a: 2\ncache: true\n"), "{}", rendered.yaml);
    let recovered = Base::recover(&rendered.yaml, None).unwrap();
    assert_eq!(render_all(&recovered, json!({}), &specs).yaml, rendered.yaml);
}
