//! Reads a response's body as Node's `fetch` does, which unpacks it even if nobody asked for that.

use std::{
    io::{self, Write},
    sync::Arc,
};

use flate2::write::{MultiGzDecoder, ZlibDecoder};
use http::header::CONTENT_ENCODING;
use http_body_util::BodyExt;
use hyper::body::{Bytes, Incoming};
use parking_lot::Mutex;

use super::{
    failure::{Doubt, Failure},
    meter::Meter,
};

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Body {
    incoming: Incoming,
    meter: Meter,
    decoder: Option<Box<dyn Write + Send>>,
    decoded: Arc<Mutex<Vec<u8>>>,
}

impl Body {
    pub fn new(response: http::Response<Incoming>, meter: &Meter) -> Result<Self, Failure> {
        let decoded = Arc::<Mutex<Vec<u8>>>::default();
        let sink = Sink { decoded: decoded.clone(), meter: meter.clone() };
        let encoding = response.headers().get(CONTENT_ENCODING);
        let encoding =
            encoding.map(|name| name.as_bytes().to_ascii_lowercase()).unwrap_or_default();
        let decoder: Option<Box<dyn Write + Send>> = match &encoding[..] {
            b"gzip" | b"x-gzip" => Some(Box::new(MultiGzDecoder::new(sink))),
            b"deflate" => Some(Box::new(ZlibDecoder::new(sink))),
            b"br" | b"zstd" => return Err(Failure::Undecided(Doubt::Compression)),
            list if list.contains(&b',') => return Err(Failure::Undecided(Doubt::Compression)),
            _ => None,
        };
        Ok(Self { incoming: response.into_body(), meter: meter.clone(), decoder, decoded })
    }

    /// The next bytes, which may be none, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Bytes>, Failure> {
        let Some(frame) = self.incoming.frame().await else { return Ok(None) };
        let bytes = frame.map_err(|_| self.meter.broken())?.into_data().unwrap_or_default();
        let Some(decoder) = &mut self.decoder else { return Ok(Some(bytes)) };
        match decoder.write_all(&bytes).and_then(|()| decoder.flush()) {
            Ok(()) => Ok(Some(std::mem::take(&mut *self.decoded.lock()).into())),
            Err(_) if self.meter.is_exhausted() => Err(Failure::TooLarge),
            // Node forgives some faults, such as deflate without its header.
            Err(_) => Err(Failure::Undecided(Doubt::Compression)),
        }
    }

    pub async fn text(self) -> Result<String, Failure> {
        self.text_within(usize::MAX).await
    }

    pub async fn text_within(mut self, max_bytes: usize) -> Result<String, Failure> {
        let mut all = Vec::new();
        while let Some(bytes) = self.next().await? {
            all.extend_from_slice(&bytes);
            if all.len() > max_bytes {
                return Err(Failure::TooLarge);
            }
        }
        let text = all.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&all);
        Ok(String::from_utf8_lossy(text).into_owned())
    }
}

/// Counts unpacked bytes as they appear, since a few kilobytes can unpack to gigabytes.
struct Sink {
    decoded: Arc<Mutex<Vec<u8>>>,
    meter: Meter,
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter.charge(bytes.len());
        if self.meter.is_exhausted() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        self.decoded.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
