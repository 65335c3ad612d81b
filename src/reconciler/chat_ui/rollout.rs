//! Takes a ChatUI's Deployment one step towards the wanted config, or back to the last good one.

use std::{collections::BTreeSet, time::Duration};

use jiff::Timestamp;
use kube::{ResourceExt, runtime::events::EventType};
use serde_json::json;
use tokio::time::Instant;

use super::{
    debounce::RolloutDebounce, deployment, draft::Wanted, owned::Owner, revisions::Revisions, state,
};
use crate::{
    api::{ChatUi, ChatUiSpec, REQUESTED_AT},
    reconciler::kube::status::record_event,
    render::deployment::{Advice, Plan, Target},
    rollout::{Changes, ChatUiState, Health, Progress, Record, Revision, Wait, id_of},
    runtime::stored::Stored,
    text::digest::short_digest,
};

/// Keeps us from spinning if another controller removes our fields as fast as we add them.
const MIN_REPAIR_INTERVAL: Duration = Duration::from_secs(2);

/// What is kept in memory between a ChatUI's reconciles. Losing it only adds a short delay.
#[derive(Default)]
pub struct Timers {
    debounce: Option<RolloutDebounce>,
    repaired_at: Option<Instant>,
}

/// Where the rollout stands after a step.
pub struct Outcome {
    pub health: Health,
    /// Set while a change waits: for this reason, or for the debounce.
    pub pending: Option<Option<Wait>>,
    /// The names of the servers whose change is held back.
    pub held_servers: BTreeSet<String>,
    /// Whether the last complete revision is the wanted one, apart from attached servers.
    pub serves_listed_servers: bool,
    pub disagreements: Vec<String>,
    pub advice: Vec<Advice>,
}

pub struct Step<'a> {
    pub owner: &'a Owner<'a>,
    pub chat_ui: &'a Stored<ChatUi>,
    pub spec: &'a ChatUiSpec,
    pub wanted: &'a Wanted<'a>,
    pub target: &'a Target<'a>,
    pub state: &'a mut ChatUiState,
    pub timers: &'a mut Timers,
}

