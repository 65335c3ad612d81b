//! The reason and the message for each fault: the cause, then the remedy.
//!
//! A message never quotes the spec's path, its query or its proxy, which may come from a Secret.
//! Of a URL that a server names, it quotes only the origin.

use std::{io::ErrorKind, time::Duration};

use http::StatusCode;
use url::{Position, Url};

use super::{
    failure::{Failure, RedirectFault, TlsFault},
    oauth::Fault,
    outcome::{Outcome, Reason},
    session::REVISIONS,
    target::{Access, Target},
};
use crate::{api::Transport, endpoint::Forbidden, policy::tools::Sanitizer};

const OTHER_NETWORK: &str =
    "The probe does not run in LibreChat's pod, so DNS or a NetworkPolicy may treat it differently";

pub fn user_needed() -> Outcome {
    let message = "it answers, and only a user's own sign-in or values can go further";
    Outcome::new(Reason::UserAuthRequired, message)
}

pub fn oauth_required() -> Outcome {
    let message = "it asks for OAuth, and the spec has none; set spec.external.oauth.interactive";
    Outcome::new(Reason::OAuthRequired, message)
}

pub fn wrong_transport(target: &Target, spoken: Transport) -> Outcome {
    let scheme = match (target.transport, spoken) {
        (Transport::Websocket, _) => ", and the URL's scheme to http or https",
        (_, Transport::Websocket) => ", and the URL's scheme to ws or wss",
        _ => "",
    };
    let (written, spoken) = (target.transport.as_str(), spoken.as_str());
    let message =
        format!("it speaks {spoken}, not {written}; set spec.external.type to {spoken}{scheme}");
    Outcome::new(Reason::WrongTransport, message)
}

pub fn failure(target: &Target, failure: &Failure) -> Outcome {
    let (reason, message) = describe(target, &address(target, &target.url), failure);
    Outcome::new(reason, message)
}

fn describe(target: &Target, peer: &str, failure: &Failure) -> (Reason, String) {
    match failure {
        Failure::Unresolved => (
            Reason::NameNotResolved,
            format!(
                "DNS has no address for {peer}; check the name, and for a Service its namespace. \
                 {OTHER_NETWORK}"
            ),
        ),
        Failure::Forbidden(kind) => (
            Reason::AddressForbidden,
            format!(
                "{peer} leads to {}, which was not dialled; use another host [host-forbidden]",
                forbidden_place(*kind)
            ),
        ),
        Failure::Private => (
            Reason::PrivateAddress,
            format!(
                "{peer} has a private address, which LibreChat blocks; set \
                 spec.external.inCluster to true"
            ),
        ),
        Failure::Connect(ErrorKind::ConnectionRefused) => (
            Reason::ConnectionFailed,
            format!(
                "{peer} refuses the connection; check the port, and that the server is running. \
                 {OTHER_NETWORK}"
            ),
        ),
        Failure::Connect(kind) => (
            Reason::ConnectionFailed,
            format!("cannot connect to {peer}: {kind}; check the host and port. {OTHER_NETWORK}"),
        ),
        Failure::Tls(fault) => (Reason::TlsFailed, format!("{peer} {}", tls_problem(*fault))),
        Failure::AtProxy(inner) => describe(target, "the proxy", inner),
        Failure::ProxyRefused => (
            Reason::ConnectionFailed,
            format!(
                "the proxy does not connect to {peer}; check the proxy's password and rules, and \
                 the server's host and port"
            ),
        ),
        Failure::Timeout(limit) => (
            Reason::Timeout,
            format!(
                "{peer} did not answer within {limit:?}; check the port and the server's log. \
                 {OTHER_NETWORK}"
            ),
        ),
        Failure::Closed => (
            Reason::ConnectionFailed,
            format!(
                "{peer} closed the connection without a full answer; check the server's log, and \
                 whether the port needs TLS"
            ),
        ),
        Failure::NotHttp => (
            Reason::NotMcp,
            format!("{peer} does not answer in HTTP; check the port, and whether it needs TLS"),
        ),
        Failure::TooLarge => (
            Reason::NotMcp,
            format!(
                "{peer} sends more than LibreChat would read; check the URL, or offer fewer tools"
            ),
        ),
        Failure::Status { status, .. } => status_problem(target, peer, *status),
        Failure::Redirect { location, fault } => redirect_problem(target, location, fault),
        Failure::Malformed(problem) => (
            Reason::NotMcp,
            format!("{peer} {problem}; check that the URL is the server's MCP endpoint"),
        ),
        Failure::Refused { method, code } => (
            Reason::NotMcp,
            format!(
                "{peer} answers `{method}` with the JSON-RPC error {code}; check the server's log"
            ),
        ),
        Failure::Revision(offered) => {
            let offered =
                offered.as_ref().map_or(String::new(), |it| format!(" (it offers `{it}`)"));
            let message = format!(
                "{peer} speaks no revision of MCP that LibreChat does{offered}; run a version of \
                 the server that accepts {} or an earlier one",
                REVISIONS[0]
            );
            (Reason::ProtocolUnsupported, message)
        }
    }
}

