//! Decides what a failure means for this server, with a few more requests where those tell faults
//! apart.

use std::time::Duration;

use tokio::time::timeout;
use url::Url;

use super::{
    failure::{Clue, Failure},
    http::Client,
    oauth,
    outcome::{Outcome, Reason},
    session::{self, Listed},
    target::{Access, Target},
    wording,
};
use crate::api::Transport;

/// For each question that only refines a diagnosis.
const QUESTION_TIMEOUT: Duration = Duration::from_secs(5);
const DISCOVERY_TIMEOUT: Duration = Duration::from_secs(15);

pub async fn conclude(
    client: &Client<'_>,
    target: &Target,
    result: Result<Listed, Failure>,
) -> Outcome {
    let hint = match &result {
        Err(Failure::Status { resource_metadata, .. }) => resource_metadata.as_deref().cloned(),
        _ => None,
    };
    let outcome = match result {
        Ok(listed) => conclude_listed(target, listed),
        Err(failure) => diagnose(client, target, &failure).await,
    };
    // LibreChat makes users sign in even where the server would answer without it.
    if outcome.reason.is_reachable() == Some(true)
        && let Some(problem) = sign_in_problem(client, target, hint.as_ref()).await
    {
        return problem;
    }
    outcome
}

fn conclude_listed(target: &Target, Listed { listing, failures }: Listed) -> Outcome {
    // A server may list its tools to anybody, and want a user for everything else.
    let is_for_users = |failure: &&Failure| {
        target.access.needs_user() && matches!(failure.cause().status(), Some(401 | 403))
    };
    let outcome = match (failures.iter().find(|it| !is_for_users(it)), listing.tools.len()) {
        (Some(failure), _) => wording::failure(target, failure),
        (None, 1) => Outcome::new(Reason::Connected, "it lists 1 tool"),
        (None, count) => Outcome::new(Reason::Connected, format!("it lists {count} tools")),
    };
    Outcome { listing: Some(listing), ..outcome }
}

async fn diagnose(client: &Client<'_>, target: &Target, failure: &Failure) -> Outcome {
    if matches!(failure.status(), Some(401 | 403)) {
        return access_denied(client, target, failure).await;
    }
    if (failure.status(), failure.clue()) == (Some(400), Clue::Host) {
        return wording::failure(target, failure);
    }
    if let Some(transport) = other_transport(client, target, failure).await {
        return wording::wrong_transport(target, transport);
    }
    let was_turned_down = matches!(failure, Failure::Refused { method: "initialize", .. })
        || matches!(failure.status(), Some(400 | 404 | 405));
    if was_turned_down && holds(session::speaks_stateless_revision(client, target)).await {
        return wording::failure(target, &Failure::Revision(None));
    }
    // Without a user's values a server may answer with any error, though not with a gateway's.
    let may_miss_user = match (&target.access, failure.status()) {
        (Access::Anonymous | Access::SharedCredentials, _) | (_, Some(502..=504)) => false,
        (Access::UserUrl, Some(_)) | (_, Some(400 | 422 | 500)) => true,
        _ => matches!(failure, Failure::Refused { .. }),
    };
    if may_miss_user { wording::user_needed() } else { wording::failure(target, failure) }
}

async fn access_denied(client: &Client<'_>, target: &Target, failure: &Failure) -> Outcome {
    let has_hint = matches!(failure, Failure::Status { resource_metadata: Some(_), .. });
    // Servers that check the `Host` header answer so, and so do some that miss a user's header.
    let is_bare_403 = failure.status() == Some(403) && failure.clue() != Clue::Challenge;
    match target.access {
        _ if failure.clue() == Clue::Host => wording::failure(target, failure),
        _ if target.transport == Transport::Websocket && target.access != Access::UserUrl => {
            wording::failure(target, failure)
        }
        Access::UserHeaders | Access::UserUrl | Access::OAuth(_) if is_bare_403 => {
            wording::host_or_user()
        }
        Access::UserHeaders | Access::UserUrl | Access::OAuth(_) => wording::user_needed(),
        Access::Anonymous if has_hint || holds(oauth::is_advertised(client, &target.url)).await => {
            wording::oauth_required()
        }
        Access::Anonymous | Access::SharedCredentials => wording::failure(target, failure),
    }
}

async fn other_transport(
    client: &Client<'_>,
    target: &Target,
    failure: &Failure,
) -> Option<Transport> {
    let is_suspect = match failure {
        Failure::Status { status, .. } => status.as_u16() < 500 && status.as_u16() != 429,
        Failure::Malformed(_) | Failure::WrongMediaType => true,
        // A streamable server may open a stream that never names an endpoint.
        Failure::Timeout(_) => target.transport == Transport::Sse,
        _ => false,
    };
    for other in [Transport::StreamableHttp, Transport::Sse, Transport::Websocket] {
        if is_suspect
            && other != target.transport
            && holds(session::speaks(client, target, other)).await
        {
            return Some(other);
        }
    }
    None
}

async fn sign_in_problem(
    client: &Client<'_>,
    target: &Target,
    hint: Option<&Url>,
) -> Option<Outcome> {
    let Access::OAuth(sign_in) = &target.access else { return None };
    match timeout(DISCOVERY_TIMEOUT, oauth::check(client, &target.url, sign_in, hint)).await {
        Ok(checked) => checked.err().map(|fault| wording::oauth_fault(target, &fault)),
        Err(_) => Some(wording::oauth_timeout(DISCOVERY_TIMEOUT)),
    }
}

async fn holds(question: impl Future<Output = bool>) -> bool {
    timeout(QUESTION_TIMEOUT, question).await.unwrap_or(false)
}
