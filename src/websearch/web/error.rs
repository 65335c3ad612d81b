//! Why a page could not be read.

use std::time::Duration;

use reqwest::StatusCode;

use super::limits::{MAX_BYTES, MAX_REDIRECTS};

/// Each message completes "the page could not be read: ".
#[derive(Clone, Debug, thiserror::Error)]
pub enum PageError {
    #[error("only http and https URLs without a user name or password can be fetched")]
    UnsupportedUrl,
    #[error("it is at, or redirects to, an address that is not public")]
    NotPublic,
    #[error("its site's robots.txt does not allow programs to read it")]
    Disallowed,
    #[error("its site's robots.txt could not be read, so it is not known to be allowed: {0}")]
    RobotsUnavailable(String),
    #[error("it redirects more than {} times", MAX_REDIRECTS)]
    TooManyRedirects,
    #[error("it did not arrive within {0:?}")]
    TimedOut(Duration),
    #[error("its server answered {0}")]
    Status(StatusCode),
    #[error("the transfer failed: {0}")]
    Transfer(String),
    #[error("it is {0:.60}, and only HTML, text and PDF can be read")]
    NotText(String),
    #[error("it holds no readable text, perhaps because it needs JavaScript or consent to cookies")]
    Empty,
    #[error("it is a PDF of more than {} MiB", MAX_BYTES >> 20)]
    PdfTooLarge,
    #[error("it is a PDF that is damaged, too complex, or protected by a password")]
    UnreadablePdf,
    #[error("it is a PDF without text, perhaps a scan")]
    PdfWithoutText,
}

impl PageError {
    pub fn label(&self) -> &'static str {
        match self {
            Self::UnsupportedUrl | Self::NotPublic | Self::Disallowed => "refused",
            Self::TimedOut(_) => "timeout",
            Self::RobotsUnavailable(_)
            | Self::TooManyRedirects
            | Self::Status(_)
            | Self::Transfer(_) => "failed",
            Self::NotText(_)
            | Self::Empty
            | Self::PdfTooLarge
            | Self::UnreadablePdf
            | Self::PdfWithoutText => "unreadable",
        }
    }
}
