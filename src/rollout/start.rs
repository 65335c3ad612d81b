//! Whether the next rollout starts now, and with which changes.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    changes::edits,
    next::Step,
    pace::later,
    pods::Health,
    queue::{Batch, Candidates, Names},
    revision::{BASE, Parts, are_same, is_same},
    wait::Wait,
};
use crate::render::{MAX_FILE_BYTES, MAX_VARIABLE_BYTES};

/// Deleting and recreating an object within this time is one change.
const GRACE: Duration = Duration::from_secs(30);

impl Step<'_> {
    /// The parts to add or replace, and those to remove, to get from the last good revision to the plan.
    pub(super) fn changes(&self) -> (Names, Names) {
        let (good, wanted) = (self.good(), self.wanted);
        let edited =
            edits(good, &wanted.parts).filter(|name| !self.state.holds.contains_key(*name));
        let removed = wanted.removals.keys().filter(|name| good.contains_key(*name));
        (edited.cloned().collect(), removed.cloned().collect())
    }

    pub(super) fn start(&mut self) {
        let ((mut edited, mut removed), wanted) = (self.changes(), self.wanted);
        self.state.queue.prune(&edited, self.now);
        if edited.is_empty() && removed.is_empty() {
            (self.state.is_requested, self.state.causes) = (false, Names::new());
        }
        for names in [&mut edited, &mut removed] {
            let held = Vec::from_iter(
                names.iter().filter_map(|it| Some((it.clone(), self.own_wait(it)?))),
            );
            held.iter().for_each(|(name, _)| _ = names.remove(name));
            self.actions.waits.extend(held);
        }
        // Nothing can go without a base, so after a first one has failed, the next goes alone.
        if self.good().is_empty() && self.state.queue.has_failed(BASE) {
            edited.retain(|name| name == BASE);
        }
        let pace = self.state.pace.allows_at(&wanted.rollout).filter(|time| *time > self.now);
        let batch = self.state.queue.choose(&Candidates {
            edits: &edited,
            has_removals: !removed.is_empty(),
            parts: &wanted.parts,
            is_pace_open: pace.is_none(),
            last_paced: self.state.pace.last,
        });
        let parts = self.compose(&batch.names, &removed);
        let is_new = !are_same(&parts, self.parts(self.state.current()));
        let wait = if is_new { self.wait(&batch, pace) } else { Some(Wait::Turn) };
        if wait.is_none() {
            self.go(&batch, parts);
        }
        let current = self
            .actions
            .create
            .as_ref()
            .map_or(self.parts(self.state.current()), |(_, parts)| parts);
        let waiting = edited
            .into_iter()
            .chain(removed)
            .filter(|it| !is_same(current.get(it), wanted.parts.get(it)));
        for name in Vec::from_iter(waiting) {
            self.actions.waits.entry(name).or_insert(wait.unwrap_or(Wait::Turn));
        }
    }

    /// What keeps this one change back.
    fn own_wait(&self, name: &String) -> Option<Wait> {
        let Some(version) = self.wanted.parts.get(name) else {
            let until = self.state.missing.get(name).map(|since| later(*since, GRACE));
            return until
                .filter(|until| *until > self.now && !self.state.is_requested)
                .map(Wait::Grace);
        };
        let suspected = self.state.suspects.as_ref().and_then(|it| it.versions.get(name));
        if suspected.is_some_and(|suspected| *suspected == version.fingerprint.text()) {
            Some(Wait::Recovery)
        } else if self.wanted.overridden.contains(name) {
            Some(Wait::Override)
        } else {
            self.state.queue.backoff(&version.owner, self.now).map(Wait::Backoff)
        }
    }

    fn compose(&self, edited: &Names, removed: &Names) -> Parts {
        let (mut parts, wanted) = (self.good().clone(), &self.wanted.parts);
        parts.retain(|name, _| !removed.contains(name));
        parts.extend(edited.iter().map(|name| (name.clone(), wanted[name].clone())));
        if !parts.is_empty() && !parts.contains_key(BASE) {
            if self.state.holds.contains_key(BASE) {
                return Parts::new();
            }
            parts.insert(BASE.into(), wanted[BASE].clone());
        }
        // The plan fits, but it may not beside the versions that are on their way out.
        if parts.values().map(|it| it.file_bytes).sum::<usize>() > MAX_FILE_BYTES
            || parts.values().map(|it| it.variable_bytes).sum::<usize>() > MAX_VARIABLE_BYTES
        {
            let is_needed = !edited.is_empty();
            parts.retain(|name, it| {
                !is_needed || name == BASE || is_same(Some(it), wanted.get(name))
            });
        }
        parts
    }

    /// What keeps the batch back.
    fn wait(&mut self, batch: &Batch, pace: Option<Timestamp>) -> Option<Wait> {
        let is_requested = self.state.is_requested;
        let closed = Wait::for_any_restart(self.wanted, self.now)
            .filter(|it| *it == Wait::Paused || !is_requested);
        let pace = pace.filter(|_| !batch.is_retry && !is_requested).map(Wait::Pace);
        let quiet = (self.wanted.is_changing && !batch.is_retry).then_some(Wait::Quiet);
        closed.or(pace).or(self.is_busy().then_some(Wait::Turn)).or(quiet)
    }

    /// One rollout at a time: the next would hide this one's verdict, and delay a revocation.
    fn is_busy(&mut self) -> bool {
        let (state, observed) = (&self.state, self.observed);
        let deadline = state.since.map(|since| later(since, self.wanted.rollout.timeout()));
        let is_in_progress = match self.health() {
            _ if state.current().is_none() && state.suspects.is_none() => return false,
            Health::Starting => return true,
            Health::Failed => return false,
            Health::Available => observed.has_others(state.current()),
            Health::Stuck(_) => observed.is_active,
        };
        deadline
            .filter(|deadline| is_in_progress && *deadline > self.now)
            .inspect(|it| self.wake_at(*it))
            .is_some()
    }

    fn go(&mut self, batch: &Batch, parts: Parts) {
        if are_same(&parts, self.good()) {
            return self.abandon_trial();
        }
        if !batch.is_retry {
            self.state.pace.record(self.now);
        }
        self.state.queue.start(batch);
        self.state.is_requested = false;
        self.state.suspects.iter_mut().for_each(|suspects| suspects.is_provable = false);
        // Removing servers cannot stop LibreChat, and a first config needs a running pod to return to.
        let has_fallback = self.state.good.is_some() || self.observed.is_available(None);
        let needs_trial = has_fallback && edits(self.good(), &parts).next().is_some();
        let id = Some(self.begin(parts));
        if needs_trial {
            self.state.trial = id;
        } else {
            (self.state.good, self.state.trial) = (id, None);
        }
    }
}
