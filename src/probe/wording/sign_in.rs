//! The words for an OAuth provider that users could not sign in with.

use std::time::Duration;

use super::failures::{OTHER_NETWORK, address, describe, origin};
use crate::probe::{
    failure::Failure,
    oauth::Fault,
    outcome::{Outcome, Reason},
    target::Target,
};

pub fn oauth_timeout(limit: Duration) -> Outcome {
    let message = format!(
        "OAuth discovery did not finish within {limit:?}; check the provider. {OTHER_NETWORK}"
    );
    Outcome::new(Reason::OAuthUnusable, message)
}

pub fn oauth_fault(target: &Target, fault: &Fault) -> Outcome {
    const CONFIGURE: &str =
        "set authorizationURL, tokenURL and clientSecretRef in spec.external.oauth.interactive";
    let message = match fault {
        Fault::Provider(url, Failure::Private) => format!(
            "the OAuth provider has a private address, which LibreChat blocks; add {} to the \
             ChatUI's spec.librechat.extraAllowedOrigins",
            origin(target, url)
        ),
        Fault::Provider(url, failure) => {
            let peer = format!("the OAuth provider {}", address(target, url));
            let (reason, message) = describe(target, &peer, failure);
            if matches!(failure.cause(), Failure::Forbidden(_) | Failure::Undecided(_)) {
                return Outcome::new(reason, message);
            }
            message
        }
        Fault::OtherResource => "the server's OAuth metadata names another resource than \
             spec.external.url, so LibreChat refuses it; use the server's public URL, or correct \
             its metadata"
            .into(),
        Fault::NoMetadata => format!("the OAuth provider cannot be discovered; {CONFIGURE}"),
        Fault::InvalidMetadata(problem) => format!(
            "the OAuth provider's metadata is incomplete or invalid: {problem}; correct it, or \
             {CONFIGURE}"
        ),
        Fault::Guessed => {
            let message = format!(
                "the OAuth provider has no metadata, and only a sign-in can show whether it has the \
                 paths that LibreChat then guesses; if that fails, {CONFIGURE}"
            );
            return Outcome::new(Reason::Inconclusive, message);
        }
        Fault::RedirectedMetadata => {
            let message = format!(
                "the OAuth provider's metadata is behind a redirect, which only some releases of \
                 LibreChat follow; if a sign-in fails, {CONFIGURE}"
            );
            return Outcome::new(Reason::Inconclusive, message);
        }
        Fault::NoRegistration => "the OAuth provider does not let clients register themselves; \
             register one, and name its Secret in spec.external.oauth.interactive.clientSecretRef"
            .into(),
        Fault::NoCodeFlow => "the OAuth provider does not offer the code flow with PKCE (S256), \
             which LibreChat needs; turn that on at the provider"
            .into(),
    };
    Outcome::new(Reason::OAuthUnusable, message)
}
