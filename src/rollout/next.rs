//! One step of a ChatUI's rollouts: the verdicts, the holds and the revocations. start.rs ends it.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use super::{
    changes::{describe, edits},
    pace::later,
    pods::{Health, Observed, PodState},
    queue::{Names, Queue},
    revision::{Parts, are_same, id_of},
    state::{Start, State, Suspects},
    wait::Wait,
    wanted::Wanted,
};
use crate::{
    api::{RolloutRecord, RolloutResult},
    chat::{Hold, Removal},
    policy::Reason,
};

/// A team can cause these revocations, so they must not restart the chat at its will.
const UNSAFE_INTERVAL: Duration = Duration::from_secs(60);
const QUARANTINE: Duration = Duration::from_secs(3600);
const MAX_HISTORY: usize = 10;

/// Besides these, the Deployment is to be given [`State::current`].
#[derive(Debug, Default)]
pub struct Actions {
    /// The id and the parts of a revision to store first.
    pub create: Option<(String, Parts)>,
    /// Why each change that is not in the current revision waits.
    pub waits: BTreeMap<String, Wait>,
    /// When to step again even if nothing changes.
    pub wake_at: Option<Timestamp>,
}

pub fn next(
    state: State,
    wanted: &Wanted,
    observed: &Observed,
    now: Timestamp,
) -> (State, Actions) {
    let mut step = Step { state, wanted, observed, now, actions: Actions::default() };
    let holds = step.state.holds.clone();
    step.recover();
    step.judge_trial();
    step.judge_good();
    step.update_holds();
    let revoked = step.note_removals();
    step.revoke(&revoked);
    // The plan was made with the old holds, and the last good revision may have just been replaced.
    if step.state.holds == holds && step.actions.create.is_none() {
        step.start();
    } else {
        step.wake_at(now);
        let changed = step.changes().0.into_iter().map(|name| (name, Wait::Turn));
        step.actions.waits.extend(Vec::from_iter(changed));
    }
    let times = step.actions.waits.values().filter_map(|wait| wait.until());
    let times = times.chain(step.state.holds.values().filter_map(|hold| hold.until));
    let deadline = step.state.deadline(wanted.rollout.timeout()).filter(|time| *time > now);
    step.actions.wake_at = times.chain(deadline).chain(step.actions.wake_at).min();
    (step.state, step.actions)
}

pub(super) struct Step<'a> {
    pub state: State,
    pub wanted: &'a Wanted,
    pub observed: &'a Observed,
    pub now: Timestamp,
    pub actions: Actions,
}

