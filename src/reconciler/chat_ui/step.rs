//! Carries out one step of a ChatUI's rollouts.

use std::time::Duration;

use anyhow::Context as _;
use jiff::Timestamp;
use tokio::time::Instant;

use super::{debounce::Debounce, deployment, revisions, store::Store};
use crate::{
    api::{ChatUi, EventKind},
    chat::Plan,
    reconciler::kube::status::record_event,
    render::deployment::{Fields, Target},
    rollout::{self, Actions, Observed, Revision, Wait, Wanted},
    runtime::stored::Stored,
};

/// Keeps us from spinning if another controller removes our fields as fast as we add them.
const MIN_REPAIR_INTERVAL: Duration = Duration::from_secs(2);

/// What is kept in memory between a ChatUI's reconciles. Losing it only adds a short delay.
#[derive(Default)]
pub struct Timers {
    debounce: Debounce,
    repaired_at: Option<Instant>,
}

/// How far a step has come. It is reported even if the step then fails.
#[derive(Default)]
pub struct Progress {
    pub actions: Actions,
    pub settings_wait: Option<Wait>,
    pub disagreements: Vec<String>,
}

pub struct Step<'a, 'b> {
    pub store: &'a mut Store<'b>,
    pub chat_ui: &'a Stored<ChatUi>,
    pub target: &'a Target,
    pub timers: &'a mut Timers,
    pub observed: &'a Observed,
    pub progress: &'a mut Progress,
}

impl Step<'_, '_> {
    /// A revision is stored before the state names it, and the state is saved before the Deployment
    /// is changed. So a restart at any point continues where this left off.
    pub async fn run(mut self, plan: &Plan, wanted: &mut Wanted) -> anyhow::Result<()> {
        let (owner, observed, now) = (self.store.owner, self.observed, Timestamp::now());
        let quiet_in = self.timers.debounce.update(wanted.digest(), Instant::now());
        wanted.is_changing = quiet_in.is_some();
        let (state, actions) =
            rollout::next(self.store.state.rollouts.clone(), wanted, observed, now);
        quiet_in.inspect(|delay| owner.ctx.requeue_after(*delay));
        actions.wake_at.inspect(|time| owner.ctx.requeue_at(*time));

        if let Some((id, parts)) = &actions.create {
            let stored = self.store.revisions.iter();
            let stored = stored.map(|(id, it)| (&it.config, &observed.revisions[id]));
            let sources = Vec::from_iter([(&plan.config, &wanted.parts)].into_iter().chain(stored));
            let objects = revisions::read(owner, id).await?;
            let revision =
                Revision::read(&objects).or_else(|| Revision::compose(id, parts, &sources));
            let revision = revision.context("a part of the next revision is missing")?;
            revisions::store(owner, id, &revision, &objects).await?;
            self.store.revisions.insert(id.clone(), revision);
        }
        (self.store.state.rollouts, self.progress.actions) = (state, actions);
        self.store.save().await?;
        self.apply(wanted, now).await?;
        match self.store.good() {
            Some(good) => deployment::keep_base(owner.ctx, self.target, &good.config.base).await,
            None => Ok(()),
        }
    }

    async fn apply(&mut self, wanted: &Wanted, now: Timestamp) -> anyhow::Result<()> {
        let (ctx, state) = (self.store.owner.ctx, &self.store.state.rollouts);
        let current = state.current().and_then(|id| self.store.revisions.get(id));
        let mut fields = current.map(|it| self.target.fields(&it.pod_config(&ctx.key().name)));
        self.progress.disagreements =
            fields.as_mut().map(|it| std::mem::take(&mut it.disagreements)).unwrap_or_default();
        let Some(start) = state.unapplied.clone() else {
            let Some(fields) = fields.filter(|it| !it.are_applied) else { return Ok(()) };
            // Without the file, a pod could start with no config, so only the settings may wait.
            let wait = Wait::for_any_restart(wanted, now).filter(|_| fields.has_config);
            wait.and_then(Wait::until).inspect(|time| ctx.requeue_at(*time));
            self.progress.settings_wait = wait;
            return if wait.is_none() { self.repair(&fields).await } else { Ok(()) };
        };
        let found = &self.target.deployment;
        match fields {
            None => deployment::release(ctx, found.clone()).await?,
            Some(fields) if fields.are_applied => {}
            Some(it) => _ = deployment::apply(ctx, &found.metadata, &it.manifest, "wire").await?,
        }
        let revision = state.describe_current();
        self.store.state.rollouts.unapplied = None;
        self.store.save().await?;

        let (kind, reason, verb) = match start.is_rollback {
            true => (EventKind::Warning, "RollbackStarted", "rolling back to"),
            false => (EventKind::Normal, "RolloutStarted", "rolling out"),
        };
        let (changes, deployment) = (start.changes, self.target.name());
        ctx.context.metrics.count_rollout(ctx.key(), start.is_rollback);
        tracing::info!(chat_ui = %ctx.key(), deployment, revision, changes, "{verb} a revision");
        let message = format!("{verb} {revision}: {changes}");
        record_event(&ctx.context.client, self.chat_ui, kind, reason, &message).await;
        Ok(())
    }

    /// Applies the current revision again, after the Deployment has lost some of its fields or needs
    /// other settings.
    async fn repair(&mut self, fields: &Fields) -> anyhow::Result<()> {
        let (ctx, metadata) = (self.store.owner.ctx, &self.target.deployment.metadata);
        let due = self.timers.repaired_at.map(|at| at + MIN_REPAIR_INTERVAL - Instant::now());
        if let Some(wait) = due.filter(|wait| !wait.is_zero()) {
            ctx.requeue_after(wait);
            return Ok(());
        }
        let is_changed = deployment::apply(ctx, metadata, &fields.manifest, "wire").await?;
        self.timers.repaired_at = Some(Instant::now());
        tracing::info!(chat_ui = %ctx.key(), deployment = metadata.name, "repaired the wiring");
        if is_changed {
            let why = match fields.has_config {
                true => "a variable that the servers need has changed",
                false => "the Deployment had lost some of its fields",
            };
            let message =
                format!("applied {} again: {why}", self.store.state.rollouts.describe_current());
            let (client, reason) = (&ctx.context.client, "RevisionReapplied");
            record_event(client, self.chat_ui, EventKind::Normal, reason, &message).await;
        }
        Ok(())
    }
}
