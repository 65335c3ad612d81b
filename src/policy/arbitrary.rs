//! Specs for property tests. Most are valid, and have awkward text in every field that takes text.

use proptest::{
    collection::{btree_map, vec},
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::api::{McpServerSpec, Settings};

/// The same cases in every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose others.
pub fn seeded() -> Config {
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Lifts every limit that a PlatformConfig can lift, for the namespace `team-a`.
pub fn lenient_settings() -> Settings {
    let security = json!({"allowLoopback": true, "stdioNamespaces": ["team-a"]});
    serde_json::from_value(json!({"security": security})).unwrap()
}

/// Picks one item of a `|`-separated list.
fn one_of(parts: &'static str) -> impl Strategy<Value = String> + Clone {
    select(parts.split('|').collect::<Vec<_>>()).prop_map(str::to_owned)
}

fn joined(part: impl Strategy<Value = String>, most: usize) -> impl Strategy<Value = String> {
    vec(part, 0..=most).prop_map(|parts| parts.concat())
}

/// What YAML would read as another type or as syntax.
const YAML_TRAPS: &str = "no|on|null|~|1.3|010|0x1f|1e3|1_000|12:30|2026-01-01|.inf|<<|=|- a|a: b|#|\
    &a|*a|!!str|'|\"|\\|[|]|%|@|`|>|---|...| |é|日本|⚙️|\u{a0}|\u{2028}|\u{feff}|\u{fffe}|\u{10ffff}";

pub fn text() -> impl Strategy<Value = String> {
    let control = one_of("\n|\r\n|\t|\0|\u{1b}|\u{7f}|\u{85}|${HOME}|{{x}}");
    let any = any::<char>().prop_map(String::from);
    joined(prop_oneof![4 => one_of(YAML_TRAPS), 2 => control, 1 => any], 4).boxed()
}

pub fn template() -> impl Strategy<Value = String> {
    let sound = one_of(
        "{{LIBRECHAT_USER_ID}}|{{LIBRECHAT_BODY_MESSAGEID}}|{{SECRET}}|{{AWKWARD}}|Bearer |a|{\"a\":1}",
    );
    prop_oneof![12 => joined(prop_oneof![sound, one_of(YAML_TRAPS)], 3), 1 => braces()].boxed()
}

/// Pieces from which a token placeholder can be assembled in many ways.
pub fn braces() -> impl Strategy<Value = String> {
    let pieces =
        "{|}|{{|}}|$|{{LIBRECHAT_USER_GOOGLEID}}|LIBRECHAT_OPENID_TOKEN|LIBRECHAT_OPENID_|TOKEN| ";
    joined(one_of(pieces), 8)
}

/// A user field that is empty for most users.
pub const EMPTY_PLACEHOLDER: &str = "{{LIBRECHAT_USER_GOOGLEID}}";

/// A token placeholder that empty placeholders cut into pieces, or a variable, between other braces.
pub fn split_reference() -> impl Strategy<Value = String> {
    const TOKEN: &str = "{{LIBRECHAT_OPENID_TOKEN}}";
    let token = vec(prop::bool::weighted(0.1), TOKEN.len()).prop_map(|cuts| {
        let piece = |(c, is_cut)| format!("{c}{}", if is_cut { EMPTY_PLACEHOLDER } else { "" });
        TOKEN.chars().zip(cuts).map(piece).collect::<String>()
    });
    let reference = prop_oneof![4 => token, 1 => Just("${HOME}".to_owned())];
    let beside = || prop_oneof![Just(String::new()), braces()];
    (beside(), reference, beside()).prop_map(|(before, text, after)| before + &text + &after)
}

fn url(schemes: &'static str) -> impl Strategy<Value = String> {
    let hosts = "docs|docs.team-a.svc|a.example.com|A.Example.COM.|fd-tools.example.com|x.internal|\
        bücher.example.com|under_score|localhost|10.0.0.7|0xa000007|203.0.113.9|224.0.0.1|\
        100.64.0.1|192.0.0.8|198.18.0.1|[::1]|[fd00::7]|[2001:db8::1]|[::ffff:10.0.0.7]|\
        [::10.0.0.7]|[2002:a00:7::]|[64:ff9b::a00:7]|[fec0::1]|[ff02::1]";
    let odd_host = joined(one_of("a|0|1|.|-|xn--|ß|%41|%|。|[|]|:|@|*|\u{ad}|\u{200d}|א|0x"), 5);
    let host = prop_oneof![9 => one_of(hosts), 1 => odd_host];
    let path = "|/|/mcp|/sse|/a%20b?c=d&e#f|/u/{{LIBRECHAT_USER_ID}}|/é|/'\"<>|?a:b|/%|?k={{SECRET}}|/{{SECRET}}/{{AWKWARD}}";
    (one_of(schemes), host, one_of("||:80|:443|:8080|:65535|:|:0080"), one_of(path))
        .prop_map(|(scheme, host, port, path)| format!("{scheme}://{host}{port}{path}"))
        .boxed()
}

pub fn origin() -> impl Strategy<Value = String> {
    url("https|http|wss")
}

fn timeout() -> impl Strategy<Value = Option<i64>> {
    let edges = select(&[-1, 0, 1, 2_147_483_647, 2_147_483_648, i64::MAX][..]);
    option::weighted(0.3, prop_oneof![6 => 1..900_000_i64, 1 => edges])
}

fn sometimes<S: Strategy>(strategy: S) -> impl Strategy<Value = Option<S::Value>> {
    option::weighted(0.3, strategy)
}

/// Names the Secret that holds what the field needs.
fn secret(name: &'static str) -> impl Strategy<Value = Option<Value>> {
    sometimes(Just(json!({"name": name, "key": "value"})))
}

fn interactive() -> impl Strategy<Value = Value> {
    let web = || url("https|http");
    let urls = (option::weighted(0.7, (web(), web())), sometimes(web()));
    let options = (vec(template(), 0..2), sometimes(template()), any::<Option<bool>>());
    let method = sometimes(one_of("basic_auth|default_post"));
    (urls, options, method, vec(text(), 0..2), secret("client"), secret("headers"), [timeout(), timeout()]).prop_map(
        |((pair, revocation), (scopes, audience, flag), method, list, client, headers, ms)| {
            let (authorization, token) = pair.unzip();
            json!({"interactive": {
                "authorizationURL": authorization, "tokenURL": token, "revocationURL": revocation,
                "scopes": scopes, "audience": audience, "tokenExchangeMethod": method,
                "skipCodeChallengeCheck": flag, "sendResourceParameter": flag,
                "grantTypes": list, "responseTypes": list, "codeChallengeMethods": list,
                "tokenEndpointAuthMethods": list,
                "revocationEndpointAuthMethods": list, "forwardAudienceOnRefresh": flag,
                "refreshCoordination": flag, "refreshWaitTimeoutMs": ms[0], "persistenceWaitTimeoutMs": ms[1],
                "clientSecretRef": client, "headersSecretRef": headers,
            }})
        },
    )
}

fn external() -> impl Strategy<Value = Value> {
    let on_behalf_of =
        vec(text(), 1..3).prop_map(|scopes| json!({"onBehalfOf": {"scopes": scopes}}));
    let oauth = option::weighted(0.4, prop_oneof![3 => interactive().boxed(), 1 => on_behalf_of]);
    let key = (one_of("bearer|basic|custom"), secret("key")).prop_map(|(kind, secret)| {
        let source = if secret.is_some() { "admin" } else { "user" };
        json!({"source": source, "authorizationType": kind, "customHeader": "X-Key", "secretRef": secret})
    });
    let headers = || btree_map(one_of("X-A|no|1|~|constructor|*|#|'|-|---"), template(), 0..3);
    let place =
        (url("https|http|HTTPS|https|http|ws|wss"), sometimes(Just("sse")), any::<Option<bool>>());
    let proxy = (option::weighted(0.15, url("http|https|socks|socks5|SOCKS5")), secret("proxy"));
    let auth =
        ([sometimes(headers()), sometimes(headers())], secret("headers"), sometimes(key), oauth);
    (place, proxy, auth, [timeout(), timeout(), timeout()]).prop_map(
        |((url, kind, in_cluster), (proxy, proxy_secret), (headers, secret, key, oauth), ms)| {
            json!({"mode": "external", "external": {
                "url": url, "type": kind, "inCluster": in_cluster,
                "proxy": proxy, "proxySecretRef": proxy_secret,
                "headers": headers[0], "requestHeaders": headers[1], "headersSecretRef": secret,
                "apiKey": key, "oauth": oauth,
                "timeoutMs": ms[0], "initTimeoutMs": ms[1], "sseReadTimeoutMs": ms[2],
            }})
        },
    )
}

fn stdio() -> impl Strategy<Value = Value> {
    let stderr = select(vec![json!(null), json!("pipe"), json!("ignore"), json!(2), json!(-1)]);
    let env = btree_map(text(), template(), 0..3);
    (
        text(),
        vec(template(), 0..3),
        env,
        secret("headers"),
        stderr,
        [timeout(), timeout()],
        sometimes(text()),
    )
        .prop_map(|(command, args, env, secret, stderr, ms, cwd)| {
            json!({"mode": "stdio", "stdio": {
                "command": command, "cwd": cwd, "args": args, "env": env, "envSecretRef": secret,
                "stderr": stderr, "timeoutMs": ms[0], "initTimeoutMs": ms[1],
            }})
        })
}

pub fn spec() -> impl Strategy<Value = McpServerSpec> {
    let catalog = Just(json!({"mode": "catalog", "catalog": "websearch"}));
    let connection = prop_oneof![14 => external().boxed(), 3 => stdio().boxed(), 1 => catalog];
    let variable = (text(), sometimes(text()), any::<Option<bool>>()).prop_map(
        |(title, help, hidden)| json!({"title": title, "description": help, "sensitive": hidden}),
    );
    let instructions =
        prop_oneof![text().prop_map(Value::from), any::<bool>().prop_map(Value::from)];
    let name = sometimes(one_of("no|1|010|null|-|---|_|1e3|2026-01-01|constructor|Docs_2"));
    let texts = [option::of(text()), option::of(text()), option::of(text())];
    let switches = any::<[Option<bool>; 2]>();
    let patterns = || vec(one_of("*|delete_*|*a*|no|1|-|files.write|a/b"), 0..3);
    let tools = option::weighted(0.2, (patterns(), patterns()))
        .prop_map(|lists| lists.map(|(deny, ask)| json!({"deny": deny, "ask": ask})));
    let variables = btree_map(text(), variable, 0..2);
    (connection, name, texts, sometimes(instructions), switches, variables, tools).prop_map(
        |(mut spec, name, [title, description, icon], instructions, on, variables, tools)| {
            let shared = json!({
                "serverName": name, "displayName": title, "description": description,
                "iconPath": icon, "serverInstructions": instructions,
                "chatMenu": on[0], "startup": on[1], "customUserVars": variables,
                "tools": tools,
                "secretVars": {
                    "SECRET": {"name": "key", "key": "value"},
                    "AWKWARD": {"name": "key", "key": "awkward"},
                },
            });
            json_patch::merge(&mut spec, &shared);
            // A merge drops the nulls, which a map does not take.
            let written = std::mem::take(&mut spec);
            json_patch::merge(&mut spec, &written);
            serde_json::from_value(spec).unwrap()
        },
    )
}
