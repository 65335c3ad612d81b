//! Servers that need a user: OAuth, and each user's own values.

use axum::{Json, response::IntoResponse};
use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::fixture::*;
use crate::probe::Reason::*;

/// A server that asks for OAuth, with its provider at `provider_host`. `patch` changes the two
/// documents, `resource` and `provider`; a null one is not served.
async fn oauth_server(provider_host: &'static str, patch: Value) -> Server {
    let answer = move |seen: &Seen| {
        let port = seen.header("host").rsplit(':').next().unwrap();
        let own = format!("http://mcp.example.com:{port}");
        let issuer = format!("http://{provider_host}:{port}/realm");
        let mut documents = json!({
            "resource": {"resource": format!("{own}/mcp"), "authorization_servers": [issuer]},
            "provider": {
                "issuer": issuer,
                "authorization_endpoint": format!("{issuer}/authorize"),
                "token_endpoint": format!("{issuer}/token"),
                "registration_endpoint": format!("{issuer}/register"),
                "jwks_uri": format!("{issuer}/keys"),
                "subject_types_supported": ["public"],
                "id_token_signing_alg_values_supported": ["RS256"],
                "response_types_supported": ["code"],
                "code_challenge_methods_supported": ["S256"],
            },
        });
        json_patch::merge(&mut documents, &patch);
        let document = match &*seen.path {
            "/mcp" => {
                let challenge = format!(r#"Bearer error="x", resource_metadata="{own}/metadata""#);
                let response = (StatusCode::UNAUTHORIZED, [("www-authenticate", challenge)]);
                return Some(response.into_response());
            }
            "/metadata" => &documents["resource"],
            "/realm/.well-known/openid-configuration" => &documents["provider"],
            _ => &Value::Null,
        };
        (!document.is_null()).then(|| Json(document).into_response())
    };
    Server::start(answer).await
}

fn interactive(options: Value) -> Value {
    json!({"oauth": {"interactive": options}})
}

#[tokio::test]
async fn a_server_that_asks_for_oauth_needs_it_in_the_spec() {
    let server = oauth_server("other.example.com", json!({})).await;
    expect(probe(server.spec()).await, OAuthRequired, "oauth.interactive");
    expect(probe(server.with(with_token())).await, Unauthorized, "check the key or token");
    expect(probe(server.with(interactive(json!({})))).await, UserAuthRequired, "user's own");
    let seen = server.seen.lock().clone();
    assert!(seen.iter().all(|seen| seen.path == "/mcp" || seen.method == Method::GET), "{seen:?}");

    let without_hint = Server::start(|seen| match &*seen.path {
        "/.well-known/oauth-protected-resource" => {
            Some(Json(json!({"resource": "x", "authorization_servers": ["y"]})).into_response())
        }
        "/mcp" => status(401),
        _ => None,
    });
    expect(probe(without_hint.await.spec()).await, OAuthRequired, "oauth.interactive");
    let without_metadata = Server::start(|_| status(401)).await;
    expect(probe(without_metadata.spec()).await, Unauthorized, "no credentials");
}

#[tokio::test]
async fn says_why_a_user_could_not_sign_in_until_the_spec_makes_up_for_it() {
    let client = json!({"clientSecretRef": {"name": "client"}});
    let mut pinned = client.clone();
    pinned["authorizationURL"] = json!("https://other.example.com/authorize");
    pinned["tokenURL"] = json!("https://other.example.com/token");
    let provider = |patch| json!({"provider": patch});
    for (patch, words, remedy) in [
        (provider(json!({"registration_endpoint": null})), "register one", &client),
        (provider(json!({"code_challenge_methods_supported": ["plain"]})), "S256", &pinned),
        (provider(json!({"token_endpoint": null})), "incomplete", &pinned),
        (provider(json!({"token_endpoint": "https://gone.example.com"})), "DNS has no", &pinned),
        (provider(json!(null)), "cannot be discovered", &pinned),
        (json!({"resource": {"resource": "https://a.example.com"}}), "another resource", &pinned),
    ] {
        let server = oauth_server("other.example.com", patch).await;
        expect(probe(server.with(interactive(json!({})))).await, OAuthUnusable, words);
        expect(probe(server.with(interactive(remedy.clone()))).await, UserAuthRequired, "user");
    }
}

#[tokio::test]
async fn a_private_provider_must_be_on_the_chats_allowlist() {
    let server = oauth_server("intranet.example.com", json!({})).await;
    let (spec, mut probe) = (server.with(interactive(json!({}))), Probe::default());
    let origin = format!("http://intranet.example.com:{}", server.port);
    expect(probe.run(spec.clone()).await, OAuthUnusable, &format!("add {origin} to the ChatUI's"));
    assert_eq!(probe.dialled(), ["203.0.113.1"]);
    probe.chat_ui = Some(json!({"librechat": {"extraAllowedOrigins": [origin]}}));
    expect(probe.run(spec).await, UserAuthRequired, "user");
}

#[tokio::test]
async fn servers_for_each_users_own_values_raise_no_false_alarm() {
    let per_user = [
        json!({"apiKey": {"source": "user", "authorizationType": "bearer"}}),
        json!({"headers": {"X-User": "{{LIBRECHAT_USER_EMAIL}}"}}),
        json!({"oauth": {"onBehalfOf": {"scopes": ["read"]}}}),
    ];
    for fields in per_user {
        for (code, reason) in [
            (400, UserAuthRequired),
            (401, UserAuthRequired),
            (403, Inconclusive),
            (404, NotMcp),
            (502, ConnectionFailed),
        ] {
            let server = Server::start(move |_| status(code)).await;
            assert_eq!(probe(server.with(fields.clone())).await.reason, reason, "{fields} {code}");
        }
        let challenge =
            || (StatusCode::FORBIDDEN, [("www-authenticate", "Bearer")]).into_response();
        let server = Server::start(move |_| Some(challenge())).await;
        expect(probe(server.with(fields.clone())).await, UserAuthRequired, "user's own");
        let server = Server::start(|seen| status(401).filter(|_| seen.method == Method::GET)).await;
        expect_connected(probe(server.with(fields.clone())).await);
        let server = Server::working().await;
        expect_connected(probe(server.with(fields)).await);
        let first = server.seen.lock()[0].clone();
        assert_eq!((first.header("authorization"), first.header("x-user")), ("", ""));
    }
    let url = Server::working().await.url("mcp.example.com") + "/{{LIBRECHAT_USER_ID}}";
    expect(probe(json!({"url": url})).await, UserAuthRequired, "user's own");
}
