//! Serves HTTP/1.1 so that slow or idle peers cannot keep other callers out.
//!
//! Any pod can reach our ports. So every connection has a deadline, and at the limit a new one
//! replaces an idle one.
//!
//! There is no HTTP/2, which neither the kubelet nor an API server calling a Service speaks.

use std::{
    convert::Infallible,
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::{Arc, Weak},
    time::Duration,
};

use axum::{BoxError, Router};
use http::{HeaderValue, Request, header};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, copy, sink},
    net::{TcpListener, TcpSocket, TcpStream},
    sync::watch,
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_rustls::TlsAcceptor;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

/// For the TLS handshake and the first request's headers together.
const FIRST_REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// From one request's headers to the next one's. The API server drops a connection after 90 idle
/// seconds and must be the one to close it, since it does not repeat a call that meets a close.
const IDLE_TIMEOUT: Duration = Duration::from_secs(100);
/// For the requests that are under way when the listener closes.
const FINISH_TIMEOUT: Duration = Duration::from_secs(10);
/// Closing with unread input resets the connection, and the peer would lose our last response.
const LINGER: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);
/// What a connection may buffer before its handler reads it.
const MAX_BUFFER_BYTES: usize = 64 << 10;
const BACKLOG: u32 = 1024;

/// `[::]` accepts both IPv4 and IPv6, and stands for `0.0.0.0` on a host without IPv6.
pub async fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    if address.ip() != Ipv6Addr::UNSPECIFIED {
        return TcpListener::bind(address).await;
    }
    let Ok(socket) = TcpSocket::new_v6() else {
        return TcpListener::bind((Ipv4Addr::UNSPECIFIED, address.port())).await;
    };
    // Otherwise the host's net.ipv6.bindv6only decides.
    SockRef::from(&socket).set_only_v6(false)?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub struct Listener {
    pub socket: TcpListener,
    pub tls: Option<TlsAcceptor>,
    pub routes: Router,
    /// Keep the sum over a process's listeners well under 1024, the usual limit on open files.
    pub max_connections: usize,
}

struct Serving {
    tls: Option<TlsAcceptor>,
    routes: TowerToHyperService<Router>,
    /// Cancelled when the process is told to stop. Serving goes on.
    draining: CancellationToken,
    /// Cancelled once the socket is closed.
    closing: CancellationToken,
}

struct Connection {
    accepted_at: Instant,
    /// When it was accepted, or its latest request began.
    active_at: watch::Sender<Instant>,
    evicted: CancellationToken,
}

impl Listener {
    /// Serves until `drain` after the shutdown: a Service goes on sending calls to a terminating
    /// pod until every node has heard of it.
    pub async fn serve(self, shutdown: CancellationToken, drain: Duration) {
        let serving = Arc::new(Serving {
            tls: self.tls,
            routes: TowerToHyperService::new(self.routes),
            draining: shutdown,
            closing: CancellationToken::new(),
        });
        let tasks = TaskTracker::new();
        let drained = async {
            serving.draining.cancelled().await;
            sleep(drain).await;
        };
        tokio::select! {
            never = serving.accept(self.socket, self.max_connections, &tasks) => match never {},
            () = drained => {}
        }
        serving.closing.cancel();
        tasks.close();
        if timeout(FINISH_TIMEOUT, tasks.wait()).await.is_err() {
            tracing::warn!(connections = tasks.len(), "abandoning unfinished requests");
        }
    }
}

