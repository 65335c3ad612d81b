//! Probes servers in the background, and keeps their part of each status.
//!
//! ```text
//! reconcile ─▶ job ─▶ task: wait ─▶ slots ─▶ probe ─▶ conditions ─▶ status and Events
//! ```
//!
//! A reconcile only hands over a job, and never waits for a probe. Each server has one task, which
//! is replaced when its job changes.

mod conditions;
mod job;
mod pace;
mod slots;
mod task;

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio_util::sync::{CancellationToken, DropGuard};

use self::{
    job::Job,
    pace::Pace,
    task::{Shared, Task},
};
use super::{context::Context, reconcile_context::ReconcileContext};
use crate::{
    api::{McpServer, NamespacedName},
    policy::Unwired,
    runtime::stored::Stored,
};

/// Dropping this stops every probe.
pub struct Probes {
    shared: Arc<Shared>,
    tasks: Mutex<HashMap<NamespacedName, (Arc<Job>, DropGuard)>>,
}

impl Probes {
    pub fn new(context: Arc<Context>) -> Self {
        Self { shared: Arc::new(Shared::new(context)), tasks: Mutex::default() }
    }

    /// Starts, replaces or stops the server's task, so that it matches what this reconcile has read.
    pub async fn sync(
        &self,
        ctx: &ReconcileContext<'_>,
        stored: &Arc<Stored<McpServer>>,
        not_ready: Option<Unwired>,
    ) -> anyhow::Result<()> {
        let job = Job::new(ctx, stored, not_ready).await?;
        let (key, mut tasks) = (ctx.key(), self.tasks.lock());
        let previous = tasks.get(key).map(|(job, _)| &**job);
        if previous == Some(&job) {
            return Ok(());
        }
        // A running task may be writing just now, so only a server without one is known to be clean.
        if job.is_off() && previous.is_none() && !conditions::has_any(&stored.status) {
            return Ok(());
        }
        let pace = Pace::new(&job, previous, &stored.status);
        let (job, cancel) = (Arc::new(job), CancellationToken::new());
        let task = Task { key: key.clone(), job: job.clone(), cancel: cancel.clone() };
        tokio::spawn(task.run(self.shared.clone(), pace));
        tasks.insert(key.clone(), (job, cancel.drop_guard()));
        Ok(())
    }

    pub fn forget(&self, key: &NamespacedName) {
        self.tasks.lock().remove(key);
    }
}
