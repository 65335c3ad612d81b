//! The websocket transport. The handshake goes through our HTTP client, and so through the guard.

use futures::{SinkExt, StreamExt};
use http::{
    HeaderMap, HeaderValue, Method, StatusCode,
    header::{
        CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_PROTOCOL,
        SEC_WEBSOCKET_VERSION, UPGRADE,
    },
};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        handshake::{client::generate_key, derive_accept_key},
        protocol::{Role, WebSocketConfig},
    },
};
use url::Url;

use super::{
    failure::Failure,
    http::{Client, Redirects, Request},
    rpc::{Call, Reply},
};

const SUBPROTOCOL: &str = "mcp";

pub struct Socket(WebSocketStream<TokioIo<Upgraded>>);

impl Socket {
    pub async fn open(client: &Client<'_>, url: &Url) -> Result<Self, Failure> {
        let key = generate_key();
        let mut headers = HeaderMap::new();
        headers.extend(HeaderValue::from_str(&key).map(|key| (SEC_WEBSOCKET_KEY, key)));
        let request = Request::new(Method::GET, url, headers, Redirects::None)
            .header(CONNECTION, "upgrade")
            .header(UPGRADE, "websocket")
            .header(SEC_WEBSOCKET_VERSION, "13")
            .header(SEC_WEBSOCKET_PROTOCOL, SUBPROTOCOL);
        let response = client.send(request).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(client.refusal(response).await);
        }
        let has = |name, value: &str| response.headers().get(name).is_some_and(|v| v == value);
        if !has(SEC_WEBSOCKET_ACCEPT, &derive_accept_key(key.as_bytes())) {
            return Err(Failure::Malformed("sends a faulty websocket handshake"));
        }
        if !has(SEC_WEBSOCKET_PROTOCOL, SUBPROTOCOL) {
            return Err(Failure::Malformed("does not agree to the websocket subprotocol `mcp`"));
        }
        let stream = hyper::upgrade::on(response).await.map_err(|_| client.broken())?;
        // A frame's header alone would make the library reserve that much memory.
        let limit = Some(client.dialer.meter.limit);
        let config = WebSocketConfig::default().read_buffer_size(8192).max_frame_size(limit);
        let stream = TokioIo::new(stream);
        Ok(Self(WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await))
    }

    pub async fn send(&mut self, client: &Client<'_>, call: &Call) -> Result<(), Failure> {
        self.0.send(Message::text(call.to_json())).await.map_err(|_| client.broken())
    }

    pub async fn reply_to(&mut self, client: &Client<'_>, call: &Call) -> Reply {
        loop {
            match self.0.next().await {
                Some(Ok(Message::Text(text))) => {
                    if let Some(reply) = call.reply_in(&text) {
                        return reply;
                    }
                }
                Some(Ok(_)) => {}
                Some(Err(Error::Capacity(_))) => {
                    client.dialer.meter.charge(client.dialer.meter.limit + 1);
                    return Err(Failure::TooLarge);
                }
                Some(Err(_)) | None => return Err(client.broken()),
            }
        }
    }

    pub async fn close(&mut self) {
        // The connection is dropped next, whether or not the server hears of it.
        drop(self.0.close(None).await);
    }
}