impl Serving {
    async fn accept(
        self: &Arc<Self>,
        socket: TcpListener,
        limit: usize,
        tasks: &TaskTracker,
    ) -> Infallible {
        let mut open = Vec::new();
        loop {
            let (stream, peer) = match socket.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(ACCEPT_RETRY).await;
                    continue;
                }
            };
            make_room(&mut open, limit);
            let accepted_at = Instant::now();
            let connection = Arc::new(Connection {
                accepted_at,
                active_at: watch::Sender::new(accepted_at),
                evicted: CancellationToken::new(),
            });
            open.push(Arc::downgrade(&connection));
            let serving = self.clone();
            tasks.spawn(async move {
                tokio::select! {
                    result = serving.serve(stream, &connection) => if let Err(error) = result {
                        tracing::debug!(%peer, error, "connection failed");
                    },
                    () = connection.timed_out() => tracing::debug!(%peer, "connection timed out"),
                    () = connection.evicted.cancelled() => tracing::debug!(%peer, "connection evicted"),
                }
            });
        }
    }

    async fn serve(&self, mut stream: TcpStream, connection: &Connection) -> Result<(), BoxError> {
        stream.set_nodelay(true)?;
        if let Some(tls) = &self.tls {
            let handshake = self.closing.run_until_cancelled(tls.accept(&mut stream)).await;
            self.answer(handshake.ok_or("shutting down")??, connection).await?;
        } else {
            self.answer(&mut stream, connection).await?;
        }
        timeout(LINGER, copy(&mut stream, &mut sink())).await??;
        Ok(())
    }

    async fn answer(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        connection: &Connection,
    ) -> hyper::Result<()> {
        let service = service_fn(|request: Request<Incoming>| {
            connection.active_at.send_replace(Instant::now());
            let response = self.routes.call(request);
            async {
                let mut response = response.await?;
                // Make the caller reconnect to another replica now, or its next call could fail.
                if self.draining.is_cancelled() {
                    let close = HeaderValue::from_static("close");
                    response.headers_mut().insert(header::CONNECTION, close);
                }
                Ok::<_, Infallible>(response)
            }
        });
        let http = http1::Builder::new()
            .max_buf_size(MAX_BUFFER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        tokio::pin!(http);
        // A child token has a lock of its own, so that connections do not contend for one.
        if let Some(result) = self.closing.child_token().run_until_cancelled(&mut http).await {
            return result;
        }
        http.as_mut().graceful_shutdown();
        http.await
    }
}

impl Connection {
    /// Wakes once for each deadline, not once for each request.
    async fn timed_out(&self) {
        let mut seen = self.accepted_at;
        let mut limit = FIRST_REQUEST_TIMEOUT;
        loop {
            sleep_until(seen + limit).await;
            let latest = *self.active_at.borrow();
            if latest == seen {
                return;
            }
            (seen, limit) = (latest, IDLE_TIMEOUT);
        }
    }
}

/// Evicts the connection that has been idle longest. If half of them have never sent a request, it
/// picks among those, so that a flood of unused connections cannot interrupt a call.
fn make_room(open: &mut Vec<Weak<Connection>>, limit: usize) {
    open.retain(|entry| entry.upgrade().is_some_and(|live| !live.evicted.is_cancelled()));
    if open.len() < limit {
        return;
    }
    let all = || open.iter().filter_map(Weak::upgrade);
    let is_unused = |live: &Arc<Connection>| *live.active_at.borrow() == live.accepted_at;
    let only_unused = all().filter(is_unused).count() >= limit / 2;
    let candidates = all().filter(|live| !only_unused || is_unused(live));
    if let Some(longest_idle) = candidates.min_by_key(|live| *live.active_at.borrow()) {
        longest_idle.evicted.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of these is evicted. They are given oldest first.
    fn evicted(has_called: [bool; 4]) -> Option<usize> {
        let start = Instant::now();
        let connections = has_called.into_iter().zip(0..).map(|(has_called, age)| {
            let accepted_at = start + Duration::from_secs(age);
            let active_at = accepted_at + Duration::from_millis(has_called.into());
            let (active_at, evicted) = (watch::Sender::new(active_at), CancellationToken::new());
            Arc::new(Connection { accepted_at, active_at, evicted })
        });
        let connections: Vec<_> = connections.collect();
        make_room(&mut connections.iter().map(Arc::downgrade).collect(), 4);
        connections.iter().position(|connection| connection.evicted.is_cancelled())
    }

    #[test]
    fn a_burst_of_unused_connections_evicts_no_caller() {
        assert_eq!(evicted([true, false, false, false]), Some(1));
    }

    #[test]
    fn idle_callers_do_not_crowd_out_a_newcomer() {
        assert_eq!(evicted([true, true, true, false]), Some(0));
    }
}
