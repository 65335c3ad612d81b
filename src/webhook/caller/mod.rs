//! Tells the API server from any other caller, by a secret in the path that it is told to call.
//!
//! An API server sends no credentials unless its admin configures some. So the replicas register a
//! secret path, and trust a request if its path is one that a webhook configuration has now.
//! `registration` decides what is registered, and `registrar` writes it.

mod registrar;
mod registration;

use std::{future::ready, sync::Arc, time::Duration};

use aws_lc_rs::constant_time::verify_slices_are_equal;
use futures::{StreamExt, stream};
use kube::{Api, Client};
use tokio::{
    sync::watch::{Receiver, channel},
    time::{Instant, timeout},
};

use self::registration::Registration;
pub use self::registration::{PRIVATE_CONFIGURATION, PUBLIC_CONFIGURATION};
use crate::runtime::{tolerant::Tolerant, watch};

/// How long an API server may go on calling a path that is no longer registered.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
/// How long our watch may take to show a path that an API server already calls.
const MAX_WATCH_LAG: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    ApiServer,
    /// It must learn nothing about users or other objects, and cause no API call.
    Unknown,
}

pub struct Callers(Receiver<TrustedPaths>);

impl Callers {
    /// Returns once both configurations have been read, and maintains them from then on.
    pub async fn follow(client: Client) -> Option<Self> {
        let api = Api::all(client.clone());
        let [public, private] = [PUBLIC_CONFIGURATION, PRIVATE_CONFIGURATION].map(|name| {
            watch::object(api.clone(), name).map(move |it| (name, it.map(|Tolerant(it)| it)))
        });
        let (mut public_read, mut private_read) = (None, None);
        let registrations = stream::select(public, private).filter_map(move |(name, object)| {
            let is_public = name == PUBLIC_CONFIGURATION;
            *(if is_public { &mut public_read } else { &mut private_read }) = Some(object);
            let both = public_read.clone().zip(private_read.clone());
            ready(both.map(|(public, private)| Arc::new(Registration { public, private })))
        });

        let mut registrations = Box::pin(registrations);
        let first = registrations.next().await?;
        let (paths, callers) = channel(TrustedPaths::new(first.paths()));
        let (latest, for_registrar) = channel(first);
        tokio::spawn(registrar::run(client, for_registrar));
        tokio::spawn(async move {
            while let Some(registration) = registrations.next().await {
                paths.send_modify(|paths| paths.replace(registration.paths(), Instant::now()));
                latest.send_replace(registration);
            }
        });
        Some(Self(callers))
    }

    #[cfg(test)]
    pub fn trusting(path: &str) -> Self {
        Self(channel(TrustedPaths::new(vec![path.into()])).1)
    }

    pub async fn identify(&self, path: &str) -> Caller {
        let is_trusted = |paths: &TrustedPaths| paths.contains(path, Instant::now);
        if is_trusted(&self.0.borrow()) {
            return Caller::ApiServer;
        }
        let mut paths = self.0.clone();
        // Boxed, so that the API server's requests do not pay for the size of this future.
        match Box::pin(timeout(MAX_WATCH_LAG, paths.wait_for(is_trusted))).await {
            Ok(Ok(_)) => Caller::ApiServer,
            _ => Caller::Unknown,
        }
    }
}

struct TrustedPaths {
    registered: Vec<String>,
    /// Each with the end of its grace period.
    replaced: Vec<(String, Instant)>,
}

impl TrustedPaths {
    fn new(registered: Vec<String>) -> Self {
        Self { registered, replaced: Vec::new() }
    }

    fn replace(&mut self, registered: Vec<String>, now: Instant) {
        self.replaced.retain(|&(_, end)| now < end);
        self.replaced.extend(self.registered.drain(..).map(|path| (path, now + GRACE_PERIOD)));
        self.registered = registered;
    }

    fn contains(&self, path: &str, now: impl Fn() -> Instant) -> bool {
        let is_same = |it: &str| verify_slices_are_equal(it.as_bytes(), path.as_bytes()).is_ok();
        self.registered.iter().any(|it| is_same(it))
            || self.replaced.iter().any(|(it, end)| is_same(it) && now() < *end)
    }
}

#[cfg(test)]
mod tests {
    use futures::future::join;

    use super::*;

    #[test]
    fn a_replaced_path_is_trusted_only_for_the_grace_period() {
        let (mut paths, start) = (TrustedPaths::new(vec!["/old".into()]), Instant::now());
        for later in [Duration::ZERO, GRACE_PERIOD / 2] {
            paths.replace(vec!["/new".into()], start + later);
        }
        let trusted = |at| ["/old", "/new", "/ne", "/new/"].map(|it| paths.contains(it, || at));
        assert_eq!(trusted(start + GRACE_PERIOD / 2), [true, true, false, false]);
        assert_eq!(trusted(start + GRACE_PERIOD), [false, true, false, false]);
    }

    #[tokio::test]
    async fn an_api_server_that_is_ahead_of_the_watch_is_recognised() {
        let (paths, callers) = channel(TrustedPaths::new(Vec::new()));
        let event = async { paths.send_replace(TrustedPaths::new(vec!["/new".into()])) };
        assert_eq!(join(Callers(callers).identify("/new"), event).await.0, Caller::ApiServer);
    }
}
