//! Logs in, and reads what a round needs to know. A read can be cancelled at any point.

use std::collections::{BTreeMap, BTreeSet};

use futures::{FutureExt, TryFutureExt, future::select_ok};
use tokio::time::Instant;

use super::{
    admin_api::{Credentials, Error, Pod, Token},
    login::LoginLimit,
    overrides::{Lookup, Overrides, Term},
};

#[derive(Default)]
pub struct Session {
    credentials: Option<Credentials>,
    token: Option<Token>,
    limit: LoginLimit,
    /// Each login goes to the next pod, in case one is broken.
    logins: usize,
    last_failure: Option<String>,
}

impl Session {
    /// Logs in unless there is a token already. `pods` is not empty.
    pub async fn token(
        &mut self,
        credentials: &Credentials,
        pods: &[Pod],
    ) -> Result<Token, String> {
        if self.credentials.as_ref() != Some(credentials) {
            (self.credentials, self.token) = (Some(credentials.clone()), None);
            self.limit.end_pause();
        }
        if let Some(token) = &self.token {
            return Ok(token.clone());
        }
        if !self.limit.allows(Instant::now()) {
            let busy = "LibreChat has ended too many sessions; check that all its pods have the same JWT_SECRET";
            return Err(self.last_failure.clone().unwrap_or_else(|| busy.into()));
        }
        let pod = &pods[self.logins % pods.len()];
        self.logins += 1;
        let result = pod.log_in(credentials).await;
        self.limit.count(Instant::now(), result.as_ref().err());
        let result = result.map_err(|error| {
            let remedy = match error.status() {
                Some(401 | 404 | 422) => "; check the email and the password in the Secret of adminAPI",
                Some(403) => "; the account needs the grant access:admin, and LibreChat must allow a login by email",
                _ => "",
            };
            format!("cannot log in: pod {} {error}{remedy}", pod.name)
        });
        (self.token, self.last_failure) = (result.clone().ok(), result.clone().err());
        result
    }

    pub fn expire(&mut self) {
        self.token = None;
    }

    /// The last that were used.
    pub fn credentials(&self) -> Option<&Credentials> {
        self.credentials.as_ref()
    }
}

/// A failed call, as a message for a status.
pub struct Failure {
    pub message: String,
    pub error: Error,
}

impl Failure {
    pub fn new(action: impl std::fmt::Display, pod: &Pod, error: Error, grant: &str) -> Self {
        let remedy = match error.status() {
            Some(403) => format!("; the account needs the grant {grant}"),
            _ => String::new(),
        };
        Self { message: format!("cannot {action}: pod {} {error}{remedy}", pod.name), error }
    }

    /// Whether the pod would fail any other call too.
    pub fn is_general(&self) -> bool {
        !matches!(self.error, Error::TooLarge)
            && matches!(self.error.status(), None | Some(401 | 429))
    }
}

pub const MANAGE_SERVERS: &str = "manage:configs:mcpServers";

/// Asks every pod, and takes the first answer, so that one that hangs delays nothing.
pub async fn read_overrides<'a>(
    token: &Token,
    pods: &'a [Pod],
) -> Result<(&'a Pod, Overrides), Failure> {
    let calls = pods.iter().map(|pod| {
        pod.overrides(token)
            .map_ok(move |found| (pod, found))
            .map_err(move |error| (pod, error))
            .boxed()
    });
    match select_ok(calls).await {
        Ok((answer, _)) => Ok(answer),
        Err((pod, error)) => Err(Failure::new("read the overrides", pod, error, MANAGE_SERVERS)),
    }
}

/// What LibreChat last said about each group and role.
#[derive(Default)]
pub struct Lookups {
    pub answers: BTreeMap<Term, Lookup>,
    current: BTreeSet<Term>,
}

impl Lookups {
    pub fn expire(&mut self) {
        self.current.clear();
    }

    /// If a call fails, the answer before it stays.
    pub async fn update(&mut self, terms: &BTreeSet<Term>, token: &Token, pod: &Pod) {
        self.answers.retain(|term, _| terms.contains(term));
        self.current.retain(|term| terms.contains(term));
        let mut general = None;
        for term in &(terms - &self.current) {
            let answer = match general.clone() {
                Some(error) => Err(error),
                None => pod.look_up(token, term).await,
            };
            match answer {
                Ok(lookup) => {
                    self.answers.insert(term.clone(), lookup);
                    self.current.insert(term.clone());
                }
                Err(error) => {
                    let grant =
                        if matches!(term, Term::Group(_)) { "read:groups" } else { "read:roles" };
                    let failure = Failure::new(format!("look up the {term}"), pod, error, grant);
                    general = failure.is_general().then_some(failure.error);
                    if matches!(self.answers.get(term), None | Some(Lookup::Failed(_))) {
                        self.answers.insert(term.clone(), Lookup::Failed(failure.message));
                    }
                }
            }
        }
    }
}