impl Step<'_> {
    pub async fn run(mut self) -> anyhow::Result<Outcome> {
        let (wanted, settings) = (self.wanted.revision(), self.spec.rollout());
        let mut revisions = Revisions::new(self.owner);
        self.load_revisions(&mut revisions, &wanted).await?;

        let mut health = self.observe(&revisions);
        if !settings.is_paused() {
            if health == Health::Failed && self.roll_back(&mut revisions).await? {
                health = Health::Pending(Progress::Unobserved);
            }
            let requested_at = self.chat_ui.annotations().get(REQUESTED_AT);
            self.state.rollout.note_request(requested_at.map(String::as_str));
        }
        self.state.rollout.release_edited(&wanted.record);

        let rollout = &self.state.rollout;
        let candidate = match revisions.get(rollout.good.as_deref()) {
            Some(good) if rollout.holds_anything() => {
                let is_held = |it: &_| rollout.holds_server(it);
                self.wanted.reverted(self.owner.ctx, good, rollout.holds_base(), is_held).await?
            }
            _ => wanted.clone(),
        };
        let mut pending = self.begin_if_due(&mut revisions, candidate, health).await?;
        if settings.is_paused() && health == Health::Failed && self.state.rollout.may_roll_back() {
            pending = Some(Some(Wait::Paused));
        }

        let mut disagreements = Vec::new();
        if let Some(current) = revisions.get(self.state.rollout.current()) {
            let plan = self.target.plan(&current.pod_config(&self.owner.ctx.key().name));
            if !plan.is_current {
                health = Health::Pending(Progress::Unobserved);
                let is_applied = self.state.rollout.is_applied();
                if settings.is_paused() && (plan.has_config || !is_applied) {
                    pending = Some(Some(Wait::Paused));
                } else if is_applied {
                    self.repair(current, &plan).await?;
                } else {
                    self.apply(&revisions, current, &plan).await?;
                }
            }
            disagreements = plan.disagreements;
        }

        let (rollout, wanted) = (&self.state.rollout, &wanted.record);
        let held = wanted.servers.iter().filter(|(_, it)| rollout.holds_server(&it.fingerprint));
        let serving = revisions.get(rollout.serving());
        Ok(Outcome {
            health,
            pending,
            held_servers: held.map(|(name, _)| name.clone()).collect(),
            serves_listed_servers: serving
                .is_some_and(|it| differ_in_attached_only(&it.record, wanted)),
            disagreements,
            advice: self.target.advice(&wanted.settings),
        })
    }

    /// The revision that the pod template names.
    fn running(&self) -> Option<&str> {
        id_of(self.target.checksum()?)
    }

    /// Brings the state in line with the revisions that exist.
    async fn load_revisions(
        &mut self,
        revisions: &mut Revisions<'_>,
        wanted: &Revision,
    ) -> anyhow::Result<()> {
        let running = self.running().map(str::to_owned);
        let rollout = &self.state.rollout;
        let ids = [rollout.current().map(str::to_owned), rollout.good.clone(), running.clone()];
        for id in BTreeSet::from_iter(ids.into_iter().flatten()) {
            if id == wanted.id() {
                revisions.store(wanted.clone(), self.wanted, self.state).await?;
            } else if !revisions.load(&id).await? {
                self.state.rollout.forget(&id);
            }
        }
        if self.state.rollout.current().is_none()
            && let Some(running) = revisions.get(running.as_deref())
        {
            self.state.rollout.adopt(running.id());
        }
        Ok(())
    }

    fn observe(&mut self, revisions: &Revisions) -> Health {
        let (ctx, now) = (self.owner.ctx, Timestamp::now());
        let current = revisions.get(self.state.rollout.current());
        let Some(current) = current.filter(|it| Some(it.id()) == self.running()) else {
            return Health::Pending(Progress::Unobserved);
        };
        self.state.rollout.mark_applied(now);
        // Pods that lack some of our fields prove nothing about the revision.
        if !self.target.plan(&current.pod_config(&ctx.key().name)).is_current {
            return Health::Pending(Progress::Unobserved);
        }
        let progress = Progress::of(self.target.deployment);
        let health = self.state.rollout.observe(progress, &self.spec.rollout(), now);
        if let Health::Starting(deadline) = health {
            ctx.requeue_after(deadline.duration_since(now).unsigned_abs());
        }
        health
    }

    /// Returns false if there is nothing to return to.
    async fn roll_back(&mut self, revisions: &mut Revisions<'_>) -> anyhow::Result<bool> {
        let rollout = &self.state.rollout;
        let good = revisions.get(rollout.good.as_deref()).filter(|_| rollout.may_roll_back());
        let (Some(good), Some(failed)) = (good, revisions.get(rollout.current())) else {
            return Ok(false);
        };
        let target = self.wanted.reverted(self.owner.ctx, good, true, |_| true).await?;
        if target.id() == failed.id() {
            return Ok(false);
        }
        let (good, failed, id) =
            (good.record.clone(), failed.record.clone(), target.id().to_owned());
        revisions.store(target, self.wanted, self.state).await?;
        self.state.rollout.roll_back(&good, &failed, &id);
        Ok(true)
    }

    /// Makes the candidate the current revision, or returns what it waits for.
    async fn begin_if_due(
        &mut self,
        revisions: &mut Revisions<'_>,
        candidate: Revision,
        health: Health,
    ) -> anyhow::Result<Option<Option<Wait>>> {
        let (ctx, now, access) = (self.owner.ctx, Timestamp::now(), self.access());
        let rollout = &mut self.state.rollout;
        let (good, current) =
            (revisions.get(rollout.good.as_deref()), revisions.get(rollout.current()));
        let changes =
            current.map(|it| Changes::between(&it.record, &candidate.record)).unwrap_or_default();
        rollout.note_access(
            access,
            current.is_some_and(|it| candidate.record.drops_any_of(&it.record)),
        );
        let previous = self.timers.debounce.take();
        if rollout.current() == Some(candidate.id()) {
            rollout.settle();
            return Ok(None);
        }

        let on_trial =
            good.zip(current).map(|(good, it)| Changes::between(&good.record, &it.record));
        let is_correction = on_trial.is_some_and(|on_trial| changes.only_correct(&on_trial));
        let wait = rollout.wait(&self.spec.rollout(), health, is_correction, now);
        let debounce = RolloutDebounce::update(previous, candidate.id(), Instant::now());
        let quiet_in = self.timers.debounce.insert(debounce).ends_at() - Instant::now();
        match wait {
            None if quiet_in.is_zero() => {
                let id = candidate.id().to_owned();
                revisions.store(candidate, self.wanted, self.state).await?;
                self.state.rollout.begin(&id);
                return Ok(None);
            }
            None => ctx.requeue_after(quiet_in),
            Some(Wait::ForPace(until)) => {
                ctx.requeue_after(until.duration_since(now).unsigned_abs())
            }
            Some(Wait::Paused | Wait::ForCurrentRevision) => {}
        }
        Ok(Some(wait))
    }

    /// A digest of what admins decide about which servers may be wired.
    fn access(&self) -> String {
        let (spec, config) = (self.spec, &self.owner.ctx.config);
        let listed = BTreeSet::from_iter(spec.mcp_refs.iter().map(|reference| &reference.name));
        let offered = json!([
            spec.ingress_host(),
            spec.public_url(),
            spec.version(),
            spec.has_sso(),
            spec.has_tool_rules()
        ]);
        let platform = [Some(&config.current), config.retained.as_ref()].map(|it| {
            it.map(|it| json!([it.settings.security, it.license.state, it.license.features]))
        });
        short_digest([&*json!([listed, spec.allowed_servers, offered, platform]).to_string()])
    }

    /// Applies the current revision again, after the Deployment has lost some of its fields or needs
    /// other settings. There is no debounce: until this is done, a pod could start with no config.
    async fn repair(&mut self, current: &Revision, plan: &Plan) -> anyhow::Result<()> {
        let (ctx, metadata) = (self.owner.ctx, &self.target.deployment.metadata);
        if !plan.has_config {
            self.state.rollout.note_stripped();
            state::save(self.owner, self.state).await?;
        }
        let due = self.timers.repaired_at.map(|at| at + MIN_REPAIR_INTERVAL - Instant::now());
        if let Some(wait) = due.filter(|wait| !wait.is_zero()) {
            ctx.requeue_after(wait);
            return Ok(());
        }
        let is_changed = deployment::apply(ctx, metadata, &plan.manifest, "wire").await?;
        self.timers.repaired_at = Some(Instant::now());
        tracing::info!(chat_ui = %ctx.key(), deployment = metadata.name, "repaired the wiring");
        if is_changed {
            let why = match plan.has_config {
                true => "a variable that the servers need has changed",
                false => "the Deployment had lost some of its fields",
            };
            let message = format!("applied revision {} again: {why}", current.id());
            let (client, type_) = (&ctx.context.client, EventType::Normal);
            record_event(client, self.chat_ui, type_, "RevisionReapplied", &message).await;
        }
        Ok(())
    }

    /// Gives the Deployment the current revision for the first time.
    async fn apply(
        &mut self,
        revisions: &Revisions<'_>,
        current: &Revision,
        plan: &Plan,
    ) -> anyhow::Result<()> {
        let (ctx, metadata) = (self.owner.ctx, &self.target.deployment.metadata);
        state::save(self.owner, self.state).await?;
        deployment::apply(ctx, metadata, &plan.manifest, "wire").await?;
        self.state.rollout.mark_applied(Timestamp::now());

        let is_rollback = self.state.rollout.is_rollback();
        let (type_, reason, verb) = match is_rollback {
            true => (EventType::Warning, "RollbackStarted", "rolling back to"),
            false => (EventType::Normal, "RolloutStarted", "rolling out"),
        };
        let (revision, none) = (current.id(), Record::default());
        let before = revisions.get(self.running()).map_or(&none, |running| &running.record);
        let changes = Changes::between(before, &current.record).to_string();
        ctx.context.metrics.count_rollout(ctx.key(), is_rollback);
        tracing::info!(chat_ui = %ctx.key(), deployment = metadata.name, revision, changes, "{verb} a revision");
        let message = format!("{verb} revision {revision}: {changes}");
        record_event(&ctx.context.client, self.chat_ui, type_, reason, &message).await;
        Ok(())
    }
}

fn differ_in_attached_only(old: &Record, new: &Record) -> bool {
    let changes = Changes::between(old, new);
    let is_attached =
        |name| [old, new].iter().all(|it| it.servers.get(name).is_none_or(|it| it.attached));
    let mut servers = changes.added_or_edited().chain(changes.removed.iter().copied()).peekable();
    let is_rest_alike = !changes.is_base_changed && old.extra_origins == new.extra_origins;
    old.checksum == new.checksum
        || (is_rest_alike && servers.peek().is_some() && servers.all(is_attached))
}
