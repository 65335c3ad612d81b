//! What docs/rollouts.md promises, checked from the outside.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::{
    cluster::Cluster,
    teams::{NAMESPACES, Quality, Teams},
};
use crate::{
    policy::Reason,
    rollout::{
        Liveness,
        changes::edits,
        pace::{BURST, INTERVAL},
        revision::{BASE, Parts, is_same},
        state::State,
    },
};

/// How many rollouts may start before the one with a sound change, whatever other namespaces do.
const MAX_ROLLOUTS_AHEAD: u32 = 2 * NAMESPACES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Broken {
    CrashingConfigIsTrusted,
    KnownCrashIsRolledOut,
    SoundChangeIsBlamed,
    SoundChangeIsHeldUp,
    RevokedServerIsKept,
    RevocationCarriesAChange,
    PaceIsExceeded,
    PauseIsIgnored,
    LiveTooEarly,
    BlockIsDoneTooEarly,
    NeverSettles,
    SettlesOnAnotherConfig,
}

pub struct Stepped<'a> {
    pub before: &'a State,
    pub liveness: Liveness<'a>,
    pub teams: &'a Teams,
    pub now: Timestamp,
}

#[derive(Default)]
pub struct Guarantees {
    pub failed_rollouts: u64,
    pub longest_wait: u32,
    pub has_bad_first_config: bool,
    /// The namespaces that have ever made a bad change.
    guilty: BTreeSet<&'static str>,
    /// How many rollouts have started since each sound change was made.
    waits: BTreeMap<&'static str, u32>,
    /// The parts that have been in a failed rollout, and have not passed since.
    retried: BTreeSet<String>,
    /// The versions that have failed alone.
    known_crashes: BTreeSet<String>,
    paced: Vec<Timestamp>,
}

fn ensure(holds: bool, broken: Broken) -> Result<(), Broken> {
    if holds { Ok(()) } else { Err(broken) }
}

fn is_sound(parts: &Parts) -> bool {
    parts.values().all(|version| Quality::of(version) == Quality::Sound)
}

impl Guarantees {
    pub fn note_edit(&mut self, name: &'static str, quality: Quality) {
        self.guilty.extend((quality != Quality::Sound).then(|| name.get(..1).unwrap_or("")));
        self.waits.insert(name, 0);
    }

    /// The bound is about what teams do, and not about the owner's image or a lost state.
    pub fn restart_counting(&mut self) {
        self.waits.values_mut().for_each(|count| *count = 0);
    }

    /// After a lost state or an admin's request, everything may be tried again at once.
    pub fn forget(&mut self) {
        self.restart_counting();
        self.known_crashes.clear();
        self.paced.clear();
    }

    pub fn check_step(&mut self, step: &Stepped) -> Result<(), Broken> {
        let Liveness { state, observed, actions, .. } = step.liveness;
        let none = &Parts::new();
        let parts = |id: Option<&str>| {
            let created = actions.create.as_ref().filter(|(its, _)| Some(&**its) == id);
            created
                .map(|(_, parts)| parts)
                .or(id.and_then(|id| observed.revisions.get(id)))
                .unwrap_or(none)
        };
        let (good, current) = (parts(state.good.as_deref()), parts(state.current()));
        // A first config has no trial unless a pod without it serves, so nothing is known of it.
        let is_untried =
            step.before.good.is_none() && actions.create.is_some() && !observed.is_available(None);
        self.has_bad_first_config = (self.has_bad_first_config || is_untried) && !is_sound(good);
        ensure(is_sound(good) || self.has_bad_first_config, Broken::CrashingConfigIsTrusted)?;
        let is_kept = |name| good.contains_key(name) || current.contains_key(name);
        ensure(!step.teams.blocked().any(is_kept), Broken::RevokedServerIsKept)?;

        if state.requested_at != step.before.requested_at {
            self.forget();
        }
        for hold in state.holds.values().filter(|hold| hold.reason == Reason::RolloutFailed) {
            ensure(!hold.version.starts_with("Sound"), Broken::SoundChangeIsBlamed)?;
            self.known_crashes.insert(hold.version.clone());
        }
        if let Some(trial) =
            step.before.trial.as_deref().filter(|_| state.trial != step.before.trial)
        {
            let names = edits(parts(step.before.good.as_deref()), parts(Some(trial))).cloned();
            if !observed.is_available(Some(trial)) {
                self.failed_rollouts += 1;
                self.retried.extend(names);
            } else {
                names.for_each(|name| _ = self.retried.remove(&name));
            }
        }
        if actions.create.is_some() {
            let passed = step.before.trial.as_deref().filter(|it| observed.is_available(Some(it)));
            let earlier = passed.or(step.before.good.as_deref());
            self.check_start(step, earlier.map(|id| parts(Some(id))), current)?;
        }
        self.waits
            .retain(|name, _| !is_same(good.get(*name), step.liveness.wanted.parts.get(*name)));
        check_status(step)
    }

