//! Why a server is not wired.

macro_rules! reasons {
    ($($variant:ident = $name:literal,)*) => {
        /// The reasons in the status of an MCPServer and a ChatUI. Their names are public.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
        pub enum Reason {
            $(#[serde(rename = $name)] $variant,)*
        }

        impl Reason {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

reasons! {
    InvalidSpec = "InvalidSpec",
    InvalidSecret = "InvalidSecret",
    OAuthUnlicensed = "MCPOAuthUnlicensed",
    CatalogUnlicensed = "MCPCatalogUnlicensed",
    SecretNotFound = "SecretNotFound",
    CatalogDeploying = "CatalogDeploying",
    ServerNotFound = "ServerNotFound",
    IngressRequired = "IngressRequired",
    SsoRequired = "SSORequired",
    DuplicateServerName = "DuplicateServerName",
    ConfigTooLarge = "ConfigTooLarge",
    ToolRulesDisabled = "ToolRulesDisabled",
    ToolsChanged = "ToolsChanged",
    ToolsUnchecked = "ToolsUnchecked",
    LibreChatTooOld = "LibreChatTooOld",
    OfflineAccessRequired = "OfflineAccessRequired",
    RolloutFailed = "RolloutFailed",
    NotAllowedByChatUi = "NotAllowedByChatUI",
    HostOutsideNamespace = "HostOutsideNamespace",
    StdioNotAttachable = "StdioNotAttachable",
    TokenHostRequired = "TokenHostRequired",
    TooManyServers = "TooManyServers",
    ConfigNotRendered = "ConfigNotRendered",
    Blocked = "Blocked",
    ApprovalRequired = "ApprovalRequired",
    Disabled = "Disabled",
    AdminApiRequired = "AdminAPIRequired",
}

impl Reason {
    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|reason| reason.as_str() == name)
    }

    /// Whether the server itself must be fixed, whichever ChatUI it is meant for.
    pub fn is_refusal(self) -> bool {
        use Reason::*;
        matches!(
            self,
            InvalidSpec | InvalidSecret | OAuthUnlicensed | CatalogUnlicensed | ToolsChanged
        )
    }

    /// Whether somebody chose to take the server out, so that nothing needs fixing.
    pub fn is_deliberate(self) -> bool {
        matches!(self, Self::Blocked | Self::Disabled)
    }

    /// Whether it lasts until somebody edits the server, the ChatUI or the cluster's settings.
    pub fn needs_a_fix(self) -> bool {
        !self.is_transient() && !self.is_deliberate() && self != Self::ApprovalRequired
    }

    /// Whether it usually ends by itself, when another object arrives.
    pub fn is_transient(self) -> bool {
        use Reason::*;
        matches!(
            self,
            SecretNotFound | CatalogDeploying | ServerNotFound | ToolsUnchecked | ConfigNotRendered
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unwired {
    pub reason: Reason,
    /// Says what to do next.
    pub message: String,
}

impl Unwired {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }
}
