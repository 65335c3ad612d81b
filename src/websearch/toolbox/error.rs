//! Why a tool call failed.

use crate::websearch::{searxng::Outage, web::PageError};

/// The model reads these messages.
#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    #[error("{0}")]
    Invalid(String),
    #[error("Web search is unavailable, which does not mean that there are no results: {0}.")]
    Outage(#[from] Outage),
    #[error("The page could not be read: {0}.")]
    Page(#[from] PageError),
    #[error("The server is too busy to answer. Try again later.")]
    Busy,
    #[error("The server failed. Its log says why.")]
    Internal(#[from] anyhow::Error),
}

impl ToolError {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid",
            Self::Outage(_) => "outage",
            Self::Page(_) => "unreadable",
            Self::Busy => "busy",
            Self::Internal(_) => "error",
        }
    }
}
