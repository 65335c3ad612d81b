//! HTTP/1.1 requests, each on a connection of its own, with LibreChat's rules for redirects.

use std::time::Duration;

use http::{
    HeaderMap, HeaderValue, Method, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, HOST, IntoHeaderName, LOCATION, USER_AGENT, WWW_AUTHENTICATE},
};
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use regex::regex;
use tokio::task::JoinSet;
use url::{Position, Url};

use super::{
    body::Body,
    dial::{Dialer, Route, Stream},
    failure::{Clue, Failure, RedirectFault, within},
    rpc,
};

pub const JSON: &str = "application/json";
pub const EVENT_STREAM: &str = "text/event-stream";
pub const PROTOCOL_VERSION: &str = "mcp-protocol-version";

const MAX_REDIRECTS: usize = 5;
/// A longer body is a web page, whose words say nothing about the cause.
const MAX_CLUE_BYTES: usize = 2048;
const CLUE_TIMEOUT: Duration = Duration::from_secs(1);
const OUR_AGENT: &str = concat!("mcp-gate-probe/", env!("CARGO_PKG_VERSION"));

/// An extension of a response that came after a redirect.
#[derive(Clone)]
pub struct Redirected;

pub type Response = http::Response<Incoming>;

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: String,
    pub redirects: Redirects,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Redirects {
    /// For the SSE stream and the websocket handshake.
    None,
    /// 307 and 308, to a public address.
    Mcp,
    /// Any kind, as plain `fetch` does.
    OAuth,
}

impl Request {
    pub fn new(method: Method, url: &Url, headers: HeaderMap, redirects: Redirects) -> Self {
        Self { method, url: url.clone(), headers, body: String::new(), redirects }
    }

    pub fn header(mut self, name: impl IntoHeaderName, value: &'static str) -> Self {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    pub fn json(self, body: String) -> Self {
        Self { body, ..self }.header(CONTENT_TYPE, JSON)
    }

    /// Keeps only the headers that the protocol itself sets, for another origin.
    fn drop_credentials(&mut self) {
        let all = std::mem::take(&mut self.headers);
        let kept = all.iter().filter(|(name, value)| {
            !value.is_sensitive()
                && (matches!(**name, ACCEPT | CONTENT_TYPE) || **name == PROTOCOL_VERSION)
        });
        self.headers = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
    }
}

pub struct Client<'a> {
    pub dialer: Dialer<'a>,
    /// Dropped with the probe, which closes every connection.
    connections: Mutex<JoinSet<()>>,
}

impl<'a> Client<'a> {
    pub fn new(dialer: Dialer<'a>) -> Self {
        Self { dialer, connections: Mutex::default() }
    }

    /// The response after any redirects, whatever its status.
    pub async fn send(&self, mut request: Request) -> Result<Response, Failure> {
        let (first_route, next_route) = match request.redirects {
            Redirects::OAuth => (Route::OAuth, Route::OAuth),
            Redirects::None | Redirects::Mcp => (Route::Server, Route::Redirect),
        };
        let mut stream = self.dialer.open(&request.url, first_route).await?;
        let had_credentials = request.headers.values().any(HeaderValue::is_sensitive);
        let (mut redirects, mut has_left_origin) = (0, false);
        loop {
            let mut response = self.exchange(stream, &request).await?;
            let status = response.status();
            let Some(location) = location(&response, &request.url) else {
                if has_left_origin && had_credentials && matches!(status.as_u16(), 401 | 403) {
                    let fault = RedirectFault::CredentialsDropped;
                    return Err(Failure::Redirect { location: request.url.into(), fault });
                }
                if redirects > 0 {
                    response.extensions_mut().insert(Redirected);
                }
                return Ok(response);
            };
            let stop = |fault| Failure::Redirect { location: location.clone().into(), fault };
            match (request.redirects, status.as_u16()) {
                _ if redirects == MAX_REDIRECTS => return Err(stop(RedirectFault::TooMany)),
                (Redirects::OAuth, _) | (Redirects::Mcp, 307 | 308) => redirects += 1,
                _ => return Err(stop(RedirectFault::NotFollowed(status))),
            }
            let opened = self.dialer.open(&location, next_route).await;
            stream = opened.map_err(|failure| stop(RedirectFault::Unreachable(failure.into())))?;
            if location.origin() != request.url.origin() {
                request.drop_credentials();
                has_left_origin = true;
            }
            request.url = location;
        }
    }

