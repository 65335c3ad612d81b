//! What a probe found.

use crate::policy::tools::Tool;

/// The reasons of the condition `Reachable`. Their names are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Connected,
    UserAuthRequired,
    NotProbed,
    NameNotResolved,
    ConnectionFailed,
    TlsFailed,
    Timeout,
    Unauthorized,
    OAuthRequired,
    OAuthUnusable,
    WrongTransport,
    Redirected,
    NotMcp,
    ProtocolUnsupported,
    PrivateAddress,
    AddressForbidden,
}

impl Reason {
    /// `None` if that is not known.
    pub fn is_reachable(self) -> Option<bool> {
        match self {
            Self::Connected | Self::UserAuthRequired => Some(true),
            Self::NotProbed => None,
            _ => Some(false),
        }
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Connected => "Connected",
            Self::UserAuthRequired => "UserAuthRequired",
            Self::NotProbed => "NotProbed",
            Self::NameNotResolved => "NameNotResolved",
            Self::ConnectionFailed => "ConnectionFailed",
            Self::TlsFailed => "TLSFailed",
            Self::Timeout => "Timeout",
            Self::Unauthorized => "Unauthorized",
            Self::OAuthRequired => "OAuthRequired",
            Self::OAuthUnusable => "OAuthUnusable",
            Self::WrongTransport => "WrongTransport",
            Self::Redirected => "Redirected",
            Self::NotMcp => "NotMCP",
            Self::ProtocolUnsupported => "ProtocolUnsupported",
            Self::PrivateAddress => "PrivateAddress",
            Self::AddressForbidden => "AddressForbidden",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub reason: Reason,
    /// The cause and the remedy. It holds no time or resolved address, so that one fault always
    /// gives one message and causes one status write.
    pub message: String,
    /// Present if the reason is `Connected`.
    pub listing: Option<Listing>,
    /// Whether the server sent more than the probe was allowed to read.
    pub was_cut_off: bool,
}

impl Outcome {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), listing: None, was_cut_off: false }
    }
}

/// What a server says about itself and its tools, in a form that is safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    pub server_name: String,
    pub server_version: String,
    pub protocol_version: String,
    /// Sorted by name.
    pub tools: Vec<Tool>,
    /// What is wrong with the list or a tool in it, as sentences.
    pub problems: Vec<String>,
}

impl Listing {
    /// Each tool's name and digest.
    pub fn digests(&self) -> impl Iterator<Item = (&String, &String)> {
        self.tools.iter().map(|tool| (&tool.name, &tool.digest))
    }
}
