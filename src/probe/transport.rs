//! Carries JSON-RPC calls over streamable HTTP, legacy SSE or a websocket, as the official
//! TypeScript client does.

use std::time::Duration;

use futures::future::BoxFuture;
use http::{
    HeaderMap, HeaderValue, Method, StatusCode,
    header::{ACCEPT, CACHE_CONTROL},
};
use url::Url;

use super::{
    events::{Event, Events},
    failure::{Clue, Failure, NO_REPLY},
    http::{
        Client, EVENT_STREAM, JSON, PROTOCOL_VERSION, Redirects, Request, Response, has_media_type,
    },
    rpc::{Call, Reply},
    target::Target,
    websocket::Socket,
};
use crate::api::Transport;

const SESSION_ID: &str = "mcp-session-id";
const ENDED: Failure = Failure::Malformed("ends its event stream without an answer");

/// LibreChat's limit for a line of the event stream that answers a POST.
const MAX_LINE_BYTES: usize = 5 << 20;
const RESUME_DELAY: Duration = Duration::from_secs(1);
const MAX_RESUMPTIONS: usize = 30;

pub struct Connection<'a> {
    client: &'a Client<'a>,
    /// Where calls are posted.
    url: Url,
    headers: HeaderMap,
    channel: Channel<'a>,
}

/// Where replies arrive.
enum Channel<'a> {
    Responses(Standalone<'a>),
    Events { events: Box<Events>, is_outside_prefix: bool },
    Socket(Box<Socket>),
}

