//! The whole handler on damaged reviews. A stand-in for the API server answers its calls;
//! tests/cluster has the real one.
//!
//! `PROPTEST_CASES=1000000 PROPTEST_RNG_SEED=7 cargo test --lib webhook::tests` searches further.

use std::sync::LazyLock;

use axum::{
    Json, Router,
    body::{Body, to_bytes},
    routing::{get, post},
};
use base64::prelude::*;
use http::StatusCode;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::{Value, json};
use tokio::runtime::{self, Runtime};

use super::{settings::Latest, *};
use crate::license::{Installed, Timeline};

/// The spec of every MCPServer in the shared tables, and a ChatUI's.
static OBJECTS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let tables = [
        include_str!("../../tests/cases/admission.yaml"),
        include_str!("../../tests/cases/spellings.yaml"),
    ];
    let cases =
        tables.into_iter().flat_map(|text| serde_saphyr::from_str::<Vec<Value>>(text).unwrap());
    let chat_ui = json!({
        "mcpRefs": [{"name": "docs"}, {"name": "twin"}],
        "ingress": {"host": "chat.example.com:8443"},
        "sso": {"issuer": "https://sso.example.com"},
        "librechat": {"extraAllowedOrigins": ["https://sso.corp.internal"]},
    });
    let servers = cases.map(|mut case| ("MCPServer", case["spec"].take()));
    servers.chain(vec![("ChatUI", chat_ui); 30]).collect()
});

fn call(route: &str, body: Vec<u8>) -> (StatusCode, Value) {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| runtime::Builder::new_current_thread().enable_all().build().unwrap());
    static ROUTES: LazyLock<TowerToHyperService<Router>> = LazyLock::new(|| {
        let api_server: Router = Router::new()
            .route(
                "/apis/authorization.k8s.io/v1/subjectaccessreviews",
                post(async || Json(json!({"spec": {}, "status": {"allowed": true}}))),
            )
            .route(
                "/apis/core.navique.com/v1alpha1/namespaces/{namespace}/mcpservers/{name}",
                get(async || Json(json!({"spec": {"mode": "catalog", "catalog": "websearch"}}))),
            );
        let settings = WatchedSettings {
            license: Latest::fixed(Timeline::new(&Installed::Absent)),
            platform: Latest::fixed(Default::default()),
        };
        let metrics = Metrics::new(&mut Registry::default());
        let hooks =
            Hooks::new(Client::new(api_server, "default"), settings, Arc::default(), metrics);
        TowerToHyperService::new(routes::router(hooks, Callers::trusting("/validate")))
    });
    RUNTIME.block_on(async {
        let request = http::Request::post(route).body(Body::from(body)).unwrap();
        let (head, body) = ROUTES.call(request).await.unwrap().into_parts();
        let body = to_bytes(body, usize::MAX).await.unwrap();
        (head.status, serde_json::from_slice(&body).unwrap_or_default())
    })
}

fn review(kind: &str, object: &Value, old: Option<&Value>) -> Vec<u8> {
    let request = json!({
        "uid": "the-uid",
        "kind": {"kind": kind},
        "namespace": "team-a",
        "userInfo": {"username": "sam", "groups": ["authors"], "extra": {"scope": ["a"]}},
        "object": object,
        "oldObject": old,
    });
    let review =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    review.to_string().into()
}

#[track_caller]
fn answer(route: &str, kind: &str, object: &Value, old: Option<&Value>) -> Value {
    let (status, mut review) = call(route, review(kind, object, old));
    assert_eq!((status, &review["response"]["uid"]), (StatusCode::OK, &json!("the-uid")));
    review["response"].take()
}

fn text() -> impl Strategy<Value = String> {
    let syntax = [
        "{{",
        "}}",
        "${",
        "{",
        "}",
        "://",
        ":",
        "/",
        "@",
        "[",
        "]",
        "%",
        ".",
        "\\",
        "\n",
        "\0",
        " ",
        "é",
        "İ",
        "\u{85}",
        "\u{2028}",
        "𝒳",
        "xn--",
        "0x",
        "ws",
        "LIBRECHAT_USER_ID",
        "_mcp_",
    ];
    let piece = prop_oneof![3 => select(syntax.to_vec()).prop_map(String::from), 1 => ".{0,6}"];
    prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat())
}

