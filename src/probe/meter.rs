//! Counts the bytes that a probe reads, on all its connections together. Counting beneath HTTP
//! bounds headers, bodies, event streams and websocket frames alike.

use std::{
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::failure::Failure;

#[derive(Clone)]
pub struct Meter {
    pub limit: usize,
    read: Arc<AtomicUsize>,
}

impl Meter {
    pub fn new(limit: usize) -> Self {
        Self { limit, read: Arc::default() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.read.load(Relaxed) > self.limit
    }

    /// Why a connection has ended early.
    pub fn broken(&self) -> Failure {
        if self.is_exhausted() { Failure::TooLarge } else { Failure::Closed }
    }

    /// Counts memory that a server makes us use without sending as much.
    pub fn charge(&self, bytes: usize) {
        self.read.fetch_add(bytes, Relaxed);
    }

    pub fn wrap<S>(&self, stream: S) -> Metered<S> {
        Metered { stream, meter: self.clone() }
    }
}

pub struct Metered<S> {
    stream: S,
    meter: Meter,
}

impl<S: AsyncRead + Unpin> AsyncRead for Metered<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        ready!(Pin::new(&mut self.stream).poll_read(context, buffer))?;
        self.meter.read.fetch_add(buffer.filled().len() - before, Relaxed);
        if self.meter.is_exhausted() {
            buffer.set_filled(before);
            return Poll::Ready(Err(io::ErrorKind::QuotaExceeded.into()));
        }
        Poll::Ready(Ok(()))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
