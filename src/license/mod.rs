//! Licenses: signed tokens that are verified offline, and the state that one is in at a given time.

mod token;

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::Secret;

pub use token::{Claims, Invalid, KeyPair, PublicKey, issue};

use crate::api::LicenseState;

/// The license's Secret in the operator's namespace, and its key.
pub const SECRET_NAME: &str = "navique-license";
pub const SECRET_KEY: &str = "license";

const NO_PUBLIC_KEY: &str = "the operator has no --license-public-key";

const GRACE: SignedDuration = SignedDuration::from_hours(14 * 24);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    OAuth,
    Catalog,
}

impl Feature {
    pub const ALL: [Self; 2] = [Self::OAuth, Self::Catalog];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::OAuth => "mcp-oauth",
            Self::Catalog => "bundled-mcp-catalog",
        }
    }
}

/// What the Secret holds. It is verified once, when it changes; [`Installed::at`] adds the time.
#[derive(Clone, Debug, PartialEq)]
pub enum Installed {
    Absent,
    /// There is a Secret, but the operator was given no key to verify it with.
    Unverifiable,
    Invalid(Invalid),
    Verified(Claims),
}

impl Installed {
    pub fn read(secret: Option<&Secret>, key: Option<&PublicKey>) -> Self {
        let Some(secret) = secret else { return Self::Absent };
        let Some(key) = key else { return Self::Unverifiable };
        let token = secret.data.as_ref().and_then(|data| data.get(SECRET_KEY));
        token
            .ok_or(Invalid::Missing)
            .and_then(|token| key.verify(&token.0))
            .map_or_else(Self::Invalid, Self::Verified)
    }

    pub fn at(&self, now: Timestamp) -> License {
        let none = |state, note: &str| License {
            state,
            features: BTreeSet::new(),
            expires_at: None,
            note: note.to_owned(),
        };
        match self {
            Self::Absent => none(LicenseState::Community, "no license is installed"),
            Self::Unverifiable => none(LicenseState::Community, NO_PUBLIC_KEY),
            Self::Invalid(why) => none(LicenseState::Invalid, &why.to_string()),
            Self::Verified(claims) => claims.at(now),
        }
    }
}

/// Each state that an installed license passes through, computed once so that admission requests
/// only look it up.
#[derive(Debug)]
pub struct Timeline {
    first: License,
    changes: Vec<(Timestamp, License)>,
}

impl Timeline {
    pub fn new(installed: &Installed) -> Self {
        let moments = match installed {
            Installed::Verified(claims) => vec![claims.expires_at, claims.grace_ends_at()],
            _ => Vec::new(),
        };
        let changes = moments.into_iter().map(|moment| (moment, installed.at(moment))).collect();
        Self { first: installed.at(Timestamp::MIN), changes }
    }

    pub fn at(&self, now: Timestamp) -> &License {
        let latest = self.changes.iter().rfind(|(moment, _)| *moment <= now);
        latest.map_or(&self.first, |(_, license)| license)
    }
}

impl Claims {
    pub fn grace_ends_at(&self) -> Timestamp {
        self.expires_at.saturating_add(GRACE).unwrap_or(Timestamp::MAX)
    }

    pub fn at(&self, now: Timestamp) -> License {
        let (expiry, grace_end) = (self.expires_at, self.grace_ends_at());
        let (state, note) = if now < expiry {
            (LicenseState::Valid, format!("the license is valid until {expiry}"))
        } else if now < grace_end {
            let note = format!("the license expired at {expiry} and stops working at {grace_end}");
            (LicenseState::Grace, note)
        } else {
            (LicenseState::Community, format!("the license expired at {expiry}"))
        };
        let features = if now < grace_end { self.features.clone() } else { BTreeSet::new() };
        License { state, features, expires_at: Some(expiry), note }
    }
}

/// What is licensed at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct License {
    pub state: LicenseState,
    /// Names that this version does not know are kept, and grant nothing.
    pub features: BTreeSet<String>,
    pub expires_at: Option<Timestamp>,
    /// Why it is in this state, as a clause for messages.
    pub note: String,
}

impl License {
    /// An assumed license, for offline checks. With no feature it is Community.
    pub fn assuming(features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let features: BTreeSet<String> = features.into_iter().map(Into::into).collect();
        if features.is_empty() {
            return Installed::Absent.at(Timestamp::UNIX_EPOCH);
        }
        let note = "the license is assumed".to_owned();
        Self { state: LicenseState::Valid, features, expires_at: None, note }
    }

    /// An assumed license with every feature.
    pub fn unrestricted() -> Self {
        Self::assuming(Feature::ALL.map(Feature::as_str))
    }

    /// Whether a license is installed that the operator has no key to verify.
    pub fn lacks_public_key(&self) -> bool {
        self.note == NO_PUBLIC_KEY
    }

    /// What to do about a feature that is not granted.
    pub fn remedy(&self) -> &'static str {
        if self.lacks_public_key() {
            "set the chart's value license.publicKey, so that the installed license can be verified"
        } else {
            "install a license that has it"
        }
    }

    pub fn grants(&self, feature: Feature) -> bool {
        self.features.contains(feature.as_str())
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::ByteString;

    use super::*;

    fn claims() -> Claims {
        Claims {
            subject: "example".into(),
            expires_at: "2030-01-01T00:00:00Z".parse().unwrap(),
            features: ["mcp-oauth".to_owned()].into(),
        }
    }

    fn secret(key: &str, token: &str) -> Secret {
        Secret { data: Some([(key.into(), ByteString(token.into()))].into()), ..Secret::default() }
    }

    #[test]
    fn works_for_fourteen_days_past_expiry() {
        for (now, state, granted) in [
            ("2029-12-31T23:59:59Z", LicenseState::Valid, true),
            ("2030-01-01T00:00:00Z", LicenseState::Grace, true),
            ("2030-01-14T23:59:59Z", LicenseState::Grace, true),
            ("2030-01-15T00:00:00Z", LicenseState::Community, false),
        ] {
            let timeline = Timeline::new(&Installed::Verified(claims()));
            let license = timeline.at(now.parse().unwrap());
            assert_eq!(*license, claims().at(now.parse().unwrap()));
            assert_eq!((license.state, license.grants(Feature::OAuth)), (state, granted), "{now}");
            assert!(!license.grants(Feature::Catalog));
        }
    }

    #[test]
    fn reads_the_secret() {
        let pair = KeyPair::generate().unwrap();
        let key = PublicKey::from_pem(pair.public_pem.as_bytes()).unwrap();
        let token = issue(pair.private_pem.as_bytes(), &claims()).unwrap();
        let saved_with_newline = secret(SECRET_KEY, &format!("{token}\r\n"));

        let read = |secret| Installed::read(secret, Some(&key));
        assert_eq!(read(Some(&saved_with_newline)), Installed::Verified(claims()));
        assert_eq!(read(None), Installed::Absent);
        let misnamed = secret("token", &token);
        assert_eq!(read(Some(&misnamed)), Installed::Invalid(Invalid::Missing));
        let without_key = Installed::read(Some(&saved_with_newline), None);
        assert_eq!(without_key.at(Timestamp::UNIX_EPOCH).state, LicenseState::Community);
    }
}
