//! Why a step of a probe failed. No variant holds a response's body.

use std::{io, time::Duration};

use http::StatusCode;
use jiff::civil::Date;
use url::Url;

use crate::endpoint::Forbidden;

pub const NO_REPLY: Failure = Failure::Malformed("answers, but not with a JSON-RPC reply");

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Unresolved,
    Forbidden(Forbidden),
    /// LibreChat blocks the address.
    Private,
    Connect(io::ErrorKind),
    Tls(TlsFault),
    /// On the way to the proxy.
    AtProxy(Box<Failure>),
    /// The proxy answers, and does not connect us.
    ProxyRefused,
    Timeout(Duration),
    /// The connection ended before the answer did.
    Closed,
    NotHttp,
    TooLarge,
    Status {
        status: StatusCode,
        /// Where `WWW-Authenticate` says that the OAuth metadata is.
        resource_metadata: Option<Box<Url>>,
        clue: Clue,
    },
    Redirect {
        location: Box<Url>,
        fault: RedirectFault,
    },
    /// Continues a sentence that starts with "the server".
    Malformed(&'static str),
    /// The answer to a call is neither JSON nor an event stream.
    WrongMediaType,
    /// A JSON-RPC error.
    Refused {
        method: &'static str,
        code: i64,
        /// Whether LibreChat reads it as "there is no such method".
        is_unsupported: bool,
    },
    /// A reply that LibreChat's client refuses. The problem is safe to show.
    Invalid {
        method: &'static str,
        problem: String,
    },
    /// A POST was refused with this status, in a session that the server had just opened.
    SessionUnknown(StatusCode),
    /// The same, at an SSE message endpoint that lacks the path prefix of the stream.
    OutsidePrefix(StatusCode),
    /// Of the GET for a streamable server's event stream.
    Stream(Box<Failure>),
    Ping(Box<Failure>),
    Undecided(Doubt),
    /// It speaks no revision that LibreChat does. This is the one that it offers, if it names one.
    Revision(Option<Date>),
}

/// What a refusal says about its cause, in its headers or a short body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clue {
    None,
    /// It asks for credentials with `WWW-Authenticate`.
    Challenge,
    Host,
    Session,
    Revision,
}

/// Why the probe cannot tell whether LibreChat would get further.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// The certificate has the host's name only in its common name.
    CommonName,
    OldCertificate,
    OldCiphers,
    Compression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TlsFault {
    UnknownIssuer,
    /// The CA bundle has the certificate's issuer, but not the root above it.
    NoRoot,
    ExpiredRoot,
    WrongName,
    Expired,
    NotTls,
    Handshake,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RedirectFault {
    /// LibreChat does not follow this status, or follows none on this transport.
    NotFollowed(StatusCode),
    TooMany,
    /// The other origin asks for the credentials that stayed behind.
    CredentialsDropped,
    Unreachable(Box<Failure>),
}

impl Failure {
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(status.as_u16()),
            _ => None,
        }
    }

    pub fn clue(&self) -> Clue {
        match self {
            Self::Status { clue, .. } => *clue,
            _ => Clue::None,
        }
    }

    /// The first failure, beneath any step, proxy or redirect.
    pub fn cause(&self) -> &Self {
        match self {
            Self::AtProxy(inner)
            | Self::Stream(inner)
            | Self::Ping(inner)
            | Self::Redirect { fault: RedirectFault::Unreachable(inner), .. } => inner.cause(),
            _ => self,
        }
    }
}

/// Runs a step with a time limit.
pub async fn within<T>(
    limit: Duration,
    step: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    tokio::time::timeout(limit, step).await.unwrap_or(Err(Failure::Timeout(limit)))
}
