//! A web server that a test fills with pages. Its /search can stand in for SearXNG, for the answers
//! that searx cannot be made to give.

use std::{
    collections::HashMap,
    net::SocketAddr,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    http::{HeaderName, StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
};
use futures::future::{BoxFuture, FutureExt};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::RUNTIME;

type Handler = Arc<dyn Fn() -> BoxFuture<'static, Response> + Send + Sync>;
type Parameters = HashMap<String, String>;

#[derive(Default)]
struct State {
    handlers: HashMap<String, Handler>,
    requests: Vec<(String, Parameters)>,
}

pub struct Site {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

impl Site {
    pub fn new() -> Self {
        Self::at("127.0.0.1")
    }

    pub fn at(loopback: &str) -> Self {
        let listener = RUNTIME.block_on(TcpListener::bind((loopback, 0))).unwrap();
        let site = Self { address: listener.local_addr().unwrap(), state: Arc::default() };
        let state = site.state.clone();
        let serve = async move |uri: Uri, body: String| {
            let form = uri.query().unwrap_or(&body).as_bytes();
            let request =
                (uri.path().into(), url::form_urlencoded::parse(form).into_owned().collect());
            state.lock().unwrap().requests.push(request);
            let handler = state.lock().unwrap().handlers.get(uri.path()).cloned();
            match handler {
                Some(handler) => handler().await,
                None => StatusCode::NOT_FOUND.into_response(),
            }
        };
        RUNTIME.spawn(axum::serve(listener, Router::new().fallback(serve)).into_future());
        site
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Serves a path, and returns its URL.
    pub fn handle<F>(&self, path: &str, handler: impl Fn() -> F + Send + Sync + 'static) -> String
    where
        F: Future<Output: IntoResponse> + Send + 'static,
    {
        let handler = Arc::new(move || handler().map(IntoResponse::into_response).boxed());
        self.state.lock().unwrap().handlers.insert(path.into(), handler);
        self.url(path)
    }

    pub fn put(&self, path: &str, it: impl IntoResponse + Clone + Send + Sync + 'static) -> String {
        self.handle(path, move || std::future::ready(it.clone()))
    }

    pub fn file(&self, path: &str, media_type: &'static str, bytes: impl Into<Vec<u8>>) -> String {
        self.put(path, ([(header::CONTENT_TYPE, media_type)], bytes.into()))
    }

    pub fn redirect(&self, path: &str, target: &str) -> String {
        let location: [(HeaderName, String); 1] = [(header::LOCATION, target.into())];
        self.put(path, (StatusCode::FOUND, location))
    }

    /// Serves an article, and returns the search result that leads to it.
    pub fn hit(&self, path: &str, title: &str, body: &str) -> Value {
        json!({"url": self.put(path, Html(article(title, body))), "title": title, "content": "…"})
    }

    /// Sets the results that /search returns from now on.
    pub fn set_results(&self, results: impl IntoIterator<Item = Value>) {
        self.put("/search", axum::Json(json!({"results": Vec::from_iter(results)})));
    }

    /// The query or form of each request for a path.
    pub fn requests(&self, path: &str) -> Vec<Parameters> {
        let state = self.state.lock().unwrap();
        state.requests.iter().filter(|it| it.0 == path).map(|it| it.1.clone()).collect()
    }
}

/// A page with the usual clutter around its text.
pub fn article(title: &str, body: &str) -> String {
    format!(
        "<!doctype html><html><head><title>{title}</title><script>track()</script></head><body>\
         <nav><a href=/>Home</a> <a href=/join>Subscribe</a></nav><article><p>{body}</p></article>\
         <footer>All rights reserved</footer></body></html>"
    )
}
