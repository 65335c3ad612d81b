//! Plain HTTP requests to something other than the API server.

use http_body_util::BodyExt;
use hyper_util::{client::legacy::Client, rt::TokioExecutor};
use serde_json::Value;

use super::{PATIENCE, Reply, block_on};

pub struct Request {
    head: http::request::Builder,
    body: String,
}

impl Request {
    pub fn new(method: &str, url: impl AsRef<str>) -> Self {
        let head = http::Request::builder().method(method).uri(url.as_ref());
        Self { head, body: String::new() }
    }

    pub fn get(url: impl AsRef<str>) -> Self {
        Self::new("GET", url)
    }

    pub fn header(self, name: &str, value: impl ToString) -> Self {
        Self { head: self.head.header(name, value.to_string()), ..self }
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", format!("Bearer {token}"))
    }

    /// A body of `null` is not sent.
    pub fn json(self, body: &Value) -> Self {
        match body {
            Value::Null => self,
            body => {
                Self { body: body.to_string(), ..self.header("content-type", "application/json") }
            }
        }
    }

    /// Follows no redirect. The body of a redirect is its location.
    pub fn send(self) -> Reply {
        let request = self.head.body(self.body).unwrap();
        let what = format!("{} {}", request.method(), request.uri());
        let exchange = async {
            let client = Client::builder(TokioExecutor::new()).build_http();
            let (head, body) = client.request(request).await.expect(&what).into_parts();
            (head, body.collect().await.expect(&what).to_bytes())
        };
        let (head, body) =
            block_on(async { tokio::time::timeout(PATIENCE, exchange).await }).expect(&what);
        let body = head.headers.get("location").map_or(&*body, |location| location.as_bytes());
        Reply {
            code: head.status.as_u16(),
            body: serde_json::from_slice(body)
                .unwrap_or_else(|_| String::from_utf8_lossy(body).into()),
            warnings: Vec::new(),
        }
    }
}
