//! Where a ChatUI's rollouts stand: the pace, the verdict on the current revision, and what is held
//! back. It is saved before the Deployment is changed, so a restart at any step continues from it.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{changes::Changes, progress::Progress, revision::Record};
use crate::{api::Rollout, render::Fingerprint};

/// The pace without `minInterval`.
const DEFAULT_ROLLOUTS: usize = 5;
const DEFAULT_WINDOW: Duration = Duration::from_secs(600);

/// It is stored, so every later version must be able to read it.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RolloutState {
    /// The Deployment that the rest is about.
    deployment: String,
    current: Option<Current>,
    /// The last revision that all pods ran.
    pub good: Option<String>,
    /// Every revision whose objects may exist.
    pub stored: BTreeSet<String>,
    /// When the last few rollouts began, oldest first.
    began: Vec<Timestamp>,
    /// The next rollout does not wait for the pace.
    is_urgent: bool,
    /// We have rolled back, and no new pod has become available since.
    has_rolled_back: bool,
    /// The Deployment lost our fields, and not all pods have had them since.
    was_stripped: bool,
    /// The fingerprints of the suspects of failed rollouts.
    held_base: Option<String>,
    held_servers: BTreeSet<Fingerprint>,
    /// The last value of the annotation `requested-at` that we have acted on.
    requested_at: Option<String>,
    /// A digest of the admins' settings that decide which servers may be wired.
    access: String,
}

/// The revision that the Deployment should have.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
struct Current {
    id: String,
    is_applied: bool,
    is_complete: bool,
    is_rollback: bool,
    /// It replaced a revision that was still starting.
    is_replacement: bool,
    /// Since when the Deployment has been trying to start a pod of it.
    starting_since: Option<Timestamp>,
}

/// How the pods of the current revision are doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    Complete,
    /// No pod is available yet. It has failed if that is still so at this time.
    Starting(Timestamp),
    /// Neither complete nor failed, and not against a deadline.
    Pending(Progress),
    Failed,
}

/// Why a change does not go out yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wait {
    Paused,
    /// If two revisions were on trial at once, a failure would be blamed on both.
    ForCurrentRevision,
    ForPace(Timestamp),
}

impl RolloutState {
    pub fn current(&self) -> Option<&str> {
        self.current.as_ref().map(|current| current.id.as_str())
    }