fn status_problem(target: &Target, peer: &str, status: StatusCode) -> (Reason, String) {
    let (reason, remedy) = match status.as_u16() {
        401 | 403 if target.transport == Transport::Websocket => (
            Reason::Unauthorized,
            "LibreChat sends no headers on a websocket, so check any key in the URL",
        ),
        401 | 403 if target.access == Access::SharedCredentials => (
            Reason::Unauthorized,
            "check the key or token in the Secret, and the header that carries it",
        ),
        401 | 403 => (
            Reason::Unauthorized,
            "the spec has no credentials, so set spec.external.apiKey or headersSecretRef, or let \
             the server accept this host name and the probe's address",
        ),
        421 => (Reason::NotMcp, "add this host name to the server's allowed hosts"),
        429 => (Reason::ConnectionFailed, "raise its rate limit, or probe less often"),
        500.. => (Reason::ConnectionFailed, "check that the server is running, and its log"),
        _ => (Reason::NotMcp, "check the URL's path, which is often /mcp or /sse"),
    };
    (reason, format!("{peer} answers HTTP {}; {remedy}", status.as_u16()))
}

fn redirect_problem(target: &Target, location: &Url, fault: &RedirectFault) -> (Reason, String) {
    let shown = destination(target, location);
    let problem = match fault {
        RedirectFault::NotFollowed(status) => {
            format!("with HTTP {}, which LibreChat does not follow here", status.as_u16())
        }
        RedirectFault::TooMany => "after more redirects than LibreChat follows".into(),
        RedirectFault::CredentialsDropped => {
            "on another origin, to which LibreChat sends no credentials".into()
        }
        RedirectFault::Unreachable(failure) if **failure == Failure::Private => {
            "on a private address, and LibreChat follows no redirect to one".into()
        }
        RedirectFault::Unreachable(failure) => {
            let (reason, message) = describe(target, &address(target, location), failure);
            let reason =
                if reason == Reason::AddressForbidden { reason } else { Reason::Redirected };
            return (reason, format!("it redirects to {shown}, and {message}"));
        }
    };
    let remedy = "put the final address in spec.external.url";
    (Reason::Redirected, format!("it redirects to {shown} {problem}; {remedy}"))
}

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
            if matches!(failure.cause(), Failure::Forbidden(_)) {
                return Outcome::new(reason, message);
            }
            message
        }
        Fault::OtherResource => "the server's OAuth metadata names another resource than \
             spec.external.url, so LibreChat refuses it; use the server's public URL, or correct \
             its metadata"
            .into(),
        Fault::NoMetadata => format!("the OAuth provider cannot be discovered; {CONFIGURE}"),
        Fault::InvalidMetadata => {
            format!("the OAuth provider's metadata is incomplete or no JSON; {CONFIGURE}")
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

fn address(target: &Target, url: &Url) -> String {
    let address = &url[Position::BeforeHost..Position::AfterPort];
    // The spec's own host never comes from a Secret.
    if url.host() == target.url.host() {
        return address.into();
    }
    Sanitizer::new(&target.secrets).label(address)
}

fn origin(target: &Target, url: &Url) -> String {
    match url.scheme() {
        scheme @ ("http" | "https" | "ws" | "wss") => {
            format!("{scheme}://{}", address(target, url))
        }
        _ => "a URL of another scheme".into(),
    }
}

/// Where a redirect leads. Its path may hold a credential, so it is only compared with the spec's.
fn destination(target: &Target, location: &Url) -> String {
    let (own, path) = (target.url.path(), location.path());
    let relation = if path == own {
        "the same path"
    } else if path.strip_suffix('/') == Some(own) {
        "the path with a trailing slash"
    } else if own.strip_suffix('/') == Some(path) {
        "the path without its trailing slash"
    } else {
        "another path"
    };
    format!("{} ({relation})", origin(target, location))
}

fn forbidden_place(kind: Forbidden) -> &'static str {
    match kind {
        Forbidden::Loopback => "a loopback address",
        Forbidden::LinkLocal => "a link-local address",
        Forbidden::Metadata => "a cloud's metadata service",
        Forbidden::Unspecified => "the unspecified address",
        Forbidden::KubernetesApi => "the Kubernetes API",
        Forbidden::Catalog => "the namespace of the bundled servers",
    }
}

fn tls_problem(fault: TlsFault) -> &'static str {
    match fault {
        TlsFault::UnknownIssuer | TlsFault::BadCertificate => {
            "has a certificate that no trusted CA vouches for; let it send its whole chain, or add \
             its CA to the ChatUI's spec.librechat.caBundleRef"
        }
        TlsFault::WrongName => "has a certificate for another name; use that name, or reissue it",
        TlsFault::Expired => "has a certificate that has expired or is not valid yet; renew it",
        TlsFault::NotTls => "does not speak TLS; check the port and the URL's scheme",
        TlsFault::Handshake => {
            "broke off the TLS handshake; check the port, and that it needs no client certificate"
        }
    }
}
