//! `secretVars`, followed through LibreChat's own expansion of variables.

use k8s_openapi::{ByteString, api::core::v1::Secret};
use serde_json::{Value, json};

use super::ask_librechat;
use crate::{
    license::License,
    policy::{self, Facts, Reason, Unwired, arbitrary},
    render::{Chat, Config, Part, Wired},
};

/// A spec in which `{{A}}` and `{{B}}` have these values.
fn wire(name: &str, mut spec: Value, [a, b]: [&str; 2]) -> Result<Part, Unwired> {
    spec["secretVars"] = json!({"A": {"name": "s", "key": "a"}, "B": {"name": "s", "key": "b"}});
    let data = [("a", a), ("b", b)].map(|(key, value)| (key.to_owned(), ByteString(value.into())));
    let secrets = [("s".into(), Secret { data: Some(data.into()), ..Secret::default() })].into();
    let (settings, license) = (arbitrary::lenient_settings(), License::unrestricted());
    let facts = Facts { namespace: "team-a", settings: &settings, license: &license };
    let server = policy::resolve(name, &serde_json::from_value(spec).unwrap(), facts)?;
    let credentials = policy::Credentials::read(&server, &secrets, facts)?;
    Ok(Part::new(Default::default(), &Wired { server, credentials }, &Chat::default()))
}

fn with_header(text: &str) -> Value {
    json!({"mode": "external", "external": {"url": "http://a/mcp", "headers": {"X": text}}})
}

#[test]
fn a_value_arrives_exactly_whatever_it_holds_and_whatever_is_beside_it() {
    const IN_VALUES: &str = "${HOME}¦$&¦$$¦$1¦%41¦%¦#¦?¦&¦=¦+¦/¦\\¦\"¦'¦: ¦a b¦}¦}}¦{x¦é¦😀¦..¦@";
    const BESIDE: &str = "{{A}}¦{{B}}¦{{A}}¦{{LIBRECHAT_USER_ID}}¦Bearer ¦:¦-¦ x¦{\"k\":1}¦%¦é";
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = |parts: &str| {
        let parts = Vec::from_iter(parts.split('¦'));
        (0..rng.u8(1..5))
            .map(|_| *rng.choice(&parts).unwrap())
            .collect::<String>()
            .trim()
            .to_owned()
    };
    let (mut cases, mut config) = (Vec::new(), Config::default());
    for index in 0..200 {
        let values = [format!("{}hunter2", text(IN_VALUES)), format!("hunter2{}", text(IN_VALUES))];
        let template = text(BESIDE);
        let spec = match index % 2 {
            0 => {
                json!({"mode": "stdio", "stdio": {"command": "a", "args": [template], "env": {"X": template}}})
            }
            _ => json!({"mode": "external", "external": {
                "url": "http://a/{{A}}/mcp?a={{A}}&b={{B}}", "headers": {"X": template}, "requestHeaders": {"X": template},
            }}),
        };
        match wire(&format!("s{index}"), spec, [&values[0], &values[1]]) {
            Ok(part) => {
                config.servers.insert(format!("s{index}"), part);
                cases.push((format!("s{index}"), template, values));
            }
            // The one form that LibreChat cannot expand.
            Err(refusal) => assert!(
                refusal.message.ends_with("[secret-var]") && template.contains("USER_ID"),
                "{template}: {refusal:?}"
            ),
        }
    }
    assert!(cases.len() > 170);

    let servers = ask_librechat(&[config.into()], "connected").remove(0);

    for (name, template, [a, b]) in cases {
        let (server, expected) =
            (&servers[name], template.replace("{{A}}", &a).replace("{{B}}", &b));
        let Some(url) = server["url"].as_str() else {
            assert_eq!([&server["args"][0], &server["env"]["X"]], [&expected; 2], "{template}");
            continue;
        };
        assert_eq!(
            [&server["headers"]["X"], &server["requestHeaders"]["X"]],
            [&expected; 2],
            "{template}"
        );
        let url = url::Url::parse(url).unwrap();
        assert_eq!(Vec::from_iter(url.query_pairs().map(|(_, value)| value)), [&*a, &*b]);
        let path = url
            .path_segments()
            .unwrap()
            .map(|it| percent_encoding::percent_decode_str(it).decode_utf8().unwrap());
        assert_eq!(Vec::from_iter(path), [&*a, "mcp"]);
    }
}

#[test]
fn values_that_would_be_misread_or_too_large_are_refused_without_being_shown() {
    let large = "hunter2".repeat(9000);
    let in_path = json!({"mode": "external", "external": {"url": "http://a/x/{{A}}/mcp"}});
    for (spec, values, cause) in [
        (with_header("{{A}}"), ["{{LIBRECHAT_OPENID_TOKEN}}", "b"], "contains `{{`"),
        (with_header("{{A}}{{B}}"), ["hunter2{", "{LIBRECHAT_OPENID_TOKEN}}"], "forms a `{{"),
        (
            with_header("a{{A}}{{LIBRECHAT_USER_SAMLID}}{{B}}"),
            ["{", "{LIBRECHAT_OPENID_TOKEN}}"],
            "forms a `{{",
        ),
        (with_header("a{{{A}}}"), ["{LIBRECHAT_OPENID_TOKEN}", "b"], "forms a `{{"),
        (with_header("{{A}}"), ["hunter2\nX: 1", "b"], "control character"),
        (with_header("{{A}}{{A}}"), [&large, "b"], "larger than 120 KiB"),
        (in_path, ["..", "b"], "relative path"),
    ] {
        let Unwired { reason, message, .. } = wire("a", spec, values).unwrap_err();
        assert_eq!(reason, Reason::InvalidSecret);
        assert!(message.contains(cause) && !message.contains("hunter2"), "{cause}: {message}");
    }
}