impl<'a> Step<'a> {
    pub(super) fn parts(&self, id: Option<&str>) -> &'a Parts {
        static NONE: Parts = Parts::new();
        id.and_then(|id| self.observed.revisions.get(id)).unwrap_or(&NONE)
    }

    pub(super) fn good(&self) -> &'a Parts {
        self.parts(self.state.good.as_deref())
    }

    pub(super) fn health(&self) -> Health {
        self.observed.health(self.state.current(), self.wanted.rollout.timeout(), self.now)
    }

    pub(super) fn wake_at(&mut self, time: Timestamp) {
        self.actions.wake_at = Some(self.actions.wake_at.map_or(time, |other| other.min(time)));
    }

    /// Forgets the revisions that are gone, and rebuilds a lost state from the pods.
    fn recover(&mut self) {
        let (state, Observed { revisions, pods, .. }) = (&mut self.state, self.observed);
        let is_stored = |id: &String| revisions.contains_key(id);
        let had_revisions = state.current().is_some();
        // Without its last good revision, a trial has nothing to return to.
        if state.good.take_if(|id| !is_stored(id)).is_some() {
            state.good = state.trial.take();
        }
        state.trial.take_if(|id| !is_stored(id));
        state.good.take_if(|id| !is_stored(id));
        // After a return to the container's own config, the cache may still show the failed revision.
        let is_unwiring = !had_revisions && state.since.is_some();
        let named = self.observed.revision.clone().filter(is_stored);
        if state.current().is_some() || is_unwiring || named.is_none() {
            return;
        }
        let serving = pods.iter().filter(|pod| pod.state == PodState::Available);
        let serving = serving.map(|pod| &pod.revision).find(|id| id.as_ref().is_none_or(is_stored));
        (state.good, state.trial) = match serving {
            Some(earlier) if !self.observed.is_available(named.as_deref()) => {
                (earlier.clone(), named)
            }
            _ => (named, None),
        };
        state.since = Some(self.now);
    }

    fn judge_trial(&mut self) {
        let Some(trial) = self.state.trial.clone() else { return };
        let (good, tried) = (self.good(), self.parts(Some(&trial)));
        let names = Names::from_iter(edits(good, tried).cloned());
        if self.observed.is_available(Some(&trial)) {
            self.state.queue.pass(&names, tried, &self.wanted.parts);
            (self.state.good, self.state.suspects) = (self.state.trial.take(), None);
        } else if self.health() == Health::Failed {
            self.record(RolloutResult::Failed);
            self.abandon_trial();
            let earlier = self.state.suspects.take();
            let is_provable = earlier.is_none();
            let mut versions = earlier.map(|it| it.versions).unwrap_or_default();
            versions
                .extend(names.iter().map(|name| (name.clone(), tried[name].fingerprint.text())));
            let mut owners = Names::from_iter(names.iter().map(|name| tried[name].owner.clone()));
            let owner = owners.pop_first().filter(|_| owners.is_empty());
            let template = self.observed.template.clone();
            self.state.suspects = Some(Suspects { versions, owner, template, is_provable });
        } else if self.state.unapplied.is_some() && self.wanted.rollout.is_paused() {
            self.abandon_trial();
        }
    }

    pub(super) fn abandon_trial(&mut self) {
        let trial = self.state.trial.take();
        let changes = describe(self.parts(trial.as_deref()), self.good(), &Names::new());
        self.record(RolloutResult::Superseded);
        self.state.unapplied = Some(Start { is_rollback: true, changes });
        self.state.since = Some(self.now);
    }

    /// Blame needs proof: the last good revision must start where the suspects did not.
    fn judge_good(&mut self) {
        if self.state.trial.is_some() {
            return;
        }
        let (good, health) = (self.state.good.clone(), self.health());
        if self.observed.is_available(good.as_deref()) {
            self.record(RolloutResult::Succeeded);
            if !self.observed.has_others(good.as_deref()) {
                self.state.available = good;
            }
        } else if health == Health::Failed {
            self.record(RolloutResult::Failed);
            // An old pod that stayed ready was no proof, since a new one fails without the change too.
            if let Some(blamed) =
                self.state.blamed.take().filter(|it| it.template == self.observed.template)
            {
                self.state.holds.retain(|name, _| !blamed.versions.contains_key(name));
                self.state.suspects = Some(Suspects { is_provable: false, ..blamed });
            }
        }
        let suspects =
            self.state.suspects.take().filter(|it| it.template == self.observed.template);
        match (suspects, health) {
            (Some(suspects), Health::Available) if suspects.is_provable => self.blame(suspects),
            (None, _) | (_, Health::Available) => {}
            (Some(suspects), health) => {
                let is_provable = suspects.is_provable && health != Health::Failed;
                self.state.suspects = Some(Suspects { is_provable, ..suspects });
            }
        }
    }

    fn blame(&mut self, suspects: Suspects) {
        let names = Names::from_iter(suspects.versions.keys().cloned());
        self.state.queue.fail(&names, suspects.owner.as_deref(), &self.wanted.parts, self.now);
        if let Some((name, version)) =
            suspects.versions.first_key_value().filter(|_| names.len() == 1)
        {
            self.state
                .holds
                .insert(name.clone(), Hold::new(Reason::RolloutFailed, version.clone()));
            self.state.blamed = Some(suspects);
        }
    }

    fn update_holds(&mut self) {
        let (state, wanted) = (&mut self.state, self.wanted);
        if wanted.requested_at.is_some()
            && state.requested_at != wanted.requested_at
            && !wanted.rollout.is_paused()
        {
            (state.requested_at, state.is_requested) = (wanted.requested_at.clone(), true);
            (state.queue, state.suspects) = (Queue::default(), None);
            state.holds.retain(|_, hold| hold.reason != Reason::RolloutFailed);
        }
        for (name, why) in &wanted.left_out {
            let is_faulty =
                matches!(why.reason, Reason::ToolsChanged | Reason::HostOutsideNamespace);
            if is_faulty && !why.is_held && wanted.removals.get(name) == Some(&Removal::Unsafe) {
                let failed_version = state.holds.remove(name).and_then(|old| {
                    (old.reason == Reason::RolloutFailed)
                        .then_some(old.version)
                        .or(old.failed_version)
                });
                state.holds.insert(
                    name.clone(),
                    Hold { failed_version, ..Hold::new(why.reason, why.edit.clone()) },
                );
            }
        }
        state.holds.retain(|name, hold| match wanted.left_out.get(name) {
            None => wanted.parts.get(name).is_some_and(|it| it.fingerprint.text() == hold.version),
            Some(_) if hold.reason == Reason::RolloutFailed => true,
            Some(why) => {
                hold.until = why.is_held.then(|| hold.until.unwrap_or(later(self.now, QUARANTINE)));
                let is_over = hold.until.is_some_and(|until| until <= self.now);
                if let Some(version) = hold.failed_version.take_if(|_| is_over) {
                    *hold = Hold::new(Reason::RolloutFailed, version);
                    return true;
                }
                !is_over
            }
        });
    }

    /// Returns the servers that must go at once.
    fn note_removals(&mut self) -> Names {
        let (state, Wanted { removals, access, .. }) = (&mut self.state, self.wanted);
        let with = |kind| {
            removals.iter().filter(move |(_, it)| **it == kind).map(|(name, _)| name.clone())
        };
        let mut revoked = Names::from_iter(with(Removal::Revoked));
        if state.access != *access {
            revoked.extend(with(Removal::Refused).filter(|name| !state.refused.contains(name)));
            let old = std::mem::replace(&mut state.access, access.clone());
            let causes = [
                ("license", old.license, &access.license),
                ("PlatformConfig", old.platform_config, &access.platform_config),
            ];
            let changed = causes.into_iter().filter(|(_, old, new)| !old.is_empty() && old != *new);
            state.causes.extend(changed.map(|(what, ..)| format!("the {what} changed")));
        }
        state.refused = with(Removal::Refused).collect();
        let since =
            |name: String| (name.clone(), state.missing.get(&name).copied().unwrap_or(self.now));
        state.missing = with(Removal::Missing).map(since).collect();

        let allowed_at =
            state.last_unsafe.map(|last| later(last, UNSAFE_INTERVAL)).filter(|it| *it > self.now);
        for name in with(Removal::Unsafe) {
            if let Some(time) = allowed_at {
                self.actions.waits.insert(name, Wait::Pace(time));
            } else {
                state.last_unsafe = Some(self.now);
                revoked.insert(name);
            }
        }
        revoked
    }

    /// Takes servers out of the last good revision itself, so that no rollback brings them back.
    fn revoke(&mut self, revoked: &Names) {
        let has_any = |parts: &Parts| revoked.iter().any(|name| parts.contains_key(name));
        if has_any(self.good()) {
            let mut parts = self.good().clone();
            parts.retain(|name, _| !revoked.contains(name));
            self.state.good = Some(self.begin(parts));
            self.state.trial = None;
        } else if has_any(self.parts(self.state.trial.as_deref())) {
            self.abandon_trial();
        }
    }

    /// Records the start of a revision, and returns its id.
    pub(super) fn begin(&mut self, parts: Parts) -> String {
        let stored = self.observed.revisions.iter().find(|(_, its)| are_same(its, &parts));
        let id = stored.map_or_else(|| id_of(&parts), |(id, _)| id.clone());
        let changes = describe(self.good(), &parts, &std::mem::take(&mut self.state.causes));
        self.record(RolloutResult::Superseded);
        let (time, result) = (Time(self.now), RolloutResult::Progressing);
        let history = &mut self.state.history;
        history.push(RolloutRecord {
            time,
            revision: id.clone(),
            result,
            changes: changes.clone(),
        });
        history.drain(..history.len().saturating_sub(MAX_HISTORY));
        self.state.unapplied = Some(Start { is_rollback: false, changes });
        self.state.since = Some(self.now);
        self.actions.create = Some((id.clone(), parts));
        id
    }

    /// Gives the last rollout its result, unless it has one.
    fn record(&mut self, result: RolloutResult) {
        let open =
            self.state.history.last_mut().filter(|it| it.result == RolloutResult::Progressing);
        if let Some(record) = open {
            record.result = result;
            self.state.blamed.take_if(|_| result == RolloutResult::Succeeded);
        }
    }
}
