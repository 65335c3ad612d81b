//! Recognises the manifests of our three kinds.

use crate::yaml::Node;

/// In the order of [`crate::api::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    McpServer,
    ChatUi,
    PlatformConfig,
}

impl Resource {
    /// The kind of a manifest, allowing for a typo. Other projects also have a kind MCPServer.
    pub fn of(manifest: &Node) -> Option<Self> {
        const ALL: [Resource; 3] =
            [Resource::McpServer, Resource::ChatUi, Resource::PlatformConfig];
        let group = manifest.text("apiVersion").map(|text| text.split('/').next().unwrap_or(text));
        if group.is_some_and(|group| !group.contains("navique") && group != "v1alpha1") {
            return None;
        }
        let is_meant = |resource: &Self, kind: &str| {
            kind.len() < 20
                && strsim::damerau_levenshtein(
                    &kind.to_lowercase(),
                    &resource.kind().to_lowercase(),
                ) < 2
        };
        let Some(kind) = manifest.text("kind") else {
            // The manifest is then checked as a ChatUI, only to report that its kind is missing.
            return group.map(|_| Self::ChatUi);
        };
        let exact = ALL.into_iter().find(|resource| resource.kind() == kind);
        exact.or_else(|| ALL.into_iter().find(|resource| is_meant(resource, kind)))
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::McpServer => "MCPServer",
            Self::ChatUi => "ChatUI",
            Self::PlatformConfig => "PlatformConfig",
        }
    }
}
