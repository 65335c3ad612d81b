//! Decides what a failure means for this server, with a few more requests where those tell faults
//! apart.

use std::time::Duration;

use tokio::time::timeout;
use url::Url;

use super::{
    failure::Failure,
    http::Client,
    oauth,
    outcome::{Listing, Outcome, Reason},
    session,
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
    result: Result<Listing, Failure>,
) -> Outcome {
    let hint = match &result {
        Err(Failure::Status { resource_metadata, .. }) => resource_metadata.as_deref().cloned(),
        _ => None,
    };
    let outcome = match result {
        Ok(listing) => connected(listing),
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

fn connected(listing: Listing) -> Outcome {
    let message = match listing.tools.len() {
        1 => "it lists 1 tool".to_owned(),
        count => format!("it lists {count} tools"),
    };
    Outcome { listing: Some(listing), ..Outcome::new(Reason::Connected, message) }
}

async fn diagnose(client: &Client<'_>, target: &Target, failure: &Failure) -> Outcome {
    if matches!(failure.status(), Some(401 | 403)) {
        return access_denied(client, target, failure).await;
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
    match target.access {
        _ if target.transport == Transport::Websocket && target.access != Access::UserUrl => {
            wording::failure(target, failure)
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
        Failure::Malformed(_) => true,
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
