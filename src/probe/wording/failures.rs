//! The words for a step of a probe that has failed.

use std::io::ErrorKind;

use http::StatusCode;
use url::{Position, Url};

use super::tls::{doubt_text, tls_problem};
use crate::{
    api::Transport,
    endpoint::Forbidden,
    policy::tools::Sanitizer,
    probe::{
        failure::{Clue, Failure, NO_REPLY, RedirectFault},
        outcome::{Outcome, Reason},
        session::REVISIONS,
        target::{Access, Target},
    },
};

pub const OTHER_NETWORK: &str =
    "The probe does not run in LibreChat's pod, so DNS or a NetworkPolicy may treat it differently";

pub const ALLOW_HOST: &str = "add this host name to the server's list of allowed hosts";
const ONE_REPLICA: &str =
    "run one replica, set sessionAffinity on its Service, or make the server stateless";

pub fn failure(target: &Target, failure: &Failure) -> Outcome {
    let (reason, message) = describe(target, &address(target, &target.url), failure);
    Outcome::new(reason, message)
}

pub fn describe(target: &Target, peer: &str, failure: &Failure) -> (Reason, String) {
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
        Failure::Status { status, clue, .. } => status_problem(target, peer, *status, *clue),
        Failure::Invalid { method, problem } => (
            Reason::NotMcp,
            format!(
                "{peer} sends a reply to `{method}` that is not valid for LibreChat's client: \
                 {problem}; fix that on the server"
            ),
        ),
        Failure::SessionUnknown(status) => (
            Reason::SessionLost,
            format!(
                "{peer} opens a session, and then does not know it (HTTP {}), as happens with \
                 several replicas; {ONE_REPLICA}",
                status.as_u16()
            ),
        ),
        Failure::OutsidePrefix(status) => (
            Reason::NotMcp,
            format!(
                "{peer} opens its stream, and names a message path outside the URL's path prefix, \
                 which answers HTTP {}; a proxy probably strips that prefix, so tell the server \
                 its prefix, or use streamable-http",
                status.as_u16()
            ),
        ),
        Failure::Stream(inner) => stream_problem(target, peer, inner),
        Failure::Ping(inner) => ping_problem(target, peer, inner),
        Failure::Undecided(doubt) => {
            (Reason::Inconclusive, format!("{peer} {}", doubt_text(*doubt)))
        }
        Failure::Redirect { location, fault } => redirect_problem(target, location, fault),
        Failure::WrongMediaType => describe(target, peer, &NO_REPLY),
        Failure::Malformed(problem) => (
            Reason::NotMcp,
            format!("{peer} {problem}; check that the URL is the server's MCP endpoint"),
        ),
        Failure::Refused { method, code, .. } => (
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

fn status_problem(target: &Target, peer: &str, status: StatusCode, clue: Clue) -> (Reason, String) {
    let code = status.as_u16();
    if clue == Clue::Host && code != 404 {
        let reason = if code == 403 { Reason::Unauthorized } else { Reason::NotMcp };
        return (reason, format!("{peer} refuses the Host header with HTTP {code}; {ALLOW_HOST}"));
    }
    let (reason, remedy) = match code {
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
             the server accept the probe's address",
        ),
        421 => (Reason::NotMcp, ALLOW_HOST),
        429 => (Reason::ConnectionFailed, "raise its rate limit, or probe less often"),
        500.. => (Reason::ConnectionFailed, "check that the server is running, and its log"),
        _ => (Reason::NotMcp, "check the URL's path, which is often /mcp or /sse"),
    };
    let message = format!("{peer} answers HTTP {code}; {remedy}");
    if code == 403 && clue != Clue::Challenge {
        return (reason, format!("{message}. If it checks the Host header, {ALLOW_HOST}"));
    }
    (reason, message)
}

fn stream_problem(target: &Target, peer: &str, failure: &Failure) -> (Reason, String) {
    let answer = match failure {
        Failure::Status { status, .. } => format!("gets HTTP {}", status.as_u16()),
        Failure::Redirect { .. } => "is redirected to where LibreChat does not get it".into(),
        Failure::Closed => "is cut off".into(),
        _ => return describe(target, peer, failure),
    };
    let mut message = format!(
        "{peer} lists its tools, but a GET for its event stream {answer}, so LibreChat drops the \
         connection and calls fail; let the server or its gateway answer that GET with a stream, \
         or with 405"
    );
    if matches!(failure.status(), Some(400 | 404)) {
        message += &format!(". If the GET reached another replica, {ONE_REPLICA}");
    }
    (Reason::StreamRefused, message)
}

fn ping_problem(target: &Target, peer: &str, failure: &Failure) -> (Reason, String) {
    const REMEDY: &str =
        "let the server answer `ping` with an empty result, or with the error -32601";
    let answer = match failure {
        Failure::Timeout(_) | Failure::Malformed(_) => {
            let message = format!("{peer} does not answer `ping`, so LibreChat gives up; {REMEDY}");
            return (Reason::PingFailed, message);
        }
        Failure::Refused { code, .. } => format!("the JSON-RPC error {code}"),
        Failure::Status { status, .. } | Failure::SessionUnknown(status) => {
            format!("HTTP {}", status.as_u16())
        }
        Failure::Invalid { problem, .. } => format!("an invalid reply ({problem})"),
        Failure::WrongMediaType | Failure::Closed => "no JSON-RPC reply".into(),
        _ => return describe(target, peer, failure),
    };
    let message = format!(
        "{peer} lists its tools, but answers `ping` with {answer}. LibreChat then drops the \
         connection, and gets through only if it skips `ping` on its next try; {REMEDY}"
    );
    (Reason::Inconclusive, message)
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
            let is_kept = matches!(reason, Reason::AddressForbidden | Reason::Inconclusive);
            let reason = if is_kept { reason } else { Reason::Redirected };
            return (reason, format!("it redirects to {shown}, and {message}"));
        }
    };
    let remedy = "put the final address in spec.external.url";
    (Reason::Redirected, format!("it redirects to {shown} {problem}; {remedy}"))
}

pub fn address(target: &Target, url: &Url) -> String {
    let address = &url[Position::BeforeHost..Position::AfterPort];
    // The spec's own host never comes from a Secret.
    if url.host() == target.url.host() {
        return address.into();
    }
    Sanitizer::new(&target.secrets).label(address)
}

pub fn origin(target: &Target, url: &Url) -> String {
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
