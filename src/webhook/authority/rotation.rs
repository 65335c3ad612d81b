//! What one replica does next, given the shared CA, the bundles and the time.
//!
//! Every bundle must trust the certificate of every replica, although replicas never talk to each
//! other. So each adds a new CA to the bundles, waits [`SETTLE`] before it uses that CA, and waits
//! [`OVERLAP`] before it removes the CAs that other replicas may still use.

use jiff::{SignedDuration, Timestamp};
use rustls::pki_types::CertificateDer;

use super::{
    bundle::Bundle,
    ca::{Ca, Leaf},
};

/// Time for a stored bundle to reach every API server's cache, which normally takes milliseconds.
pub const SETTLE: SignedDuration = SignedDuration::from_secs(5);
/// Time for every replica to move to a new CA.
pub const OVERLAP: SignedDuration = SignedDuration::from_mins(5);

pub struct Rotation {
    leaf_lifetime: SignedDuration,
    trusted: Option<Trusted>,
    serving: Option<Serving>,
}

/// The shared CA has been in every bundle that we saw since this time.
struct Trusted {
    ca: CertificateDer<'static>,
    since: Timestamp,
}

struct Serving {
    ca: CertificateDer<'static>,
    renew_at: Timestamp,
}

impl Rotation {
    pub fn new(leaf_lifetime: SignedDuration) -> Self {
        Self { leaf_lifetime, trusted: None, serving: None }
    }

    /// Records whether the stored bundles trust the CA. Each reconcile calls this first.
    pub fn observe<'a>(
        &mut self,
        ca: &Ca,
        mut bundles: impl Iterator<Item = &'a Bundle>,
        now: Timestamp,
    ) {
        let earlier = self.trusted.take().filter(|trusted| trusted.ca == ca.certificate);
        self.trusted = bundles
            .all(|bundle| bundle.trusts(&ca.certificate))
            .then(|| earlier.unwrap_or(Trusted { ca: ca.certificate.clone(), since: now }));
    }

    /// What this bundle should be instead, if it is wrong.
    pub fn repair(&self, bundle: &Bundle, ca: &Ca, now: Timestamp) -> Option<Bundle> {
        let own = self.serving.as_ref().map(|serving| &serving.ca);
        let needed: Vec<_> = own.into_iter().chain([&ca.certificate]).collect();
        let mut repaired = bundle.clone();
        if self.trusted_for(OVERLAP, now) {
            repaired.0.retain(|held| needed.contains(&held));
        }
        for ca in needed {
            if !repaired.trusts(ca) {
                repaired.0.push(ca.clone());
            }
        }
        (repaired != *bundle).then_some(repaired)
    }

    /// The certificate to serve from now on, if it is time for another.
    pub fn renew(&mut self, ca: &Ca, now: Timestamp) -> anyhow::Result<Option<Leaf>> {
        let due = match &self.serving {
            Some(serving) if serving.ca == ca.certificate => now >= serving.renew_at,
            _ => self.trusted_for(SETTLE, now),
        };
        if !due {
            return Ok(None);
        }
        let leaf = ca.issue(now, self.leaf_lifetime)?;
        self.serving = Some(Serving { ca: ca.certificate.clone(), renew_at: leaf.renew_at });
        Ok(Some(leaf))
    }

    /// When to reconcile again if no object changes.
    pub fn next_pass(&self, ca: &Ca, now: Timestamp) -> Timestamp {
        let since = self.trusted.as_ref().map_or(now, |trusted| trusted.since);
        let renew_at = self.serving.as_ref().map(|serving| serving.renew_at);
        [since + SETTLE, since + OVERLAP]
            .into_iter()
            .chain(renew_at)
            .filter(|&at| at > now)
            .fold(ca.replace_at, Timestamp::min)
    }

    fn trusted_for(&self, span: SignedDuration, now: Timestamp) -> bool {
        self.trusted.as_ref().is_some_and(|trusted| now >= trusted.since + span)
    }
}
