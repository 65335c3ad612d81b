//! Carries JSON-RPC calls over streamable HTTP, legacy SSE or a websocket, as the official
//! TypeScript client does.

use futures::StreamExt;
use http::{
    HeaderMap, HeaderValue, Method, StatusCode,
    header::{ACCEPT, CACHE_CONTROL},
};
use hyper::body::Incoming;
use sse_stream::{Sse, SseStream};
use url::Url;

use super::{
    failure::Failure,
    http::{
        Client, EVENT_STREAM, JSON, PROTOCOL_VERSION, Redirects, Request, Response, has_media_type,
        require_success, status_failure,
    },
    rpc::{self, Call, Reply},
    target::Target,
    websocket::Socket,
};
use crate::api::Transport;

const SESSION_ID: &str = "mcp-session-id";
const NO_REPLY: Failure = Failure::Malformed("answers, but not with a JSON-RPC reply");

pub struct Connection<'a> {
    client: &'a Client<'a>,
    /// Where calls are posted.
    url: Url,
    headers: HeaderMap,
    channel: Channel,
}

/// Where replies arrive.
enum Channel {
    Responses,
    Events(Box<SseStream<Incoming>>),
    Socket(Box<Socket>),
}

impl<'a> Connection<'a> {
    /// `transport` differs from the target's when we look for the right one.
    pub async fn open(
        client: &'a Client<'a>,
        target: &Target,
        transport: Transport,
    ) -> Result<Self, Failure> {
        let (mut url, headers) = (target.url.clone(), target.headers());
        let channel = match transport {
            Transport::StreamableHttp => Channel::Responses,
            Transport::Websocket => Channel::Socket(Socket::open(client, &url).await?.into()),
            Transport::Sse => {
                let request = Request::new(Method::GET, &url, headers.clone(), Redirects::None);
                let request =
                    request.header(ACCEPT, EVENT_STREAM).header(CACHE_CONTROL, "no-cache");
                let response = require_success(client.send(request).await?)?;
                if !has_media_type(&response, EVENT_STREAM) {
                    return Err(Failure::Malformed("answers, but not with an event stream"));
                }
                let mut events = SseStream::new(response.into_body());
                url = message_endpoint(client, &mut events, &url).await?;
                Channel::Events(events.into())
            }
        };
        Ok(Self { client, url, headers, channel })
    }

    /// Sends this header with every later call.
    pub fn set_header(&mut self, name: &'static str, value: &'static str) {
        self.headers.insert(name, HeaderValue::from_static(value));
    }

    pub fn set_revision(&mut self, revision: &'static str) {
        self.set_header(PROTOCOL_VERSION, revision);
    }

    pub async fn notify(&mut self, call: &Call) -> Result<(), Failure> {
        self.send(call).await.map(drop)
    }

    pub async fn request(&mut self, call: &Call) -> Reply {
        let (client, response) = (self.client, self.send(call).await?);
        match (&mut self.channel, response) {
            (Channel::Socket(socket), _) => socket.reply_to(client, call).await,
            (Channel::Events(events), _) => reply_among(client, events, call).await,
            (_, Some(response)) if has_media_type(&response, EVENT_STREAM) => {
                reply_among(client, &mut SseStream::new(response.into_body()), call).await
            }
            (_, Some(response)) if has_media_type(&response, JSON) => {
                call.reply_in(&client.read(response).await?).unwrap_or(Err(NO_REPLY))
            }
            _ => Err(NO_REPLY),
        }
    }

    /// A websocket has no response.
    async fn send(&mut self, call: &Call) -> Result<Option<Response>, Failure> {
        if let Channel::Socket(socket) = &mut self.channel {
            return socket.send(self.client, call).await.map(|()| None);
        }
        let request = Request::new(Method::POST, &self.url, self.headers.clone(), Redirects::Mcp);
        let request = request.header(ACCEPT, "application/json, text/event-stream");
        let response = self.client.send(request.json(call.to_json())).await?;
        if let (Channel::Responses, Some(id)) = (&self.channel, response.headers().get(SESSION_ID))
        {
            self.headers.insert(SESSION_ID, id.clone());
        }
        if response.status() == StatusCode::BAD_REQUEST && has_media_type(&response, JSON) {
            let failure = status_failure(&response);
            let is_revision = rpc::refuses_revision(&self.client.read(response).await?);
            return Err(if is_revision { Failure::Revision(None) } else { failure });
        }
        require_success(response).map(Some)
    }

    /// Ends the session, so that the server does not keep one for each probe.
    pub async fn close(mut self) {
        if let Channel::Socket(socket) = &mut self.channel {
            socket.close().await;
        } else if self.headers.contains_key(SESSION_ID) {
            let request = Request::new(Method::DELETE, &self.url, self.headers, Redirects::Mcp);
            // A server need not support this.
            drop(self.client.send(request).await);
        }
    }
}

async fn message_endpoint(
    client: &Client<'_>,
    events: &mut SseStream<Incoming>,
    base: &Url,
) -> Result<Url, Failure> {
    loop {
        if let Sse { event: Some(kind), data: Some(data), .. } = next_event(client, events).await?
            && kind == "endpoint"
        {
            let endpoint = base.join(&data).ok().filter(|url| url.origin() == base.origin());
            return endpoint.ok_or(Failure::Malformed(
                "names a message endpoint on another origin, which LibreChat refuses",
            ));
        }
    }
}

async fn reply_among(client: &Client<'_>, events: &mut SseStream<Incoming>, call: &Call) -> Reply {
    loop {
        let Sse { event, data, .. } = next_event(client, events).await?;
        match event.as_deref() {
            None | Some("" | "message") => {
                if let Some(reply) = data.and_then(|data| call.reply_in(data.as_bytes())) {
                    return reply;
                }
            }
            // Some legacy servers open their stream for any method.
            Some("endpoint") => return Err(NO_REPLY),
            Some(_) => {}
        }
    }
}

async fn next_event(client: &Client<'_>, events: &mut SseStream<Incoming>) -> Result<Sse, Failure> {
    match events.next().await {
        Some(Ok(event)) => Ok(event),
        Some(Err(sse_stream::Error::Body(_))) => Err(client.broken()),
        Some(Err(_)) => Err(Failure::Malformed("sends a malformed event stream")),
        None => Err(Failure::Malformed("ends its event stream without an answer")),
    }
}
