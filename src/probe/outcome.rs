//! What a probe found.

use serde_json::Value;

use crate::policy::{
    Finding,
    tools::{self, Tool, cost},
};

/// The reasons of the condition `Reachable`. Their names are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Connected,
    UserAuthRequired,
    NotProbed,
    Inconclusive,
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
    SessionLost,
    StreamRefused,
    PingFailed,
    ProtocolUnsupported,
    PrivateAddress,
    AddressForbidden,
}

impl Reason {
    /// `None` if that is not known.
    pub fn is_reachable(self) -> Option<bool> {
        match self {
            Self::Connected | Self::UserAuthRequired => Some(true),
            Self::NotProbed | Self::Inconclusive => None,
            _ => Some(false),
        }
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Connected => "Connected",
            Self::UserAuthRequired => "UserAuthRequired",
            Self::NotProbed => "NotProbed",
            Self::Inconclusive => "Inconclusive",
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
            Self::SessionLost => "SessionLost",
            Self::StreamRefused => "StreamRefused",
            Self::PingFailed => "PingFailed",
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
    /// Present if the server has listed its tools, even if something else has failed.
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
    /// The size of what a model is sent about the server with every message.
    pub context_bytes: usize,
    /// The server's instructions if definitions are kept, or null.
    pub instructions: Value,
}

impl Listing {
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.problems.iter().map(|problem| tools::invalid(problem)).chain(self.cost())
    }

    /// A finding if the server has no tools, or too much to say about them.
    pub fn cost(&self) -> Option<Finding> {
        let is_empty = self.tools.is_empty() && self.problems.is_empty();
        is_empty.then(cost::empty).or_else(|| cost::too_large(self.context_bytes))
    }

    /// Each tool's name and digest.
    pub fn digests(&self) -> impl Iterator<Item = (&String, &String)> {
        self.tools.iter().map(|tool| (&tool.name, &tool.digest))
    }
}