    async fn exchange(&self, stream: Stream, request: &Request) -> Result<Response, Failure> {
        let url = &request.url;
        let mut builder = http::Request::builder()
            .method(request.method.clone())
            .uri(&url[Position::BeforePath..Position::AfterQuery])
            .header(HOST, &url[Position::BeforeHost..Position::AfterPort]);
        if !request.headers.contains_key(USER_AGENT) {
            builder = builder.header(USER_AGENT, OUR_AGENT);
        }
        for (name, value) in request.headers.iter().filter(|(name, _)| **name != HOST) {
            builder = builder.header(name, value);
        }
        let message = builder.body(request.body.clone());
        let message =
            message.map_err(|_| Failure::Malformed("has a URL that HTTP cannot carry"))?;

        let handshake = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await;
        let (mut sender, connection) = handshake.map_err(|_| self.broken())?;
        // A connection's error also reaches whoever reads the response.
        self.connections.lock().spawn(async { drop(connection.with_upgrades().await) });
        let response = sender.send_request(message).await;
        response.map_err(|error| if error.is_parse() { Failure::NotHttp } else { self.broken() })
    }

    /// The response, if its status is a success.
    pub async fn fetch(&self, request: Request) -> Result<Response, Failure> {
        let response = self.send(request).await?;
        if response.status().is_success() {
            Ok(response)
        } else {
            Err(self.refusal(response).await)
        }
    }

    /// The failure that a response with an unwanted status stands for.
    pub async fn refusal(&self, response: Response) -> Failure {
        let resource_metadata_pattern = regex!(r#"resource_metadata="?([^",\s]+)"#);
        let (status, headers) = (response.status(), response.headers());
        let resource_metadata = (headers.get_all(WWW_AUTHENTICATE).iter())
            .filter(|_| status == StatusCode::UNAUTHORIZED)
            .filter_map(|value| resource_metadata_pattern.captures(value.to_str().ok()?))
            .find_map(|found| Url::parse(&found[1]).ok().map(Box::new));
        let clue = match status.as_u16() {
            401 | 403 if headers.contains_key(WWW_AUTHENTICATE) => Clue::Challenge,
            400 | 403 | 404 => {
                let text = async { self.body(response)?.text_within(MAX_CLUE_BYTES).await };
                within(CLUE_TIMEOUT, text).await.map_or(Clue::None, |text| clue_in(&text))
            }
            _ => Clue::None,
        };
        Failure::Status { status, resource_metadata, clue }
    }

    pub fn body(&self, response: Response) -> Result<Body, Failure> {
        Body::new(response, &self.dialer.meter)
    }

    pub fn broken(&self) -> Failure {
        self.dialer.meter.broken()
    }
}

fn clue_in(text: &str) -> Clue {
    let about_host = regex!(r"(?i)(\b|_)(local)?host(name)?s?(\b|_)|rebinding");
    if rpc::refuses_revision(text) {
        Clue::Revision
    } else if about_host.is_match(text) {
        Clue::Host
    } else if text.to_lowercase().contains("session") {
        Clue::Session
    } else {
        Clue::None
    }
}

fn location(response: &Response, base: &Url) -> Option<Url> {
    let header = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    base.join(&String::from_utf8_lossy(header.as_bytes())).ok()
}

pub fn has_media_type(response: &Response, expected: &str) -> bool {
    let header = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let essence = header.and_then(|value| value.split(';').next());
    essence.is_some_and(|essence| essence.trim().eq_ignore_ascii_case(expected))
}
