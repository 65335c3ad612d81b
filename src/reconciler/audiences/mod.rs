//! Gives each server that has an audience to its groups and roles, as config overrides.
//!
//! ```text
//! reconcile ─▶ job ─▶ task: session ─▶ steps ─▶ record ─▶ admin API of each pod ─▶ outcome ─▶ report
//! ```
//!
//! A reconcile only hands over a job and reads the last outcome, so a LibreChat that hangs delays
//! nothing else. A ChatUI has a task from the time that it first needs one.

mod admin_api;
mod job;
mod login;
mod outcome;
mod overrides;
mod record;
mod session;
mod steps;
mod store;
mod task;
#[cfg(test)]
mod tests;
mod wanted;

use std::{collections::HashMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

pub use self::{job::Job, outcome::Outcome};
use self::{store::Store, task::Task};
use super::{context::Context, kube::status::record_event, reconcile_context::ReconcileContext};
use crate::{
    api::{ChatUi, EventKind, NamespacedName},
    runtime::stored::Stored,
};

/// How long a deleted ChatUI is kept while LibreChat fails to remove its overrides.
const MAX_CLEANUP: Duration = Duration::from_secs(60);

/// Dropping this stops every task.
pub struct Audiences {
    context: Arc<Context>,
    /// `None` for a ChatUI that is known to have no record.
    tasks: Mutex<HashMap<NamespacedName, Option<Handle>>>,
}

struct Handle {
    jobs: watch::Sender<Arc<Job>>,
    outcome: Arc<Mutex<Outcome>>,
    _task: AbortOnDropHandle<()>,
}

impl Audiences {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, tasks: Mutex::default() }
    }

    /// Hands over the job. No server is written later unless the job or the outcome has its name.
    pub async fn sync(&self, chat_ui: &NamespacedName, job: &Arc<Job>) -> anyhow::Result<Outcome> {
        let is_known = self.tasks.lock().contains_key(chat_ui);
        let record = if is_known {
            Default::default()
        } else {
            Store::new(&self.context, chat_ui).load().await?
        };
        let mut tasks = self.tasks.lock();
        let handle = tasks.entry(chat_ui.clone()).or_default();
        if handle.is_none() && !(job.wanted.is_empty() && record.servers.is_empty()) {
            let jobs = watch::Sender::new(job.clone());
            let outcome = Arc::new(Mutex::new(Outcome { record, ..Outcome::default() }));
            let task =
                Task::new(self.context.clone(), chat_ui.clone(), jobs.subscribe(), outcome.clone());
            *handle = Some(Handle {
                jobs,
                outcome,
                _task: AbortOnDropHandle::new(tokio::spawn(task.run())),
            });
        }
        let Some(Handle { jobs, outcome, .. }) = handle else { return Ok(Outcome::default()) };
        jobs.send_if_modified(|old| std::mem::replace(old, job.clone()) != *job);
        Ok(outcome.lock().clone())
    }

    /// For a deleted ChatUI, with a job that wants nothing. Returns whether the ChatUI may go.
    pub async fn clean_up(
        &self,
        ctx: &ReconcileContext<'_>,
        chat_ui: &Stored<ChatUi>,
        job: Job,
    ) -> anyhow::Result<bool> {
        let job = Arc::new(job);
        let outcome = self.sync(ctx.key(), &job).await?;
        let Some(error) = outcome.any_failure() else {
            return Ok(outcome.record.servers.is_empty());
        };
        let deleted_at = chat_ui.metadata.deletion_timestamp.as_ref().map(|time| time.0);
        let deadline =
            deleted_at.and_then(|time| time.checked_add(MAX_CLEANUP).ok()).unwrap_or_default();
        if !job.pods.is_empty() && Timestamp::now() < deadline {
            ctx.requeue_at(deadline);
            return Ok(false);
        }
        if outcome.record.in_use().next().is_some() {
            let record = Store::new(&self.context, ctx.key()).name;
            let note = format!(
                "LibreChat still has the config overrides that ConfigMap {record} lists: {error}. \
                 Remove them in LibreChat, or create this ChatUI again to have them removed"
            );
            tracing::warn!(chat_ui = %ctx.key(), record, error, "config overrides are left behind");
            record_event(
                &self.context.client,
                chat_ui,
                EventKind::Warning,
                outcome::LEFT_BEHIND,
                &note,
            )
            .await;
        }
        Ok(true)
    }

    /// Call this when no reconcile keeps the job current, since another pod may get a pod's address.
    pub fn forget_pods(&self, chat_ui: &NamespacedName) {
        if let Some(Some(handle)) = self.tasks.lock().get(chat_ui) {
            handle.jobs.send_modify(|job| Arc::make_mut(job).pods.clear());
        }
    }

    pub fn forget(&self, chat_ui: &NamespacedName) {
        self.tasks.lock().remove(chat_ui);
    }
}
