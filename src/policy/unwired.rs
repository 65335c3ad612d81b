//! Why a server is not wired.

/// The reasons in the status of an MCPServer and a ChatUI. Their names are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    InvalidSpec,
    InvalidSecret,
    OAuthUnlicensed,
    CatalogUnlicensed,
    SecretNotFound,
    CatalogDeploying,
    ServerNotFound,
    IngressRequired,
    SsoRequired,
    DuplicateServerName,
    ConfigTooLarge,
    ToolRulesDisabled,
    ToolsChanged,
    LibreChatTooOld,
    OfflineAccessRequired,
    RolloutFailed,
    NotAllowedByChatUi,
    HostOutsideNamespace,
    StdioNotAttachable,
    TokenHostRequired,
    TooManyServers,
    ConfigNotRendered,
}

impl Reason {
    /// Whether the server itself must be fixed. With any other reason, the server is valid or is
    /// waiting for something.
    pub fn is_refusal(self) -> bool {
        use Reason::{CatalogUnlicensed, InvalidSecret, InvalidSpec, OAuthUnlicensed};
        matches!(self, InvalidSpec | InvalidSecret | OAuthUnlicensed | CatalogUnlicensed)
            || self == Self::ToolsChanged
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidSpec => "InvalidSpec",
            Self::InvalidSecret => "InvalidSecret",
            Self::OAuthUnlicensed => "MCPOAuthUnlicensed",
            Self::CatalogUnlicensed => "MCPCatalogUnlicensed",
            Self::SecretNotFound => "SecretNotFound",
            Self::CatalogDeploying => "CatalogDeploying",
            Self::ServerNotFound => "ServerNotFound",
            Self::IngressRequired => "IngressRequired",
            Self::SsoRequired => "SSORequired",
            Self::DuplicateServerName => "DuplicateServerName",
            Self::ConfigTooLarge => "ConfigTooLarge",
            Self::ToolRulesDisabled => "ToolRulesDisabled",
            Self::LibreChatTooOld => "LibreChatTooOld",
            Self::ToolsChanged => "ToolsChanged",
            Self::OfflineAccessRequired => "OfflineAccessRequired",
            Self::RolloutFailed => "RolloutFailed",
            Self::NotAllowedByChatUi => "NotAllowedByChatUI",
            Self::HostOutsideNamespace => "HostOutsideNamespace",
            Self::StdioNotAttachable => "StdioNotAttachable",
            Self::TokenHostRequired => "TokenHostRequired",
            Self::TooManyServers => "TooManyServers",
            Self::ConfigNotRendered => "ConfigNotRendered",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unwired {
    pub reason: Reason,
    /// Says what to do next.
    pub message: String,
    /// A refused server keeps its server name, so that no other server can take it.
    pub(super) server_name: Option<String>,
}

impl Unwired {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), server_name: None }
    }
}
