//! The reason and the message for each fault: the cause, then the remedy.
//!
//! A message never quotes the spec's path, its query or its proxy, which may come from a Secret.
//! Of a URL that a server names, it quotes only the origin.

mod failures;
mod sign_in;
mod tls;

use self::failures::ALLOW_HOST;
pub use self::{
    failures::failure,
    sign_in::{oauth_fault, oauth_timeout},
};
use super::{
    outcome::{Outcome, Reason},
    target::Target,
};
use crate::api::Transport;

pub fn host_or_user() -> Outcome {
    let message = format!(
        "it answers HTTP 403 without asking for credentials, so it either misses a user's values or \
         refuses the Host header; if users cannot connect either, {ALLOW_HOST}"
    );
    Outcome::new(Reason::Inconclusive, message)
}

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
