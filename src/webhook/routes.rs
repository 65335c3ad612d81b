//! HTTP: turns a body into a request for a hook, and answers anything else with a 4xx.

use std::{sync::Arc, time::Instant};

use axum::{Json, Router, body::Body, extract::State, response::IntoResponse, routing::post};
use http::StatusCode;

use super::{
    body::{BodyError, BodyReader},
    caller::{Caller, Callers},
    hooks::Hooks,
    metrics::Failure,
    request::{Hook, Request},
};

struct Service {
    hooks: Hooks,
    callers: Callers,
    bodies: BodyReader,
}

pub fn router(hooks: Hooks, callers: Callers) -> Router {
    let route = |hook| post(move |State(service), request| handle(service, hook, request));
    Router::new()
        .route("/mutate", route(Hook::Mutate))
        .route("/validate", route(Hook::Validate))
        .route("/validate/{secret}", route(Hook::Validate))
        .with_state(Arc::new(Service { hooks, callers, bodies: BodyReader::new() }))
}

async fn handle(
    service: Arc<Service>,
    hook: Hook,
    request: http::Request<Body>,
) -> axum::response::Response {
    let (Service { hooks, callers, bodies }, (head, body)) = (&*service, request.into_parts());
    // This may wait, so it comes before the body takes up memory.
    let caller = match hook {
        Hook::Mutate => Caller::Unknown,
        Hook::Validate => callers.identify(head.uri.path()).await,
    };
    let start = Instant::now();
    let refuse = |status: StatusCode, failure, text: String| {
        hooks.metrics.count_failure(failure);
        (status, text + "\n").into_response()
    };
    let body = match bodies.read(body).await {
        Ok(body) => body,
        Err(error) => {
            let (status, failure) = match error {
                BodyError::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, Failure::TooLarge),
                BodyError::TooSlow => (StatusCode::REQUEST_TIMEOUT, Failure::TooSlow),
                BodyError::Interrupted => (StatusCode::BAD_REQUEST, Failure::BadRequest),
            };
            return refuse(status, failure, error.to_string());
        }
    };
    let request = match Request::read(&body.bytes) {
        Ok(request) => request,
        Err(error) => {
            let text = format!(
                "the body is no admission.k8s.io/v1 AdmissionReview of an MCPServer or a ChatUI: \
                 {:.200}",
                error.to_string()
            );
            return refuse(StatusCode::BAD_REQUEST, Failure::BadRequest, text);
        }
    };
    let response = hooks.review(hook, caller, &request).await;
    let response = Json(response.to(request.uid)).into_response();
    hooks.metrics.observe_duration(hook, start.elapsed());
    response
}
