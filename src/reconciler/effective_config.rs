//! The license and the settings that servers are checked against. For a while after either is
//! deleted, the previous ones still hold for the specs that they had accepted.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    api::Settings,
    chat::Platform,
    license::{Claims, Installed, License},
};

/// What must survive a restart. It is stored, so every later version must be able to read it.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PersistedState {
    /// The claims of the last valid license, and never its token.
    license: Option<Last<Claims>>,
    settings: Option<Last<Settings>>,
    /// The keys of the catalog entries that have been available.
    pub available: BTreeSet<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Last<T> {
    value: T,
    deleted_at: Option<Timestamp>,
}

impl<T> Last<T> {
    fn seen(value: T) -> Option<Self> {
        Some(Self { value, deleted_at: None })
    }

    fn forgotten_at(&self, delay: Duration) -> Option<Timestamp> {
        Some(self.deleted_at?.saturating_add(delay).unwrap_or(Timestamp::MAX))
    }

    fn deleted(mut self, now: Timestamp, delay: Duration) -> Option<Self> {
        self.deleted_at.get_or_insert(now);
        (Some(now) < self.forgotten_at(delay)).then_some(self)
    }
}

impl PersistedState {
    pub fn last_settings(&self) -> Option<&Settings> {
        self.settings.as_ref().map(|last| &last.value)
    }

    /// Records what the cluster has now, and forgets what was deleted more than `delay` ago.
    pub fn advance(
        &mut self,
        installed: &Installed,
        settings: Option<&Settings>,
        now: Timestamp,
        delay: Duration,
    ) -> EffectiveConfig {
        self.license = match (installed, self.license.take()) {
            (Installed::Verified(claims), _) => Last::seen(claims.clone()),
            (Installed::Invalid(_), last) => last.and_then(|last| Last::seen(last.value)),
            (Installed::Absent, last) => last.and_then(|last| last.deleted(now, delay)),
            (Installed::Unverifiable, _) => None,
        };
        self.settings = match (settings, self.settings.take()) {
            (Some(settings), _) => Last::seen(settings.clone()),
            (None, last) => last.and_then(|last| last.deleted(now, delay)),
        };
        let current = LicenseAndSettings {
            license: installed.at(now),
            settings: settings.map(|settings| settings.at(now).into_owned()).unwrap_or_default(),
        };
        let last_license = self.license.as_ref().map(|last| last.value.at(now));
        let last_settings = self.last_settings();
        let retained = LicenseAndSettings {
            license: last_license.unwrap_or_else(|| current.license.clone()),
            settings: last_settings.unwrap_or(&current.settings).at(now).into_owned(),
        };
        EffectiveConfig { retained: (retained != current).then_some(retained), current }
    }

    /// When the effective config will next change by time alone.
    pub fn next_change(&self, now: Timestamp, delay: Duration) -> Option<Timestamp> {
        let (license, settings) = (self.license.as_ref(), self.settings.as_ref());
        let moments = [
            license.map(|last| last.value.expires_at),
            license.map(|last| last.value.grace_ends_at()),
            license.and_then(|last| last.forgotten_at(delay)),
            settings.and_then(|last| last.forgotten_at(delay)),
        ];
        let exceptions = settings.into_iter().flat_map(|last| &last.value.policy.exceptions);
        let expiries = exceptions.map(|exception| exception.expires_at());
        moments.into_iter().chain(expiries).flatten().filter(|moment| *moment > now).min()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LicenseAndSettings {
    pub license: License,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EffectiveConfig {
    pub current: LicenseAndSettings,
    /// What held before a deletion or an unreadable license. It applies to accepted specs only.
    pub retained: Option<LicenseAndSettings>,
}

impl Default for EffectiveConfig {
    fn default() -> Self {
        PersistedState::default().advance(
            &Installed::Absent,
            None,
            Timestamp::UNIX_EPOCH,
            Duration::ZERO,
        )
    }
}

impl EffectiveConfig {
    pub fn platform(&self) -> Platform<'_> {
        let retained = self.retained.as_ref().map(|it| (&it.settings, &it.license));
        Platform { retained, ..Platform::new(&self.current.settings, &self.current.license) }
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;
    use crate::{api::LicenseState, license::Feature};

    const DELAY: Duration = Duration::from_secs(600);
    const DAY: i64 = 24 * 60;

    fn minute(count: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_mins(count)
    }

    fn licensed_until(expires_at: Timestamp) -> PersistedState {
        let features = [Feature::OAuth.as_str().into()].into();
        let license = Installed::Verified(Claims { subject: "a".into(), expires_at, features });
        let mut state = PersistedState::default();
        assert_eq!(state.advance(&license, None, minute(0), DELAY).retained, None);
        state
    }

    fn keeps_oauth(state: &mut PersistedState, installed: &Installed, now: Timestamp) -> bool {
        let effective = state.advance(installed, None, now, DELAY);
        assert!(!effective.current.license.grants(Feature::OAuth));
        effective.retained.is_some_and(|retained| retained.license.grants(Feature::OAuth))
    }

    #[test]
    fn a_deleted_license_is_retained_for_the_delay() {
        let mut state = licensed_until(minute(DAY));
        assert!(keeps_oauth(&mut state, &Installed::Absent, minute(5)));
        assert_eq!(state.next_change(minute(5), DELAY), Some(minute(15)));
        assert!(keeps_oauth(&mut state, &Installed::Absent, minute(14)));
        assert!(!keeps_oauth(&mut state, &Installed::Absent, minute(15)));
        assert_eq!(state, PersistedState::default());
    }

    #[test]
    fn an_unreadable_license_is_retained_until_the_last_ones_grace_ends() {
        let mut state = licensed_until(minute(DAY));
        let invalid = Installed::Invalid(crate::license::Invalid::Signature);
        let effective = state.advance(&invalid, None, minute(1), DELAY);
        assert_eq!(effective.current.license.state, LicenseState::Invalid);
        assert!(keeps_oauth(&mut state, &invalid, minute(15 * DAY - 1)));
        assert!(!keeps_oauth(&mut state, &invalid, minute(15 * DAY)));
    }

    #[test]
    fn deleted_settings_are_retained_and_edited_ones_are_not() {
        let mut lenient = Settings::default();
        lenient.security.allow_loopback = true;
        let mut state = PersistedState::default();
        let mut advance =
            |settings, at| state.advance(&Installed::Absent, settings, minute(at), DELAY).retained;
        advance(Some(&lenient), 0);
        assert_eq!(advance(None, 1).map(|retained| retained.settings), Some(lenient.clone()));
        assert_eq!(advance(None, 11), None);
        advance(Some(&lenient), 12);
        let strict = Settings::default();
        assert_eq!(advance(Some(&strict), 13), None);
    }
}