    /// `good` is the revision that the new one is made from, if that is known.
    fn check_start(
        &mut self,
        step: &Stepped,
        good: Option<&Parts>,
        new: &Parts,
    ) -> Result<(), Broken> {
        let is_known = new.values().any(|it| self.known_crashes.contains(&it.fingerprint.config));
        ensure(!is_known, Broken::KnownCrashIsRolledOut)?;
        let Some(good) = good else { return Ok(()) };
        let is_revoked = |reason| {
            let mut gone = good.keys().filter(|name| !new.contains_key(*name));
            gone.any(|name| step.teams.parts[&**name].left_out == Some(reason))
        };
        if is_revoked(Reason::Blocked) {
            return ensure(edits(good, new).next().is_none(), Broken::RevocationCarriesAChange);
        }
        if is_revoked(Reason::ToolsChanged) && edits(good, new).next().is_none() {
            return Ok(());
        }
        ensure(!step.teams.rollout.is_paused(), Broken::PauseIsIgnored)?;

        for (name, count) in &mut self.waits {
            let is_sound =
                !self.has_bad_first_config && !self.guilty.contains(name.get(..1).unwrap_or(""));
            *count += u32::from(is_sound && step.liveness.wanted.parts.contains_key(*name));
            self.longest_wait = self.longest_wait.max(*count);
        }
        ensure(self.longest_wait <= MAX_ROLLOUTS_AHEAD + 1, Broken::SoundChangeIsHeldUp)?;

        let is_retry = edits(good, new).next().is_some()
            && edits(good, new).all(|it| self.retried.contains(it));
        let is_requested = step.before.is_requested
            || step.liveness.state.requested_at != step.before.requested_at;
        self.paced.extend((!is_retry && !is_requested).then_some(step.now));
        let mut earlier = (1_u32..).zip(self.paced.iter().rev());
        let is_paced =
            earlier.all(|(count, time)| *time + INTERVAL * count.saturating_sub(BURST) <= step.now);
        ensure(is_paced, Broken::PaceIsExceeded)
    }

    /// Every pod has every sound change, and no bad one.
    pub fn check_settled(
        &self,
        teams: &Teams,
        cluster: &Cluster,
        state: &State,
    ) -> Result<(), Broken> {
        ensure(state.trial.is_none() && cluster.is_serving(), Broken::NeverSettles)?;
        for pod in &cluster.pods {
            let parts =
                cluster.parts(pod.template.revision.as_deref()).ok_or(Broken::NeverSettles)?;
            for (name, declared) in &teams.parts {
                let is_wanted =
                    declared.left_out.is_none() && Quality::of(&declared.version) == Quality::Sound;
                let is_right =
                    is_same(parts.get(*name), Some(&declared.version).filter(|_| is_wanted));
                ensure(
                    is_right || (*name == BASE && !is_wanted && is_sound(parts)),
                    Broken::SettlesOnAnotherConfig,
                )?;
            }
        }
        Ok(())
    }
}

fn check_status(Stepped { liveness, teams, .. }: &Stepped) -> Result<(), Broken> {
    let Liveness { observed, wanted, .. } = liveness;
    let in_pods = |name| {
        observed
            .pods
            .iter()
            .map(move |pod| observed.revisions.get(pod.revision.as_ref()?)?.get(name))
    };
    for name in wanted.parts.keys().filter(|name| *name != BASE) {
        let is_everywhere =
            in_pods(&**name).all(|it| is_same(it, Some(&teams.parts[&**name].version)));
        ensure(is_everywhere || !liveness.of_wired(name).is_met, Broken::LiveTooEarly)?;
    }
    for name in teams.blocked() {
        let is_done = liveness.of_removed(name, "").is_none();
        ensure(!is_done || in_pods(name).all(|it| it.is_none()), Broken::BlockIsDoneTooEarly)?;
    }
    Ok(())
}