fn value() -> impl Strategy<Value = Value> {
    let odd =
        json!([null, true, 0, -1, 1.5, i64::MIN, u64::MAX, 1e300, [], [null], {}, {"name": ""}]);
    prop_oneof![
        select(odd.as_array().unwrap().clone()),
        text().prop_map(Value::from),
        (text(), text()).prop_map(|(key, value)| json!({key: value})),
    ]
}

/// Follows the steps down, and there splices the value into a text or puts it in a node's place.
fn damage(node: &mut Value, steps: &[Index], value: Value) {
    match (node, steps) {
        (Value::Object(fields), [step, rest @ ..]) if !fields.is_empty() => {
            let index = step.index(fields.len());
            damage(fields.values_mut().nth(index).unwrap(), rest, value);
        }
        (Value::Array(items), [step, rest @ ..]) if !items.is_empty() => {
            damage(step.get_mut(items), rest, value);
        }
        (Value::String(text), [step, ..]) if value.is_string() => {
            let at = text.floor_char_boundary(step.index(text.len() + 1));
            text.insert_str(at, value.as_str().unwrap());
        }
        (node, _) => *node = value,
    }
}

fn object() -> impl Strategy<Value = (&'static str, Value)> {
    let damages =
        prop::collection::vec((prop::collection::vec(any::<Index>(), 0..12), value()), 0..3);
    (any::<Index>(), damages).prop_map(|(index, damages)| {
        let (kind, mut spec) = index.get(&OBJECTS).clone();
        for (steps, value) in damages {
            damage(&mut spec, &steps, value);
        }
        (kind, json!({"metadata": {"name": "docs"}, "spec": spec}))
    })
}

fn config() -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_spec_gets_a_verdict_that_the_api_server_can_show(
        (kind, object) in object(),
        old in prop::option::of(object()),
    ) {
        let response = answer("/validate", kind, &object, old.as_ref().map(|(_, old)| old));
        let causes = response["status"]["details"]["causes"].as_array().cloned().unwrap_or_default();
        prop_assert_eq!(&response["allowed"], causes.is_empty());
        prop_assert!(response["patch"].is_null());
        let warnings = response["warnings"].as_array().cloned().unwrap_or_default();
        let parts = causes.iter().flat_map(|cause| [&cause["field"], &cause["message"]]);
        for text in parts.chain(&warnings).map(|text| text.as_str().unwrap()) {
            prop_assert!(!text.is_empty() && !text.contains(char::is_control), "{text:?}");
        }
    }

    #[test]
    fn the_patch_applies_and_defaulting_twice_equals_once((kind, original) in object()) {
        let response = answer("/mutate", kind, &original, None);
        prop_assert_eq!(&response["allowed"], true);
        let mut object = original.clone();
        if let Some(patch) = response["patch"].as_str() {
            let patch: json_patch::Patch = serde_json::from_slice(&BASE64_STANDARD.decode(patch)?)?;
            json_patch::patch(&mut object, &patch)?;
        }
        prop_assert!(answer("/mutate", kind, &object, None)["patch"].is_null());
        prop_assert_eq!(&answer("/validate", kind, &object, Some(&original))["allowed"], true);
    }

    #[test]
    fn damaged_bytes_get_an_answer_or_a_400(
        (kind, object) in object(),
        route in select(vec!["/mutate", "/validate", "/validate/guess"]),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, prop::option::of(any::<u8>())), 1..4),
    ) {
        let mut bytes = review(kind, &object, None);
        for (at, removed, inserted) in edits {
            let at = at.index(bytes.len() - removed);
            bytes.splice(at..at + removed, inserted);
        }
        let (status, body) = call(route, bytes);
        prop_assert!(status == 400 || (status == 200 && body["response"]["allowed"].is_boolean()));
    }
}
