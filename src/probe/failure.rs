//! Why a step of a probe failed. No variant holds a response's body.

use std::{io, time::Duration};

use http::StatusCode;
use jiff::civil::Date;
use url::Url;

use crate::endpoint::Forbidden;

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
    },
    Redirect {
        location: Box<Url>,
        fault: RedirectFault,
    },
    /// Continues a sentence that starts with "the server".
    Malformed(&'static str),
    /// A JSON-RPC error.
    Refused {
        method: &'static str,
        code: i64,
    },
    /// It speaks no revision that LibreChat does. This is the one that it offers, if it names one.
    Revision(Option<Date>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TlsFault {
    UnknownIssuer,
    WrongName,
    Expired,
    BadCertificate,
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

    /// The first failure, beneath any proxy or redirect.
    pub fn cause(&self) -> &Self {
        match self {
            Self::AtProxy(inner)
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
