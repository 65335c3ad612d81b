//! One sequence: random events, with the reconciler and the cluster acting between them.

use std::time::Duration;

use fastrand::Rng;
use jiff::Timestamp;

use super::{
    cluster::{Cluster, Image},
    guarantees::{Broken, Guarantees, Stepped},
    teams::{NAMES, Quality, Teams},
};
use crate::{
    api::RolloutResult,
    chat::Hold,
    policy::Reason,
    rollout::{
        Liveness, next,
        pods::{Observed, PodState},
        revision::BASE,
        state::State,
    },
};

const EVENTS: usize = 12;
const MAX_STEPS: usize = 600;

/// What a design that guesses from the Deployment's counters does, put around `next`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    TrustsTheChangeAfterARollback,
    BlamesEverythingInTheRollout,
    JudgesByCounters,
}

pub struct World {
    pub guarantees: Guarantees,
    pub is_traced: bool,
    rng: Rng,
    now: Timestamp,
    teams: Teams,
    cluster: Cluster,
    state: State,
    wake_at: Option<Timestamp>,
    /// A team that makes another bad change as soon as its last one is refused.
    is_team_persistent: bool,
    fault: Option<Fault>,
}

impl World {
    pub fn new(seed: u64, fault: Option<Fault>) -> Self {
        let (mut rng, mut teams) = (Rng::with_seed(seed), Teams::default());
        NAMES.into_iter().for_each(|name| teams.edit(name, Quality::Sound));
        let (now, is_team_persistent) = (Timestamp::UNIX_EPOCH, rng.u8(..4) == 0);
        let (guarantees, cluster, state) =
            (Guarantees::default(), Cluster::new(), State::default());
        Self {
            guarantees,
            is_traced: false,
            rng,
            now,
            teams,
            cluster,
            state,
            wake_at: None,
            is_team_persistent,
            fault,
        }
    }

    pub fn run(&mut self) -> Result<(), Broken> {
        if self.rng.u8(..8) > 0 {
            self.advance(None)?;
        }
        for _ in 0..EVENTS {
            self.event()?;
            if let Some(seconds) =
                [None, None, Some(3), Some(20), Some(60), Some(400)][self.rng.usize(..6)]
            {
                self.advance(Some(self.now + Duration::from_secs(seconds)))?;
            }
        }
        (self.teams.rollout.paused, self.is_team_persistent) = (None, false);
        // Without a first config that starts, no server can be wired.
        if self.state.good.is_none() {
            self.edit(BASE, Quality::Sound);
        }
        if !matches!(self.cluster.template.image, Image::Sound(_)) {
            self.set_image(Image::Sound(0));
        }
        self.advance(None)?;
        // Nothing can be proved against it, so it takes a fix and a request.
        if self.guarantees.has_bad_first_config {
            NAMES.into_iter().for_each(|name| self.edit(name, Quality::Sound));
            self.teams.requested_at = Some("fixed".into());
            self.advance(None)?;
        }
        self.guarantees.check_settled(&self.teams, &self.cluster, &self.state)
    }

    fn trace(&self, text: impl FnOnce() -> String) {
        if self.is_traced {
            println!("{:>6}s {}", self.now.as_second(), text());
        }
    }

    fn edit(&mut self, name: &'static str, quality: Quality) {
        self.teams.edit(name, quality);
        self.guarantees.note_edit(name, quality);
        self.trace(|| {
            format!("edit {name:?} {}", self.teams.parts[name].version.fingerprint.config)
        });
    }

    fn set_image(&mut self, image: Image) {
        self.cluster.template.image = image;
        self.guarantees.restart_counting();
        self.trace(|| format!("image {image:?}"));
    }