    pub fn is_applied(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.is_applied)
    }

    pub fn is_rollback(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.is_rollback)
    }

    /// Starts afresh if the Deployment is another one, or none. The pace carries over.
    pub fn set_deployment(&mut self, name: &str) {
        if self.deployment != name {
            let Self { stored, began, requested_at, .. } = std::mem::take(self);
            *self =
                Self { deployment: name.into(), stored, began, requested_at, ..Self::default() };
        }
    }

    /// Takes over a revision that the Deployment already has.
    pub fn adopt(&mut self, id: &str) {
        self.stored.insert(id.into());
        self.current = Some(Current { id: id.into(), is_applied: true, ..Current::default() });
    }

    /// For a revision whose objects are gone.
    pub fn forget(&mut self, id: &str) {
        self.current.take_if(|current| current.id == id);
        if self.good.take_if(|good| good == id).is_some() {
            self.release_holds();
        }
    }

    /// Acts on a new value of the annotation `requested-at`.
    pub fn note_request(&mut self, requested_at: Option<&str>) {
        if requested_at.is_some() && self.requested_at.as_deref() != requested_at {
            self.requested_at = requested_at.map(str::to_owned);
            self.is_urgent = true;
            self.release_holds();
        }
    }

    /// An admin who takes a server away does not wait for the pace. A team that deletes one does, or
    /// it could restart the chat at will.
    pub fn note_access(&mut self, access: String, is_a_server_removed: bool) {
        self.is_urgent |= self.access != access && is_a_server_removed;
        self.access = access;
    }

    /// Call when the Deployment has lost our fields. Its available pods may then have no config, so
    /// the current revision is not complete until all pods run it again.
    pub fn note_stripped(&mut self) {
        self.was_stripped = true;
        self.current.iter_mut().for_each(|current| current.is_complete = false);
    }

    /// The revision that the available pods can be taken to run.
    pub fn serving(&self) -> Option<&str> {
        self.good.as_deref().filter(|_| !self.was_stripped)
    }

    /// Call when the Deployment has the current revision.
    pub fn observe(&mut self, progress: Progress, rollout: &Rollout, now: Timestamp) -> Health {
        let Some(current) = &mut self.current else { return Health::Pending(progress) };
        match progress {
            Progress::Complete => {
                (current.is_complete, current.starting_since) = (true, None);
                self.good = Some(current.id.clone());
                (self.has_rolled_back, self.was_stripped) = (false, false);
                Health::Complete
            }
            // The revision has proved itself. What happens to the pods now is not its doing.
            _ if current.is_complete => Health::Complete,
            Progress::DeadlineExceeded => Health::Failed,
            Progress::NoPodAvailable => {
                let deadline = later(*current.starting_since.get_or_insert(now), rollout.timeout());
                if now < deadline { Health::Starting(deadline) } else { Health::Failed }
            }
            Progress::Paused | Progress::ScaledToZero => {
                current.starting_since = None;
                Health::Pending(progress)
            }
            Progress::SomePodsAvailable => {
                // Pods can start, so the next failure is a new one.
                self.has_rolled_back = false;
                Health::Pending(progress)
            }
            Progress::Unobserved => Health::Pending(progress),
        }
    }

    /// A second failure in a row is not ours to fix, such as a bad image.
    pub fn may_roll_back(&self) -> bool {
        !self.has_rolled_back && self.good.is_some() && self.good.as_deref() != self.current()
    }

    /// Holds back the suspects, and makes `target` current. The base is suspected first.
    pub fn roll_back(&mut self, good: &Record, failed: &Record, target: &str) {
        let changes = Changes::between(good, failed);
        if changes.is_base_changed {
            self.held_base = Some(failed.base.clone());
        } else {
            let suspects = changes.added_or_edited().filter_map(|name| failed.servers.get(name));
            self.held_servers.extend(suspects.map(|server| server.fingerprint.clone()));
        }
        self.has_rolled_back = true;
        self.stored.insert(target.into());
        self.current = Some(Current { id: target.into(), is_rollback: true, ..Current::default() });
    }

    /// A suspect is held back only until it is edited again.
    pub fn release_edited(&mut self, wanted: &Record) {
        self.held_base.take_if(|held| *held != wanted.base);
        let servers: BTreeSet<_> = wanted.servers.values().map(|it| &it.fingerprint).collect();
        self.held_servers.retain(|held| servers.contains(held));
    }

    pub fn holds_base(&self) -> bool {
        self.held_base.is_some()
    }

    pub fn holds_server(&self, fingerprint: &Fingerprint) -> bool {
        self.held_servers.contains(fingerprint)
    }

    pub fn holds_anything(&self) -> bool {
        self.holds_base() || !self.held_servers.is_empty()
    }

    /// Why a new revision cannot begin now. `is_correction` says whether it only changes again what
    /// the current one changed.
    pub fn wait(
        &self,
        rollout: &Rollout,
        health: Health,
        is_correction: bool,
        now: Timestamp,
    ) -> Option<Wait> {
        if rollout.is_paused() {
            return Some(Wait::Paused);
        }
        let current = self.current.as_ref().filter(|_| !self.is_urgent)?;
        // One fix may replace a revision that is starting. With more, a team could put off the
        // verdict forever.
        let is_first_fix = is_correction && !current.is_replacement;
        let is_on_trial = matches!(health, Health::Starting(_)) && self.good.is_some();
        if (is_on_trial && !is_first_fix) || (current.is_rollback && !current.is_applied) {
            return Some(Wait::ForCurrentRevision);
        }
        let (count, window) =
            rollout.min_interval().map_or((DEFAULT_ROLLOUTS, DEFAULT_WINDOW), |it| (1, it));
        let allowed_at = later(*self.began.iter().nth_back(count - 1)?, window);
        // A revision that never reached the Deployment has had its turn, and may be replaced.
        (current.is_applied && now < allowed_at).then_some(Wait::ForPace(allowed_at))
    }

    pub fn begin(&mut self, id: &str) {
        let is_replacement = self.current.as_ref().is_some_and(|it| it.starting_since.is_some());
        self.stored.insert(id.into());
        self.current = Some(Current { id: id.into(), is_replacement, ..Current::default() });
        self.is_urgent = false;
    }

    /// Call when no change is waiting, so that a request does not hurry a later one.
    pub fn settle(&mut self) {
        self.is_urgent = false;
    }

    /// Call once the Deployment has the current revision. A rollback does not count for the pace.
    pub fn mark_applied(&mut self, now: Timestamp) {
        let Some(current) = self.current.as_mut().filter(|it| !it.is_applied) else { return };
        current.is_applied = true;
        if !current.is_rollback {
            self.began.push(now);
            self.began.drain(..self.began.len().saturating_sub(DEFAULT_ROLLOUTS));
        }
    }

    fn release_holds(&mut self) {
        (self.held_base, self.held_servers) = (None, BTreeSet::new());
    }
}

fn later(time: Timestamp, by: Duration) -> Timestamp {
    time.checked_add(by).unwrap_or(Timestamp::MAX)
}
