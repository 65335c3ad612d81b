//! Opens every connection of a probe: resolve, judge the addresses, connect, tunnel, TLS.
//!
//! A name is resolved once, and only the addresses that were judged are dialled, so a second DNS
//! answer cannot lead anywhere else.

use std::{
    collections::HashMap,
    future::{Ready, ready},
    io,
    net::{IpAddr, SocketAddr},
    task::{Context, Poll},
    time::Duration,
};

use base64::prelude::*;
use futures::future::select_ok;
use http::Uri;
use hyper_util::{
    client::legacy::connect::proxy::{SocksV5, Tunnel},
    rt::TokioIo,
};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncRead, AsyncWrite};
use tower_service::Service;
use url::Url;

use super::{
    failure::Failure,
    guard::{Guard, host_of},
    meter::Meter,
    network::Network,
    target::Target,
    trust::Trust,
};
use crate::endpoint::{Endpoint, Forbidden, Host};

const MAX_ADDRESSES: usize = 4;
/// The head start of each address over the next, as in Node.
const STAGGER: Duration = Duration::from_millis(250);
const SOCKS_PORT: u16 = 1080;

pub trait Io: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

pub type Stream = Box<dyn Io>;

/// How LibreChat comes to a URL, which decides on the proxy and on private addresses.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    Server,
    /// Never to a private address, even a listed one.
    Redirect,
    /// Never through the proxy.
    OAuth,
}

pub struct Dialer<'a> {
    network: &'a dyn Network,
    guard: &'a Guard,
    target: &'a Target,
    trust: &'a Trust,
    pub meter: Meter,
    resolved: Mutex<HashMap<String, Vec<IpAddr>>>,
}

impl<'a> Dialer<'a> {
    pub fn new(
        network: &'a dyn Network,
        guard: &'a Guard,
        target: &'a Target,
        trust: &'a Trust,
        max_bytes: usize,
    ) -> Self {
        let (meter, resolved) = (Meter::new(max_bytes), Mutex::default());
        Self { network, guard, target, trust, meter, resolved }
    }

    pub async fn open(&self, url: &Url, route: Route) -> Result<Stream, Failure> {
        let proxy = self.target.proxy.as_ref().filter(|_| route != Route::OAuth);
        let stream = match (proxy, self.admit(url, route).await) {
            // The proxy may know names that we do not.
            (Some(proxy), Ok(_) | Err(Failure::Unresolved)) => self.tunnel(proxy, url).await?,
            (_, addresses) => self.connect(&addresses?, url).await?,
        };
        Ok(Box::new(self.meter.wrap(self.secure(url, stream).await?)))
    }

    /// The URL's addresses, if both we and LibreChat may connect to them.
    pub async fn admit(&self, url: &Url, route: Route) -> Result<Vec<IpAddr>, Failure> {
        let origin = Endpoint::parse(&url.origin().ascii_serialization());
        let origin = origin.map_err(|_| Failure::Malformed("names a URL that is not HTTP"))?;
        let may_be_private = route != Route::Redirect && self.target.is_allowlisted(&origin);
        let addresses = self.resolve(url).await;
        let is_private = match &addresses {
            Ok(found) => found.iter().any(|address| Host::from(*address).is_in_cluster()),
            Err(Failure::Unresolved) => false,
            Err(_) => return addresses,
        };
        if !may_be_private && (is_private || origin.host().is_private_to_librechat()) {
            return Err(Failure::Private);
        }
        addresses
    }

    /// The URL's addresses, if we may connect to them.
    async fn resolve(&self, url: &Url) -> Result<Vec<IpAddr>, Failure> {
        let host = host_of(url).ok_or(Failure::Unresolved)?;
        self.guard.check_host(&host)?;
        let written = host.to_string();
        let known = self.resolved.lock().get(&written).cloned();
        let addresses = match (known, written.trim_matches(['[', ']']).parse()) {
            (Some(addresses), _) => addresses,
            (None, Ok(address)) => vec![address],
            (None, Err(_)) => {
                let is_loopback = host.forbidden() == Some(Forbidden::Loopback);
                let name = match &self.target.namespace {
                    Some(namespace) if !written.contains('.') && !is_loopback => {
                        format!("{written}.{namespace}.svc")
                    }
                    _ => written.clone(),
                };
                self.network.resolve(&name).await.unwrap_or_default()
            }
        };
        self.resolved.lock().insert(written, addresses.clone());
        self.guard.check_addresses(&addresses)?;
        if addresses.is_empty() { Err(Failure::Unresolved) } else { Ok(addresses) }
    }

    /// `addresses` is not empty.
    async fn connect(&self, addresses: &[IpAddr], url: &Url) -> Result<Stream, Failure> {
        let port = url.port_or_known_default().unwrap_or(SOCKS_PORT);
        let attempts = addresses.iter().take(MAX_ADDRESSES).zip(0..).map(|(address, turn)| {
            let address = SocketAddr::new(*address, port);
            Box::pin(async move {
                if turn > 0 {
                    tokio::time::sleep(STAGGER * turn).await;
                }
                self.network.connect(address).await
            })
        });
        let attempts: Vec<_> = attempts.collect();
        let (stream, _) = select_ok(attempts).await.map_err(|e| Failure::Connect(e.kind()))?;
        stream.set_nodelay(true).map_err(|error| Failure::Connect(error.kind()))?;
        Ok(Box::new(stream))
    }

    async fn secure(&self, url: &Url, stream: Stream) -> Result<Stream, Failure> {
        if !matches!(url.scheme(), "https" | "wss") {
            return Ok(stream);
        }
        Ok(Box::new(self.trust.handshake(url.host_str().unwrap_or_default(), stream).await?))
    }

    /// LibreChat asks an HTTP proxy for a tunnel even to a plain HTTP server.
    async fn tunnel(&self, proxy: &Url, url: &Url) -> Result<Stream, Failure> {
        let reach = async {
            let stream = self.connect(&self.resolve(proxy).await?, proxy).await?;
            self.secure(proxy, stream).await
        };
        let stream = reach.await.map_err(|failure| Failure::AtProxy(failure.into()))?;
        let connected = Connected(Some(TokioIo::new(stream)));
        let destination: Uri =
            url.origin().ascii_serialization().parse().map_err(|_| Failure::Unresolved)?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login = proxy.password().map(|password| (decoded(proxy.username()), decoded(password)));

        let tunnelled = if proxy.scheme().starts_with("socks") {
            let mut socks = SocksV5::new(Uri::default(), connected);
            if let Some((user, password)) = login {
                socks = socks.with_auth(user, password);
            }
            socks.call(destination).await.ok()
        } else {
            let mut tunnel = Tunnel::new(Uri::default(), connected);
            if let Some((user, password)) = login {
                let basic =
                    format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")));
                tunnel = tunnel.with_auth(basic.parse().map_err(|_| Failure::ProxyRefused)?);
            }
            tunnel.call(destination).await.ok()
        };
        tunnelled.map(TokioIo::into_inner).ok_or(Failure::ProxyRefused)
    }
}

/// Hands hyper's proxy handshakes the connection that has passed the guard.
struct Connected(Option<TokioIo<Stream>>);

impl Service<Uri> for Connected {
    type Response = TokioIo<Stream>;
    type Error = io::Error;
    type Future = Ready<io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        ready(self.0.take().ok_or_else(|| io::ErrorKind::NotConnected.into()))
    }
}