    fn event(&mut self) -> Result<(), Broken> {
        let (kind, name) = (self.rng.u8(..32), NAMES[self.rng.usize(..NAMES.len())]);
        self.trace(|| format!("event {kind} {name:?}"));
        let mut toggle = |reason| {
            let declared = self.teams.parts.get_mut(name).filter(|_| name != BASE);
            declared.into_iter().for_each(|it| it.left_out = it.left_out.xor(Some(reason)));
        };
        match kind {
            0..10 => self.edit(name, Quality::Sound),
            10..15 => self.edit(name, Quality::Crashing),
            15 => self.edit(name, Quality::Hanging),
            16..19 => toggle(Reason::Blocked),
            19 => toggle(Reason::Disabled),
            20 => toggle(Reason::SecretNotFound),
            21 => toggle(Reason::ToolsChanged),
            22 | 23 => self.cluster.replicas = self.rng.usize(1..=3),
            24 | 25 => self.cluster.disturb(self.now, &mut self.rng),
            26 | 27 => {
                let images = [Image::Sound(0), Image::Sound(1), Image::Crashing, Image::Absent];
                let image = images[self.rng.usize(..4)];
                self.set_image(image);
            }
            28 | 29 => self.teams.rollout.paused = self.teams.rollout.paused.xor(Some(true)),
            30 => self.teams.requested_at = Some(self.now.to_string()),
            // With neither a state nor a pod that serves, nothing shows which revision is good.
            _ if self.cluster.is_serving() => {
                self.state = State::default();
                self.guarantees.forget();
                self.reconcile()?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Runs until the deadline, or else until nothing is left to happen.
    fn advance(&mut self, deadline: Option<Timestamp>) -> Result<(), Broken> {
        for _ in 0..MAX_STEPS {
            let is_pending = self.reconcile()?;
            let present = &self.teams.parts["a1"].version.fingerprint.config;
            let is_refused = self.state.holds.get("a1").is_some_and(|it| it.version == *present);
            if self.is_team_persistent && deadline.is_some() && is_refused {
                self.edit("a1", Quality::Crashing);
                continue;
            }
            if self.cluster.tick(self.now, &mut self.rng) || is_pending {
                continue;
            }
            // The reconciler polls while a pod starts, so it sees the timeout pass.
            let timeouts =
                self.cluster.observe(false).pods.into_iter().filter_map(|pod| match pod.state {
                    PodState::Starting(since) => {
                        Some(since + self.teams.rollout.timeout()).filter(|it| *it > self.now)
                    }
                    _ => None,
                });
            match timeouts.chain(self.wake_at).chain(self.cluster.next_change()).min() {
                Some(time) if deadline.is_none_or(|deadline| time < deadline) => {
                    self.now = time.max(self.now)
                }
                _ => {
                    self.now = deadline.unwrap_or(self.now);
                    return Ok(());
                }
            }
            self.cluster.tick(self.now, &mut self.rng);
        }
        Err(Broken::NeverSettles)
    }

    /// As the reconciler does it. Returns whether another reconcile is due at once.
    fn reconcile(&mut self) -> Result<bool, Broken> {
        let is_stale =
            self.cluster.earlier_template != self.cluster.template && self.rng.u8(..4) == 0;
        let mut observed = self.cluster.observe(is_stale);
        if !is_stale {
            self.cluster.earlier_template = self.cluster.template.clone();
        }
        let named = Vec::from_iter(
            observed
                .revision_ids()
                .chain(self.state.revision_ids())
                .chain(&self.cluster.template.revision)
                .cloned(),
        );
        self.cluster.revisions.retain(|id, _| named.contains(id));
        observed.revisions = std::mem::take(&mut self.cluster.revisions);
        self.misread(&mut observed);
        let wanted = self.teams.plan(&self.state, &observed.revisions);
        let (mut state, actions) = next(self.state.clone(), &wanted, &observed, self.now);
        self.misjudge(&mut state);
        self.trace(|| {
            format!(
                "pods {:?}\n        {:?} {:?} {:?} waits {:?} holds {:?}",
                Vec::from_iter(observed.pods.iter().map(|it| (
                    &it.revision,
                    it.is_current,
                    &it.state
                ))),
                state.good,
                state.trial,
                state.history.last().map(|it| &it.changes),
                actions.waits,
                state.holds.keys()
            )
        });

        let liveness =
            Liveness { state: &state, wanted: &wanted, observed: &observed, actions: &actions };
        self.guarantees.check_step(&Stepped {
            before: &self.state,
            liveness,
            teams: &self.teams,
            now: self.now,
        })?;
        self.cluster.revisions = observed.revisions;
        self.cluster.revisions.extend(actions.create);
        // It may be restarted between saving the state and changing the Deployment.
        let is_restarted = state.unapplied.is_some() && self.rng.u8(..8) == 0;
        let is_changed = self.cluster.template.revision.as_deref() != state.current();
        if !is_restarted {
            state.unapplied = None;
            self.cluster.template.revision = state.current().map(str::to_owned);
        }
        (self.state, self.wake_at) = (state, actions.wake_at);
        Ok(is_stale || is_restarted || is_changed)
    }

    fn misread(&self, observed: &mut Observed) {
        // Counters do not say whose pod is unready.
        let is_unready = |state: &PodState| matches!(state, PodState::Starting(_));
        if self.fault == Some(Fault::JudgesByCounters)
            && observed.pods.iter().any(|it| !it.is_current && is_unready(&it.state))
        {
            let on_trial = observed.pods.iter_mut().filter(|pod| pod.revision == self.state.trial);
            on_trial.for_each(|pod| pod.state = PodState::Crashed);
        }
    }

    fn misjudge(&self, state: &mut State) {
        match self.fault {
            Some(Fault::TrustsTheChangeAfterARollback) => {
                if let [.., before, _] = &state.history[..]
                    && before.result == RolloutResult::Failed
                {
                    state.good = state.trial.take().or(state.good.take());
                }
            }
            Some(Fault::BlamesEverythingInTheRollout) => {
                let versions = state.suspects.take().into_iter().flat_map(|it| it.versions);
                state.holds.extend(
                    versions.map(|(name, it)| (name, Hold::new(Reason::RolloutFailed, it))),
                );
            }
            _ => {}
        }
    }
}
