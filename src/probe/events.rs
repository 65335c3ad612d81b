//! Reads an event stream by the HTML standard's rules, under which no input is malformed. The crate
//! sse-stream refuses streams that are legal, such as one with an unknown field.

use std::time::Duration;

use hyper::body::{Buf, Bytes};

use super::{
    body::{BYTE_ORDER_MARK, Body},
    failure::Failure,
};

#[derive(Debug, PartialEq)]
pub struct Event {
    /// Empty if the event does not name one.
    pub kind: String,
    pub data: String,
}

pub struct Events {
    body: Body,
    unread: Bytes,
    pub parser: Parser,
}

impl Events {
    pub fn new(body: Body) -> Self {
        Self { body, unread: Bytes::new(), parser: Parser::default() }
    }

    /// `None` at the end of the stream.
    pub async fn next(&mut self) -> Result<Option<Event>, Failure> {
        loop {
            if let Some(event) = self.parser.read(&mut self.unread) {
                return Ok(Some(event));
            }
            let Some(bytes) = self.body.next().await? else { return Ok(None) };
            self.unread = bytes;
        }
    }
}

#[derive(Default)]
pub struct Parser {
    /// The id of the last event that had one, from which the stream can be resumed.
    pub last_id: Option<String>,
    /// How long the server wants a client to wait before it resumes.
    pub retry: Option<Duration>,
    line: Vec<u8>,
    has_read_line: bool,
    follows_carriage_return: bool,
    kind: String,
    data: Option<String>,
    id: Option<String>,
}

impl Parser {
    /// Takes bytes until an event is complete, or none are left.
    fn read(&mut self, bytes: &mut Bytes) -> Option<Event> {
        while let Some(end) = bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n')) {
            let is_rest_of_crlf = self.follows_carriage_return && bytes[..=end] == *b"\n";
            self.follows_carriage_return = bytes[end] == b'\r';
            self.line.extend_from_slice(&bytes[..end]);
            bytes.advance(end + 1);
            if !is_rest_of_crlf && let Some(event) = self.end_line() {
                return Some(event);
            }
        }
        self.follows_carriage_return &= bytes.is_empty();
        self.line.extend_from_slice(&std::mem::take(bytes));
        None
    }

    fn end_line(&mut self) -> Option<Event> {
        let line = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&line);
        let is_first = !std::mem::replace(&mut self.has_read_line, true);
        let line = text.strip_prefix(BYTE_ORDER_MARK).filter(|_| is_first).unwrap_or(&text);
        if line.is_empty() {
            let (kind, id) = (std::mem::take(&mut self.kind), self.id.take());
            let data = self.data.take()?;
            self.last_id = id.filter(|id| !id.is_empty()).or(self.last_id.take());
            return Some(Event { kind, data });
        }
        let (field, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match (field, &mut self.data) {
            ("data", Some(data)) => data.extend(["\n", value]),
            ("data", None) => self.data = Some(value.into()),
            ("event", _) => self.kind = value.into(),
            ("id", _) => self.id = Some(value.into()),
            ("retry", _) => {
                self.retry = value.parse().ok().map(Duration::from_millis).or(self.retry)
            }
            _ => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_same_events_wherever_the_stream_is_cut() {
        let stream = "\u{feff}event: a\r\nevent:b\r\nfoo: 1\r\ndata\r\ndata:  é\r\n\r\n: note\n\
                      retry:\nid: 7\ndata: x\r\rretry: 5\nid: 8\n\ndata: unfinished\n";
        let expected = [("b", "\n é"), ("", "x")]
            .map(|(kind, data)| Event { kind: kind.into(), data: data.into() });
        for size in 1..stream.len() {
            let (mut parser, mut events) = (Parser::default(), Vec::new());
            for mut chunk in stream.as_bytes().chunks(size).map(Bytes::copy_from_slice) {
                events.extend(std::iter::from_fn(|| parser.read(&mut chunk)));
            }
            assert_eq!(events, expected, "{size}");
            assert_eq!(parser.last_id.as_deref(), Some("7"));
            assert_eq!(parser.retry, Some(Duration::from_millis(5)));
        }
    }
}