/// The stream that a streamable client opens with GET, for messages that answer no POST.
enum Standalone<'a> {
    Absent,
    Opening(BoxFuture<'a, Result<Events, Failure>>),
    Open(Box<Events>),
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
            Transport::StreamableHttp => Channel::Responses(Standalone::Absent),
            Transport::Websocket => Channel::Socket(Socket::open(client, &url).await?.into()),
            Transport::Sse => {
                let request = Request::new(Method::GET, &url, headers.clone(), Redirects::None);
                let request =
                    request.header(ACCEPT, EVENT_STREAM).header(CACHE_CONTROL, "no-cache");
                let response = client.fetch(request).await?;
                if !has_media_type(&response, EVENT_STREAM) {
                    return Err(Failure::Malformed("answers, but not with an event stream"));
                }
                let mut events = Box::new(Events::new(client.body(response)?));
                url = message_endpoint(&mut events, &url).await?;
                Channel::Events { events, is_outside_prefix: leaves_prefix(&target.url, &url) }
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

    /// Ends the handshake. If the server answers 202, the client goes on to open its GET stream.
    pub async fn notify_initialized(&mut self) -> Result<(), Failure> {
        let call = Call { id: None, method: "notifications/initialized", params: None };
        let status = self.send(&call).await?.map(|response| response.status());
        if matches!(self.channel, Channel::Responses(_)) && status == Some(StatusCode::ACCEPTED) {
            let opening = open_stream(self.client, self.stream_request());
            self.channel = Channel::Responses(Standalone::Opening(Box::pin(opening)));
        }
        Ok(())
    }

    /// Waits for the answer to the GET, if one is under way. The wait may be cancelled and repeated.
    pub async fn await_stream(&mut self) -> Result<(), Failure> {
        let Channel::Responses(stream) = &mut self.channel else { return Ok(()) };
        let Standalone::Opening(opening) = stream else { return Ok(()) };
        let opened = opening.await;
        *stream = Standalone::Absent;
        match opened {
            Ok(events) => *stream = Standalone::Open(events.into()),
            // LibreChat takes these to mean that the server has no such stream.
            Err(failure) => match failure.status() {
                Some(405) => {}
                Some(400 | 404 | 406) if !self.headers.contains_key(SESSION_ID) => {}
                _ => return Err(failure),
            },
        }
        Ok(())
    }

    fn stream_request(&self) -> Request {
        Request::new(Method::GET, &self.url, self.headers.clone(), Redirects::Mcp)
            .header(ACCEPT, EVENT_STREAM)
    }

    pub async fn request(&mut self, call: &Call) -> Reply {
        let (client, response) = (self.client, self.send(call).await?);
        match (&mut self.channel, response) {
            (Channel::Socket(socket), _) => socket.reply_to(client, call).await,
            (Channel::Events { events, .. }, _) => reply_among(events, call).await,
            (_, Some(response)) if response.status() == StatusCode::ACCEPTED => {
                self.await_stream().await.map_err(|_| NO_REPLY)?;
                match &mut self.channel {
                    Channel::Responses(Standalone::Open(events)) => reply_among(events, call).await,
                    _ => Err(NO_REPLY),
                }
            }
            (_, Some(response)) if has_media_type(&response, EVENT_STREAM) => {
                let request = self.stream_request();
                let events = Events::new(client.body(response)?);
                let reply = resumed_reply(client, events, request, call).await?;
                if reply.get().len() > MAX_LINE_BYTES { Err(Failure::TooLarge) } else { Ok(reply) }
            }
            (_, Some(response)) if has_media_type(&response, JSON) => {
                call.reply_in(&client.body(response)?.text().await?).unwrap_or(Err(NO_REPLY))
            }
            _ => Err(Failure::WrongMediaType),
        }
    }

    /// A websocket has no response.
    async fn send(&mut self, call: &Call) -> Result<Option<Response>, Failure> {
        if let Channel::Socket(socket) = &mut self.channel {
            return socket.send(self.client, call).await.map(|()| None);
        }
        let request = Request::new(Method::POST, &self.url, self.headers.clone(), Redirects::Mcp);
        let request = request.header(ACCEPT, "application/json, text/event-stream");
        let response = self.client.fetch(request.json(call.to_json())).await;
        let response = response.map_err(|failure| self.cause_of(failure))?;
        if let Channel::Responses(_) = self.channel
            && let Some(id) = response.headers().get(SESSION_ID).filter(|id| !id.is_empty())
        {
            self.headers.insert(SESSION_ID, id.clone());
        }
        Ok(Some(response))
    }

    /// Once a URL has opened a session, its path is not why a POST is refused.
    fn cause_of(&self, failure: Failure) -> Failure {
        let Failure::Status { status, clue, .. } = failure else { return failure };
        let (has_session, is_outside_prefix) = match self.channel {
            Channel::Events { is_outside_prefix, .. } => (true, is_outside_prefix),
            _ => (self.headers.contains_key(SESSION_ID), false),
        };
        match (status.as_u16(), clue) {
            (400, Clue::Revision) => Failure::Revision(None),
            (400 | 404, Clue::Session) if has_session => Failure::SessionUnknown(status),
            (404 | 405, _) if is_outside_prefix => Failure::OutsidePrefix(status),
            (404, _) if has_session => Failure::SessionUnknown(status),
            _ => failure,
        }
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

async fn open_stream(client: &Client<'_>, request: Request) -> Result<Events, Failure> {
    client.body(client.fetch(request).await?).map(Events::new)
}

async fn message_endpoint(events: &mut Events, base: &Url) -> Result<Url, Failure> {
    loop {
        let Event { kind, data } = events.next().await?.ok_or(ENDED)?;
        if kind == "endpoint" {
            let endpoint = base.join(&data).ok().filter(|url| url.origin() == base.origin());
            return endpoint.ok_or(Failure::Malformed(
                "names a message endpoint on another origin, which LibreChat refuses",
            ));
        }
    }
}

/// Whether the stream is under a path such as /team/, and the message endpoint is not.
fn leaves_prefix(stream: &Url, endpoint: &Url) -> bool {
    let folder = stream.path().trim_end_matches('/').rsplit_once('/').unwrap_or_default().0;
    !endpoint.path().starts_with(&format!("{folder}/"))
}

/// A server that gives its events ids may end a stream, and go on with the answer in a new one.
async fn resumed_reply(
    client: &Client<'_>,
    mut events: Events,
    mut request: Request,
    call: &Call,
) -> Reply {
    let mut delay = RESUME_DELAY;
    for _ in 0..MAX_RESUMPTIONS {
        let reply = reply_among(&mut events, call).await;
        if let Some(id) = events.parser.last_id.and_then(|id| id.parse().ok()) {
            request.headers.insert("last-event-id", id);
        }
        let has_ended = reply.as_ref().is_err_and(|it| [ENDED, Failure::Closed].contains(it));
        if !has_ended || !request.headers.contains_key("last-event-id") {
            return reply;
        }
        delay = events.parser.retry.unwrap_or(delay);
        tokio::time::sleep(delay).await;
        let resumed = open_stream(client, request.clone()).await;
        events =
            resumed.map_err(|failure| if failure.status().is_some() { ENDED } else { failure })?;
    }
    Err(ENDED)
}

async fn reply_among(events: &mut Events, call: &Call) -> Reply {
    loop {
        let Event { kind, data } = events.next().await?.ok_or(ENDED)?;
        match kind.as_str() {
            "" | "message" => {
                if let Some(reply) = call.reply_in(&data) {
                    return reply;
                }
            }
            // Some legacy servers open their stream for any method.
            "endpoint" => return Err(NO_REPLY),
            _ => {}
        }
    }
}
